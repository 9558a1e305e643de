package decode

import (
	"encoding/binary"

	"github.com/xeisa/xeisa/internal/isa"
)

// A recentLine is a line that a lister still holds. It serves every word that
// differs from its own only in register numbers with as many digits, which in
// unrolled code is most words: the columns stay, and the digits are replaced.
type recentLine struct {
	low, high           uint64   // the word
	fixedLow, fixedHigh uint64   // the bits that another word must share
	start, end          uint32   // in the lister's text
	digits              uint32   // of each of the word's register fields; 0 in an empty entry
	numbers             [4]uint8 // where each operand's number is in the line, or 0
}

const recentBits = 11

// code lists the whole words of code, and returns where they end.
func (l *lister) code(m *memory, code []byte) (pc int) {
	reusable := !l.PC && !l.Bits && l.before == nil
	for pc+8 <= len(code) && l.err == nil {
		low, high, size := binary.LittleEndian.Uint64(code[pc:pc+8]), uint64(0), 8
		if low&m.compacted == 0 {
			if size = 16; pc+16 > len(code) {
				break
			}
			high = binary.LittleEndian.Uint64(code[pc+8 : pc+16])
		}
		if len(l.text) >= textSize || len(l.labels) > 0 && l.labels[0] <= int32(pc) {
			l.prepare(uint32(pc))
		}
		if reusable {
			l.word(m, low, high, uint32(pc))
		} else {
			m.decode(&l.in, isa.Word{low, high}, uint32(pc))
			l.instruction(&l.in)
		}
		pc += size
	}
	return pc
}

func (l *lister) word(m *memory, low, high uint64, pc uint32) {
	w := l.words
	dst, src0 := w.numbers[uint8(low>>(m.registers[0]&63))], w.numbers[uint8(high>>(m.registers[1]&63))]
	src1, src2 := w.numbers[uint8(high>>(m.registers[2]&63))], w.numbers[uint8(high>>(m.registers[3]&63))]
	digits := uint32(dst>>56 | src0>>56<<2 | src1>>56<<4 | src2>>56<<6)
	key := low // a compacted word has its numbers elsewhere, and must be the same
	if low&m.compacted == 0 {
		key = low&^m.numbers[0] + uint64(digits)<<56
	}
	r := &l.recent[hash(key, high&^m.numbers[1], recentBits)]
	if (low^r.low)&r.fixedLow|(high^r.high)&r.fixedHigh != 0 || r.digits != digits {
		*r = recentLine{low: low, high: high, digits: digits}
		l.newLine(m, r, pc)
		return
	}
	start := len(l.text)
	l.text = append(l.text, l.text[r.start:r.end]...)
	if low != r.low || high != r.high {
		line := l.text[start:]
		dst.overwrite(line, r.numbers[0])
		src0.overwrite(line, r.numbers[1])
		src1.overwrite(line, r.numbers[2])
		src2.overwrite(line, r.numbers[3])
	}
}

// overwrite puts a number in place of one as long, unless at is 0.
func (b block) overwrite(line []byte, at uint8) {
	if at != 0 {
		for i, digits := int(at), uint32(b); digits != 0; i, digits = i+1, digits>>8 {
			line[i] = byte(digits)
		}
	}
}

// newLine lists the word of r, and completes r or empties it.
func (l *lister) newLine(m *memory, r *recentLine, pc uint32) {
	in, start := &l.in, len(l.text)
	s := m.decode(in, isa.Word{r.low, r.high}, pc)
	l.instruction(in)
	if s == nil || in.Op.is(branch) { // the line depends on where the word is
		*r = recentLine{}
		return
	}
	r.start, r.end = uint32(start), uint32(len(l.text))
	r.fixedLow, r.fixedHigh = ^uint64(0), ^uint64(0)
	if in.Size == 8 || l.LoadStore && in.Op == Send { // the syntax may leave out a register
		return
	}
	low, high := s.allocated[0]&m.numbers[0], s.allocated[1]&m.numbers[1]
	r.fixedLow, r.fixedHigh = ^low, ^high
	r.numbers = [4]uint8{
		l.numberOf(markDst, low>>(m.registers[0]&63)), l.numberOf(markSrc, high>>(m.registers[1]&63)),
		l.numberOf(markSrc+1, high>>(m.registers[2]&63)), l.numberOf(markSrc+2, high>>(m.registers[3]&63)),
	}
}

// numberOf returns where an operand's number is in the last line, or 0 if the
// low byte of mask says that it is no general register.
func (l *lister) numberOf(part int, mask uint64) uint8 {
	if uint8(mask) == 0 {
		return 0
	}
	at := l.marks[part].start
	for l.buf[at] != 'r' { // past a modifier
		at++
	}
	return at + 1
}
