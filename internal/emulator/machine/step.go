package machine

import (
	"iter"
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// A Step is one execution of an instruction, and the whole of its data flow:
//
//   - Arithmetic: channel n of each of Writes, and its flag if the Operation
//     WritesFlag, is a function of channel n of each of Reads, of Mode, and of
//     the channel's predicate if the Operation Selects. Which function is told
//     by the instruction's operation, types and modifiers, and the write's Role.
//   - Loads and stores: Transfers copy bytes unchanged.
//   - Atomics: the Transfer of channel n becomes a function of itself and of
//     channel n of Reads, one channel after another. Writes gets what it held.
//   - dpas: see Product.
//
// Only Enabled channels are written. All else that registers have a say in is
// in PredicateFlags, Pointers and Deciders, or is a write that Steers.
//
// Channels count from the instruction's first: bit 0 of a mask is channel
// FirstChannel of the thread.
type Step struct {
	*Instruction
	Thread *Thread

	Active    uint32 // the channels that control flow enables
	Predicate uint32 // those whose predicate holds
	Enabled   uint32

	Reads, Writes []Operand
	Flags         uint32 // what each channel's flag becomes
	Message       *Send  // nil if no channel sends one
	Transfers     []Transfer
	Product       *Product
	Barrier       BarrierUse

	// Pointers decide, channel by channel, where an operand or a Transfer lies.
	// They are in a0 or in a message's payload; only the latter have a Value.
	Pointers []Operand
	// Deciders are the bytes that choose, for the whole instruction, a register,
	// a message, a block of memory, a barrier or the target of a branch.
	Deciders []Span
}

// Mode returns the bits of cr0.0 that bear on the step's arithmetic.
func (s *Step) Mode() alu.Mode {
	switch {
	case s.Operation != nil:
		return s.Thread.Mode() & s.Operation.Modes
	case s.Product != nil:
		return s.Thread.Mode() & s.Product.Modes
	}
	return 0
}

// Chosen returns which of its first two sources a channel takes, if the step
// is a csel or its Operation Selects. Otherwise it returns 0 and false.
func (s *Step) Chosen(channel int) (source int, chooses bool) {
	switch {
	case s.Operation.Selects:
		return int(^s.Predicate >> channel & 1), true
	case s.Op == decode.Csel:
		return int(^s.Flags >> channel & 1), true
	}
	return 0, false
}

// Channels yields the number of each channel in a mask.
func Channels(mask uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(bits.TrailingZeros32(mask)); mask &= mask - 1 {
		}
	}
}

// A Span is the bytes of a thread's registers from Start up to End.
type Span struct{ Start, End int }

// Overlaps reports whether two spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// A Role is what an operand is to its instruction.
type Role uint8

// The roles.
const (
	Named        Role = iota // a source or the destination
	Implied                  // the accumulator, as a further source or result
	Upper                    // bits 32 to 63 of a dword in the accumulator that is Named
	ImpliedUpper             // and of one that is Implied
	Link                     // the return address and the channel mask that a call saves
)

// An Operand is one element for each channel of an instruction.
type Operand struct {
	Role Role
	Type decode.Type
	Size int // of an element, in bytes
	// Constant marks an immediate, or null. It lies nowhere, and At and Span are empty.
	Constant bool
	At       [32]uint16 // where each channel's element starts in the thread's Registers
	Span     Span       // covers them all
	// Stride is the distance from each channel's element to the next, or Uneven.
	Stride int

	values *alu.Vector
	shift  int             // of the element within values
	from   *decode.Operand // if it is indirect
}

// Uneven is the Stride of an operand whose elements are not evenly spaced.
const Uneven = -1

// Value returns the bits of a channel's element. The Writes of an atomic have none yet.
func (o *Operand) Value(channel int) uint64 {
	return o.values[channel] >> o.shift & (1<<(8*o.Size) - 1)
}

// Element returns the bytes of a channel's element.
func (o *Operand) Element(channel int) Span {
	return Span{int(o.At[channel]), int(o.At[channel]) + o.Size}
}

// Steers reports whether writing the operand changes how later instructions run.
func (o *Operand) Steers() bool { return o.Span.Overlaps(Span{stateBase, controlBase + cell}) }
