package message

// A layout is a way to arrange the low bits of a data port's descriptor.
type layout uint8

const (
	layoutUnknown      layout = iota
	layoutOwords              // a block of owords
	layoutAlignedBlock        // a block of owords or hwords
	layoutA64Block            // the same, with a 64-bit address
	layoutDualBlock           // two blocks; gone from these GPUs
	layoutScratch             // hwords at a fixed offset
	layoutMedia               // a rectangle of bytes
	layoutBytes               // a few bytes for each lane
	layoutScatter             // dwords or qwords for each lane
	layoutA64Scatter          // either of the two, with 64-bit addresses
	layoutQuad                // up to four channels for each lane
	layoutInteger             // an atomic operation on integers
	layoutFloat               // an atomic operation on floats
	layoutFence
	layoutPage   // the compression state of one page
	layoutSector // the compression state of a sector for each lane
)

// A form is one message type of a data port.
type form struct {
	layout    layout
	op        Op // unknown where the descriptor has a further opcode
	addrBytes uint8
	data      DataSize // none where the descriptor gives it
	traits
}

type traits struct {
	typed       bool // addresses are coordinates in an image
	invalidates bool // the descriptor has portInvalidate
	counter     bool // the atomic works on the surface's counter
	status      bool // the result tells which pages are mapped
}

var (
	plain        = traits{}
	typed        = traits{typed: true}
	invalidating = traits{invalidates: true}
)

var dc0Forms = [16]form{
	0x0: {layoutOwords, OpLoad, 4, DataNone, plain},
	0x1: {layoutAlignedBlock, OpLoad, 4, DataNone, plain},
	0x2: {layoutDualBlock, OpLoad, 4, DataNone, plain},
	0x3: {layoutScatter, OpLoad, 4, D32, invalidating},
	0x4: {layoutBytes, OpLoad, 4, DataNone, invalidating},
	0x5: {layoutScatter, OpLoad, 4, D64, plain},
	0x7: {layoutFence, OpFence, 0, DataNone, plain},
	0x8: {layoutOwords, OpStore, 4, DataNone, plain},
	0x9: {layoutAlignedBlock, OpStore, 4, DataNone, plain},
	0xA: {layoutDualBlock, OpStore, 4, DataNone, plain},
	0xB: {layoutScatter, OpStore, 4, D32, invalidating},
	0xC: {layoutBytes, OpStore, 4, DataNone, invalidating},
	0xD: {layoutScatter, OpStore, 4, D64, plain},
}

var scratchForms = [2]form{
	{layoutScratch, OpLoad, 4, D256, plain},
	{layoutScratch, OpStore, 4, D256, plain},
}

var dc1Forms = [32]form{
	0x01: {layoutQuad, OpLoadQuad, 4, D32, plain},
	0x02: {layoutInteger, OpUnknown, 4, D32, plain},
	0x03: {layoutInteger, OpUnknown, 4, D16U32, plain},
	0x04: {layoutMedia, OpLoadMediaBlock, 4, D8, typed},
	0x05: {layoutQuad, OpLoadQuad, 4, D32, typed},
	0x06: {layoutInteger, OpUnknown, 4, D32, typed},
	0x07: {layoutInteger, OpUnknown, 4, D16U32, typed},
	0x09: {layoutQuad, OpStoreQuad, 4, D32, plain},
	0x0A: {layoutMedia, OpStoreMediaBlock, 4, D8, typed},
	0x0B: {layoutInteger, OpUnknown, 4, D32, traits{counter: true}},
	0x0C: {layoutInteger, OpUnknown, 4, D16U32, traits{counter: true}},
	0x0D: {layoutQuad, OpStoreQuad, 4, D32, typed},
	0x0E: {layoutQuad, OpLoadQuad, 4, D32, traits{typed: true, status: true}},
	0x10: {layoutA64Scatter, OpLoad, 8, D32, invalidating},
	0x11: {layoutQuad, OpLoadQuad, 8, D32, plain},
	0x12: {layoutInteger, OpUnknown, 8, DataNone, plain},
	0x13: {layoutInteger, OpUnknown, 8, D16U32, plain},
	0x14: {layoutA64Block, OpLoad, 8, DataNone, invalidating},
	0x15: {layoutA64Block, OpStore, 8, DataNone, invalidating},
	0x19: {layoutQuad, OpStoreQuad, 8, D32, plain},
	0x1A: {layoutA64Scatter, OpStore, 8, D32, invalidating},
	0x1B: {layoutFloat, OpUnknown, 4, D32, plain},
	0x1C: {layoutFloat, OpUnknown, 4, D16U32, plain},
	0x1D: {layoutFloat, OpUnknown, 8, D32, plain},
	0x1E: {layoutFloat, OpUnknown, 8, D16U32, plain},
}

var dcroForms = [32]form{
	0x00: {layoutOwords, OpLoad, 4, DataNone, invalidating},
	0x01: {layoutOwords, OpLoad, 4, DataNone, invalidating},
	0x03: {layoutScatter, OpLoad, 4, D32, invalidating},
	0x09: {layoutQuad, OpStoreUncompressedQuad, 4, D32, plain},
	0x0C: {layoutSector, OpUnknown, 4, DataNone, typed},
	0x0D: {layoutQuad, OpStoreUncompressedQuad, 4, D32, typed},
	0x17: {layoutPage, OpUnknown, 8, DataNone, plain},
	0x18: {layoutSector, OpUnknown, 8, DataNone, plain},
	0x19: {layoutQuad, OpStoreUncompressedQuad, 8, D32, plain},
}

var noForm form

// form returns the message's type, which has layoutUnknown outside the data ports.
func (m *Message) form() *form {
	switch number := m.peek(portType); {
	case m.Unit == UnitDC0 && m.has(scratchMarker):
		return &scratchForms[m.peek(scratchWrite)]
	case m.Unit == UnitDC0:
		return &dc0Forms[number]
	case m.Unit == UnitDC1:
		return &dc1Forms[number]
	case m.Unit == UnitDCRO:
		return &dcroForms[number]
	}
	return &noForm
}
