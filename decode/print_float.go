package decode

import (
	"bytes"
	"math"
	"strconv"
)

// float writes a floating-point immediate as IGA does: in decimal if six
// digits, or seven with an exponent, read back exactly, and otherwise as bits.
func (l *line) float(t Type, raw uint64) {
	value, mantissaBits := floatValue(t, raw)
	negative := raw>>(t.Bits()-1) != 0
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		l.nonFinite(negative, raw&(1<<mantissaBits-1), 1<<(mantissaBits-1))
	case value == math.Trunc(value) && math.Abs(value) < 1e6:
		if negative {
			l.byte('-')
		}
		l.decimal(int64(math.Abs(value)))
		l.string(".0")
	case !l.exactDecimal(value, t == DF):
		l.hex(raw, 1)
	}
}

func floatValue(t Type, raw uint64) (value float64, mantissaBits int) {
	switch t {
	case DF:
		return math.Float64frombits(raw), 52
	case F:
		return float64(math.Float32frombits(uint32(raw))), 23
	case BF:
		return float64(math.Float32frombits(uint32(raw) << 16)), 7
	}
	exponent, mantissa := int(raw>>10&31), float64(raw&1023)
	switch {
	case exponent == 31 && mantissa != 0:
		value = math.NaN()
	case exponent == 31:
		value = math.Inf(1)
	case exponent == 0:
		value = math.Ldexp(mantissa, -24)
	default:
		value = math.Ldexp(1024+mantissa, exponent-25)
	}
	if raw>>15 != 0 {
		value = -value
	}
	return value, 10
}

func (l *line) nonFinite(negative bool, mantissa, quiet uint64) {
	if negative {
		l.byte('-')
	}
	switch {
	case mantissa == 0:
		l.string("inf")
		return
	case mantissa&quiet != 0:
		l.string("qnan(")
	default:
		l.string("snan(")
	}
	l.hex(mantissa&^quiet, 1)
	l.byte(')')
}

// exactDecimal writes value as C's %g or %e would, if that reads back the same.
func (l *line) exactDecimal(value float64, double bool) bool {
	var buf [32]byte
	for _, format := range [...]byte{'g', 'e'} {
		text := strconv.AppendFloat(buf[:0], value, format, 6, 64)
		// The text is well formed, and one out of range reads back as another value.
		back, _ := strconv.ParseFloat(string(text), 64)
		if back == value || !double && float32(back) == float32(value) {
			l.string(string(text))
			if !bytes.ContainsAny(text, ".e") {
				l.string(".0")
			}
			return true
		}
	}
	return false
}
