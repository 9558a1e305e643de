package machine

import "bytes"

// A Memory is a buffer, or any other block of bytes that messages reach.
type Memory struct {
	Name string
	Kind MemoryKind
	// Number is the memory's place in the Space if it is Global.
	Number int
	Size   int
	// Bytes has all of a Global memory. Any other grows as it is reached.
	Bytes []byte
	// Borrowed says that Bytes is not this run's to change, and is copied before the first write.
	Borrowed bool
	Triple
}

// A Triple is the size of a buffer's elements if they are vectors of three, and else 0.
type Triple int

// IsPadding reports whether a byte is the fourth lane of a vector of three, in which a store may leave anything.
func (t Triple) IsPadding(offset int) bool { return t != 0 && Triple(offset)%t >= t/4*3 }

// A MemoryKind says who shares a Memory and what it holds at the start.
type MemoryKind uint8

// The kinds. The last three start uninitialised.
const (
	Buffer  MemoryKind = iota // an argument's
	Data                      // the program's constants and globals, and what the driver lends it
	Payload                   // the arguments of the current group
	Shared
	Scratch
	Private
)

// Global reports whether the memory outlives a work-group.
func (m *Memory) Global() bool { return m.Kind <= Data }

// Writable returns Bytes, as the run's own.
func (m *Memory) Writable() []byte {
	if m.Borrowed {
		m.Bytes, m.Borrowed = bytes.Clone(m.Bytes), false
	}
	return m.Bytes
}

// holds reports whether Bytes has some bytes already. A nil memory has none.
func (m *Memory) holds(offset int64, size int) bool {
	return m != nil && offset >= 0 && offset <= int64(len(m.Bytes)-size)
}

func (m *Memory) renew() { m.Bytes = m.Bytes[:0] }

// grow extends Bytes with zeros to at least end, which is within Size.
func (m *Memory) grow(end int) {
	const page = 1 << 10
	m.Bytes = append(m.Bytes, make([]byte, min(end+page, m.Size)-len(m.Bytes))...)
}

// A Space is the memory that a kernel reaches by pointer or by surface.
type Space struct {
	Global  []*Memory
	Payload Memory
	// Bindings is the binding table, and Bindless the heap that a Handle points into.
	Bindings, Bindless []Surface
}

// A Surface is a Global memory from some offset on. Its Number is negative for a null pointer.
type Surface struct{ Number, Offset int }

// Each memory lies in the middle of a zone of its own, so that an address
// beyond one is not inside another, and tells which it was meant for.
const (
	zoneBits                                = 36
	privateZone, payloadZone, firstOfGlobal = 1, 2, 3

	// PrivateAddress and PayloadAddress are where pointers find those memories.
	PrivateAddress = privateZone<<zoneBits | 1<<(zoneBits-1)
	PayloadAddress = payloadZone<<zoneBits | 1<<(zoneBits-1)
	// MaxGlobal is how many memories fit into addresses of 47 bits.
	MaxGlobal = 1<<(47-zoneBits) - firstOfGlobal
)

// Address returns a pointer to the start of the surface.
func (s Surface) Address() uint64 {
	if s.Number < 0 {
		return 0
	}
	return middleOf(uint64(firstOfGlobal+s.Number)) + uint64(s.Offset)
}

func middleOf(zone uint64) uint64 { return zone<<zoneBits | 1<<(zoneBits-1) }

// Surface states are told by their offsets in a heap, as extended descriptors hold them.
const (
	handleShift = 12
	// ScratchPointer is r0.5. Code shifts it right by four to name its first scratch surface.
	ScratchPointer = 1 << 20
)

// Handle returns what names an entry of Space.Bindless.
func Handle(index int) uint32 { return uint32(index+1) << handleShift }

// locate returns the memory that a pointer is in or near, and the offset from its start.
func (s *Space) locate(t *Thread, address uint64) (*Memory, int64) {
	zone := address >> zoneBits
	offset := int64(address - middleOf(zone))
	switch {
	case zone-firstOfGlobal < uint64(len(s.Global)):
		return s.Global[zone-firstOfGlobal], offset
	case zone == privateZone:
		return &t.Private, offset
	case zone == payloadZone:
		return &s.Payload, offset
	}
	return nil, int64(address)
}
