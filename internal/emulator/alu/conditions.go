package alu

import (
	"cmp"
	"math"

	"github.com/xeisa/xeisa/decode"
)

// An order is a set of the ways in which two numbers may compare.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
	unordered
)

var conditions = [256]order{
	decode.ConditionEQ: equal, decode.ConditionNE: less | greater | unordered,
	decode.ConditionGT: greater, decode.ConditionGE: greater | equal,
	decode.ConditionLT: less, decode.ConditionLE: less | equal,
	decode.ConditionUN: unordered,
}

func orderOf(comparison int) order { return 1 << (comparison + 1) }

func floatOrder(a, b float64) order {
	if a != a || b != b {
		return unordered
	}
	return orderOf(cmp.Compare(a, b))
}

// test returns the channels whose element meets the condition against zero.
func (o *Operation) test(t decode.Type, elements []uint64, m Mode) (flags uint32) {
	wanted, f := conditions[o.in.Condition], &formats[t]
	for n, v := range elements {
		var met bool
		switch {
		case !t.IsFloat():
			met = wanted&orderOf(widen(Extend(v, t), Signed(t)).compare(wide{})) != 0
		case o.in.Condition == decode.ConditionOV:
			met = math.IsInf(f.decode(v), 0)
		case f.flushes(m):
			met = wanted&floatOrder(f.decode(f.flush(v)), 0) != 0
		default:
			met = wanted&floatOrder(f.decode(v), 0) != 0
		}
		if met {
			flags |= 1 << n
		}
	}
	return flags
}

// holds returns the channels in which the first two sources meet the condition.
// All but cmp prefer a number to a NaN, as IEEE's minimum and maximum do.
func (o *Operation) holds(c *Channels) (flags uint32) {
	wanted := conditions[o.in.Condition]
	if !o.types[0].IsFloat() {
		for n := range c.Count {
			if wanted&orderOf(o.exactSource(c, 0, n).compare(o.exactSource(c, 1, n))) != 0 {
				flags |= 1 << n
			}
		}
		return flags
	}
	x := o.floatSources(c)
	for n := range c.Count {
		a, b := asFloat(x[0][n]), asFloat(x[1][n])
		met := wanted&floatOrder(a, b) != 0
		switch {
		case o.in.Op == decode.Cmpn && b != b:
			met = o.in.Condition != decode.ConditionNE
		case o.in.Op == decode.Sel && b != b:
			met = a == a
		case o.in.Op == decode.Sel && a == 0 && b == 0: // -0 is the lesser
			met = wanted&orderOf(cmp.Compare(int64(x[0][n]), int64(x[1][n]))) != 0
		}
		if met {
			flags |= 1 << n
		}
	}
	return flags
}

func (o *Operation) compare(c *Channels) {
	c.Flags = o.holds(c)
	for n := range c.Count {
		c.Result[n] = -uint64(c.Flags >> n & 1)
	}
}

// choose evaluates sel and csel.
func (o *Operation) choose(c *Channels) {
	first := c.Predicate
	switch {
	case o.in.Op == decode.Csel:
		first = o.testThird(c)
	case !o.Selects:
		first = o.holds(c)
	}
	switch {
	case !o.types[0].IsFloat():
		x := o.integerSources(c)
		c.Result = *x[0]
		o.takeSecond(c, x[1], ^first)
		o.finishIntegers(c, ^first)
	case o.in.Op == decode.Csel && o.movesBits():
		c.Result = *c.Src[0]
		o.takeSecond(c, c.Src[1], ^first)
	default:
		x := o.floatSources(c)
		c.Result = x[0]
		o.takeSecond(c, &x[1], ^first)
		o.finishFloats(c)
	}
	c.Flags = first // and not the overflows
}

// movesBits reports whether either choice reaches the destination unchanged.
func (o *Operation) movesBits() bool {
	in := o.in
	return o.types[0] == in.Dst.Type && o.types[1] == in.Dst.Type && in.Src[0].Modifier|in.Src[1].Modifier == 0 && !in.Options.Has(decode.Saturate)
}

// testThird returns the channels in which csel takes its first source.
func (o *Operation) testThird(c *Channels) uint32 {
	if o.types[2].IsFloat() {
		return o.test(decode.DF, o.floatSources(c)[2][:c.Count], keepDoubles)
	}
	return o.test(o.types[2], o.integerSources(c)[2][:c.Count], c.Mode)
}
