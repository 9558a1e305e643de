package alu

import (
	"math"
	"math/bits"

	"github.com/xeisa/xeisa/decode"
)

type (
	// An integerFunc gives the low 64 bits of one channel's exact result.
	integerFunc func(a, b, c int64) int64
	floatFunc   func(r rounding, a, b, c float64) float64
)

// A meaning is what an operation does in one channel, once its sources are
// extended and modified, and before its result is saturated and converted.
type meaning struct {
	sources     int
	integer     func(*Operation) integerFunc
	float       floatFunc
	special     func(*Operation, *Channels) // in place of those two
	approximate bool
}

// always is for an integer operation that is the same for all types.
func always(f integerFunc) func(*Operation) integerFunc {
	return func(*Operation) integerFunc { return f }
}

// exactly is for a float operation that needs no rounding of its own.
func exactly(f func(float64) float64) floatFunc {
	return func(_ rounding, a, _, _ float64) float64 { return f(a) }
}

var (
	move = meaning{sources: 1,
		integer: always(func(a, _, _ int64) int64 { return a }),
		float:   func(_ rounding, a, _, _ float64) float64 { return a }}
	multiplyAdd = meaning{sources: 3,
		integer: always(func(a, b, c int64) int64 { return a + b*c }),
		float:   func(r rounding, a, b, c float64) float64 { return r.fma(b, c, a) }}
	// The mul before it has left a times the low word of b in the accumulator.
	multiplyHigh = meaning{sources: 2, integer: always(func(a, b, acc int64) int64 { return acc + a*(b>>16)<<16 })}
)

var meanings = map[decode.Op]meaning{
	decode.Mov:  move,
	decode.Movi: move,
	decode.Sel:  {sources: 2, special: (*Operation).choose},
	decode.Csel: {sources: 3, special: (*Operation).choose},
	decode.Cmp:  {sources: 2, special: (*Operation).compare},
	decode.Cmpn: {sources: 2, special: (*Operation).compare},

	decode.Add: {sources: 2,
		integer: always(func(a, b, _ int64) int64 { return a + b }),
		float:   func(r rounding, a, b, _ float64) float64 { return r.add(a, b) }},
	decode.Mul: {sources: 2,
		integer: always(func(a, b, _ int64) int64 { return a * b }),
		float:   func(r rounding, a, b, _ float64) float64 { return r.mul(a, b) }},
	decode.Mac: {sources: 2,
		integer: always(func(a, b, acc int64) int64 { return acc + a*b }),
		float:   func(r rounding, a, b, acc float64) float64 { return r.fma(a, b, acc) }},
	decode.Mad:  multiplyAdd,
	decode.Madm: {sources: 3, float: multiplyAdd.float},
	decode.Mach: multiplyHigh,
	decode.Macl: multiplyHigh,
	decode.Add3: {sources: 3, integer: always(func(a, b, c int64) int64 { return a + b + c })},
	decode.Addc: {sources: 2, integer: always(func(a, b, _ int64) int64 { return int64(uint32(a)) + int64(uint32(b)) })},
	decode.Subb: {sources: 2, integer: always(func(a, b, _ int64) int64 { return int64(uint32(a)) - int64(uint32(b)) })},
	decode.Avg:  {sources: 2, integer: always(func(a, b, _ int64) int64 { return (a + b + 1) >> 1 })},
	decode.Dp4a: {sources: 3, integer: dotProduct},

	decode.Frc:  {sources: 1, float: func(r rounding, a, _, _ float64) float64 { return r.add(a, -math.Floor(a)) }},
	decode.Rndd: {sources: 1, float: exactly(math.Floor)},
	decode.Rndu: {sources: 1, float: exactly(math.Ceil)},
	decode.Rnde: {sources: 1, float: exactly(math.RoundToEven)},
	decode.Rndz: {sources: 1, float: exactly(math.Trunc)},
	decode.Srnd: {sources: 2, special: (*Operation).roundStochastically, approximate: true},

	decode.Not: {sources: 1, integer: always(func(a, _, _ int64) int64 { return ^a })},
	decode.And: {sources: 2, integer: always(func(a, b, _ int64) int64 { return a & b })},
	decode.Or:  {sources: 2, integer: always(func(a, b, _ int64) int64 { return a | b })},
	decode.Xor: {sources: 2, integer: always(func(a, b, _ int64) int64 { return a ^ b })},
	decode.Bfn: {sources: 3, integer: func(o *Operation) integerFunc {
		return func(a, b, c int64) int64 { return int64(Boolean(o.in.Table, uint64(a), uint64(b), uint64(c))) }
	}},

	decode.Shl: {sources: 2, integer: func(o *Operation) integerFunc {
		counts := o.shiftCounts()
		return func(a, b, _ int64) int64 { return a << (b & counts) }
	}},
	decode.Shr: {sources: 2, integer: shiftInZeros},
	decode.Asr: {sources: 2, integer: func(o *Operation) integerFunc {
		if o.types[0] == decode.UQ {
			return shiftInZeros(o)
		}
		counts := o.shiftCounts()
		return func(a, b, _ int64) int64 { return a >> (b & counts) }
	}},
	decode.Rol: {sources: 2, integer: func(o *Operation) integerFunc { return rotate(o.types[0].Bits(), 1) }},
	decode.Ror: {sources: 2, integer: func(o *Operation) integerFunc { return rotate(o.types[0].Bits(), -1) }},

	decode.Lzd:   {sources: 1, integer: always(func(a, _, _ int64) int64 { return int64(bits.LeadingZeros32(uint32(a))) })},
	decode.Bfrev: {sources: 1, integer: always(func(a, _, _ int64) int64 { return int64(bits.Reverse32(uint32(a))) })},
	decode.Cbit: {sources: 1, integer: func(o *Operation) integerFunc {
		return func(a, _, _ int64) int64 { return int64(bits.OnesCount64(lowBits(uint64(a), o.types[0].Bits()))) }
	}},
	decode.Fbl: {sources: 1, integer: always(func(a, _, _ int64) int64 { return position(bits.TrailingZeros32(uint32(a))) })},
	// Of a negative number, fbh finds the first zero.
	decode.Fbh:  {sources: 1, integer: always(func(a, _, _ int64) int64 { return position(bits.LeadingZeros32(uint32(a ^ a>>63))) })},
	decode.Bfi1: {sources: 2, integer: always(func(width, offset, _ int64) int64 { return (1<<(width&31) - 1) << (offset & 31) })},
	decode.Bfi2: {sources: 3, integer: always(func(mask, field, base int64) int64 {
		return field<<bits.TrailingZeros32(uint32(mask))&mask | base&^mask
	})},
	decode.Bfe: {sources: 3, integer: extractField},
}

var mathMeanings = map[decode.MathFunc]meaning{
	decode.MathInv:   approximately(func(a float64) float64 { return 1 / a }),
	decode.MathLog:   approximately(math.Log2),
	decode.MathExp:   approximately(math.Exp2),
	decode.MathSqrt:  approximately(math.Sqrt),
	decode.MathRsqrt: approximately(func(a float64) float64 { return 1 / math.Sqrt(a) }),
	decode.MathSin:   approximately(math.Sin),
	decode.MathCos:   approximately(math.Cos),
	decode.MathFdiv:  {sources: 2, approximate: true, float: func(_ rounding, a, b, _ float64) float64 { return a / b }},
	decode.MathPow:   {sources: 2, approximate: true, float: func(_ rounding, a, b, _ float64) float64 { return math.Pow(math.Abs(a), b) }},

	decode.MathIquot: {sources: 2, integer: always(divided(func(a, b int64) int64 { return a / b }))},
	decode.MathIrem:  {sources: 2, integer: always(divided(func(a, b int64) int64 { return a % b }))},

	decode.MathInvm:   {sources: 2, special: (*Operation).startMacro},
	decode.MathRsqrtm: {sources: 1, special: (*Operation).startMacro},
}

func meaningOf(in *decode.Instruction) (meaning, bool) {
	m, ok := meanings[in.Op]
	if in.Op == decode.Math {
		m, ok = mathMeanings[in.Math]
	}
	return m, ok
}

func approximately(f func(float64) float64) meaning {
	return meaning{sources: 1, float: exactly(f), approximate: true}
}

// divided gives all ones for a division by zero.
func divided(f func(a, b int64) int64) integerFunc {
	return func(a, b, _ int64) int64 {
		if b == 0 {
			return -1
		}
		return f(a, b)
	}
}

// TruthTable returns the table of the bfn that does what a bitwise instruction does.
func TruthTable(in *decode.Instruction) (table uint8, isBitwise bool) {
	switch in.Op {
	case decode.And:
		return 0x88, true
	case decode.Or:
		return 0xEE, true
	case decode.Xor:
		return 0x66, true
	case decode.Not:
		return 0x55, true
	}
	return in.Table, in.Op == decode.Bfn
}

// Boolean applies the truth table of a bfn to each bit of its sources.
func Boolean(table uint8, a, b, c uint64) (result uint64) {
	for row := range uint64(8) {
		if table>>row&1 != 0 {
			result |= (a ^ (row&1 - 1)) & (b ^ (row>>1&1 - 1)) & (c ^ (row>>2 - 1))
		}
	}
	return result
}

// shiftCounts returns the bits of a shift's count that are used.
func (o *Operation) shiftCounts() int64 {
	if o.types[0].Bits() == 64 || o.in.Dst.Type.Bits() == 64 {
		return 63
	}
	return 31
}

func shiftInZeros(o *Operation) integerFunc {
	counts, own := o.shiftCounts(), lowBits(math.MaxUint64, o.types[0].Bits())
	return func(a, b, _ int64) int64 { return int64(uint64(a) & own >> (b & counts)) }
}

func rotate(width int, direction int64) integerFunc {
	return func(a, b, _ int64) int64 {
		x, left := lowBits(uint64(a), width), int(b*direction)&(width-1)
		return int64(lowBits(x<<left|x>>(width-left), width))
	}
}

// position gives all ones where a search of 32 bits found none.
func position(n int) int64 {
	if n == 32 {
		return math.MaxUint32
	}
	return int64(n)
}

func extractField(o *Operation) integerFunc {
	return func(width, offset, x int64) int64 {
		if Signed(o.in.Dst.Type) {
			return signExtend(uint64(int32(x)>>(offset&31)), int(width&31))
		}
		return int64(lowBits(uint64(uint32(x)>>(offset&31)), int(width&31)))
	}
}

func dotProduct(o *Operation) integerFunc {
	byteOf := func(source int, x int64) int64 {
		if Signed(o.types[source]) {
			return int64(int8(x))
		}
		return int64(uint8(x))
	}
	return func(sum, b, c int64) int64 {
		for shift := 0; shift < 32; shift += 8 {
			sum += byteOf(1, b>>shift) * byteOf(2, c>>shift)
		}
		return sum
	}
}
