package flow

import "iter"

// An Address names one unit of thread state: a byte of a register, or a bit
// of a flag register. Register n starts at n times the platform's register size.
type Address = uint16

// CellSize is the number of addresses that one 64-bit mask covers.
const CellSize = 64

// The map of thread state. Every part starts on a cell.
const (
	GRFBase     Address = 0
	AccBase     Address = 256 * 64
	UpperBase           = AccBase + 8*64   // an integer's upper bits, for each byte of the accumulators
	MacroBase           = UpperBase + 8*64 // the math macros' extra precision
	FlagBase            = MacroBase + 8*64
	A0Base              = FlagBase + 4*32
	ControlBase         = A0Base + CellSize       // cr0
	StateBase           = ControlBase + CellSize  // a cell for each other register file
	ScalarBase          = StateBase + 11*CellSize // s0
	Cells               = int(ScalarBase)/CellSize + 1
)

// Role is the part that an access plays in its instruction.
type Role uint8

// The roles. Those from Dst on are writes.
const (
	Src0 Role = iota
	Src1
	Src2
	PredicateFlag
	AccSrc     // the implicit accumulator
	Descriptor // a0, as a send's descriptor
	Pointer    // a0, as an indirect operand's address; s0, as a gather send's list
	FloatMode  // cr0, read by float arithmetic
	Dst
	ConditionFlag
	AccDst
)

// Traits qualify an access.
type Traits uint8

// The traits.
const (
	// Masked accesses obey the execution mask: the instruction has no (W).
	Masked Traits = 1 << iota
	// Conditional writes may leave any of their bytes as they were, whatever
	// the execution mask: a predicate, or a length that is only an upper bound.
	Conditional
	// Anywhere accesses touch some unknown part of their span: an indirect
	// operand without a known address, or a call to unknown code. Such a write
	// is Conditional too.
	Anywhere
	// Hidden accesses are to an accumulator's extra precision. They bear on
	// values, but generators do not wait for them.
	Hidden
	// Possible accesses are an upper bound, such as the longest result of a send
	// whose length is not known. They do not show that a register is in use.
	Possible
	// Incidental writes are what naming an accumulator may do to the extra
	// precision of other values. They come last, and say nothing of an
	// instruction's own result. They are Hidden and Conditional too.
	Incidental
)

// Access is a set of addresses that one instruction reads or writes: Count
// runs of Size addresses, Stride apart. Contiguous addresses are one run.
//
// Two instructions that differ only in register numbers and offsets have the
// same accesses in the same order, but for Start. Where the hardware may touch
// more than an operand names, a second access of the same Role covers the rest.
type Access struct {
	Start               Address
	Size, Stride, Count uint16
	Role                Role
	Traits              Traits
	// LaneSize is not 0 when each address belongs to one channel, by
	// channel = FirstLane + (address - (Start - Start%LaneSize)) / LaneSize.
	LaneSize, FirstLane uint8
}

// IsWrite reports whether the access is a write.
func (a *Access) IsWrite() bool { return a.Role >= Dst }

// IsNamed reports whether the instruction's own fields name these very addresses.
func (a *Access) IsNamed() bool { return a.Traits&(Anywhere|Possible|Hidden) == 0 }

// IsMacro reports whether the access is to the math macros' extra precision.
func (a *Access) IsMacro() bool { return a.Start >= MacroBase && a.Start < FlagBase }

// End is one past the last address touched.
func (a *Access) End() int { return int(a.Start) + int(a.Count-1)*int(a.Stride) + int(a.Size) }

// Mask gives the addresses touched among the 64 that start at from, which
// need not be the start of a cell.
func (a *Access) Mask(from int) uint64 {
	start, size := int(a.Start)-from, int(a.Size)
	var mask uint64
	for n := a.Count; n > 0 && start < CellSize; n, start = n-1, start+int(a.Stride) {
		mask |= spanMask(start, start+size)
	}
	return mask
}

// Cells yields each cell that the access touches, with the addresses in it.
func (a *Access) Cells() iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for cell := int(a.Start) / CellSize; cell*CellSize < a.End(); cell++ {
			if mask := a.Mask(cell * CellSize); mask != 0 && !yield(cell, mask) {
				return
			}
		}
	}
}

// Overlaps reports whether two accesses share an address.
func (a *Access) Overlaps(b *Access) bool {
	for at, end := int(max(a.Start, b.Start)), min(a.End(), b.End()); at < end; at += CellSize {
		if a.Mask(at)&b.Mask(at) != 0 {
			return true
		}
	}
	return false
}

// spanMask has the bits from lo up to hi set, as far as they lie in 0 to 63.
func spanMask(lo, hi int) uint64 {
	return (1<<uint(max(hi, 0)) - 1) &^ (1<<uint(max(lo, 0)) - 1)
}
