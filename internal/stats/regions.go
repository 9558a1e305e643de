package stats

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// Region is a run of instructions, from Start up to End, with a guess at its purpose.
type Region struct {
	Label      string
	Start, End int32
}

// The labels of regions.
const (
	PayloadLoad = "payload load"
	Setup       = "setup"
	MainLoop    = "main loop"
	Remainder   = "remainder"
	Compute     = "compute" // in place of a main loop, where the work is unrolled
	PostOps     = "post-ops"
	Store       = "store"
	Exit        = "exit" // what follows the last main loop, if that does the storing
)

// Regions divides the code by the pattern of ngen's kernels, which have no line
// tables. The regions are in code order and cover it. All of it is heuristic.
func (s *Stats) Regions() []Region {
	l := labeller{Stats: s}
	end := int32(len(s.graph.Code))
	l.extend(PayloadLoad, s.PrologueEnd())
	cores := s.cores(l.at)
	for n, core := range cores {
		l.extend(Setup, core.Start)
		l.extend(core.Label, core.End)
		if n+1 < len(cores) {
			l.aftermath(cores[n+1].Start)
		} else {
			l.aftermath(end)
		}
	}
	if last := len(l.regions) - 1; last >= 0 && l.regions[last].Label == Store {
		l.extend(Store, end)
	} else if len(s.Loops) > 0 {
		l.extend(Exit, end)
	}
	l.extend(Setup, end)
	return l.regions
}

type labeller struct {
	*Stats
	regions []Region
	at      int32
}

// extend gives a label to what has none yet, up to end.
func (l *labeller) extend(label string, end int32) {
	if end <= l.at {
		return
	}
	if last := len(l.regions) - 1; last >= 0 && l.regions[last].Label == label {
		l.regions[last].End = end
	} else {
		l.regions = append(l.regions, Region{label, l.at, end})
	}
	l.at = end
}

// aftermath labels what follows a main loop, before the next one starts at limit.
func (l *labeller) aftermath(limit int32) {
	firstStore, lastStore := l.find(l.at, limit, l.storesResult)
	_, lastProduct := l.find(l.at, firstStore, l.multiplies)
	if lastProduct >= 0 && l.loopOf(lastProduct) >= 0 {
		if last := l.Loops[l.loopOf(lastProduct)].Last; last < firstStore {
			lastProduct = last
		}
	}
	l.extend(Remainder, lastProduct+1)
	if firstStore < limit {
		l.extend(PostOps, firstStore)
		end, _ := l.find(lastStore, limit, func(i int32) bool { return l.graph.Facts[i].Effect == flow.End })
		if end == limit {
			end = lastStore
		}
		l.extend(Store, end+1)
	}
}

// find returns the first and last instruction from start up to end that passes
// a test; if none does, end and -1.
func (s *Stats) find(start, end int32, test func(int32) bool) (first, last int32) {
	for first = start; first < end && !test(first); {
		first++
	}
	if first >= end {
		return end, -1
	}
	for last = end - 1; !test(last); {
		last--
	}
	return first, last
}

func (s *Stats) storesResult(i int32) bool {
	facts := &s.graph.Facts[i]
	return (facts.Effect == flow.Store || facts.Effect == flow.Atomic) && facts.Spaces&flow.Global != 0 && s.graph.Message(i).Space != message.SpaceScratch
}

// multiplies reports whether instruction i is part of the kernel's products.
// Post-ops use mad as well, but seldom in a loop or to accumulate.
func (s *Stats) multiplies(i int32) bool {
	in := &s.graph.Code[i]
	if s.totals[Dpas] > 0 {
		return in.Op == decode.Dpas || in.Op == decode.Dpasw
	}
	return otherMACs(in) > 0 && (s.loopOf(i) >= 0 || len(s.Loops) > 0 && in.Dst.Reg == in.Src[0].Reg)
}

// PrologueEnd is the end of the prologue that loads local ids and arguments:
// the last load before cr0 is set.
func (s *Stats) PrologueEnd() int32 {
	const longest = 64
	g := s.graph
	limit := int32(min(len(g.Code), longest))
	mode, _ := s.find(0, limit, func(i int32) bool { return g.Code[i].Dst.File == decode.FileCR })
	if mode == limit {
		return 0
	}
	_, last := s.find(0, mode, func(i int32) bool { return g.Facts[i].Effect == flow.Load })
	return last + 1
}

// cores returns the main loops in code order: a kernel may have one for each
// of its variants. They are the innermost loops with at least half the weight
// of the heaviest.
func (s *Stats) cores(start int32) []Region {
	var heaviest int64
	var loops []int32
	for n := range int32(len(s.Loops)) {
		if loop := &s.Loops[n]; loop.Innermost && (loop.totals[Dpas] > 0 || s.totals[Dpas] == 0) {
			heaviest, loops = max(heaviest, s.weight(n)), append(loops, n)
		}
	}
	var cores []Region
	for _, n := range loops {
		if 2*s.weight(n) >= heaviest {
			cores = append(cores, Region{MainLoop, s.Loops[n].First, s.Loops[n].Last + 1})
		}
	}
	if len(cores) == 0 {
		return s.unrolledCore(start)
	}
	slices.SortFunc(cores, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	return cores
}

// unrolledCore spans from the first load to the last dpas, or else to the first store.
func (s *Stats) unrolledCore(start int32) []Region {
	end := int32(len(s.graph.Code))
	first, _ := s.find(start, end, func(i int32) bool { return s.graph.Facts[i].Effect == flow.Load || s.multiplies(i) })
	if first == end {
		first, _ = s.find(start, end, s.storesResult)
	}
	stop, _ := s.find(first, end, s.storesResult)
	if _, last := s.find(first, end, s.multiplies); last >= 0 {
		stop = last + 1
	}
	return []Region{{Compute, first, stop}}
}
