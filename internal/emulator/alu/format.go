package alu

import (
	"math"

	"github.com/xeisa/xeisa/decode"
)

// Mode is the value of cr0.0.
type Mode uint32

// The fields of Mode.
const (
	AlternativeFloats Mode = 1 << 0 // no infinities, for Direct3D 9: not modelled

	roundingField    Mode = 3 << 4
	keepDoubles      Mode = 1 << 6 // the denormals of :df, and so on
	keepSingles      Mode = 1 << 7
	keepHalves       Mode = 1 << 10
	roundsToIntegers Mode = 1 << 12 // a conversion rounds by the mode, and not towards zero
	keepSystolic     Mode = 1 << 30
)

func (m Mode) rounding() rounding { return rounding(m & roundingField >> 4) }

// A format is the layout of a floating-point type.
type format struct {
	exponent, mantissa int
	padding            int  // unused bits below the mantissa
	keep               Mode // the bit that keeps its denormals in arithmetic; none if they always are
	nearestOnly        bool // conversions to it ignore the rounding mode
	finite             bool // it has no infinity, and only all ones are a NaN
}

var formats = [256]format{
	decode.DF:   {exponent: 11, mantissa: 52, keep: keepDoubles},
	decode.F:    {exponent: 8, mantissa: 23, keep: keepSingles},
	decode.HF:   {exponent: 5, mantissa: 10, keep: keepHalves},
	decode.BF:   {exponent: 8, mantissa: 7, keep: keepSingles, nearestOnly: true},
	decode.TF32: {exponent: 8, mantissa: 10, padding: 13, nearestOnly: true},
	decode.BF8:  {exponent: 5, mantissa: 2, nearestOnly: true},
	decode.HF8:  {exponent: 4, mantissa: 3, nearestOnly: true, finite: true},
}

const (
	doubleMantissa = 52
	doubleBias     = 1023
	doubleInfinity = 0x7FF << doubleMantissa
	doubleQuiet    = 1 << (doubleMantissa - 1)
	doubleSign     = 1 << 63
)

func (f *format) bias() int        { return 1<<(f.exponent-1) - 1 }
func (f *format) sign() uint64     { return 1 << (f.exponent + f.mantissa) }
func (f *format) infinity() uint64 { return (1<<f.exponent - 1) << f.mantissa }

// flushes reports whether arithmetic takes the format's denormals for zero.
func (f *format) flushes(m Mode) bool { return f.keep != 0 && m&f.keep == 0 }

// flush replaces a denormal by the zero of its sign.
func (f *format) flush(bits uint64) uint64 {
	if bits>>f.padding&f.infinity() == 0 {
		return bits & (f.sign() << f.padding)
	}
	return bits
}

// decode is exact, since a float64 holds every value of every format.
func (f *format) decode(bits uint64) float64 {
	if f.mantissa == doubleMantissa {
		return math.Float64frombits(bits)
	}
	bits >>= f.padding
	sign, magnitude := bits&f.sign()<<(63-f.exponent-f.mantissa), bits&(f.sign()-1)
	widened := magnitude << (doubleMantissa - f.mantissa)
	switch {
	case magnitude >= f.infinity() && (!f.finite || magnitude == f.sign()-1):
		widened |= doubleInfinity
	case magnitude>>f.mantissa == 0:
		unit := math.Float64frombits(uint64(doubleBias+1-f.bias()-f.mantissa) << doubleMantissa)
		widened = math.Float64bits(float64(magnitude) * unit)
	default:
		widened += uint64(doubleBias-f.bias()) << doubleMantissa
	}
	return math.Float64frombits(sign | widened)
}

// encode rounds x to the format. A NaN keeps the top of its payload, and becomes quiet.
func (f *format) encode(x float64, r rounding) uint64 {
	bits := math.Float64bits(x)
	if f.mantissa == doubleMantissa {
		if x != x {
			bits |= doubleQuiet
		}
		return bits
	}
	negative, magnitude := bits >= doubleSign, bits&^doubleSign
	overflow := f.infinity()
	if f.finite {
		overflow = f.sign() - 1
	}
	var result uint64
	switch {
	case magnitude > doubleInfinity:
		result = overflow | lowBits((magnitude|doubleQuiet)>>(doubleMantissa-f.mantissa), f.mantissa)
	case magnitude == doubleInfinity:
		result = overflow
	default:
		if result = f.round(magnitude, negative, r); result >= overflow {
			result = overflow
			if r != toNearest && !r.leavesZero(negative) {
				result--
			}
		}
	}
	if negative {
		result |= f.sign()
	}
	return result << f.padding
}

// nearTie reports whether x + lack is next to halfway between two numbers of the format.
func (f *format) nearTie(x, lack float64) bool {
	margin := math.Ldexp(x, -f.mantissa-16)
	return f.encode(x+(lack+margin), toNearest) != f.encode(x+(lack-margin), toNearest)
}

// round narrows a finite magnitude. A carry out of the mantissa steps the
// exponent, so it needs no case of its own.
func (f *format) round(magnitude uint64, negative bool, r rounding) uint64 {
	exponent, significand := int(magnitude>>doubleMantissa), lowBits(magnitude, doubleMantissa)
	if exponent != 0 {
		significand |= 1 << doubleMantissa
	}
	exponent += f.bias() - doubleBias
	dropped := doubleMantissa - f.mantissa
	if exponent < 1 {
		dropped, exponent = min(dropped+1-exponent, 63), 1
	}
	return uint64(exponent-1)<<f.mantissa + r.shift(significand, dropped, negative)
}
