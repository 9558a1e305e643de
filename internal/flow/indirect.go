package flow

import "github.com/xeisa/xeisa/decode"

// addressRegister is what is known of a0 or s0, from constants earlier in the block.
type addressRegister struct {
	bytes [CellSize]byte
	known uint64
}

func (a *addressRegister) forget() { a.known = 0 }

func (a *addressRegister) value(offset, size int) (value uint32, ok bool) {
	if offset+size > CellSize || spanMask(offset, offset+size)&^a.known != 0 {
		return 0, false
	}
	for n := range size {
		value |= uint32(a.bytes[offset+n]) << (8 * n)
	}
	return value, true
}

func (a *addressRegister) set(offset, size int, value uint64) {
	for n := range size {
		a.bytes[offset+n] = byte(value >> (8 * n))
	}
	a.known |= spanMask(offset, offset+size)
}

// trackAddresses notes what the instruction just traced leaves in a0.
func (t *tracer) trackAddresses() {
	var value uint32
	constant := false
	if isRegister(&t.in.Dst, decode.FileA) {
		value, constant = t.constantResult()
	}
	for n := int(t.facts.firstAccess); n < len(t.accesses); n++ {
		if access := &t.accesses[n]; access.IsWrite() && access.End() > int(A0Base) {
			t.a0.known &^= access.Mask(int(A0Base))
		}
	}
	if offset, size := int(t.in.Dst.Offset), elementBytes(&t.in.Dst); constant && offset+size <= CellSize {
		t.a0.set(offset, size, uint64(value))
	}
}

// constantResult evaluates a scalar mov, add or or of known values.
func (t *tracer) constantResult() (uint32, bool) {
	in := t.in
	if in.ExecSize != 1 || t.kept != 0 || !isWordOrDword(in.Dst.Type) || in.Options.Has(decode.Saturate) || t.relocated(t.at) {
		return 0, false
	}
	a, knownA := t.constant(&in.Src[0])
	b, knownB := t.constant(&in.Src[1])
	switch in.Op {
	case decode.Mov:
		return a, knownA
	case decode.Add:
		return a + b, knownA && knownB
	case decode.Or:
		return a | b, knownA && knownB
	}
	return 0, false
}

func (t *tracer) constant(o *decode.Operand) (value uint32, ok bool) {
	switch {
	case !isWordOrDword(o.Type) || o.Modifier != 0:
	case o.Kind == decode.Immediate:
		value, ok = uint32(o.Imm), true
	case isRegister(o, decode.FileA):
		value, ok = t.a0.value(int(o.Offset), elementBytes(o))
	}
	if o.Type == decode.W {
		value = uint32(int16(value))
	}
	return value, ok
}

func isWordOrDword(t decode.Type) bool {
	return t == decode.UW || t == decode.W || t == decode.UD || t == decode.D
}

// pointerSize is the size of one address in a0.
const pointerSize = 2

// indirect adds the accesses to the registers that an operand points at.
func (t *tracer) indirect(role Role, o *decode.Operand, s layout, traits Traits) {
	pointer, known := t.a0.value(int(o.Offset), pointerSize)
	start, size := int(pointer)+int(int16(o.Imm)), registers*t.registerSize
	if known && t.pointerCount(o) == 1 && o.Region.Vertical != decode.VxH && start >= 0 && start+s.span() <= size {
		t.within(role, int(GRFBase), size, start, &s, traits)
	} else {
		t.everyRegister(role)
	}
}

// pointers adds the reads of a0 by indirect operands.
func (t *tracer) pointers() {
	for _, o := range [...]*decode.Operand{&t.in.Src[0], &t.in.Src[1], &t.in.Dst} {
		if o.Kind == decode.Indirect {
			s := block(t.pointerCount(o) * pointerSize)
			t.within(Pointer, int(A0Base), CellSize, int(o.Offset), &s, 0)
		}
	}
}

func (t *tracer) pointerCount(o *decode.Operand) int {
	switch channels, width := int(t.in.ExecSize), int(o.Region.Width); {
	case t.in.Op == decode.Movi && o != &t.in.Dst:
		return max(channels, 1)
	case o.Region.Vertical == decode.VxH && width > 0 && width != decode.NoStride:
		return max(channels/width, 1)
	}
	return 1
}
