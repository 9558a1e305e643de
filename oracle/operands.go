package oracle

import "github.com/xeisa/xeisa/decode"

// The values of iga::Kind.
const (
	kindDirect = iota + 1
	kindMacro
	kindIndirect
	kindImmediate
	kindLabel
)

// typesByNumber is indexed by iga::Type.
var typesByNumber = [...]decode.Type{
	1: decode.U1, decode.U2, decode.U4, decode.S2, decode.S4,
	decode.UB, decode.B, decode.UW, decode.W, decode.UD, decode.D, decode.UQ, decode.Q, decode.HF,
	16: decode.BF, decode.HF8, decode.BF8, decode.TF32, decode.F, decode.DF, decode.NF,
	decode.V, decode.UV, decode.VF,
}

func (r reader) source(op decode.Op, i uintptr) decode.Operand {
	o := r.operand(op, &r.src, i)
	switch o.Kind {
	case decode.Immediate:
		r.get(r.immediate, i, r.at(0))
		o.Imm = uint64(r.out[1])<<32 | uint64(r.out[0])
		o.Imm &= ^uint64(0) >> (64 - immediateBits(op, o.Type))
	case decode.Direct, decode.Indirect:
		o.Modifier = decode.Modifier(r.get(r.src.modifier, i))
	}
	return o
}

// immediateBits is how much of IGA's sign-extended value was encoded.
func immediateBits(op decode.Op, t decode.Type) int {
	if op == decode.Sync {
		return 32 // a mask of tokens, whatever its type
	}
	return max(t.Bits(), 16)
}

// operand reads the destination, or the source that index names.
func (r reader) operand(op decode.Op, f *operandFunctions, index ...uintptr) decode.Operand {
	o := decode.Operand{Type: r.dataType(op, f, index)}
	kind := r.get(f.kind, index...)
	if kind == kindIndirect && (op == decode.Send || op == decode.Sendc) { // a gather send
		o.Kind, o.File, o.Region = decode.Direct, decode.FileS, r.region(op, f, index)
		o.Offset = uint8(r.get(f.sub, index...))
		return o
	}
	switch kind {
	case kindImmediate:
		o.Kind = decode.Immediate
	case kindLabel:
		o = decode.Operand{Kind: decode.Label}
	case kindIndirect:
		o.Kind, o.File = decode.Indirect, decode.FileGRF
		o.Offset = 2 * uint8(r.get(f.sub, index...))
		o.Imm = uint64(r.short(f.displacement, index))
		o.Region = r.region(op, f, index)
	case kindDirect, kindMacro:
		o.Kind, o.File = decode.Direct, lookUp(r.files, r.get(f.file, index...))
		o.Reg = uint8(r.get(f.reg, index...))
		o.Region = r.region(op, f, index)
		if kind == kindMacro {
			o.Macro = decode.MME0 + decode.Macro(r.short(f.macro, index))
		} else {
			o.Offset = uint8(int(r.get(f.sub, index...)) * subregisterBits(r.platform, o) / 8)
		}
	}
	return o
}

// short reads a result that the library returns through an int16_t pointer.
func (r reader) short(f function, index []uintptr) int16 {
	if len(index) == 0 {
		r.get(f, r.at(0))
	} else {
		r.get(f, index[0], r.at(0))
	}
	return int16(r.out[0])
}

// dataType follows package decode where the encoding has no type.
func (r reader) dataType(op decode.Op, f *operandFunctions, index []uintptr) decode.Type {
	switch {
	case op == decode.Send || op == decode.Sendc:
		return decode.TypeNone
	case op.IsBranch():
		return decode.D
	}
	return lookUp(typesByNumber[:], r.get(f.dataType, index...))
}

// region leaves out the regions that IGA makes up where the encoding has none.
func (r reader) region(op decode.Op, f *operandFunctions, index []uintptr) decode.Region {
	if op == decode.Send || op == decode.Sendc || op == decode.Dpas || op == decode.Dpasw || op == decode.Sync || op.IsBranch() {
		return decode.Region{Vertical: decode.NoStride, Width: decode.NoStride, Horizontal: decode.NoStride}
	}
	const vxh, noVertical, noWidth, noHorizontal = 31, 63, 31, 15
	r.out[0], r.out[1] = noVertical, noWidth
	if len(index) == 0 {
		r.get(f.region, r.at(2))
	} else {
		r.get(f.region, index[0], r.at(0), r.at(1), r.at(2))
	}
	part := func(value, none uint32) uint8 {
		if value == none {
			return decode.NoStride
		}
		return uint8(value)
	}
	region := decode.Region{Vertical: part(r.out[0], noVertical), Width: part(r.out[1], noWidth), Horizontal: part(r.out[2], noHorizontal)}
	if region.Vertical == vxh {
		region.Vertical = decode.VxH
	}
	return region
}

// subregisterBits is the unit in which IGA counts a direct operand's subregister.
func subregisterBits(p decode.Platform, o decode.Operand) int {
	untyped := o.Type == decode.TypeNone || o.File == decode.FileCE || o.File == decode.FileIP ||
		p < decode.Xe2 && (o.File == decode.FileFC || o.File == decode.FileMsg)
	switch {
	case untyped && p != decode.XeHPG:
		return 16
	case untyped || o.Type == decode.V || o.Type == decode.UV || o.Type == decode.VF:
		return 8
	}
	return o.Type.Bits()
}
