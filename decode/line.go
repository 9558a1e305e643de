package decode

import (
	"encoding/binary"
	"math/bits"
	"strconv"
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
	if u >= 1e8 {
		l.n += uint8(len(strconv.AppendUint(l.buf[l.n:l.n], u, 10)))
		return
	}
	digits := eightDigits(u)
	zeros := min(bits.TrailingZeros64(digits)/8, 7)
	binary.LittleEndian.PutUint64(l.buf[l.n:], (digits|0x3030303030303030)>>(8*zeros))
	l.n += uint8(8 - zeros)
}

// eightDigits has a byte for each decimal digit of u, the first lowest. It
// splits u in two, then both halves at once, then all four quarters.
func eightDigits(u uint64) uint64 {
	halves := u/10000 | u%10000<<32
	hundreds := halves * 10486 >> 20 & 0x7F_0000007F
	quarters := hundreds | (halves-100*hundreds)<<16
	tens := quarters * 103 >> 10 & 0x000F_000F_000F_000F
	return tens | (quarters-10*tens)<<8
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
