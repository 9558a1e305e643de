package stats

import (
	"cmp"
	"slices"
)

// NoLoop stands for the whole kernel, or for the missing side of a loop that
// only one kernel has.
const NoLoop = -1

// Move is a figure that differs between kernels A and B.
type Move struct {
	Metric Metric
	Definition
	Before, After float64
	// LoopA and LoopB are indices in each side's Loops. Both are NoLoop for a
	// figure of the whole kernel. A loop that only one side has gives a single
	// move, of its Instructions from or to 0.
	LoopA, LoopB int32
}

// Moved lists the figures that differ: the kernel's spills, then the innermost
// loops (the one with most arithmetic first), the rest of the kernel's figures,
// and the outer loops. Counterpart gives the instruction of b that matches one
// of a, or a negative number; it is how loops are paired.
func Moved(a, b *Stats, counterpart func(i int32) int32) []Move {
	kernel := appendMoves(nil, &a.Scope, &b.Scope, loopPair{NoLoop, NoLoop})
	spills := 0
	for spills < len(kernel) && kernel[spills].Metric <= FillBytes {
		spills++
	}
	var inner, outer []Move
	for _, pair := range pairLoops(a, b, counterpart) {
		if pair.innermost(a, b) {
			inner = pair.appendMoves(inner, a, b)
		} else {
			outer = pair.appendMoves(outer, a, b)
		}
	}
	return slices.Concat(kernel[:spills], inner, kernel[spills:], outer)
}

// SpillsMore reports whether b spills more than a: it takes more spill space,
// where both state that, or it moves more bytes to and from it.
func SpillsMore(a, b *Stats) bool {
	if a.stated.SpillKnown && b.stated.SpillKnown && b.stated.Spill > a.stated.Spill {
		return true
	}
	return b.totals[SpillBytes]+b.totals[FillBytes] > a.totals[SpillBytes]+a.totals[FillBytes]
}

func appendMoves(moves []Move, a, b *Scope, pair loopPair) []Move {
	for m := range listed {
		before, inA := a.Figure(m)
		after, inB := b.Figure(m)
		if inA && inB && before.Value != after.Value && m != Filler {
			after.Basis = max(before.Basis, after.Basis)
			moves = append(moves, Move{m, after.Definition, before.Value, after.Value, pair.a, pair.b})
		}
	}
	return moves
}

type loopPair struct{ a, b int32 }

func (p loopPair) appendMoves(moves []Move, a, b *Stats) []Move {
	move := Move{Metric: Instructions, Definition: definitions[Instructions], LoopA: p.a, LoopB: p.b}
	switch {
	case p.a == NoLoop:
		move.After = b.Loops[p.b].Value(Instructions)
	case p.b == NoLoop:
		move.Before = a.Loops[p.a].Value(Instructions)
	default:
		return appendMoves(moves, &a.Loops[p.a].Scope, &b.Loops[p.b].Scope, p)
	}
	return append(moves, move)
}

func (p loopPair) innermost(a, b *Stats) bool {
	return p.a != NoLoop && a.Loops[p.a].Innermost || p.b != NoLoop && b.Loops[p.b].Innermost
}

// pairLoops pairs the loops that share most instructions, heaviest first.
func pairLoops(a, b *Stats, counterpart func(int32) int32) []loopPair {
	var pairs []loopPair
	takenA, takenB := make([]bool, len(a.Loops)), make([]bool, len(b.Loops))
	for _, pair := range candidates(a, b, counterpart) {
		if !takenA[pair.a] && !takenB[pair.b] {
			takenA[pair.a], takenB[pair.b], pairs = true, true, append(pairs, pair)
		}
	}
	for n, taken := range takenA {
		if !taken {
			pairs = append(pairs, loopPair{int32(n), NoLoop})
		}
	}
	for n, taken := range takenB {
		if !taken {
			pairs = append(pairs, loopPair{NoLoop, int32(n)})
		}
	}
	weight := func(p loopPair) int64 { return max(a.weight(p.a), b.weight(p.b)) }
	slices.SortStableFunc(pairs, func(p, q loopPair) int { return cmp.Compare(weight(q), weight(p)) })
	return pairs
}

// candidates lists the pairs of loops that share instructions, those with most first.
func candidates(a, b *Stats, counterpart func(int32) int32) []loopPair {
	loopInB := func(i int32) int32 {
		if j := counterpart(i); j >= 0 {
			return b.loopOf(j)
		}
		return NoLoop
	}
	shared := map[loopPair]int{}
	var pairs []loopPair
	for _, block := range a.graph.Blocks {
		for i := block.Start; i < block.End && block.Loop >= 0; {
			first, pair := i, loopPair{block.Loop, loopInB(i)}
			for i++; i < block.End && loopInB(i) == pair.b; {
				i++
			}
			if pair.b == NoLoop {
				continue
			}
			if shared[pair] == 0 {
				pairs = append(pairs, pair)
			}
			shared[pair] += int(i - first)
		}
	}
	slices.SortStableFunc(pairs, func(p, q loopPair) int { return cmp.Compare(shared[q], shared[p]) })
	return pairs
}

// weight ranks loops by the arithmetic, and then the code, in one iteration.
func (s *Stats) weight(loop int32) int64 {
	if loop == NoLoop {
		return 0
	}
	return s.Loops[loop].macs() + s.Loops[loop].totals[Instructions]
}

func (s *Scope) macs() int64 { return s.totals[DpasMACs] + s.totals[OtherMACs] }
