package message

import "strconv"

// The phrases in this file are IGA's output, kept so that listings match; see NOTICE.

// String returns what AppendDescription appends.
func (m Message) String() string { return string(m.AppendDescription(nil)) }

// AppendDescription appends the message in IGA's words, such as
// "load.ugm.d32.a64.ca.ca" or "oword block read x8". It appends "?" for an
// unknown operation and for a descriptor in a register.
func (m Message) AppendDescription(dst []byte) []byte {
	t := text(dst)
	switch {
	case m.from.DescInRegister:
		return t.add("?")
	case m.isLSC():
		t = m.describeLSC(t)
	case m.isDataPort():
		t = m.describeDataPort(t)
	default:
		return m.describeFixedFunction(t)
	}
	if m.Src0Len > 0 {
		if each := m.coordinateRegisters(); each > 0 {
			names := coordinateNames[min(int(m.Src0Len)/each, len(coordinateNames)-1)]
			return t.add("; ").add(choose(names == "u,v,r,lod" && m.Op.isMultiSample(), "u,v,r,si", names))
		}
	}
	if t[len(t)-1] == ' ' { // a list that turned out empty
		return t[:len(t)-1]
	}
	return t
}

var coordinateNames = [...]string{"?", "u", "u,v", "u,v,r", "u,v,r,lod", "???"}

// coordinateRegisters returns the registers that IGA counts for each coordinate
// of a typed address, or 0 if it does not list this message's coordinates.
func (m *Message) coordinateRegisters() int {
	lanes, size := int(m.from.ExecSize), m.from.Generation.registerBytes()
	switch f := m.form(); {
	case m.Op == OpReadState, m.isTypedBlock():
		return 1
	case m.Unit == UnitDC1 && f.typed && (f.layout == layoutQuad || f.data == D16U32):
		return 1
	case f.counter:
		lanes = min(lanes, int(m.Lanes)*size/32)
	case m.Unit != UnitTGM || !m.Op.isQuad() && m.Kind != KindAtomic:
		return 0
	}
	return max(1, lanes*int(m.AddrBytes)/size)
}

// text is a line being built. Its methods are append, in a form that chains.
type text []byte

func (t text) add(s string) text { return append(t, s...) }

func (t text) addIf(cond bool, s string) text {
	if cond {
		return append(t, s...)
	}
	return t
}

func (t text) decimal(n uint32) text {
	if n < 10 {
		return append(t, '0'+byte(n))
	}
	return strconv.AppendUint(t, uint64(n), 10)
}

func (t text) hex(n uint32) text {
	shift := 0
	for n>>shift > 0xF {
		shift += 4
	}
	for t = t.add("0x"); shift >= 0; shift -= 4 {
		t = append(t, "0123456789ABCDEF"[n>>shift&0xF])
	}
	return t
}

func (t text) signedHex(n int32) text {
	if n < 0 {
		return t.add("-").hex(uint32(-n))
	}
	return t.hex(uint32(n))
}

func choose(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}

// direction returns the verb for a load or a store.
func direction(op Op) string { return choose(op.kind() == KindLoad, "read", "write") }
