package message

// A bits is a range [hi, lo] of the 64 bits ExDesc:Desc.
type bits struct{ hi, lo uint8 }

// exDesc0 is where the extended descriptor starts.
const exDesc0 = 32

// The fields that units share.
var (
	src0Len      = bits{28, 25}
	dstLen       = bits{24, 20}
	header       = bits{19, 19} // not in LSC messages
	bindingIndex = bits{7, 0}   // not in LSC messages
)

func (b bits) mask() uint64 { return 2<<(b.hi&63) - 1<<(b.lo&63) }

// count returns how many values a field has.
func (b bits) count() uint32 { return 2 << (b.hi - b.lo) }

// peek returns a field's value.
func (m *Message) peek(b bits) uint32 {
	word := uint64(m.from.ExDesc)<<exDesc0 | uint64(m.from.Desc)
	return uint32(word & b.mask() >> (b.lo & 63))
}

// has reports whether any bit of a field is set.
func (m *Message) has(b bits) bool { return m.peek(b) != 0 }

// read is peek for a field that this message is known to have.
func (m *Message) read(b bits) uint32 {
	m.explained |= b.mask()
	return m.peek(b)
}

func (m *Message) readFlag(b bits) bool { return m.read(b) != 0 }

func (m *Message) readSigned(b bits) int32 {
	spare := 31 - (b.hi - b.lo)
	return int32(m.read(b)<<spare) >> spare
}
