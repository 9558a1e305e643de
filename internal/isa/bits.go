package isa

import (
	"strconv"
	"strings"
)

// Word is the bits of an instruction: bits 0 to 63, then 64 to 127.
type Word [2]uint64

// Or returns the bits set in either word.
func (w Word) Or(v Word) Word { return Word{w[0] | v[0], w[1] | v[1]} }

// And returns the bits set in both words.
func (w Word) And(v Word) Word { return Word{w[0] & v[0], w[1] & v[1]} }

// AndNot returns w without the bits of v.
func (w Word) AndNot(v Word) Word { return Word{w[0] &^ v[0], w[1] &^ v[1]} }

// Span is a run of bits within one half of a word. Bit Low of the word is
// bit Shift of the field's value.
type Span struct{ High, Low, Shift uint8 }

// Width is the number of bits in the span.
func (s Span) Width() uint8 { return s.High - s.Low + 1 }

// Ones is the largest number that fits the span.
func (s Span) Ones() uint64 { return 1<<s.Width() - 1 }

// Bits says where a field lies, least significant span first. A field that a
// platform lacks has no spans.
type Bits []Span

// Bit is the field of the one bit n.
func Bit(n uint8) Bits { return Range(n, n) }

// Range is the field of the bits from high down to low.
func Range(high, low uint8) Bits { return Bits{{High: high, Low: low}} }

// Join makes one field of several, least significant first.
func Join(parts ...Bits) Bits {
	joined := make(Bits, 0, len(parts))
	for _, part := range parts {
		joined = append(joined, part.Shifted(joined.Width())...)
	}
	return joined
}

// Shifted is the field whose value has n zeros, which are not encoded, below b.
func (b Bits) Shifted(n uint8) Bits {
	shifted := make(Bits, len(b))
	for i, s := range b {
		shifted[i] = Span{s.High, s.Low, s.Shift + n}
	}
	return shifted
}

// Width is the size of the field's value, unencoded low zeros included.
func (b Bits) Width() uint8 {
	if len(b) == 0 {
		return 0
	}
	last := b[len(b)-1]
	return last.Shift + last.Width()
}

// Get returns the field's value in w.
func (b Bits) Get(w Word) (value uint64) {
	for _, s := range b {
		value |= w[s.Low>>6&1] >> (s.Low & 63) & s.Ones() << (s.Shift & 63)
	}
	return value
}

// With returns w with the field set to value. Bits of value that the field
// does not encode are dropped.
func (b Bits) With(w Word, value uint64) Word {
	for _, s := range b {
		half, low := &w[s.Low>>6&1], s.Low&63
		*half = *half&^(s.Ones()<<low) | value>>s.Shift&s.Ones()<<low
	}
	return w
}

// Mask returns the word in which just the field's bits are set.
func (b Bits) Mask() Word {
	var low, high uint64
	for _, s := range b {
		if span := uint64(2)<<(s.High&63) - 1<<(s.Low&63); s.Low < 64 {
			low |= span
		} else {
			high |= span
		}
	}
	return Word{low, high}
}

// String lists the spans, most significant first: "55:51,33".
func (b Bits) String() string {
	spans := make([]string, len(b))
	for i, s := range b {
		text := strconv.Itoa(int(s.High))
		if s.Low != s.High {
			text += ":" + strconv.Itoa(int(s.Low))
		}
		spans[len(b)-1-i] = text
	}
	return strings.Join(spans, ",")
}
