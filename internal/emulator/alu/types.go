package alu

import (
	"math"

	"github.com/xeisa/xeisa/decode"
)

// ElementType returns the type that each channel gets from an operand of type t.
func ElementType(t decode.Type) decode.Type {
	switch t {
	case decode.V:
		return decode.W
	case decode.UV:
		return decode.UW
	case decode.VF:
		return decode.F
	}
	return t
}

func isElement(t decode.Type) bool {
	return t >= decode.UB && t <= decode.Q || formats[t].mantissa != 0
}

// Signed reports whether t is a signed integer type.
func Signed(t decode.Type) bool {
	return t == decode.D || t == decode.W || t == decode.Q || t == decode.B || t == decode.S4 || t == decode.S2
}

// Unsigned returns the unsigned integer type of 1, 2, 4 or 8 bytes.
func Unsigned(size int) decode.Type {
	return [...]decode.Type{1: decode.UB, 2: decode.UW, 4: decode.UD, 8: decode.UQ}[size]
}

// Extend returns the low bits of x as an element of type t.
func Extend(x uint64, t decode.Type) uint64 {
	if Signed(t) {
		return uint64(signExtend(x, t.Bits()))
	}
	return lowBits(x, t.Bits())
}

func signExtend(x uint64, bits int) int64 { return int64(x<<(64-bits)) >> (64 - bits) }

func lowBits(x uint64, bits int) uint64 { return x & (1<<bits - 1) }

// Immediate returns what each channel reads from an immediate. A packed vector
// repeats when there are more channels than elements.
//
// The elements of :v and :uv line up with the destination's words, so where its
// elements are a dword apart every second one is read. vISA relies on that for
// up to four channels. More are not allowed, and here read them all.
func Immediate(in *decode.Instruction, o *decode.Operand) *Vector {
	var v Vector
	step := 1
	if in.ExecSize <= 4 && int(in.Dst.Region.Horizontal)*in.Dst.Type.Bits() == 32 {
		step = 2
	}
	for n := range v {
		switch o.Type {
		case decode.V:
			v[n] = Extend(o.Imm>>(n*step%8*4), decode.S4)
		case decode.UV:
			v[n] = Extend(o.Imm>>(n*step%8*4), decode.U4)
		case decode.VF:
			v[n] = restrictedFloat(uint8(o.Imm >> (n % 4 * 8)))
		default:
			v[n] = Extend(o.Imm, o.Type)
		}
	}
	return &v
}

// restrictedFloat widens an element of :vf, which has no denormals: a sign,
// three bits of exponent with a bias of 3, and four of mantissa.
func restrictedFloat(b uint8) uint64 {
	sign, magnitude := uint64(b>>7)<<31, uint64(b&0x7F)
	if magnitude == 0 {
		return sign
	}
	return sign | (magnitude+(127-3)<<4)<<19
}

// limits returns the least and the greatest value of an integer type.
func limits(t decode.Type) (least int64, greatest uint64) {
	if Signed(t) {
		return -1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1
	}
	return 0, lowBits(math.MaxUint64, t.Bits())
}

// Float returns the value of an element of a floating-point type.
func Float(bits uint64, t decode.Type) float64 { return formats[t].decode(bits) }

// FloatBits returns the element of a floating-point type that is nearest to x.
func FloatBits(x float64, t decode.Type) uint64 { return formats[t].encode(x, toNearest) }
