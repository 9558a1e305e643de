package message

import "cmp"

// The phrases in this file are IGA's output, kept so that listings match; see NOTICE.

// dcroAlignedBlock is the one type whose alignment no other field gives.
const dcroAlignedBlock = 0x01

var (
	integerAtomicProse = [len(ops)]string{
		OpAtomicAnd: "logical AND", OpAtomicOr: "logical OR", OpAtomicXor: "logical XOR",
		OpAtomicSMin: "signed-integer min", OpAtomicSMax: "signed-integer max",
		OpAtomicUMin: "unsigned-integer min", OpAtomicUMax: "unsigned-integer max",
		OpAtomicIRSub: "commuted integer subtract",
		OpAtomicIPDec: "integer pre-decrement (returns pre-decrement value)",
	} // the rest are as in lscProse
	floatAtomicProse = [len(ops)]string{
		OpAtomicFMin: "min", OpAtomicFMax: "max", OpAtomicFAdd: "add", OpAtomicFSub: "subtract",
		OpAtomicFCAS: "fp-compare and swap ",
	}
	mediaStrideProse = [4]string{"", " and skip", "override and offset", "override,skip, and offset"}
	// l3FlushProse follows the bits of fenceFlushL3, from the top.
	l3FlushProse = [4]string{" r/w data", " constant data", " texture data", " instruction data"}
)

func (m *Message) describeDataPort(t text) text {
	switch f := m.form(); f.layout {
	case layoutOwords, layoutAlignedBlock, layoutA64Block:
		return m.describeBlock(t, f)
	case layoutDualBlock:
		return t.add("oword dual block ").add(direction(m.Op))
	case layoutScratch:
		return t.add("hword scratch block ").add(direction(m.Op)).add(" x").decimal(uint32(m.Vector))
	case layoutMedia:
		t = t.add("media block ").add(direction(m.Op))
		return t.addIf(m.has(mediaStride), " with vertical line stride ").add(mediaStrideProse[m.peek(mediaStride)&3])
	case layoutBytes, layoutScatter, layoutA64Scatter:
		return m.describeScatter(t, f)
	case layoutQuad:
		return m.describeQuad(t, f)
	case layoutInteger:
		return m.describeIntegerAtomic(t, f)
	case layoutFloat:
		return m.describeFloatAtomic(t, f)
	case layoutFence:
		return m.describePortFence(t)
	case layoutPage:
		return t.add("A64 page CCS update operation")
	case layoutSector:
		return t.add(choose(f.typed, "typed surface CCS update message", "A64 untyped surface CCS operation"))
	}
	return t.add("?")
}

// describeBlock follows IGA in two slips that the typed fields do not share:
// it counts twice the hwords that are moved, and words every aligned write as
// of hwords while counting owords.
func (m *Message) describeBlock(t text, f *form) text {
	hwords := m.Data == D256
	switch unit, subtype := choose(hwords, "hword", "oword"), m.peek(blockSubtype); {
	case f.layout == layoutA64Block && subtype == blockDual:
		return t.add("a64 dual block  ").add(direction(m.Op))
	case f.layout == layoutA64Block:
		t = t.add("a64 ").addIf(subtype != blockAligned, "un").add("aligned ").add(unit)
	case f.layout == layoutAlignedBlock && m.Op == OpStore:
		t, hwords = t.add("hword aligned"), false
	case f.layout == layoutAlignedBlock:
		t = t.add(unit).add(" aligned")
	case m.Unit == UnitDCRO:
		t = t.add("constant ").addIf(m.peek(portType) == dcroAlignedBlock, "aligned ").add(unit)
	default:
		t = t.add(unit)
	}
	t = t.add(" block ").add(direction(m.Op)).add(" x")
	size := m.peek(blockSize)
	if hwords {
		return t.decimal(1 << size)
	}
	return t.decimal(uint32(owordCounts[size])).addIf(size == highOword, "H")
}

func (m *Message) describeScatter(t text, f *form) text {
	bytewise := m.isBytewise(f)
	t = t.addIf(m.Unit == UnitDCRO, "constant ").addIf(m.AddrBytes == 8, "a64 ")
	t = t.add(choose(bytewise, "byte", choose(m.Data == D64, "qword", "dword")))
	t = t.add(choose(m.Op == OpLoad, " gathering read", " scattering write"))
	switch {
	case bytewise && m.Data != D64:
		return t.add(" ").decimal(uint32(8 * m.Data.MemoryBytes())).add("b")
	case m.Unit == UnitDC0 && m.Data == D32 && m.Vector > 1:
		return t.add(" x").decimal(uint32(m.Vector))
	}
	return t
}

func (m *Message) describeQuad(t text, f *form) text {
	uncompressed := m.Op == OpStoreUncompressedQuad
	t = t.addIf(m.AddrBytes == 8, choose(uncompressed, "A64 ", "a64 ")).addIf(!f.typed, "un").add("typed surface ")
	if uncompressed {
		return t.add("uncompressed write")
	}
	t = t.add(direction(m.Op)).addIf(f.typed && m.peek(quadMode) == quadHighSlots, " (high slot group)")
	return m.Channels.append(t.addIf(f.status, " returning status").add(" with "))
}

func (m *Message) describeIntegerAtomic(t text, f *form) text {
	size, mode := uint32(8*f.data.MemoryBytes()), m.peek(atomicMode)
	if f.data == DataNone {
		size = 32 << mode
	}
	if f.typed || f.counter {
		high := f.typed && mode != 0
		t = t.add("typed").addIf(high, "_sgh").add(" atomic ").decimal(size)
		t = t.add(choose(f.counter, "-bit counter", "-bit integer")).addIf(high, " (slot group high)")
	} else {
		t = t.add("untyped ").addIf(m.AddrBytes == 8, "a64 ").add("atomic int").decimal(size)
	}
	t = t.add(" ").addIf(m.peek(atomicOpcode) == wideCAS, "64b ")
	return t.add(cmp.Or(integerAtomicProse[m.Op], lscProse[m.Op]))
}

func (m *Message) describeFloatAtomic(t text, f *form) text {
	if m.Op == OpUnknown {
		return t.add("?")
	}
	t = t.addIf(m.AddrBytes == 8, "a64 ").addIf(f.data == D16U32, "untyped half-").add("float atomic ")
	t = t.addIf(m.Data == D64, "64b ").add(floatAtomicProse[m.Op])
	return t.add(" (").decimal(uint32(8*m.Data.MemoryBytes())).add("b)").addIf(m.has(atomicReturns), " with return")
}

func (m *Message) describePortFence(t text) text {
	commit := m.has(fenceCommit)
	if m.Space == SpaceUnknown {
		return t.add(choose(commit, "synchronized", "?"))
	}
	t = t.addIf(commit, "synchronized ")
	if m.Space == SpaceSLM {
		return t.add("SLM fence")
	}
	t = t.add("global fence flushing").addIf(m.has(fenceFlushL1), " L1")
	caches := m.peek(fenceFlushL3)
	if caches == 0xF {
		return t.add(" all L3 data")
	}
	t = t.addIf(caches != 0, " L3")
	comma := false
	for i, name := range l3FlushProse {
		if caches<<i&8 != 0 {
			t = t.addIf(comma, ",").add(name)
			comma = i > 0 // IGA has none after the first
		}
	}
	return t
}
