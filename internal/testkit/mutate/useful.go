package mutate

import (
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// useful marks the instructions that can run and whose result reaches an
// effect. Where in doubt it says no: every write counts as a full one.
func useful(g *flow.Graph) []bool {
	marks := make([]bool, len(g.Code))
	reached := reachable(g, nil)
	liveIn := make([][flow.Cells]uint64, len(g.Blocks))
	for changed := true; changed; {
		changed = false
		for b, block := range slices.Backward(g.Blocks) {
			if !reached[b] {
				continue
			}
			var live [flow.Cells]uint64
			for _, next := range block.Succs {
				for cell := range live {
					live[cell] |= liveIn[next][cell]
				}
			}
			for i := block.End - 1; i >= block.Start; i-- {
				marks[i] = stepBack(g, i, &live)
			}
			changed = changed || live != liveIn[b]
			liveIn[b] = live
		}
	}
	return marks
}

// stepBack updates the live bytes over an instruction, and says if it is useful.
func stepBack(g *flow.Graph, i int32, live *[flow.Cells]uint64) bool {
	needed := g.Facts[i].Effect > flow.Load
	for _, a := range slices.Backward(g.Accesses(i)) {
		if a.Traits&flow.Anywhere != 0 {
			continue
		}
		for cell, mask := range a.Cells() {
			if a.IsWrite() {
				needed = needed || live[cell]&mask != 0
				live[cell] &^= mask
			} else if needed {
				live[cell] |= mask
			}
		}
	}
	return needed
}

// reachable marks the blocks that can be reached without going on from any of stops.
func reachable(g *flow.Graph, stops []int32) []bool {
	reached := make([]bool, len(g.Blocks))
	for queue := slices.Clone(g.Roots); len(queue) > 0; queue = queue[1:] {
		if b := queue[0]; !reached[b] {
			reached[b] = true
			if !slices.Contains(stops, b) {
				queue = append(queue, g.Blocks[b].Succs...)
			}
		}
	}
	return reached
}
