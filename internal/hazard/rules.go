package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// race finds the most pressing dependency of consumer on a producer in flight
// that the hardware does not keep by itself.
func (s *search) race(producer, consumer int32, sourcesRead bool) (Race, bool) {
	var best Race
	found := false
	for _, early := range s.g.Accesses(producer) {
		if sourcesRead && !early.IsWrite() {
			continue
		}
		for _, late := range s.g.Accesses(consumer) {
			kind, ok := dependency(early, late)
			if !ok || !tracked(early, late, kind) {
				continue
			}
			race := Race{Kind: kind, Producer: producer, Consumer: consumer}
			if !s.unordered(race, early, late) {
				continue
			}
			race.Doubtful = (early.Traits|late.Traits)&flow.Anywhere != 0
			if !found || race.rank() < best.rank() {
				best, found = race, true
			}
		}
	}
	return best, found
}

// dependency gives the kind of two accesses' dependency, if they come near each other.
func dependency(early, late flow.Access) (Kind, bool) {
	if int(early.Start) > late.End() || int(late.Start) > early.End() {
		return 0, false
	}
	switch {
	case !early.IsWrite():
		return WAR, late.IsWrite()
	case late.IsWrite():
		return WAW, true
	}
	return RAW, true
}

// tracked reports whether the dependency is the software's to keep. The hardware
// holds back a read of an accumulator, a flag or a0 by itself.
func tracked(early, late flow.Access, kind Kind) bool {
	return kind != RAW || early.Start < flow.AccBase || early.Start >= flow.ControlBase
}

// unordered reports whether the accesses share bytes that their pipes do not
// take in order.
func (s *search) unordered(race Race, early, late flow.Access) bool {
	own := s.steps[race.Producer].pipe
	if own == s.steps[race.Consumer].pipe {
		switch {
		case race.Kind == WAR:
			return false
		case race.Kind == WAW && own.inOrder():
			return s.mergesBytes(race) && early.Start < flow.AccBase && shareWords(early, late)
		}
	}
	return overlap(early, late)
}

// mergesBytes reports whether the consumer writes bytes by reading and
// rewriting whole words. An {Atomic} chain of byte writes is combined instead.
func (s *search) mergesBytes(race Race) bool {
	early, late := &s.g.Code[race.Producer], &s.g.Code[race.Consumer]
	return late.Platform != decode.XeHPG && late.Dst.Type.Bits() == 8 && !early.Options.Has(decode.Atomic)
}

// behind notes an instruction that enters a producer's out-of-order pipe after it.
func (s *search) behind(producer, follower int32, p progress) progress {
	early, late := &s.steps[producer], &s.steps[follower]
	if s.g.Code[follower].SWSB.Mode != decode.TokenSet {
		return p
	}
	if p.doneBy == 0 && late.token == early.token {
		p.doneBy = late.token
		p.readBy |= late.token
	}
	return p
}

func overlap(a, b flow.Access) bool {
	for at, end := int(max(a.Start, b.Start)), min(a.End(), b.End()); at < end; at += flow.CellSize {
		if a.Mask(at)&b.Mask(at) != 0 {
			return true
		}
	}
	return false
}

func shareWords(a, b flow.Access) bool {
	words := func(mask uint64) uint64 { return (mask | mask>>1) & 0x5555555555555555 }
	for at, end := int(max(a.Start, b.Start))&^1, min(a.End(), b.End()); at < end; at += flow.CellSize {
		if words(a.Mask(at))&words(b.Mask(at)) != 0 {
			return true
		}
	}
	return false
}
