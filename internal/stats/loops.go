package stats

import (
	"cmp"
	"slices"
)

// LoopPair is a loop of kernel A and one of B. Either may be NoLoop.
type LoopPair struct{ A, B int32 }

// MainLoop returns the loop that has most multiply-accumulates of its own, those
// of dpas first. Where no loop has any, it is the largest innermost one. It may be NoLoop.
func (s *Stats) MainLoop() int32 {
	own := s.ownWork()
	main, most := int32(NoLoop), [3]int64{}
	for n, loop := range s.Loops {
		weight := [3]int64{own[n][DpasMACs], own[n][OtherMACs]}
		if loop.Innermost && weight == [3]int64{} {
			weight[2] = loop.size()
		}
		if slices.Compare(weight[:], most[:]) > 0 {
			main, most = int32(n), weight
		}
	}
	return main
}

// work is the totals of a loop without those of its inner loops. Only sums make sense in it.
type work [metrics]int64

func (s *Stats) ownWork() []work {
	own := make([]work, len(s.Loops))
	for n, loop := range s.graph.Loops {
		if own[n] = s.Loops[n].totals; loop.Parent >= 0 {
			for m, inner := range own[n] {
				own[loop.Parent][m] -= inner
			}
		}
	}
	return own
}

// A purpose is what a loop is for, whatever its unrolling.
type purpose struct{ systolic, multiplies, loads, stores, nested bool }

func (l *Loop) purpose() purpose {
	t := &l.totals
	return purpose{t[Dpas] > 0, l.macs() > 0, t[GlobalLoaded]+t[SLMLoaded] > 0, t[GlobalStored]+t[Atomics] > 0, !l.Innermost}
}

// PairLoops says which loop of a is which of b, the heaviest first. Counterpart
// gives the instruction of b that matches one of a, or a negative number.
//
// The matcher pairs common instructions, such as a counter's add, even between
// loops that have nothing to do with each other. So matched instructions make a pair
// only if they are half of both loops, or a quarter of two loops with one purpose.
// Loops that are left over, and multiply to one purpose, are then paired by their
// weight: that is a GEMM's loop under another tile or unrolling.
func PairLoops(a, b *Stats, counterpart func(i int32) int32) []LoopPair {
	var pairs []LoopPair
	takenA, takenB := make([]bool, len(a.Loops)), make([]bool, len(b.Loops))
	take := func(p LoopPair) {
		if !takenA[p.A] && !takenB[p.B] {
			takenA[p.A], takenB[p.B], pairs = true, true, append(pairs, p)
		}
	}
	for _, c := range candidates(a, b, counterpart) {
		if c.share >= 0.5 || c.share >= 0.25 && a.Loops[c.A].purpose() == b.Loops[c.B].purpose() {
			take(c.LoopPair)
		}
	}
	waiting := map[purpose][]int32{}
	for _, n := range b.heaviestFirst(takenB) {
		waiting[b.Loops[n].purpose()] = append(waiting[b.Loops[n].purpose()], n)
	}
	for _, n := range a.heaviestFirst(takenA) {
		if p := a.Loops[n].purpose(); p.multiplies && len(waiting[p]) > 0 {
			take(LoopPair{n, waiting[p][0]})
			waiting[p] = waiting[p][1:]
		}
	}
	for _, n := range a.heaviestFirst(takenA) {
		pairs = append(pairs, LoopPair{n, NoLoop})
	}
	for _, n := range b.heaviestFirst(takenB) {
		pairs = append(pairs, LoopPair{NoLoop, n})
	}
	weight := func(p LoopPair) int64 { return max(a.weight(p.A), b.weight(p.B)) }
	slices.SortStableFunc(pairs, func(p, q LoopPair) int { return cmp.Compare(weight(q), weight(p)) })
	return pairs
}

// MainPair returns the main loop of b with its partner among pairs, or else that of a
// with its partner, or else both main loops. It fails unless each kernel has a loop.
func MainPair(a, b *Stats, pairs []LoopPair) (LoopPair, bool) {
	main := LoopPair{a.MainLoop(), b.MainLoop()}
	if main.A == NoLoop || main.B == NoLoop {
		return main, false
	}
	// Where the code changed much, a main loop may be matched with the other's remainder.
	likeMain := func(s *Stats, loop, main int32) bool {
		return loop != NoLoop && s.Loops[loop].macs() >= s.Loops[main].macs()
	}
	for _, holds := range [...]func(LoopPair) bool{
		func(p LoopPair) bool { return p.B == main.B && likeMain(a, p.A, main.A) },
		func(p LoopPair) bool { return p.A == main.A && likeMain(b, p.B, main.B) },
	} {
		if n := slices.IndexFunc(pairs, holds); n >= 0 {
			return pairs[n], true
		}
	}
	return main, true
}

func (s *Stats) heaviestFirst(taken []bool) (loops []int32) {
	for n := range int32(len(s.Loops)) {
		if !taken[n] {
			loops = append(loops, n)
		}
	}
	slices.SortStableFunc(loops, func(x, y int32) int { return cmp.Compare(s.weight(y), s.weight(x)) })
	return loops
}

// A candidate is two loops, and the share of the larger one's own instructions that are matched between them.
type candidate struct {
	LoopPair
	share float64
}

// candidates lists the pairs of loops that have matched instructions, the largest share first.
func candidates(a, b *Stats, counterpart func(int32) int32) (all []candidate) {
	index := map[LoopPair]int{}
	ownA, ownB := a.ownWork(), b.ownWork()
	for i := range int32(len(a.graph.Code)) {
		j := counterpart(i)
		if j < 0 || a.loopOf(i) == NoLoop || b.loopOf(j) == NoLoop || !a.isOperation(i) {
			continue
		}
		pair := LoopPair{a.loopOf(i), b.loopOf(j)}
		n, known := index[pair]
		if !known {
			n, index[pair], all = len(all), len(all), append(all, candidate{LoopPair: pair})
		}
		all[n].share++
	}
	for n, c := range all {
		all[n].share /= float64(max(ownA[c.A].operations(), ownB[c.B].operations(), 1))
	}
	slices.SortStableFunc(all, func(p, q candidate) int { return cmp.Compare(q.share, p.share) })
	return all
}

func (s *Stats) isOperation(i int32) bool {
	return !s.graph.Facts[i].Filler && pipe(&s.graph.Code[i]) != Syncs
}

func (w *work) operations() int64 { return w[Instructions] - w[Filler] - w[Syncs] }

// weight ranks loops by the arithmetic, and then the code, in one iteration.
func (s *Stats) weight(loop int32) int64 {
	if loop == NoLoop {
		return 0
	}
	return s.Loops[loop].macs() + s.Loops[loop].size()
}

func (s *Scope) macs() int64 { return s.totals[DpasMACs] + s.totals[OtherMACs] }

func (s *Scope) size() int64 { return s.totals[Instructions] - s.totals[Filler] }

// MACs is the multiply-accumulates of dpas and of other instructions.
func (s *Scope) MACs() float64 { return float64(s.macs()) }

// InLoop reports whether instruction i is in a loop or one inside it. All are in NoLoop.
func (s *Stats) InLoop(i, loop int32) bool {
	around := s.loopOf(i)
	for around > loop { // outer loops come first
		around = s.graph.Loops[around].Parent
	}
	return around == loop
}
