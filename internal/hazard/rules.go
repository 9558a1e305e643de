package hazard

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// race finds the dependencies of consumer on a producer in flight that the
// hardware may not keep by itself. It returns the most pressing, and the kinds of all.
func (s *Scoreboard) race(producer, consumer int32, p progress) (best Race, kinds uint8) {
	x, y := &s.code[producer], &s.code[consumer]
	s.overlaps = s.overlaps[:0]
	offer := func(kind Kind, doubt Doubt, early, late flow.Access) {
		s.overlaps = append(s.overlaps, uint8(kind), uint8(doubt), uint8(early.Role), uint8(late.Role))
		s.overlaps = binary.AppendVarint(s.overlaps, int64(late.Start)-int64(early.Start))
		race := Race{kind, max(doubt, s.doubt(kind, p)), producer, consumer, p.missingWait(x, kind), early, late}
		if kinds == 0 || race.rank() < best.rank() {
			best = race
		}
		kinds |= 1 << kind
	}
	try := func(kind Kind, earlier, later []flow.Access, least Doubt) {
		for i := range earlier {
			for j := range later {
				if early, late := &earlier[i], &later[j]; int(late.Start) <= early.End() && int(early.Start) <= late.End() && p.holds(x, early) {
					if doubt, ok := unordered(kind, x, y, early, late); ok {
						if p.place.apart && kind != WAR && sameLanes(early, late) {
							doubt = Unknown // the other side of a branch has other channels
						}
						offer(kind, max(doubt, least), *early, *late)
					}
				}
			}
		}
	}
	try(RAW, x.writes, y.reads, None)
	try(WAW, x.writes, y.writes, None)
	try(WAR, x.reads, y.writes, None)
	if x.isSend() && !p.has(sourcesRead) {
		whole := x.payloads()
		try(WAR, whole[:], y.writes, PayloadTail)
	}
	if x.steers() && y.pipe != arch.NoPipe {
		offer(RAW, Unknown, flow.Access{}, flow.Access{})
	}
	if x.pipe == arch.Systolic && y.writesState() && len(y.writes) > 0 {
		offer(WAW, StateDuringDpas, y.writes[0], y.writes[0])
	}
	return best, kinds
}

// doubt is what a producer's progress gives for any race with it.
func (s *Scoreboard) doubt(kind Kind, p progress) Doubt {
	switch {
	case p.has(likelyDone), p.has(likelyRead) && kind == WAR, p.has(jumped) && s.countsOnJumps:
		return Unknown
	case (p.elapsed == longAgo || p.has(jumped)) && s.countsOnTime:
		return ElapsedTime
	}
	return None
}

// missingWait is the wait that would end a race with the producer.
func (p progress) missingWait(producer *instruction, kind Kind) decode.SWSB {
	token := uint8(bits.TrailingZeros32(uint32(producer.token)))
	switch {
	case producer.pipe.InOrder():
		return decode.SWSB{Pipe: decode.PipeFloat + decode.Pipe(producer.pipe), Distance: min(p.distance, arch.MaxDistance)}
	case producer.token == 0:
		return decode.SWSB{}
	case kind == WAR:
		return decode.SWSB{Mode: decode.TokenSrc, Token: token}
	}
	return decode.SWSB{Mode: decode.TokenDst, Token: token}
}

// holds reports whether a producer in flight may still be making an access.
func (p progress) holds(producer *instruction, a *flow.Access) bool {
	if !producer.pipe.InOrder() {
		// Its predicate, descriptors and float mode go with it when it issues, but not a list in s0.
		return a.IsWrite() || !p.has(sourcesRead) && (a.Role <= flow.Src2 || a.IsScalar())
	}
	if p.has(flagWritten) && a.Role == flow.ConditionFlag || a.Role == flow.PredicateFlag && arch.Of(producer.Platform).ReadsPredicateAtIssue {
		return false
	}
	// A branch has read its operands once the next instruction is known,
	// and what a call does to unknown registers is over when it returns.
	return producer.effect != flow.Branch || a.IsWrite() && a.Traits&flow.Anywhere == 0
}

// isHeldBack reports whether the dependency is a read of an accumulator, a flag
// or a0, which the hardware holds back. That is known only for in-order writers.
func isHeldBack(kind Kind, early *flow.Access) bool {
	return kind == RAW && early.Start >= flow.AccBase && early.Start < flow.ControlBase
}

// unordered reports whether two accesses share bytes that the hardware may not
// take in order. No code generator tracks hidden precision or the math macros' registers.
func unordered(kind Kind, x, y *instruction, early, late *flow.Access) (doubt Doubt, ok bool) {
	if isHeldBack(kind, early) || (early.Traits|late.Traits)&(flow.Anywhere|flow.Possible) != 0 || x.Dst.File == decode.FileDbg && kind == RAW && early.Role == flow.Dst {
		doubt = Unknown
	}
	switch {
	case early.Size == 0, (early.Traits|late.Traits)&flow.Hidden != 0, early.IsMacro(), isHeldBack(kind, early) && x.pipe.InOrder():
		return None, false
	case !isOneUnit(x, y):
	case primes(x, y), kind == WAR && (x.pipe.InOrder() || x.pipe == arch.Systolic || x.channels() == y.channels()):
		return None, false
	case kind == WAR:
		doubt = max(doubt, OtherChannels)
	case kind == WAW && x.pipe.InOrder():
		if !y.mergesBytes() {
			doubt = max(doubt, SharedWord)
		}
		// An {Atomic} chain of byte writes is combined, not merged one by one.
		return doubt, (x.mergesBytes() || y.mergesBytes()) && !x.Options.Has(decode.Atomic) && early.Start < flow.AccBase && shareWords(early, late)
	}
	return doubt, early.Overlaps(late)
}

// sameLanes reports whether two masked accesses give each byte that they share to one channel.
func sameLanes(a, b *flow.Access) bool {
	origin := func(a *flow.Access) int { return int(a.Start)/int(a.LaneSize) - int(a.FirstLane) }
	return a.Traits&b.Traits&flow.Masked != 0 && a.LaneSize != 0 && a.LaneSize == b.LaneSize && origin(a) == origin(b)
}

// primes reports whether x is the dummy dpas that IGC puts at the head of a
// chain on DG2, whose result y, the next dpas, is meant to miss.
func primes(x, y *instruction) bool {
	return x.pipe == arch.Systolic && x.Platform == decode.XeHPG && flow.IsDummyDpas(x.Instruction) &&
		y.PC == x.PC+uint32(x.Size) && x.Dst == y.Dst
}

// holdsForFlag reports whether the hardware holds a branch back until the
// producer has written its flag.
func holdsForFlag(producer, branch *instruction) bool {
	return branch.effect == flow.Branch && anyOverlap(producer.writes, branch.reads, func(early, late *flow.Access) bool {
		return early.Role == flow.ConditionFlag && late.Role == flow.PredicateFlag
	})
}

// touchesSource reports whether a later instruction of an out-of-order pipe
// takes its turn at one of the producer's sources, and so comes after it.
func touchesSource(producer, follower *instruction) bool {
	isKnownSource := func(early, late *flow.Access) bool {
		return early.Role <= flow.Src2 && early.Start < flow.AccBase && early.IsNamed() && late.IsNamed()
	}
	return anyOverlap(producer.reads, follower.reads, isKnownSource) || anyOverlap(producer.reads, follower.writes, isKnownSource)
}

func anyOverlap(earlier, later []flow.Access, wanted func(early, late *flow.Access) bool) bool {
	return slices.ContainsFunc(earlier, func(early flow.Access) bool {
		return slices.ContainsFunc(later, func(late flow.Access) bool { return early.Overlaps(&late) && wanted(&early, &late) })
	})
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
