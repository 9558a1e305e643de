package flow_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// blocksOf lists the blocks of a loop, those of its inner loops included.
func blocksOf(g *flow.Graph, loop int32) (blocks []int32) {
	for b, block := range g.Blocks {
		around := block.Loop
		for around > loop {
			around = g.Loops[around].Parent
		}
		if around == loop {
			blocks = append(blocks, int32(b))
		}
	}
	return blocks
}

// jumper returns a builder of kernels in which each instruction is a block that may go on, or to its target.
func jumper(t *testing.T) func(size int, target func(i int) int) *flow.Graph {
	jump := kerneltest.Named(t, controlCases, "a jmpi is scalar").Instructions[0]
	return func(size int, target func(i int) int) *flow.Graph {
		k := &decode.Kernel{Platform: decode.Xe2}
		for i := range size {
			jump.PC, jump.Src[0].Imm = uint32(16*i), uint64(int64(16*(target(i)-i)))
			k.Instructions = append(k.Instructions, jump)
		}
		g := flow.Build(k)
		checkGraph(t, g)
		return g
	}
}

func TestLoopsNestedVeryDeep(t *testing.T) {
	const depth = 20000
	// The second half jumps back into the first, like a rainbow.
	for name, firstHalf := range map[string]func(int) int{
		"one way in": func(i int) int { return i + 1 },
		"many ways":  func(int) int { return depth - 1 },
	} {
		g := jumper(t)(2*depth, func(i int) int {
			if i < depth-1 {
				return firstHalf(i)
			}
			return 2*depth - 1 - i
		})
		if len(g.Loops) != depth {
			t.Fatalf("%s: there are %d loops", name, len(g.Loops))
		}
		for n := range int32(depth) {
			if loop := g.Loops[n]; loop.Depth != n+1 || loop.Parent != n-1 || loop.First != n || loop.Last != 2*depth-1-n || len(loop.Own) != 2 {
				t.Fatalf("%s: loop %d is %+v", name, n, loop)
			}
		}
	}
}

// cycleThrough lists those of some blocks that lie, among them, on a cycle with b.
func cycleThrough(g *flow.Graph, b int32, among []int32) []int32 {
	reach := func(next func(flow.Block) []int32) (found []int32) {
		for todo := slices.Clone(next(g.Blocks[b])); len(todo) > 0; todo = todo[1:] {
			if slices.Contains(among, todo[0]) && !slices.Contains(found, todo[0]) {
				found, todo = append(found, todo[0]), append(todo, next(g.Blocks[todo[0]])...)
			}
		}
		return found
	}
	after, before := reach(func(b flow.Block) []int32 { return b.Succs }), reach(func(b flow.Block) []int32 { return b.Preds })
	return slices.DeleteFunc(slices.Clone(among), func(b int32) bool { return !slices.Contains(after, b) || !slices.Contains(before, b) })
}

func TestInnerLoopsAreTheCyclesThatAvoidTheHeader(t *testing.T) {
	random, build := rand.New(rand.NewPCG(1, 2)), jumper(t)
	for range 2000 {
		size := 1 + random.IntN(14)
		g := build(size, func(int) int { return random.IntN(size) })
		for b := range g.Blocks {
			if random.IntN(3) == 0 {
				g.Code[b].Predicate = decode.Predicate{}
			}
		}
		g = flow.Build(g.Kernel)
		for n, loop := range append([]flow.Loop{{Header: -1}}, g.Loops...) {
			outer := int32(n - 1)
			among := slices.DeleteFunc(blocksOf(g, outer), func(b int32) bool { return b == loop.Header })
			for _, b := range among {
				var got []int32
				for inner := g.Blocks[b].Loop; inner != outer; inner = g.Loops[inner].Parent {
					got = blocksOf(g, inner)
				}
				if want := cycleThrough(g, b, among); !slices.Equal(got, want) {
					t.Fatalf("block %d is in the loop %v, want %v, of %q", b, got, want, describeGraph(g))
				}
			}
		}
	}
}
