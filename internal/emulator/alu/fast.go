package alu

import (
	"math"
	"sync"

	"github.com/xeisa/xeisa/decode"
)

// Most float arithmetic is add, mul and mad on :f, rounded to nearest with
// denormals kept. That is the host's own arithmetic, and much faster than
// the way through format. A test holds the two to the same bits.

// isPlainSingle reports whether singles can stand in for floats.
func (o *Operation) isPlainSingle() bool {
	in := o.in
	return (in.Op == decode.Add || in.Op == decode.Mul || in.Op == decode.Mad) && !in.Options.Has(decode.Saturate) &&
		in.Dst.Type == decode.F && o.types == [3]decode.Type{decode.F, decode.F, decode.F} &&
		(in.Src[0].Modifier|in.Src[1].Modifier|in.Src[2].Modifier)&decode.Abs == 0
}

func (o *Operation) singles(c *Channels) {
	if c.Mode&(roundingField|keepSingles) != keepSingles {
		o.floats(c)
		return
	}
	var signs [3]uint32
	for i := range signs {
		if o.in.Src[i].Modifier == decode.Negate {
			signs[i] = 1 << 31
		}
	}
	result, op := c.Result[:c.Count], o.in.Op
	first, second, third := c.Src[0][:c.Count], c.Src[1][:c.Count], c.Src[o.Sources-1][:c.Count]
	for n := range result {
		a, b := math.Float32frombits(uint32(first[n])^signs[0]), math.Float32frombits(uint32(second[n])^signs[1])
		switch op {
		case decode.Add:
			a += b
		case decode.Mul:
			a *= b
		default:
			a = fma32(b, math.Float32frombits(uint32(third[n])^signs[2]), a)
		}
		if a != a { // hosts differ in which NaN they give
			o.floats(c)
			return
		}
		result[n] = uint64(math.Float32bits(a))
	}
}

// fma32 rounds twice, except where the first rounding may have made a tie of the second.
func fma32(a, b, c float32) float32 {
	const tie, below, leastNormal = 1 << 28, 1<<29 - 1, 0x1p-126
	sum := float64(a)*float64(b) + float64(c)
	if math.Float64bits(sum)&below == tie || math.Abs(sum) < leastNormal && sum != 0 {
		sum = toOdd.fma(float64(a), float64(b), float64(c))
	}
	return float32(sum)
}

// A dpas spends most of its time on converting its elements, nearly all of them :hf and :f.

var halves = sync.OnceValue(func() *[1 << 16]float64 {
	var values [1 << 16]float64
	for bits := range values {
		values[bits] = Float(uint64(bits), decode.HF)
	}
	return &values
})

// widenHalves replaces each element by the bits of its float64.
func widenHalves(elements []uint64) {
	values := halves()
	for k, bits := range elements {
		elements[k] = math.Float64bits(values[uint16(bits)])
	}
}

// widened is Float, but for the payload of a NaN.
func widened(bits uint64, t decode.Type) float64 {
	if t == decode.F {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return Float(bits, t)
}

// narrowed is FloatBits.
func narrowed(x float64, t decode.Type) uint64 {
	if t == decode.F && x == x {
		return uint64(math.Float32bits(float32(x)))
	}
	return FloatBits(x, t)
}
