package message

// The phrases in this file are IGA's output, kept so that listings match; see NOTICE.

// The fields of a message to the render cache.
var (
	renderSubtype    = bits{10, 8}
	renderSubtypeXe2 = bits{9, 8}
	renderHighSlots  = bits{11, 11}
	renderLast       = bits{12, 12}
	renderPerSample  = bits{13, 13}
	renderOpcode     = bits{17, 14}
	renderCoarse     = bits{18, 18}
	renderMultirate  = bits{29, 29} // from Xe2
	renderHalf       = bits{30, 30}

	renderExtras = bits{exDesc0 + 15, exDesc0 + 12} // what the payload has beside colours
	renderNull   = bits{exDesc0 + 20, exDesc0 + 20}
	renderTarget = bits{exDesc0 + 23, exDesc0 + 21}
)

// The values of renderOpcode and of renderSubtypeXe2.
const (
	renderWrite, renderRead  = 0xC, 0xD
	renderSingle, renderDual = 0, 2
)

// renderExtraNames follows the bits of renderExtras, from the top.
var renderExtraNames = [4]string{".s0a", ".stncl", ".sz", ".om"}

// A renderShape is a subtype before Xe2: its width in half widths, and the
// words that lead up to the width.
type renderShape struct {
	op     Op
	halves uint8
	text   string
}

var (
	renderWrites = [8]renderShape{
		{OpRenderWrite, 2, " "},
		{OpRenderWrite, 2, " replicated "},
		{OpRenderDualWrite, 1, " of low "},
		{OpRenderDualWrite, 1, " of high "},
		{OpRenderWrite, 1, " "},
	}
	renderReads = [8]renderShape{{OpRenderRead, 2, " "}, {OpRenderRead, 1, " "}}
)

func (m *Message) renderShape() renderShape {
	switch m.read(renderOpcode) {
	case renderWrite:
		return renderWrites[m.read(renderSubtype)]
	case renderRead:
		return renderReads[m.read(renderSubtype)]
	}
	return renderShape{}
}

func (m *Message) decodeRender() {
	m.Model, m.Surface, m.Data = ModelBTI, m.read(bindingIndex), D32
	for _, field := range [...]bits{renderHighSlots, renderLast, renderPerSample, renderCoarse} {
		m.read(field)
	}
	if m.from.Generation >= Xe2 {
		m.decodeRenderXe2()
		return
	}
	shape := m.renderShape()
	m.Op, m.Lanes = shape.op, shape.halves*m.from.Generation.halfWidth()
	if m.readFlag(renderHalf) {
		m.Data = D16
	}
}

func (m *Message) decodeRenderXe2() {
	m.Lanes = m.from.ExecSize
	switch opcode, subtype := m.read(renderOpcode), m.read(renderSubtypeXe2); {
	case opcode == renderRead:
		m.Op = OpRenderRead
	case opcode == renderWrite && subtype == renderSingle:
		m.Op = OpRenderWrite
	case opcode == renderWrite && subtype == renderDual:
		m.Op = OpRenderDualWrite
		m.require(m.Lanes != 32)
	}
	m.read(renderMultirate)
	if !m.from.ExDescInRegister {
		m.read(renderExtras)
		m.read(renderNull)
		m.read(renderTarget)
	}
}

func (m *Message) describeRender(t text) text {
	if m.from.Generation >= Xe2 {
		return m.describeRenderXe2(t)
	}
	opcode := m.peek(renderOpcode)
	write := opcode == renderWrite
	t = t.add(choose(m.Data == D16, "half", "full")).add("-precision ")
	verb := choose(write, "write", "read")
	switch {
	case !write && opcode != renderRead:
		t = t.add("unknown render target op")
	case m.Op == OpUnknown:
		t = t.add("render target ").add(verb).add("unknown ").add(verb).add(" subop")
	default:
		t = t.add("render target ").add(verb).add(m.renderShape().text).add("SIMD").decimal(uint32(m.Lanes))
	}
	return t.addIf(write && m.has(renderCoarse), " with Per-Coarse Pixel PS outputs enable").
		addIf(m.has(renderPerSample), " with Per-Sample Pixel PS outputs enable").
		addIf(write && m.has(renderLast), "; last render target").
		addIf(m.has(renderHighSlots), " slot group high").
		add(" to surface ").decimal(m.Surface)
}

func (m *Message) describeRenderXe2(t text) text {
	read := m.Op == OpRenderRead
	if m.Op != OpUnknown {
		t = t.add(choose(read, "render read", "render write")).addIf(m.Op == OpRenderDualWrite, " dual")
	} else if m.peek(renderOpcode) != renderWrite {
		t = t.add("unknown render target op")
	}
	t = t.addIf(!read && m.has(renderMultirate), "  multirate coarse pixel shading").
		addIf(!read && m.has(renderCoarse), "  per-sample outputs coarse pixel shading").
		addIf(m.has(renderPerSample), "  per-sample pixel shading").
		addIf(m.has(renderLast), "  last render target select").
		addIf(m.Lanes != 32 && m.has(renderHighSlots), " slot group high16").
		add(" to bti[").decimal(m.Surface).add("]")
	var target, extras uint32
	if !m.from.ExDescInRegister {
		target, extras = m.peek(renderTarget), m.peek(renderExtras)
	}
	if !read {
		t = t.add(".rti[").decimal(target).add("]")
	}
	t = t.addIf(extras != 0, " with ex params ")
	for i, name := range renderExtraNames {
		t = t.addIf(extras<<i&8 != 0, name)
	}
	return t
}
