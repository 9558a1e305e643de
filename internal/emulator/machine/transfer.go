package machine

import (
	"iter"
	"math/bits"

	"github.com/xeisa/xeisa/decode/message"
)

// A Transfer is a run of bytes in memory that a message moves to or from
// registers. There they are a run too, or the components of one channel's vector.
type Transfer struct {
	// Memory is nil for Zeros, and for an address that is near no memory.
	Memory *Memory
	Offset int64 // in Memory, or else the address
	Size   uint16
	Reach  Reach

	channel  uint8
	register uint16
	// With an element size, the bytes are elements: those of successive channels,
	// or with a pitch those of one channel, that many bytes apart in registers.
	element uint8
	pitch   uint16
}

// Reach says whether a Transfer reaches memory.
type Reach uint8

// The values of Reach.
const (
	Inside  Reach = iota
	Outside       // beyond its memory: a load gives zeros, and a store is dropped
	Zeros         // what a load is defined to fill in: padding, or elements outside a 2D surface
)

// Bytes returns the memory of a Transfer that is Inside.
func (t *Transfer) Bytes() []byte { return t.Memory.Bytes[t.Offset : t.Offset+int64(t.Size)] }

func (t *Transfer) writable() []byte { return t.Memory.Writable()[t.Offset:][:t.Size] }

// Channel returns the channel that the nth byte belongs to.
func (t *Transfer) Channel(n int) int {
	if t.element == 0 || t.pitch != 0 {
		return int(t.channel)
	}
	return int(t.channel) + n>>bits.TrailingZeros8(t.element)
}

// Register returns where the nth byte of a load or a store lies in the thread's Registers.
func (t *Transfer) Register(n int) int {
	if t.pitch == 0 {
		return int(t.register) + n
	}
	return int(t.register) + n>>bits.TrailingZeros8(t.element)*int(t.pitch) + n&int(t.element-1)
}

// Cover returns the least span of Registers that has all those bytes.
func (t *Transfer) Cover() Span { return Span{int(t.register), t.Register(int(t.Size)-1) + 1} }

// Pieces yields each run of those bytes, after the number of its first.
func (t *Transfer) Pieces() iter.Seq2[int, Span] {
	return func(yield func(int, Span) bool) {
		size := int(t.Size)
		if t.pitch != 0 {
			size = int(t.element)
		}
		for n, at := 0, int(t.register); n < int(t.Size) && yield(n, Span{at, at + size}); {
			n, at = n+size, at+int(t.pitch)
		}
	}
}

// Load copies a Transfer's worth of memory into its places in registers. T is a byte, or the shadow of one.
func Load[T any](t *Transfer, registers *[RegisterBytes]T, memory []T) {
	if t.pitch != 0 && t.element == 4 { // too common for a call to copy
		for at := int(t.register); len(memory) >= 4; at, memory = at+int(t.pitch), memory[4:] {
			*(*[4]T)(registers[at : at+4]) = [4]T(memory)
		}
		return
	}
	for n, piece := range t.Pieces() {
		copy(registers[piece.Start:piece.End], memory[n:])
	}
}

// Store is the reverse of Load.
func Store[T any](t *Transfer, registers *[RegisterBytes]T, memory []T) {
	for n, piece := range t.Pieces() {
		copy(memory[n:], registers[piece.Start:piece.End])
	}
}

// transfer adds a run of bytes to the step. An element that straddles the end
// of its memory still moves the bytes that are inside, unless it is an atomic's.
func (s *Step) transfer(memory *Memory, offset int64, register, size, channel int) {
	if !memory.holds(offset, size) {
		s.transferAtEdge(Transfer{Memory: memory, Offset: offset, register: uint16(register), Size: uint16(size), channel: uint8(channel)})
	} else {
		s.add(memory, offset, register, size, channel)
	}
}

// add is transfer for bytes that are known to be inside.
func (s *Step) add(memory *Memory, offset int64, register, size, channel int) *Transfer {
	// In place: to copy a struct whose small fields were just written stalls the processor.
	s.Transfers = append(s.Transfers, Transfer{})
	t := &s.Transfers[len(s.Transfers)-1]
	t.Memory, t.Offset, t.register, t.Size, t.channel = memory, offset, uint16(register), uint16(size), uint8(channel)
	return t
}

func (s *Step) transferAtEdge(t Transfer) {
	split := func(first int64) {
		s.transfer(t.Memory, t.Offset, int(t.register), int(first), int(t.channel))
		s.transfer(t.Memory, t.Offset+first, int(t.register)+int(first), int(t.Size)-int(first), int(t.channel))
	}
	switch end := t.Offset + int64(t.Size); {
	case t.Memory == nil || t.Offset >= int64(t.Memory.Size) || end <= 0:
		t.Reach = Outside
	case t.Offset >= 0 && end <= int64(t.Memory.Size):
		t.Memory.grow(int(end))
	case s.Message.Kind == message.KindAtomic:
		t.Reach = Outside
	case t.Offset < 0:
		split(-t.Offset)
		return
	default:
		split(int64(t.Memory.Size) - t.Offset)
		return
	}
	s.Transfers = append(s.Transfers, t)
}

// fill adds zeros to what a load delivers.
func (s *Step) fill(register, size, channel int) {
	if size > 0 {
		s.Transfers = append(s.Transfers, Transfer{register: uint16(register), Size: uint16(size), channel: uint8(channel), Reach: Zeros})
	}
}
