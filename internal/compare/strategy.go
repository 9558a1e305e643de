package compare

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/stats"
)

// Regeneration says that a kernel was generated anew, with another tile or
// strategy. Its edits then mean little, and the cost of its work is what to compare.
type Regeneration struct {
	Kept  float64 // the share of both kernels' operations that are no change
	Costs [2]Cost // before and after
}

// Cost is what one pass through a main loop does and takes, or the whole of a kernel that has none.
type Cost struct {
	InLoop bool
	// MACs is 0 where the code does not multiply. Loaded is in bytes, from global memory and SLM.
	MACs, Instructions, Loaded, Barriers, Registers float64
	Transfers                                       []Transfers // those that move most first
}

// Transfers counts the sends of one shape.
type Transfers struct {
	stats.Transfer
	Count int
}

// regeneration takes a kernel for generated anew if a quarter of it is changed and it
// has another amount of multiplication, or else if most of it is. A short list of edits
// is still worth reading. A compiler follows its source, so its code needs more of both.
func (r *Result) regeneration() *Regeneration {
	a, b := r.Before.Stats, r.After.Stats
	fewest, most := 1000, 0.75
	if hazard.IsAllNgen(r.Before.Graph) && hazard.IsAllNgen(r.After.Graph) {
		fewest, most = 300, 0.5
	}
	if r.Diff.Lines() < fewest {
		return nil
	}
	loops := stats.LoopPair{A: a.MainLoop(), B: b.MainLoop()}
	if r.MainLoop != nil {
		loops = *r.MainLoop
	}
	costs := [2]Cost{r.Before.cost(loops.A), r.After.cost(loops.B)}
	if costs[0].MACs == 0 && costs[1].MACs == 0 { // the loops need not be where the work is
		costs = [2]Cost{r.Before.cost(stats.NoLoop), r.After.cost(stats.NoLoop)}
	}
	changed := float64(r.Diff.Lines()) / (operations(a) + operations(b))
	retiled := costs[0].MACs != costs[1].MACs || a.Value(stats.DpasMACs) != b.Value(stats.DpasMACs)
	if changed < 0.25 || changed < most && !retiled {
		return nil
	}
	return &Regeneration{max(1-changed, 0), costs}
}

func operations(s *stats.Stats) float64 {
	return s.WithoutFiller().Value(stats.Instructions) - s.Value(stats.Syncs)
}

// scope returns the figures of a loop, or of the kernel for NoLoop, without filler.
func (s Side) scope(loop int32) *stats.Scope {
	if loop == stats.NoLoop {
		return s.Stats.WithoutFiller()
	}
	return s.Stats.Loops[loop].WithoutFiller()
}

func (s Side) cost(loop int32) Cost {
	scope := s.scope(loop)
	c := Cost{
		InLoop: loop != stats.NoLoop, MACs: scope.MACs(), Instructions: scope.Value(stats.Instructions),
		Loaded: scope.Value(stats.GlobalLoaded) + scope.Value(stats.SLMLoaded), Barriers: scope.Value(stats.Barriers), Registers: scope.Value(stats.RegistersUsed),
	}
	index := map[stats.Transfer]int{}
	for i := s.Stats.PrologueEnd(); int(i) < len(s.Graph.Code); i++ {
		if t, ok := s.Stats.Transfer(i); ok && s.Stats.InLoop(i, loop) {
			if _, known := index[t]; !known {
				index[t], c.Transfers = len(c.Transfers), append(c.Transfers, Transfers{Transfer: t})
			}
			c.Transfers[index[t]].Count++
		}
	}
	slices.SortStableFunc(c.Transfers, func(x, y Transfers) int { return cmp.Compare(y.Count*y.Bytes, x.Count*x.Bytes) })
	return c
}

// LoopGrowth is a main loop's instructions before and after, and how many times the work it now does.
type LoopGrowth struct{ Before, After, Work float64 }

// Share is by how much the loop has grown, for the same work.
func (g *LoopGrowth) Share() float64 { return g.After/(g.Before*g.Work) - 1 }

// loopGrowth returns nil unless the main loop has grown by over 5%, and by more than one instruction.
func (r *Result) loopGrowth() *LoopGrowth {
	g := r.MainLoopChange()
	if g == nil || g.Share() <= 0.05 || g.After-g.Before*g.Work <= 1 {
		return nil
	}
	return g
}

// MainLoopChange compares the main loop of both sides, or is nil if they have none.
// Its work is its multiply-accumulates, or without any the bytes that it moves.
func (r *Result) MainLoopChange() *LoopGrowth {
	if r.MainLoop == nil {
		return nil
	}
	a, b := r.Before.scope(r.MainLoop.A), r.After.scope(r.MainLoop.B)
	moved := func(s *stats.Scope) float64 {
		return s.Value(stats.GlobalLoaded) + s.Value(stats.GlobalStored) + s.Value(stats.SLMLoaded) + s.Value(stats.SLMStored)
	}
	g := &LoopGrowth{a.Value(stats.Instructions), b.Value(stats.Instructions), 1}
	if a.MACs() > 0 && b.MACs() > 0 {
		g.Work = b.MACs() / a.MACs()
	} else if moved(a) > 0 && moved(b) > 0 {
		g.Work = moved(b) / moved(a)
	}
	return g
}
