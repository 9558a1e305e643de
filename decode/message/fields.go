package message

import "strconv"

// A Field is one property of a message, in words.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Fields lists the message's properties for a reader, such as {"L1", "cached"}.
// Every message lists the same names in the same order, so that two can be
// compared place by place; a property that it does not have has an empty Value.
func (m Message) Fields() []Field {
	known := !m.from.DescInRegister
	cached := m.L1 != CacheDefault || m.L3 != CacheDefault || m.isAccess() && m.Space != SpaceSLM
	sampler, lscFence := known && m.Unit == UnitSMPL, m.Scope != ScopeNone
	return []Field{
		{"unit", m.Unit.String()},
		{"operation", m.operationName()},
		field("memory", m.Space != SpaceNone, m.Space.String()),
		field("surface", m.Model != ModelNone, m.surfaceName()),
		field("address size", m.AddrBytes != 0, "a"+strconv.Itoa(8*int(m.AddrBytes))),
		field("offset", m.Model != ModelNone && m.isAccess(), m.offsetName()),
		field("data size", m.Data != DataNone, m.Data.String()),
		field("vector size", m.Vector != 0 && !m.Op.isQuad(), strconv.Itoa(int(m.Vector))),
		field("channels", m.Op.isQuad(), m.Channels.String()),
		field("lanes", m.Lanes > 1, strconv.Itoa(int(m.Lanes))),
		field("order", m.isAccess(), m.orderName()),
		field("L1", cached, m.L1.String()),
		field("L3", cached, m.L3.String()),
		field("scope", lscFence, m.Scope.String()),
		field("flush", m.Op == OpFence, m.Flush.String()),
		field("sampler", sampler, strconv.Itoa(int(m.Sampler))),
		field("header", known && !m.isLSC(), choose(m.Header, "present", "absent")),
		{"src0 length", lengthName(m.Src0Len)},
		{"src1 length", lengthName(m.Src1Len)},
		{"result length", lengthName(m.DstLen)},
	}
}

func field(name string, present bool, value string) Field {
	return Field{name, choose(present, value, "")}
}

func (m *Message) operationName() string {
	if m.Op == OpSample && m.samplerFunctionName() != "" {
		return m.samplerFunctionName()
	}
	return m.Op.String()
}

// surfaceName leaves out which address register it is, as allocation may change that.
func (m *Message) surfaceName() string {
	switch {
	case m.SurfaceInRegister:
		return m.Model.String() + "[a0]"
	case m.Model == ModelFlat:
		return m.Model.String()
	}
	return string(m.appendSurface(nil))
}

func (m *Message) offsetName() string {
	return choose(m.hasOffset(), string(m.appendOffset(nil)), "0")
}

func (m *Message) orderName() string {
	switch {
	case m.Op.isBlock2D() && m.VNNI:
		return choose(m.Transposed, "transposed VNNI", "VNNI")
	case m.Op.isBlock2D():
		return choose(m.Transposed, "transposed", "plain")
	}
	return choose(m.Lanes == 1 && (m.Transposed || m.Vector == 0), "block", "scattered")
}

func lengthName(registers int8) string {
	return choose(registers == UnknownLen, "unknown", strconv.Itoa(int(registers)))
}
