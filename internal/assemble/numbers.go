package assemble

import (
	"math"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// natural takes a number in decimal, or in hexadecimal after 0x, or in binary after 0b.
func (s *scanner) natural(what string) uint64 {
	start := s.at
	digits, base := splitBase(s.word())
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		s.at = start
		s.expected(what)
	}
	return n
}

func splitBase(number string) (digits string, base int) {
	switch {
	case len(number) < 2 || number[0] != '0':
	case number[1]|0x20 == 'x':
		return number[2:], 16
	case number[1]|0x20 == 'b':
		return number[2:], 2
	}
	return number, 10
}

// unsigned takes a natural number of at most so many bits.
func (s *scanner) unsigned(what string, bits int) uint64 {
	start := s.at
	n := s.natural(what)
	if n>>bits != 0 {
		s.failAt(start, "%#x is too large for %s", n, what)
	}
	return n
}

// signed takes an integer of at most so many bits.
func (s *scanner) signed(what string, bits int) int64 {
	start := s.at
	negative := s.punctuation('-')
	n := int64(s.unsigned(what, bits))
	if negative {
		n = -n
	}
	if n>>(bits-1) != n>>63 {
		s.failAt(start, "%d is too large for %s", n, what)
	}
	return n
}

// immediate reads a number and its type. The type says how to read the number.
func (p *parser) immediate(o *decode.Operand) {
	*o = decode.Operand{Kind: decode.Immediate, Type: decode.UD}
	start := p.at
	negative := p.take('-')
	number := p.number()
	if number == "" || !isDigit(number[0]) && !isNonFinite(number) {
		p.at = start
		p.expected("a register or a number")
	}
	if p.skip(); p.peek() == ':' || p.Op != decode.Sync {
		o.Type = p.typeSuffix()
	}
	if p.failure != nil {
		return
	}
	var cause string
	if digits, base := splitBase(number); base == 10 && o.Type.IsFloat() && o.Type != decode.VF && number != "0" {
		o.Imm, cause = floatBits(number, negative, o.Type)
	} else {
		o.Imm, cause = integerBits(digits, base, negative, o.Type)
	}
	if cause != "" {
		p.failAt(start, "%.40s %s", p.text[start:p.at], cause)
	}
}

// number takes the text of an integer or a float, without its sign.
func (p *parser) number() string {
	start := p.at
	first := p.word()
	if _, base := splitBase(first); base != 10 {
		return first
	}
	if p.take('.') {
		p.word()
	}
	if p.at > start && p.text[p.at-1]|0x20 == 'e' && (p.take('-') || p.take('+')) {
		p.word()
	}
	if strings.HasSuffix(first, "nan") && p.take('(') {
		p.word()
		p.close(')')
	}
	return p.text[start:p.at]
}

func isNonFinite(number string) bool {
	return number == "inf" || number == "nan" || strings.HasPrefix(number, "qnan") || strings.HasPrefix(number, "snan")
}

// integerBits takes a number that fits the type with or without a sign, as
// -1:ud and 0xFFFF:w do. For a float type, it is the bits.
func integerBits(digits string, base int, negative bool, t decode.Type) (bits uint64, cause string) {
	n, err := strconv.ParseUint(digits, base, 64)
	ones := uint64(1)<<t.Bits() - 1
	switch {
	case err != nil:
		return 0, "is not an integer of at most 64 bits"
	case negative && t.IsFloat():
		return 0, "has two meanings: give a float's bits without a sign, or a decimal point"
	case n > ones || negative && n > ones/2+1:
		return 0, "does not fit its type"
	case negative:
		n = -n
	}
	return n & ones, ""
}

// mantissaBits has the types that can be written in decimal.
var mantissaBits = map[decode.Type]int{decode.HF: 10, decode.F: 23, decode.DF: 52}

func floatBits(number string, negative bool, t decode.Type) (bits uint64, cause string) {
	mantissa, ok := mantissaBits[t]
	sign := uint64(1) << (t.Bits() - 1)
	infinity := sign - 1<<mantissa
	switch {
	case !ok:
		return 0, "must be given as its bits, in hexadecimal"
	case isNonFinite(number):
		if bits, ok = nanMantissa(number, 1<<(mantissa-1)); !ok {
			return 0, "is no NaN of its type"
		}
		bits |= infinity
	case !strings.ContainsAny(number, ".eE"):
		return 0, "has two meanings: give a float a decimal point, or its bits in hexadecimal"
	default:
		value, err := strconv.ParseFloat(number, 64)
		if bits = narrow(value, t); err != nil || strings.Contains(number, "_") || bits >= infinity || bits == 0 && value != 0 {
			return 0, "is no number of its type"
		}
	}
	if negative {
		bits |= sign
	}
	return bits, ""
}

// nanMantissa returns the mantissa of inf, nan, qnan(PAYLOAD) or snan(PAYLOAD).
func nanMantissa(number string, quiet uint64) (mantissa uint64, ok bool) {
	name, rest, _ := strings.Cut(number, "(")
	digits, base := splitBase(strings.TrimSuffix(rest, ")"))
	payload, err := strconv.ParseUint(digits, base, 64)
	fits := err == nil && payload < quiet
	switch name {
	case "inf":
		return 0, true
	case "nan", "qnan":
		return quiet | payload, fits || rest == ""
	}
	return payload, name == "snan" && fits && payload != 0
}

// narrow returns the bits of the value of type t that is nearest to a positive one.
func narrow(value float64, t decode.Type) uint64 {
	switch t {
	case decode.DF:
		return math.Float64bits(value)
	case decode.F:
		return uint64(math.Float32bits(float32(value)))
	}
	// Halves are evenly spaced below 2^-13, and twice as far apart in each octave above.
	_, exponent := math.Frexp(value)
	octave := max(exponent+13, 0)
	if value == 0 {
		return 0
	}
	return uint64(octave)<<10 + uint64(math.RoundToEven(math.Ldexp(value, 24-octave)))
}
