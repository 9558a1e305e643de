package compare

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

func cheapest(costs [][]int, taken uint) int {
	if len(costs) == 0 {
		return 0
	}
	best := math.MaxInt
	for j, cost := range costs[0] {
		if taken>>j&1 == 0 {
			best = min(best, cost+cheapest(costs[1:], taken|1<<j))
		}
	}
	return best
}

func TestAssignIsOptimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		costs := make([][]int, 1+random.IntN(5))
		columns := len(costs) + random.IntN(3)
		for i := range costs {
			for range columns {
				costs[i] = append(costs[i], random.IntN(20))
			}
		}
		total, assigned := 0, map[int]bool{}
		for j, i := range assign(len(costs), columns, func(i, j int) int { return costs[i][j] }) {
			if i >= 0 {
				total, assigned[i] = total+costs[i][j], true
			}
		}
		if want := cheapest(costs, 0); total != want || len(assigned) != len(costs) {
			t.Fatalf("%v: %d rows at a cost of %d, want %d", costs, len(assigned), total, want)
		}
	}
}

// shuffledRuns returns two folders of n dumps of one name. Dump i of the first
// is dump n-1-i of the second, but for one constant.
func shuffledRuns(tb testing.TB, n int, bases [][]byte, edit func(code []byte, values ...uint32) []byte) (before, after string) {
	a, b := files{}, files{}
	for i := range n {
		base, problem := bases[i%len(bases)], uint32(0x100+i)
		a[dump("gemm_kernel", i)] = edit(base, problem, 0x20)
		b[dump("gemm_kernel", n-1-i)] = edit(base, problem, 0x30)
	}
	return loadtest.Folder(tb, a), loadtest.Folder(tb, b)
}

func TestManyKernelsOfOneName(t *testing.T) {
	const n = 1000
	bases := [][]byte{kernel(t, "fill"), kernel(t, "gather"), kernel(t, "relu")}
	before, after := shuffledRuns(t, n, bases, func(code []byte, values ...uint32) []byte { return edited(t, code, values...) })
	pairs := matchPaths(t, before, after)
	if len(pairs) != n {
		t.Fatalf("%d pairs", len(pairs))
	}
	for i, p := range pairs {
		if p.A.Rel != dump("gemm_kernel", n-1-i) || p.Doubt != "" {
			t.Fatalf("%s is paired with %s (%s)", p.A.Rel, p.B.Rel, p.Doubt)
		}
	}
}

func TestManyKernelsThatNothingTellsApart(t *testing.T) {
	const n = 600
	a, b, base := files{}, files{}, kernel(t, "gather")
	for i := range uint32(n) {
		a[dump("k", int(i))], b[dump("k", int(i))] = edited(t, base, 0x1000+i), edited(t, base, 0x2000+i)
	}
	pairs := matchPaths(t, loadtest.Folder(t, a), loadtest.Folder(t, b))
	doubtful := 0
	for _, p := range pairs {
		if p.Doubt != "" {
			doubtful++
		}
	}
	if len(pairs) != n || doubtful != n {
		t.Errorf("%d pairs, %d of them doubtful; want %d", len(pairs), doubtful, n)
	}
}
