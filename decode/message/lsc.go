package message

import mathbits "math/bits"

// The fields of a message to the load/store cache (LSC).
var (
	lscOpcode    = bits{5, 0}
	lscAddrSize  = bits{8, 7}
	lscVNNI      = bits{7, 7}
	lscDataSize  = bits{11, 9}
	lscVector    = bits{14, 12}
	lscTranspose = bits{15, 15}
	lscChannels  = bits{15, 12}
	lscCache     = bits{19, 17}
	lscCacheXe2  = bits{19, 16}
	lscModel     = bits{30, 29}

	lscFenceScope = bits{11, 9}
	lscFenceFlush = bits{14, 12}
	lscFenceRoute = bits{18, 18} // to the L3 rather than the LSC
	lscCCSOpcode  = bits{19, 17}

	lscMustBeZero   = bits{exDesc0 + 10, exDesc0}
	lscSurfaceState = bits{exDesc0 + 31, exDesc0 + 11}
	lscBindingIndex = bits{exDesc0 + 31, exDesc0 + 24}

	// Xe2 fits an immediate offset into the room that each model leaves.
	lscFlatOffset      = bits{exDesc0 + 31, exDesc0 + 12}
	lscBlockOffsetX    = bits{exDesc0 + 21, exDesc0 + 12}
	lscBlockOffsetY    = bits{exDesc0 + 31, exDesc0 + 22}
	lscBindingOffset   = bits{exDesc0 + 23, exDesc0 + 12}
	lscStateOffsetHigh = bits{exDesc0 + 31, exDesc0 + 19}
	lscStateOffsetGap  = bits{exDesc0 + 18, exDesc0 + 16}
	lscStateOffsetLow  = bits{exDesc0 + 15, exDesc0 + 12}
)

// lscCCS is the opcode of the operations on compression state.
const lscCCS = 0x1D

var lscOps = [64]Op{
	0x00: OpLoad, OpLoadStrided, OpLoadQuad, OpLoadBlock2D,
	0x04: OpStore, OpStoreStrided, OpStoreQuad, OpStoreBlock2D,
	0x08: OpAtomicIInc, OpAtomicIDec, OpAtomicLoad, OpAtomicStore,
	0x0C: OpAtomicIAdd, OpAtomicISub, OpAtomicSMin, OpAtomicSMax,
	0x10: OpAtomicUMin, OpAtomicUMax, OpAtomicICAS, OpAtomicFAdd,
	0x14: OpAtomicFSub, OpAtomicFMin, OpAtomicFMax, OpAtomicFCAS,
	0x18: OpAtomicAnd, OpAtomicOr, OpAtomicXor, OpLoadStatus,
	0x1C: OpStoreUncompressed,
	0x1E: OpReadState, OpFence, OpStoreUncompressedQuad,
	0x28: OpCounterAdd, OpCounterSub, OpCounterStore,
	0x31: OpLoadQuadMSRT, OpStoreQuadMSRT,
}

var (
	ccsOps     = [8]Op{OpPageClear, OpSectorClear, OpPageUncompress, OpSectorUncompress}
	lscVectors = [8]uint8{1, 2, 3, 4, 8, 16, 32, 64}
)

type cachePair struct{ l1, l3 Cache }

var (
	loadCaching = [8]cachePair{
		1: {Uncached, Uncached}, {Uncached, Cached},
		3: {Cached, Uncached}, {Cached, Cached},
		5: {Streaming, Uncached}, {Streaming, Cached},
		7: {ReadInvalidate, Cached},
	}
	storeCaching = [8]cachePair{
		1: {Uncached, Uncached}, {Uncached, WriteBack},
		3: {WriteThrough, Uncached}, {WriteThrough, WriteBack},
		5: {Streaming, Uncached}, {Streaming, WriteBack},
		7: {WriteBack, WriteBack},
	}
	// Xe2 widens the field by a bit, for these loads.
	loadCachingXe2 = [16]cachePair{
		5:  {Uncached, ConstantCached},
		9:  {Cached, ConstantCached},
		14: {ReadInvalidate, ReadInvalidate},
	}
)

func (m *Message) isLSC() bool {
	switch m.Unit {
	case UnitUGM, UnitUGML, UnitTGM, UnitSLM:
		return true
	}
	return m.Unit == UnitURB && m.from.Generation >= Xe2
}

func (m *Message) decodeLSC() {
	opcode := m.read(lscOpcode)
	if m.Op = lscOps[opcode]; m.Op.isMultiSample() && m.from.Generation < Xe3 {
		m.Op = OpUnknown
	}
	if m.Unit == UnitUGM || m.Unit == UnitUGML {
		m.Space = SpaceGlobal
	}
	switch {
	case opcode == lscCCS:
		m.decodeCCS()
	case m.Op == OpUnknown:
		m.malformed = true
	case m.Op == OpFence:
		m.decodeFence()
	case m.Op == OpReadState:
		m.decodeSurface()
		m.Lanes = 1
		m.require(m.Model != ModelFlat)
	case m.isTypedBlock():
		m.decodeSurface()
		m.decodeCaching()
		m.AddrBytes, m.Data, m.Lanes = 4, D32, 1
		m.require(m.Model == ModelBSS || m.Model == ModelBTI)
	default:
		m.decodeAccess()
	}
}

func (m *Message) isTypedBlock() bool { return m.Unit == UnitTGM && m.Op.isBlock2D() }

// decodeAccess reads a load, a store or an atomic operation.
func (m *Message) decodeAccess() {
	m.require(m.from.ExDescInRegister || !m.has(lscMustBeZero))
	m.decodeSurface()
	m.decodeAddrSize()
	m.Data = D8 + DataSize(m.read(lscDataSize))
	m.decodeShape()
	m.read(lscCache) // compilers set it for SLM too, where it has no effect
	if m.Unit != UnitSLM {
		m.decodeCaching()
	}
	if m.Op == OpLoadStatus {
		m.require(!m.Transposed && m.DstLen == 1)
	}
}

func (m *Message) decodeAddrSize() {
	switch {
	case m.Op.isBlock2D():
		m.AddrBytes = 8
	case m.Op.isCounter():
		m.AddrBytes = 4
	default:
		m.AddrBytes = [4]uint8{0, 2, 4, 8}[m.read(lscAddrSize)]
		m.require(m.AddrBytes != 0)
	}
}

func (m *Message) decodeShape() {
	m.Lanes = m.from.ExecSize
	switch {
	case m.Op.isQuad():
		m.setChannels(Channels(m.read(lscChannels)))
	case m.Op.isBlock2D():
		m.Lanes, m.Transposed = 1, m.readFlag(lscTranspose)
		m.VNNI = m.Op == OpLoadBlock2D && m.readFlag(lscVNNI)
	default:
		m.Vector, m.Transposed = lscVectors[m.read(lscVector)], m.readFlag(lscTranspose)
		if m.Transposed {
			m.Lanes = 1
		}
	}
}

func (m *Message) setChannels(c Channels) {
	m.Channels, m.Vector = c, uint8(mathbits.OnesCount8(uint8(c)))
	m.require(c != 0)
}

func (m *Message) decodeCaching() {
	pair := storeCaching[m.read(lscCache)]
	if m.Op.kind() == KindLoad {
		pair = loadCaching[m.peek(lscCache)]
		if wide := loadCachingXe2[m.peek(lscCacheXe2)]; m.from.Generation >= Xe2 && wide != (cachePair{}) {
			m.read(lscCacheXe2)
			pair = wide
		}
	}
	m.L1, m.L3 = pair.l1, pair.l3
}

func (m *Message) decodeSurface() {
	m.Model = ModelFlat + Model(m.read(lscModel))
	switch {
	case m.Model == ModelFlat:
	case m.from.ExDescInRegister:
		m.SurfaceInRegister = true
	case m.Model == ModelBTI:
		m.Surface = m.read(lscBindingIndex)
	default:
		m.Surface = m.read(lscSurfaceState) << (lscSurfaceState.lo - exDesc0)
	}
	// A thread is handed its scratch space as a surface state, in r0.5, and
	// compilers use this model for nothing else.
	if m.Unit == UnitUGM && m.Model == ModelSS && m.SurfaceInRegister {
		m.Space = SpaceScratch
	}
	if m.from.Generation >= Xe2 {
		m.decodeOffset()
	}
}

func (m *Message) decodeOffset() {
	switch {
	case m.Model == ModelFlat && m.Op.isBlock2D():
		m.OffsetX, m.OffsetY = int16(m.readSigned(lscBlockOffsetX)), int16(m.readSigned(lscBlockOffsetY))
	case m.Model == ModelFlat:
		m.Offset = m.readSigned(lscFlatOffset)
	case m.Model == ModelBTI && m.SurfaceInRegister:
		m.require(m.from.ExDesc == 0)
	case m.Model == ModelBTI:
		m.Offset = m.readSigned(lscBindingOffset)
	case m.SurfaceInRegister && m.Unit == UnitUGM:
		m.Offset = m.readSigned(lscStateOffsetHigh)<<4 | int32(m.read(lscStateOffsetLow))
		m.require(!m.has(lscStateOffsetGap))
	}
}

func (m *Message) decodeFence() {
	m.Scope, m.Flush = ScopeGroup+Scope(m.read(lscFenceScope)), Flush(m.read(lscFenceFlush))
	m.read(lscFenceRoute)
	m.read(lscAddrSize) // compilers fill it in, although a fence has no address
	m.require(m.Scope <= ScopeSystemAcquire && m.Flush <= flushWorkaround)
}

func (m *Message) decodeCCS() {
	m.Op = ccsOps[m.read(lscCCSOpcode)]
	m.require(m.Op != OpUnknown)
	m.decodeSurface()
	m.Lanes = m.from.ExecSize
	if m.Op.isPage() {
		m.Lanes = 1
		m.decodeAddrSize()
		m.require(m.Model == ModelFlat && m.AddrBytes == 8)
	}
}
