package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// race finds the most pressing dependency of consumer on a producer in flight
// that the hardware does not keep by itself.
func (s *search) race(producer, consumer int32, reached milestones) (Race, bool) {
	var best Race
	found, inOrder := false, s.steps[producer].pipe.inOrder()
	if s.steps[producer].steers && s.steps[consumer].pipe != noPipe {
		best, found = Race{Kind: RAW, Producer: producer, Consumer: consumer, Doubtful: true}, true
	}
	earlier, later := s.g.Accesses(producer), s.g.Accesses(consumer)
	for i := range earlier {
		early := &earlier[i]
		if !s.holds(producer, early, reached) {
			continue
		}
		start, end := int(early.Start), early.End()
		for j := range later {
			late := &later[j]
			if int(late.Start) > end || start > late.End() {
				continue
			}
			kind, ok := dependency(early, late)
			// That the hardware holds a read back is known only for in-order writers.
			mayBeHeld := !tracked(early, kind)
			if !ok || mayBeHeld && inOrder || early.IsMacro() {
				continue
			}
			race := Race{Kind: kind, Producer: producer, Consumer: consumer}
			if !s.unordered(race, early, late) {
				continue
			}
			race.Doubtful = mayBeHeld || (early.Traits|late.Traits)&flow.Anywhere != 0 ||
				reached&likelyDone != 0 || reached&likelyRead != 0 && kind == WAR
			if !found || race.rank() < best.rank() {
				best, found = race, true
			}
		}
	}
	return best, found
}

// steers reports whether an instruction writes state, such as the dispatch
// mask, that may bear on any other without being its operand.
func steers(in *decode.Instruction) bool {
	return in.Dst.File == decode.FileSR || in.Dst.File == decode.FileCE || in.Dst.File == decode.FileCR && in.Dst.Offset != 0
}

// holds reports whether a producer in flight may still be making an access.
func (s *search) holds(producer int32, a *flow.Access, reached milestones) bool {
	if s.steps[producer].pipe.inOrder() {
		if reached&flagWritten != 0 && a.Role == flow.ConditionFlag {
			return false
		}
		// A branch has read its operands once the next instruction is known,
		// and what a call does to unknown registers is over when it returns.
		return s.g.Facts[producer].Effect != flow.Branch || a.IsWrite() && a.Traits&flow.Anywhere == 0
	}
	// Its predicate, descriptors and float mode go with it when it issues.
	return a.IsWrite() || reached&sourcesRead == 0 && a.Role <= flow.Src2
}

// holdsForFlag reports whether the hardware holds a branch back until the
// producer has written its flag.
func (s *search) holdsForFlag(producer, branch int32) bool {
	return s.g.Facts[branch].Effect == flow.Branch && s.anyOverlap(producer, branch, func(early, late *flow.Access) bool {
		return early.Role == flow.ConditionFlag && late.Role == flow.PredicateFlag
	})
}

// dependency gives the kind of two accesses' dependency, should they overlap.
func dependency(early, late *flow.Access) (Kind, bool) {
	switch {
	case !early.IsWrite() && !late.IsWrite(), (early.Traits|late.Traits)&flow.Hidden != 0:
		return 0, false
	case !early.IsWrite():
		return WAR, true
	case late.IsWrite():
		return WAW, true
	}
	return RAW, true
}

// tracked reports whether the dependency is the software's to keep. The hardware
// holds back a read of an accumulator, a flag or a0 by itself, and no code
// generator tracks the math macros' registers.
func tracked(a *flow.Access, kind Kind) bool {
	return !a.IsMacro() && (kind != RAW || a.Start < flow.AccBase || a.Start >= flow.ControlBase)
}

// unordered reports whether the accesses share bytes that their pipes do not
// take in order.
func (s *search) unordered(race Race, early, late *flow.Access) bool {
	own := s.steps[race.Producer].pipe
	if own == s.steps[race.Consumer].pipe {
		switch {
		case race.Kind == WAR, own == systolic && s.primes(race):
			return false
		case race.Kind == WAW && own.inOrder():
			// An {Atomic} chain of byte writes is combined, not merged one by one.
			return s.steps[race.Consumer].mergesBytes && !s.g.Code[race.Producer].Options.Has(decode.Atomic) &&
				early.Start < flow.AccBase && shareWords(early, late)
		}
	}
	return overlap(early, late)
}

// primes reports whether the producer is the dummy dpas that IGC puts at the
// head of a chain on DG2, whose result the next dpas is meant to miss.
func (s *search) primes(race Race) bool {
	early, late := &s.g.Code[race.Producer], &s.g.Code[race.Consumer]
	return early.Platform == decode.XeHPG && race.Consumer == race.Producer+1 && early.Options.Has(decode.Atomic) &&
		early.Src[0].File == decode.FileNull && early.Dst == late.Dst && early.Src[1].Reg == early.Src[2].Reg
}

// touchesSource reports whether a later instruction of an out-of-order pipe
// takes its turn at one of the producer's sources, and so comes after it.
func (s *search) touchesSource(producer, follower int32) bool {
	if !s.steps[producer].meetsAny(s.steps[follower].spans, sources) {
		return false
	}
	return s.anyOverlap(producer, follower, func(early, late *flow.Access) bool {
		return early.Role <= flow.Src2 && (early.Traits|late.Traits)&flow.Anywhere == 0
	})
}

func (s *search) anyOverlap(i, j int32, wanted func(early, late *flow.Access) bool) bool {
	earlier, later := s.g.Accesses(i), s.g.Accesses(j)
	for m := range earlier {
		for n := range later {
			if early, late := &earlier[m], &later[n]; wanted(early, late) && overlap(early, late) {
				return true
			}
		}
	}
	return false
}

func overlap(a, b *flow.Access) bool {
	for at, end := int(max(a.Start, b.Start)), min(a.End(), b.End()); at < end; at += flow.CellSize {
		if a.Count == 1 && b.Count == 1 || a.Mask(at)&b.Mask(at) != 0 {
			return true
		}
	}
	return false
}

func shareWords(a, b *flow.Access) bool {
	words := func(mask uint64) uint64 { return (mask | mask>>1) & 0x5555555555555555 }
	for at, end := int(max(a.Start, b.Start))&^1, min(a.End(), b.End()); at < end; at += flow.CellSize {
		if words(a.Mask(at))&words(b.Mask(at)) != 0 {
			return true
		}
	}
	return false
}
