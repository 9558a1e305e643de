package main

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
)

func TestDisListsCopiesAsItDoesEachAlone(t *testing.T) {
	workspace(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	gemm, sum := codeOf(t, "sgemm/sgemm.bin"), read(t, "sum.bin")
	nearly := bytes.Clone(gemm)
	nearly[7]-- // a register of the first instruction, far from what tells kernels apart at a glance
	bad, cut := slices.Concat([]byte{0x7f}, sum[1:]), sum[:21]
	var paths []string
	var want string
	for n, code := range [][]byte{gemm, sum, gemm, nearly, bad, cut, sum, nearly, gemm, cut, bad, sum, gemm} {
		paths = append(paths, fmt.Sprintf("copies/%d.bin", n))
		put(t, paths[n], code)
		want += xeisa(t, "dis -p xe2", paths[n]).stdout
	}
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		all := xeisa(t, "dis -p xe2", paths...).exits(command.Trouble).notes("copies/5.bin", "copies/9.bin", "2 undecodable words")
		isHeading := func(line string) bool { return strings.HasPrefix(line, "//") || line == "\n" }
		if got := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(all.stdout)), isHeading), ""); got != want {
			t.Errorf("on %d cores, the listing is not that of each file in turn", cores)
		}
	}
	xeisa(t, "dis -p xe2 -k 6.bin", paths[1], paths[6]).exits(command.OK).prints(firstLine)

	runtime.GOMAXPROCS(1)
	set, err := catalog.Open(paths[:4], catalog.Options{})
	must(t, err)
	kernels := set.Kernels()
	if shared := shareListings(kernels); shared[kernels[0]] == nil || shared[kernels[0]] != shared[kernels[2]] || len(shared) != 2 {
		t.Errorf("the first and the third should share a listing, and no others: %v", shared)
	}
	if kernels[2].Platform--; len(shareListings(kernels)) != 0 {
		t.Error("a listing is shared between platforms")
	}
}
