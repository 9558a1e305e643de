package alu

import (
	"cmp"
	"math/bits"

	"github.com/xeisa/xeisa/decode"
)

// integers evaluates an operation on integer sources.
func (o *Operation) integers(c *Channels) {
	x := o.integerSources(c)
	a, b, third, f := x[0][:c.Count], x[1][:c.Count], x[2][:c.Count], o.integer
	result := c.Result[:c.Count]
	for n := range result {
		result[n] = uint64(f(int64(a[n]), int64(b[n]), int64(third[n])))
	}
	if o.in.Op == decode.Addc || o.in.Op == decode.Subb {
		c.Accumulator = c.Result // before any saturation
	}
	o.finishIntegers(c, 0)
}

// integerSources applies the modifiers. A source that the operation lacks holds anything.
func (o *Operation) integerSources(c *Channels) [3]*Vector {
	x := [3]*Vector{&c.work[0], &c.work[1], &c.work[2]}
	for i := range o.Sources {
		modifier := o.in.Src[i].Modifier
		if modifier == 0 {
			x[i] = c.Src[i]
			continue
		}
		logic, signed, wraps := isLogic(o.in.Op), Signed(o.types[i]), o.wraps(i)
		for n, v := range c.Src[i][:c.Count] {
			if modifier&decode.Abs != 0 && signed && int64(v) < 0 {
				v = -v
			}
			if modifier&decode.Negate != 0 && logic {
				v = ^v
			} else if modifier&decode.Negate != 0 {
				v = -v
			}
			if wraps {
				v = Extend(v, o.types[i])
			}
			x[i][n] = v
		}
	}
	if o.ReadsUpper {
		for n := range c.Count {
			x[2][n] = c.Src[3][n]<<32 | lowBits(c.Src[2][n], 32)
		}
	} else if o.ReadsAccumulator {
		x[2] = c.Src[2]
	}
	return x
}

// wraps reports whether negating a signed source leaves the least number of its
// type as it is. Mesa's lowering of a saturating subtraction says that the hardware
// does so, except in the accumulator. IGC counts on that, and also on a source
// being extended first if the instruction has a wider operand.
func (o *Operation) wraps(source int) bool {
	widest := max(o.in.Dst.Type.Bits(), o.types[0].Bits(), o.types[1].Bits(), o.types[2].Bits(), 16)
	return Signed(o.types[source]) && o.types[source].Bits() == widest && o.in.Src[source].File != decode.FileAcc
}

func isLogic(op decode.Op) bool {
	return op == decode.And || op == decode.Or || op == decode.Xor || op == decode.Not || op == decode.Bfn
}

// finishIntegers saturates or converts the results, and finds overflows. In the
// channels of second, the result is a copy of the second source.
func (o *Operation) finishIntegers(c *Channels, second uint32) {
	dst, saturates := o.in.Dst.Type, o.in.Options.Has(decode.Saturate)
	switch {
	case dst.IsFloat():
		r := o.rounding(c.Mode)
		for n := range c.Count {
			exact := o.exact(c, n, second)
			c.Result[n] = o.encode(r.fromInteger(exact.magnitude(), exact.high < 0), c.Mode)
		}
	case saturates || o.in.Condition == decode.ConditionOV:
		least, greatest := limits(dst)
		for n := range c.Count {
			exact := o.exact(c, n, second)
			clamped := exact.low
			if exact.compare(widen(uint64(least), true)) < 0 {
				clamped, c.Flags = uint64(least), c.Flags|1<<n
			} else if exact.compare(widen(greatest, false)) > 0 {
				clamped, c.Flags = greatest, c.Flags|1<<n
			}
			if saturates {
				c.Result[n] = clamped
			}
		}
	}
}

// exact returns a channel's result with the bits that 64 may not hold.
func (o *Operation) exact(c *Channels, n int, second uint32) wide {
	source := func(i int) wide { return o.exactSource(c, i, n) }
	switch o.in.Op {
	case decode.Mov, decode.Movi, decode.Sel, decode.Csel:
		return source(int(second >> n & 1))
	case decode.Add:
		return source(0).plus(source(1))
	case decode.Mul:
		return source(0).times(source(1))
	case decode.Mad:
		return source(0).plus(source(1).times(source(2)))
	}
	return widen(c.Result[n], o.types[0] != decode.UQ)
}

func (o *Operation) exactSource(c *Channels, i, n int) wide {
	x, modifier := widen(c.Src[i][n], o.types[i] != decode.UQ), o.in.Src[i].Modifier
	if modifier&decode.Abs != 0 && x.high < 0 {
		x = x.negated()
	}
	if modifier&decode.Negate != 0 {
		x = x.negated()
	}
	if modifier != 0 && o.wraps(i) {
		return widen(Extend(x.low, o.types[i]), true)
	}
	return x
}

// A wide is a signed integer of 128 bits.
type wide struct {
	high int64
	low  uint64
}

func widen(x uint64, signed bool) wide {
	if signed {
		return wide{int64(x) >> 63, x}
	}
	return wide{0, x}
}

func (a wide) plus(b wide) wide {
	low, carry := bits.Add64(a.low, b.low, 0)
	return wide{a.high + b.high + int64(carry), low}
}

func (a wide) times(b wide) wide {
	high, low := bits.Mul64(a.low, b.low)
	return wide{int64(high) + a.high*int64(b.low) + b.high*int64(a.low), low}
}

func (a wide) negated() wide { return wide{^a.high, ^a.low}.plus(wide{0, 1}) }

func (a wide) magnitude() uint64 {
	if a.high < 0 {
		return -a.low
	}
	return a.low
}

func (a wide) compare(b wide) int {
	if a.high != b.high {
		return cmp.Compare(a.high, b.high)
	}
	return cmp.Compare(a.low, b.low)
}
