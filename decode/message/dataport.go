package message

// The fields of a message to the data ports that came before the LSC.
var (
	portType       = bits{18, 14}
	portInvalidate = bits{13, 13} // drop the L3's line after reading it

	blockSize    = bits{10, 8}
	blockIsHword = bits{13, 13}
	blockSubtype = bits{12, 11} // with 64-bit addresses

	scratchMarker = bits{18, 18}
	scratchWrite  = bits{17, 17}
	scratchSize   = bits{13, 12}
	scratchOffset = bits{11, 0}

	scatterSize    = bits{11, 10}
	scatterLegacy  = bits{9, 9}
	scatterWide    = bits{8, 8}
	scatterSubtype = bits{9, 8}   // with 64-bit addresses
	scatterWideA64 = bits{12, 12} // with 64-bit addresses

	quadDisabled = bits{11, 8}
	quadMode     = bits{13, 12} // the SIMD width, or a typed message's slot group

	atomicOpcode      = bits{11, 8}
	atomicFloatOpcode = bits{10, 8}
	atomicMode        = bits{12, 12} // the SIMD width, data size or slot group, by message
	atomicReturns     = bits{13, 13}

	mediaStride = bits{10, 8}

	fenceFlushL1 = bits{8, 8}
	fenceFlushL3 = bits{12, 9}
	fenceCommit  = bits{13, 13}

	pageOpcode   = bits{9, 8}
	sectorOpcode = bits{11, 8}
)

// The binding table indices that name no entry of the table.
const (
	indexScratch    = 251
	indexBindless   = 252
	indexIncoherent = 253
	indexSLM        = 254
	indexCoherent   = 255
)

// The values of blockSubtype, scatterSubtype and quadMode.
const (
	blockUnaligned, blockAligned, blockDual, blockHword                = 0, 1, 2, 3
	scatterBytes, scatterDwords, scatterQwords, scatterBytesWithStatus = 0, 1, 2, 3
	quadSIMD16, quadSIMD8, quadHighSlots                               = 1, 2, 2
)

var (
	owordCounts = [8]uint8{1, 1, 2, 4, 8, 16}
	hwordCounts = [8]uint8{1: 1, 2, 4, 8}
	paddedBytes = [4]DataSize{D8U32, D16U32, D32, D64}

	integerAtomics = [16]Op{
		OpAtomicICAS, OpAtomicAnd, OpAtomicOr, OpAtomicXor,
		OpAtomicStore, OpAtomicIInc, OpAtomicIDec, OpAtomicIAdd,
		OpAtomicISub, OpAtomicIRSub, OpAtomicSMax, OpAtomicSMin,
		OpAtomicUMax, OpAtomicUMin, OpAtomicICAS, OpAtomicIPDec,
	}
	floatAtomics = [8]Op{
		1: OpAtomicFMax, OpAtomicFMin, OpAtomicFCAS,
		4: OpAtomicFAdd, OpAtomicFSub, OpAtomicFAdd, OpAtomicFSub,
	}
)

// The atomic opcodes that work on qwords, whatever their message's size.
const wideCAS, firstWideFloatAtomic = 0, 6

func (m *Message) isDataPort() bool {
	return m.Unit == UnitDC0 || m.Unit == UnitDC1 || m.Unit == UnitDC2 || m.Unit == UnitDCRO
}

func (m *Message) decodeDataPort() {
	f := m.form()
	m.read(portType)
	m.Header = m.readFlag(header)
	if f.layout == layoutUnknown {
		return
	}
	m.Op, m.AddrBytes, m.Data = f.op, f.addrBytes, f.data
	if f.layout != layoutScratch && f.layout != layoutFence {
		m.decodeBindingIndex(f.typed)
	}
	switch f.layout {
	case layoutOwords, layoutAlignedBlock, layoutA64Block:
		m.decodeBlock(f)
	case layoutDualBlock:
		m.malformed = true
	case layoutScratch:
		m.decodeScratch()
	case layoutMedia:
		m.Lanes = 1
		m.read(mediaStride)
	case layoutBytes, layoutScatter, layoutA64Scatter:
		m.decodeScatter(f)
	case layoutQuad:
		m.setChannels(Channels(^m.read(quadDisabled) & 0xF))
		m.decodeQuadMode(f)
	case layoutInteger, layoutFloat:
		m.decodeAtomic(f)
	case layoutFence:
		m.decodePortFence()
	case layoutPage:
		m.Op, m.Lanes = ccsOps[m.read(pageOpcode)], 1
		m.require(m.Op.isPage())
	case layoutSector:
		m.Op = at(ccsOps[:], m.read(sectorOpcode))
		m.require(!m.Op.isPage())
		m.decodeQuadMode(f)
	}
	if f.invalidates && m.readFlag(portInvalidate) {
		m.L3 = ReadInvalidate
	}
}

func (m *Message) decodeBindingIndex(typed bool) {
	index := m.read(bindingIndex)
	m.Space, m.Model = SpaceGlobal, ModelFlat
	switch {
	case index == indexCoherent:
		m.L1, m.L3 = Uncached, Uncached
	case index == indexIncoherent:
		m.L1, m.L3 = Cached, Cached
	case m.AddrBytes == 8:
		m.malformed = true
	case index == indexSLM:
		m.Space = SpaceSLM
	case index == indexScratch && m.from.ExDescInRegister:
		m.Space, m.Model, m.SurfaceInRegister = SpaceScratch, ModelSS, true
	case index == indexBindless && m.from.ExDescInRegister:
		m.Model, m.SurfaceInRegister = ModelBSS, true
	default:
		m.Model, m.Surface = ModelBTI, index
	}
	if typed {
		m.Space = SpaceTyped
	}
}

func (m *Message) decodeBlock(f *form) {
	hwords := f.layout == layoutAlignedBlock && m.readFlag(blockIsHword)
	if f.layout == layoutA64Block {
		subtype := m.read(blockSubtype)
		m.require(subtype != blockDual)
		hwords = subtype == blockHword
	}
	m.Transposed, m.Lanes = true, 1
	m.Data, m.Vector = D128, owordCounts[m.read(blockSize)]
	if hwords {
		m.Data, m.Vector = D256, hwordCounts[m.peek(blockSize)]
	}
	m.require(m.Vector != 0)
}

func (m *Message) decodeScratch() {
	m.Space, m.Model, m.Transposed, m.Lanes = SpaceScratch, ModelFlat, true, 1
	m.Vector = 1 << m.read(scratchSize)
	m.Offset = int32(m.read(scratchOffset)) * int32(D256.MemoryBytes())
}

func (m *Message) decodeScatter(f *form) {
	wide := scatterWide
	switch f.layout {
	case layoutScatter:
		m.read(scatterLegacy)
	case layoutA64Scatter:
		subtype := m.read(scatterSubtype)
		wide = scatterWideA64
		m.require(subtype != scatterBytesWithStatus || m.Op == OpLoad)
		if subtype == scatterQwords {
			m.Data = D64
		}
	}
	m.Lanes, m.Vector = 8<<m.read(wide), 1<<m.read(scatterSize)
	if m.isBytewise(f) {
		m.Data, m.Vector = paddedBytes[m.peek(scatterSize)], 1
	}
}

// isBytewise reports whether scatterSize counts bytes rather than elements.
func (m *Message) isBytewise(f *form) bool {
	subtype := m.peek(scatterSubtype)
	return f.layout == layoutBytes ||
		f.layout == layoutA64Scatter && (subtype == scatterBytes || subtype == scatterBytesWithStatus)
}

func (m *Message) decodeQuadMode(f *form) {
	switch mode := m.read(quadMode); {
	case f.typed:
		m.Lanes = m.from.Generation.halfWidth()
		m.require(mode <= quadHighSlots)
	case mode == quadSIMD16:
		m.Lanes = 16
	case mode == quadSIMD8:
		m.Lanes = 8
	default:
		m.malformed = true
	}
}

func (m *Message) decodeAtomic(f *form) {
	m.Vector = 1
	m.read(atomicReturns)
	mode := m.read(atomicMode)
	switch {
	case f.typed || f.layout == layoutInteger && f.addrBytes == 8:
		m.Lanes = m.from.Generation.halfWidth()
	case f.addrBytes == 8:
		m.Lanes = max(8<<mode, m.from.Generation.halfWidth())
	default:
		m.Lanes = 16 >> mode
	}
	wide := f.data == DataNone && mode != 0
	if f.layout == layoutFloat {
		opcode := m.read(atomicFloatOpcode)
		m.Op, wide = floatAtomics[opcode], opcode >= firstWideFloatAtomic
	} else {
		opcode := m.read(atomicOpcode)
		m.Op, wide = integerAtomics[opcode], wide || opcode == wideCAS
	}
	if wide {
		m.Data = D64
	} else if m.Data == DataNone {
		m.Data = D32
	}
}

func (m *Message) decodePortFence() {
	m.read(fenceCommit)
	switch m.read(bindingIndex) {
	case indexSLM:
		m.Space = SpaceSLM
	case 0:
		m.Space = SpaceGlobal
		l1, l3 := m.readFlag(fenceFlushL1), m.readFlag(fenceFlushL3)
		m.require(!l1 || !l3)
		if l3 {
			m.Flush = FlushL3
		} else if l1 {
			m.Flush = FlushEvict
		}
	default:
		m.malformed = true
	}
}
