package alu

import (
	"math"

	"github.com/xeisa/xeisa/decode"
)

// defaultNaN is the result of an invalid operation. Hosts differ in theirs.
const defaultNaN = doubleInfinity | doubleQuiet

// floats evaluates an operation on floating-point sources.
func (o *Operation) floats(c *Channels) {
	x := o.floatSources(c)
	r, f := o.rounding(c.Mode), o.float
	for n := range c.Count {
		result := f(r, asFloat(x[0][n]), asFloat(x[1][n]), asFloat(x[2][n]))
		if result != result {
			result = o.nan(x, n)
		}
		c.Result[n] = math.Float64bits(result)
	}
	o.finishFloats(c)
}

func asFloat(bits uint64) float64 { return math.Float64frombits(bits) }

func (o *Operation) floatOperands() int {
	if o.ReadsAccumulator {
		return o.Sources + 1
	}
	return o.Sources
}

// nan returns the first source of a channel that is a NaN, or else the default.
func (o *Operation) nan(x *[3]Vector, n int) float64 {
	for i := range o.floatOperands() {
		if v := asFloat(x[i][n]); v != v {
			return v
		}
	}
	return asFloat(defaultNaN)
}

// converts reports whether the instruction only changes a value's type, which flushes no denormal.
func (o *Operation) converts() bool { return o.in.Op == decode.Mov && o.types[0] != o.in.Dst.Type }

// floatSources returns the sources as the bits of float64s, flushed and modified.
func (o *Operation) floatSources(c *Channels) *[3]Vector {
	for i := range o.floatOperands() {
		f, x := &formats[o.types[i]], c.work[i][:c.Count]
		flushes := f.flushes(c.Mode) && !o.converts()
		var cleared, flipped uint64
		if o.in.Src[i].Modifier&decode.Abs != 0 {
			cleared = doubleSign
		}
		if o.in.Src[i].Modifier&decode.Negate != 0 {
			flipped = doubleSign
		}
		for n, v := range c.Src[i][:c.Count] {
			if flushes {
				v = f.flush(v)
			}
			x[n] = math.Float64bits(f.decode(v))&^cleared ^ flipped
		}
	}
	return &c.work
}

// rounding returns how to round a result to a float64, on its way to the destination.
func (o *Operation) rounding(m Mode) rounding {
	if o.in.Dst.Type == decode.DF {
		return m.rounding()
	}
	return toOdd | m.rounding()
}

// finishFloats converts results from the bits of float64s to the destination's type.
func (o *Operation) finishFloats(c *Channels) {
	result := c.Result[:c.Count]
	if !o.in.Dst.Type.IsFloat() {
		for n, v := range result {
			result[n] = toInteger(asFloat(v), o.in.Dst.Type, c.Mode)
		}
		return
	}
	for n, v := range result {
		result[n] = o.encode(asFloat(v), c.Mode)
	}
}

// encode saturates, rounds and flushes a result.
func (o *Operation) encode(x float64, m Mode) uint64 {
	if o.in.Options.Has(decode.Saturate) {
		if x = min(x, 1); !(x > 0) {
			x = 0
		}
	}
	f, r := &formats[o.in.Dst.Type], m.rounding()
	if f.nearestOnly || o.Approximate {
		r = toNearest
	}
	if o.in.Dst.Type == decode.TF32 && math.Abs(x) < 0x1p-126 { // whatever the mode
		x = math.Copysign(0, x)
	}
	bits := f.encode(x, r)
	if f.flushes(m) && !o.converts() {
		return f.flush(bits)
	}
	return bits
}

// toInteger converts a float. It always saturates, and makes zero of a NaN.
func toInteger(x float64, t decode.Type, m Mode) uint64 {
	r := towardZero
	if m&roundsToIntegers != 0 {
		r = m.rounding()
	}
	least, greatest := limits(t)
	switch x = r.toInteger(x); {
	case x != x:
		return 0
	case x <= float64(least):
		return uint64(least)
	case x >= float64(greatest):
		return greatest
	case x < 0:
		return uint64(int64(x))
	}
	return uint64(x)
}

// floatModes returns the bits of cr0 that bear on the instruction.
func (o *Operation) floatModes() Mode {
	in := o.in
	modes := AlternativeFloats | roundingField
	if !in.Dst.Type.IsFloat() {
		modes |= roundsToIntegers
	}
	if !o.converts() {
		modes |= formats[in.Dst.Type].keep | formats[o.types[0]].keep | formats[o.types[1]].keep | formats[o.types[2]].keep
	}
	return modes
}

// roundStochastically adds random bits below the destination's mantissa, and truncates.
func (o *Operation) roundStochastically(c *Channels) {
	from, to := &formats[o.types[0]], &formats[o.in.Dst.Type]
	for n, bits := range c.Src[0][:c.Count] {
		if bits&from.infinity() != from.infinity() {
			bits += lowBits(c.Src[1][n], from.mantissa-to.mantissa)
		}
		x := from.decode(bits)
		if math.Abs(x) >= math.Ldexp(2, to.bias()) {
			x = math.Copysign(math.Inf(1), x)
		}
		c.Result[n] = to.encode(x, towardZero)
	}
}

// startMacro begins an IEEE division or square root. The code that follows
// refines an estimate with madm, unless the early-out flag says that this
// result is final. The hardware keeps extra range for that in the mme
// registers. Here madm is a plain fused multiply-add, and any operand that
// would need more takes the early way out with its correctly rounded result.
// So does a result that is all but a tie, which the code rounds rightly only
// from the hardware's own estimate.
func (o *Operation) startMacro(c *Channels) {
	x, r, f := o.floatSources(c), o.rounding(c.Mode), &formats[o.in.Dst.Type]
	safe := math.Ldexp(1, f.bias()/4)
	ordinary := func(v float64) bool { return math.Abs(v) > 1/safe && math.Abs(v) < safe }
	for n := range c.Count {
		a, b := asFloat(x[0][n]), asFloat(x[1][n])
		// Either result is a divided by something: b, or the root itself.
		nearest, divisor, slope := a/b, b, b
		if o.in.Math == decode.MathRsqrtm {
			nearest = math.Sqrt(a)
			divisor, slope = nearest, 2*nearest
		}
		result := 1 / divisor
		if !ordinary(a) || !ordinary(divisor) || f.nearTie(nearest, math.FMA(-nearest, divisor, a)/slope) {
			result, c.Flags = r.adjust(nearest, -lackOf(a, nearest, divisor, 0)*math.Copysign(1, divisor)), c.Flags|1<<n
		}
		if result != result {
			result = o.nan(x, n)
		}
		c.Result[n] = math.Float64bits(result)
	}
	o.finishFloats(c)
}
