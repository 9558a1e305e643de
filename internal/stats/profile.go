package stats

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// A Profile is where a run spent its instructions. It leaves out what never ran.
type Profile struct {
	Blocks []BlockProfile // in code order
	Loops  []LoopProfile  // the busiest first
}

// A BlockProfile is what all threads together executed in one block.
type BlockProfile struct {
	Start                 int32
	Entered, Instructions int64
}

// A LoopProfile is the same for a loop, with those inside it.
type LoopProfile struct {
	Loop                     int32
	Iterations, Instructions int64
}

// ProfileOf sums how often each instruction was executed.
func ProfileOf(g *flow.Graph, executed []int64) (p Profile) {
	blocks := make([]BlockProfile, len(g.Blocks))
	for i, b := range g.Blocks {
		blocks[i] = BlockProfile{Start: b.Start, Entered: executed[b.Start]}
		for _, n := range executed[b.Start:b.End] {
			blocks[i].Instructions += n
		}
	}
	p.Loops = make([]LoopProfile, len(g.Loops))
	for i, loop := range slices.Backward(g.Loops) {
		l := &p.Loops[i]
		l.Loop, l.Iterations = int32(i), blocks[loop.Header].Entered
		for _, b := range loop.Own {
			l.Instructions += blocks[b].Instructions
		}
		if loop.Parent >= 0 {
			p.Loops[loop.Parent].Instructions += l.Instructions
		}
	}
	p.Loops = slices.DeleteFunc(p.Loops, func(l LoopProfile) bool { return l.Instructions == 0 })
	slices.SortStableFunc(p.Loops, func(a, b LoopProfile) int { return cmp.Compare(b.Instructions, a.Instructions) })
	p.Blocks = slices.DeleteFunc(blocks, func(b BlockProfile) bool { return b.Instructions == 0 })
	return p
}
