package decode

import (
	"encoding/binary"
	"math/bits"
)

// line builds one line of a listing in IGA's columns.
//
// No instruction is as long as 256 bytes without its prefix and comment, so a
// byte indexes the buffer without checks. Short texts are stored as whole
// blocks, which may write past the line's end; the spare bytes are for that.
type line struct {
	buf [256 + 32]byte
	n   uint8
	// debt is how far earlier columns ran over. Later ones make it up from their padding.
	debt int
}

// The widths of the columns.
const (
	predicateColumn  = 7
	operationColumn  = 13
	conditionColumn  = 9
	dstColumn        = 12
	srcColumn        = 16
	sendDstColumn    = 7
	sendSrcColumn    = 6
	descriptorColumn = 10
)

// block is a text of up to 7 bytes that one store writes, with its length in the eighth.
type block uint64

func blockOf(s string) (b block) {
	for i := range len(s) {
		b = b.plus(s[i])
	}
	return b
}

func (b block) plus(c byte) block { return b + block(c)<<(b>>56*8) + 1<<56 }

// put writes a block at n and returns its end. Code that writes many keeps the end in a variable.
func (l *line) put(n uint8, b block) uint8 {
	binary.LittleEndian.PutUint64(l.buf[n:], uint64(b))
	return n + uint8(b>>56)
}

func (l *line) bytes() []byte { return l.buf[:l.n] }

func (l *line) byte(c byte) {
	l.buf[l.n] = c
	l.n++
}

func (l *line) block(b block) { l.n = l.put(l.n, b) }

func (l *line) string(s string) { l.n += uint8(copy(l.buf[l.n:], s)) }

// spaces writes up to 32 spaces.
func (l *line) spaces(count int) {
	const eight = 0x2020202020202020
	n := l.n
	to := l.buf[n:][:32]
	binary.LittleEndian.PutUint64(to, eight)
	binary.LittleEndian.PutUint64(to[8:], eight)
	binary.LittleEndian.PutUint64(to[16:], eight)
	binary.LittleEndian.PutUint64(to[24:], eight)
	l.n = n + uint8(count)
}

// pad ends a column of the given width, of which used bytes are taken, and
// adds a gap. IGA leaves most numbers out of its count; callers do the same.
func (l *line) pad(width int, used uint8, gap int) {
	short := width - int(used) - l.debt
	l.debt = max(-short, 0)
	l.spaces(max(short, 0) + gap)
}

func (l *line) decimal(v int64) {
	u := uint64(v)
	if v < 0 {
		l.byte('-')
		u = -u
	}
	start, end := l.n, l.n+1
	for limit := uint64(10); u >= limit; limit *= 10 { // u is below 1e19, so the limit does not overflow
		end++
	}
	for n := end; n != start; u /= 10 {
		n--
		l.buf[n] = '0' + byte(u%10)
	}
	l.n = end
}

// hex writes v with "0x" and at least the given number of digits.
func (l *line) hex(v uint64, digits int) {
	l.byte('0')
	l.byte('x')
	l.hexDigits(v, digits)
}

func (l *line) hexDigits(v uint64, digits int) {
	n := l.n
	for i := max(digits, (bits.Len64(v)+3)/4) - 1; i >= 0; i-- {
		l.buf[n] = "0123456789ABCDEF"[v>>(4*i&63)&15]
		n++
	}
	l.n = n
}
