package message

// The phrases in this file are IGA's output, kept so that listings match; see NOTICE.

var cacheSuffixes = [...]string{
	Uncached: ".uc", Cached: ".ca", Streaming: ".st", ReadInvalidate: ".ri",
	ConstantCached: ".cc", WriteThrough: ".wt", WriteBack: ".wb",
}

// HasSyntax reports whether IGA can print the message as a load, store or
// atomic instruction.
func (m Message) HasSyntax() bool {
	return m.isLSC() && !m.malformed && m.isAccess() && m.Op != OpLoadStatus
}

// AppendMnemonic appends the name of a message that HasSyntax, such as
// "load.ugm.d32x4.a64.ca.ca".
func (m Message) AppendMnemonic(dst []byte) []byte {
	t := text(dst).add(m.Op.String()).add(".").add(m.Unit.String())
	switch m.Op {
	case OpFence:
		return t.add(".").add(m.Flush.String()).add(".").add(m.Scope.String())
	case OpSectorClear, OpSectorUncompress:
		return t.add(".a32")
	case OpReadState, OpPageClear, OpPageUncompress:
		return t
	}
	t = t.add(".").add(choose(m.Data == reservedDataSize, "0x7", m.Data.String()))
	t = m.appendShape(t).add(".a").decimal(8 * uint32(m.AddrBytes))
	return t.add(at(cacheSuffixes[:], m.L1)).add(at(cacheSuffixes[:], m.L3))
}

func (m *Message) appendShape(t text) text {
	if m.isTypedBlock() {
		return t
	}
	if m.Op.isQuad() {
		return m.Channels.append(t.add("."))
	}
	// A 2D block has no vector size, but IGA shows the bits if they are set.
	if n := lscVectors[m.peek(lscVector)]; n > 1 || m.Transposed && !m.Op.isBlock2D() {
		t = t.add("x").decimal(uint32(n))
	}
	return t.addIf(m.Transposed, "t").addIf(m.VNNI, "v")
}

// AppendSurface appends what stands before the address of a message that
// HasSyntax, such as "bti[2]". A flat address has nothing.
func (m Message) AppendSurface(dst []byte) []byte { return m.appendSurface(dst) }

// AppendOffset appends what follows the address of a message that HasSyntax,
// such as "+0x40". An offset of zero is left out.
func (m Message) AppendOffset(dst []byte) []byte { return m.appendOffset(dst) }

func (m *Message) appendSurface(t text) text {
	if m.Model <= ModelFlat {
		return t
	}
	t = t.add(m.Model.String()).add("[")
	switch {
	case m.SurfaceInRegister:
		t = t.add("a0.").decimal(uint32(m.from.ExDescSubReg))
	case m.Model == ModelBTI:
		t = t.decimal(m.Surface)
	default:
		t = t.hex(m.Surface)
	}
	return t.add("]")
}

func (m *Message) hasOffset() bool { return m.Offset != 0 || m.OffsetX != 0 || m.OffsetY != 0 }

func (m *Message) appendOffset(t text) text {
	switch {
	case m.Offset != 0:
		return t.addIf(m.Offset > 0, "+").signedHex(m.Offset)
	case m.hasOffset():
		return t.add("+(").signedHex(int32(m.OffsetX)).add(",").signedHex(int32(m.OffsetY)).add(")")
	}
	return t
}

func (m *Message) describeLSC(t text) text {
	if m.malformed || m.Flush == flushWorkaround {
		return m.describeMalformed(t)
	}
	t = m.AppendMnemonic(t)
	t = m.appendSurface(t.addIf(m.Model > ModelFlat, "."))
	if m.hasOffset() {
		t = m.appendOffset(t.addIf(m.Model == ModelFlat, ".flat").add("[A")).add("]")
	}
	return t
}

// describeMalformed says in prose what a descriptor with a bad field was meant to do.
func (m *Message) describeMalformed(t text) text {
	switch {
	case m.peek(lscOpcode) == lscCCS:
		return t.add("compression-state control").add(choose(m.Op == OpUnknown, "invalid ccs sop", lscProse[m.Op]))
	case m.Op == OpFence:
		return t.add("fence ").add(flushProse[m.Flush]).add(" scoped to ").add(scopeProse[m.Scope])
	}
	return t.addIf(m.Kind == KindAtomic, "atomic ").add(lscProse[m.Op])
}

var lscProse = [len(ops)]string{
	OpUnknown: "?",

	OpLoad:                  "gathering load",
	OpLoadStrided:           "strided load (a.k.a load_block)",
	OpLoadQuad:              "quad load (a.k.a. load_cmask)",
	OpLoadBlock2D:           "block2d load",
	OpLoadStatus:            "load status",
	OpStore:                 "scattering store",
	OpStoreStrided:          "strided store (a.k.a store_block)",
	OpStoreQuad:             "quad store (a.k.a. store_cmask)",
	OpStoreBlock2D:          "block2d store",
	OpStoreUncompressed:     "scattering store uncompressed",
	OpStoreUncompressedQuad: "store quad uncompressed",
	OpLoadQuadMSRT:          "load quad from multi-sample render target",
	OpStoreQuadMSRT:         "store quad to multi-sample render target",

	OpAtomicLoad: "load", OpAtomicStore: "store",
	OpAtomicIInc: "integer increment", OpAtomicIDec: "integer decrement",
	OpAtomicIAdd: "integer add", OpAtomicISub: "integer subtract",
	OpAtomicSMin: "signed-integer minimum", OpAtomicSMax: "signed-integer maximum",
	OpAtomicUMin: "unsigned-integer minimum", OpAtomicUMax: "unsigned-integer maximum",
	OpAtomicFAdd: "float add", OpAtomicFSub: "float subtract",
	OpAtomicFMin: "float minimum", OpAtomicFMax: "float maximum",
	OpAtomicICAS: "integer compare and swap", OpAtomicFCAS: "float compare and swap",
	OpAtomicAnd: "logical and", OpAtomicOr: "logical or", OpAtomicXor: "logical xor",
	OpCounterAdd: "counter append add", OpCounterSub: "counter append sub", OpCounterStore: "counter append store",

	OpReadState:        "read state information",
	OpPageClear:        " page clear (64k)",
	OpPageUncompress:   " page uncompress (64k)",
	OpSectorClear:      " sector clear (2-cachelines)",
	OpSectorUncompress: " sector uncompress (2-cachelines)",
}

var flushProse = [...]string{
	FlushNone:       "no op",
	FlushEvict:      "evict (dirty lines invalidated and evicted)",
	FlushInvalidate: "invalidate (all clean lines, but do not evict)",
	FlushDiscard:    "discard (dirty and clean lines invalidated without eviction)",
	FlushClean:      "clean (dirty lines written out, but kept in clean state)",
	FlushL3:         "flush L3 only",
	"invalid flush type", "invalid flush type",
}

var scopeProse = [...]string{
	ScopeGroup: "thread group", ScopeLocal: "slice", ScopeTile: "tile", ScopeGPU: "gpu", ScopeGPUs: "all gpus",
	ScopeSystemRelease: "system release", ScopeSystemAcquire: "system acquire",
	"invalid flush scope",
}
