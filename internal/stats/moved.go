package stats

import "slices"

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

// Moved lists the figures that differ, filler aside: the kernel's spills, then the
// innermost loops in the order given, the rest of the kernel's figures, and the outer loops.
func Moved(a, b *Stats, loops []LoopPair) []Move {
	kernel := appendMoves(nil, &a.Scope, &b.Scope, LoopPair{NoLoop, NoLoop})
	spills := 0
	for spills < len(kernel) && kernel[spills].Metric <= FillBytes {
		spills++
	}
	var inner, outer []Move
	for _, pair := range loops {
		if pair.innermost(a, b) {
			inner = append(inner, pair.Moved(a, b)...)
		} else {
			outer = append(outer, pair.Moved(a, b)...)
		}
	}
	return slices.Concat(kernel[:spills], inner, kernel[spills:], outer)
}

// WithoutFiller returns the figures that s would have without its padding and hashes.
func (s *Scope) WithoutFiller() *Scope {
	bare := *s
	for _, m := range [...]struct{ figure, filler Metric }{{Instructions, Filler}, {CodeBytes, fillerBytes}, {Compacted, fillerCompacted}, {Blocks, fillerBlocks}} {
		bare.totals[m.figure] -= bare.totals[m.filler]
		bare.totals[m.filler] = 0
	}
	return &bare
}

// SpillsMore reports whether b spills more than a: it takes more spill space,
// where both state that, or it moves more bytes to and from it.
func SpillsMore(a, b *Stats) bool {
	if a.stated.SpillKnown && b.stated.SpillKnown && b.stated.Spill > a.stated.Spill {
		return true
	}
	return b.totals[SpillBytes]+b.totals[FillBytes] > a.totals[SpillBytes]+a.totals[FillBytes]
}

func appendMoves(moves []Move, a, b *Scope, pair LoopPair) []Move {
	a, b = a.WithoutFiller(), b.WithoutFiller()
	for m := range listed {
		before, inA := a.Figure(m)
		after, inB := b.Figure(m)
		if inA && inB && before.Value != after.Value {
			after.Basis = max(before.Basis, after.Basis)
			moves = append(moves, Move{m, after.Definition, before.Value, after.Value, pair.A, pair.B})
		}
	}
	return moves
}

// Moved lists the figures that differ between the two loops.
func (p LoopPair) Moved(a, b *Stats) []Move {
	move := Move{Metric: Instructions, Definition: definitions[Instructions], LoopA: p.A, LoopB: p.B}
	switch {
	case p.A == NoLoop:
		move.After = float64(b.Loops[p.B].size())
	case p.B == NoLoop:
		move.Before = float64(a.Loops[p.A].size())
	default:
		return appendMoves(nil, &a.Loops[p.A].Scope, &b.Loops[p.B].Scope, p)
	}
	return []Move{move}
}

func (p LoopPair) innermost(a, b *Stats) bool {
	return p.A != NoLoop && a.Loops[p.A].Innermost || p.B != NoLoop && b.Loops[p.B].Innermost
}
