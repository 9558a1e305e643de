package hazard

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/flow"
)

// spans bounds the general registers that an instruction touches. It rules out
// most pairs of instructions without a look at their accesses.
//
// Each word has four lanes of 16 bits: the sources, then the destination. A
// start is kept as its distance from laneLimit, so adding an end to it sets the
// lane's top bit if the end lies after the start. A lane of zeros meets nothing.
type spans struct{ starts, ends uint64 }

// lanes has the top bits of some lanes.
type lanes uint64

const (
	laneLimit       = 1<<15 - 1
	dstLane         = 3
	sources   lanes = 0x0000_8000_8000_8000
	result    lanes = 0x8000_0000_0000_0000
)

// cover widens a lane to hold the addresses from start up to end.
func (s *spans) cover(lane flow.Role, start, end int) {
	shift := lane % 4 * 16
	raise := func(word uint64, to int) uint64 {
		return word + uint64(max(to-int(uint16(word>>shift)), 0))<<shift
	}
	s.starts, s.ends = raise(s.starts, laneLimit-start), raise(s.ends, end)
}

// resultInAll returns the destination's lane, repeated in all four.
func (s spans) resultInAll() spans {
	const each, shift = 0x0001_0001_0001_0001, dstLane * 16
	return spans{s.starts >> shift * each, s.ends >> shift * each}
}

// overlaps has the top bit of each lane in which s and other overlap. Its other bits mean nothing.
func (s spans) overlaps(other spans) lanes {
	return lanes((s.starts + other.ends) & (other.starts + s.ends))
}

// meets reports whether s and other overlap in any of the given lanes.
func (s spans) meets(other spans, among lanes) bool { return s.overlaps(other)&among != 0 }

// meetsAny reports whether any of the given lanes of s overlaps any lane of other.
func (s spans) meetsAny(other spans, among lanes) bool {
	var found lanes
	for range 4 {
		found |= s.overlaps(other)
		other = spans{bits.RotateLeft64(other.starts, 16), bits.RotateLeft64(other.ends, 16)}
	}
	return found&among != 0
}

// files is a set of parts of the thread's state outside the general registers.
type files uint8

const (
	accumulators files = 1 << iota // with the math macros' registers
	f0
	f1
	f2
	f3
	addressRegister
	controlRegister
	stateRegisters

	flags = f0 | f1 | f2 | f3
	// heldBack is those whose reads the hardware holds back by itself.
	heldBack = accumulators | flags | addressRegister
)

// filesOf returns the parts from one address to another, which lies outside the general registers.
func filesOf(first, last int) files { return fileAt(last)<<1 - fileAt(first) }

func fileAt(address int) files {
	const flagBits = 32
	switch {
	case address < int(flow.FlagBase):
		return accumulators
	case address < int(flow.A0Base):
		return f0 << (uint(address-int(flow.FlagBase)) / flagBits)
	case address < int(flow.ControlBase):
		return addressRegister
	case address < int(flow.StateBase):
		return controlRegister
	}
	return stateRegisters
}

// touch adds an access to what a step reads or writes.
func (s *step) touch(a *flow.Access) {
	start, end := int(a.Start), a.End()
	if start < int(flow.AccBase) {
		s.cover(min(a.Role, dstLane), start&^1, end) // byte writes race for whole words
	}
	switch {
	case end <= int(flow.AccBase):
	case a.IsWrite():
		s.writes |= filesOf(start, end-1)
	default:
		s.reads |= filesOf(start, end-1)
	}
}

// mayOverwrite reports whether s may write what early reads or writes.
func (s *step) mayOverwrite(early *step) bool {
	return early.meets(s.result, sources|result) || s.writes&(early.reads|early.writes) != 0
}

func (s *step) writesNothing() bool { return s.ends>>(dstLane*16) == 0 && s.writes == 0 }

func (s *step) touchesNothing() bool { return s.ends == 0 && s.reads|s.writes == 0 }

func (s *step) forgetAccesses() { s.spans, s.reads, s.writes = spans{}, 0, 0 }
