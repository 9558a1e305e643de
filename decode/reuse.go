package decode

import (
	"encoding/binary"
	"math"

	"github.com/xeisa/xeisa/internal/isa"
)

// recentLines holds lines that have been listed. Each serves every word that
// differs from its own only in waits, and in register numbers with as many
// digits. In unrolled code that is most words: the columns stay, and those
// parts are replaced. A branch's line serves those with other targets instead.
type recentLines struct {
	kept    []byte // the text of the lines
	lines   [1 << recentBits]recentLine
	varying [kindsOfWord]varying // what has been seen to be replaced
	// The text of each register's number, and its length.
	numerals  [256]numeral
	digits    [256]uint8
	waitTexts [isa.NoAccSBSet]waitText // made on first use
	fetched   byte                     // the sum of bytes that were read only to have their lines in the processor's cache
}

const (
	recentBits = 14
	keptSize   = 1 << 21
	keptRoom   = keptSize + len(window{})
)

type recentLine struct {
	low, high           uint64 // the word
	fixedLow, fixedHigh uint64 // the bits that another word must share
	start               uint32 // in kept
	lengths             uint16 // digits of each register field, and whether there are waits; 0 in an empty entry
	form                isa.Form

	// Places in the line. An operand without a number has it past the end.
	numbers            [4]uint8
	hole, holeEnd, end uint8 // the hole has a branch's labels, or else the waits

	labels, labelGap uint8 // how many, and the spaces between two
}

// waitText is what a wait puts between the braces.
type waitText struct {
	bytes  [15]byte
	length uint8
}

// longestKept leaves room for longer waits.
const longestKept = 255 - len(waitText{}.bytes)

func (r *recentLines) init(w *words) {
	r.kept = make([]byte, 0, keptRoom)
	for n, text := range w.numbers {
		r.digits[n] = uint8(text >> 56)
		r.numerals[n] = numeral{uint32(text), ^uint32(0) << (8 * r.digits[n])}
	}
}

func (r *recentLines) forget() {
	if len(r.kept) > 0 {
		r.kept = r.kept[:0]
		clear(r.lines[:])
	}
}

// A lookedUp is a word with the place of the recent line that may serve it.
type lookedUp struct {
	low, high uint64
	lengths   uint16
	size      uint8
	line      *recentLine
}

type batch [64]lookedUp

// reuse lists the whole words of code, and returns where they end. It looks
// many up at a time, so that the waits for memory overlap.
func (l *lister) reuse(m *memory, code []byte) (pc int) {
	var batch batch
	for l.err == nil {
		n := l.lookUp(m, &batch, code[pc:])
		if n == 0 {
			break
		}
		for rest := batch[:n]; len(rest) > 0; {
			l.prepare(uint32(pc))
			copied, size := l.copyLines(m, rest, l.untilLabel(pc))
			if copied == 0 {
				copied, size = 1, int(rest[0].size)
				l.otherLine(m, &rest[0], int32(pc))
			}
			rest, pc = rest[copied:], pc+size
		}
	}
	return pc
}

func (l *lister) untilLabel(pc int) int {
	if len(l.labels) == 0 {
		return math.MaxInt32
	}
	return int(l.labels[0]) - pc
}

// lookUp fills batch with the first words of code, and returns how many there were.
func (l *lister) lookUp(m *memory, batch *batch, code []byte) (n int) {
	digits, compacted := &l.digits, m.compacted
	for pc := 0; n < len(batch) && pc+8 <= len(code); n++ {
		low, high := binary.LittleEndian.Uint64(code[pc:pc+8]), uint64(0)
		key, lengths, size := low, uint64(1), uint8(8) // a compacted word has its numbers elsewhere, and must be the same
		if pc += 8; low&compacted == 0 {
			if pc+8 > len(code) {
				break
			}
			high, pc, size = binary.LittleEndian.Uint64(code[pc:pc+8]), pc+8, 16
			lengths = uint64(digits[uint8(low>>dstNumber)] | digits[uint8(high>>src0Number)]<<2 |
				digits[uint8(high>>src1Number)]<<4 | digits[uint8(high>>src2Number)]<<6)
			if low&m.waits != 0 {
				lengths |= 1 << 8
			}
			key = m.fixedLow(low) + lengths<<7
		}
		w := &batch[n]
		w.low, w.high, w.lengths, w.size = low, high, uint16(lengths), size
		w.line = &l.lines[hash(key, l.varying[m.kindOfWord(low)].fixed(high), recentBits)]
	}
	kept := (*[keptRoom]byte)(l.kept[:keptRoom])
	var firsts byte
	for i := range batch[:n] {
		firsts += kept[batch[i].line.start%keptSize]
	}
	l.fetched = firsts
	return n
}

func (r *recentLine) serves(w *lookedUp) bool {
	return (w.low^r.low)&r.fixedLow|(w.high^r.high)&r.fixedHigh == 0 && r.lengths == w.lengths
}

// copyLines lists the first words from their recent lines, up to a branch, a
// word that has none, or a limit on their size in bytes.
func (l *lister) copyLines(m *memory, words []lookedUp, limit int) (n, size int) {
	kept, text, at := (*[keptRoom]byte)(l.kept[:keptRoom]), (*[textRoom]byte)(l.text[:textRoom]), len(l.text)
	for ; n < len(words) && size < limit; n++ {
		w := &words[n]
		r := w.line
		if !r.serves(w) || r.labels > 0 {
			break
		}
		old, line, end := windowAt(kept[:], int(r.start%keptSize)), windowAt(text[:], at), r.end
		line.copyPiece(0, old, 0) // three hold most lines
		line.copyPiece(32, old, 32)
		line.copyPiece(64, old, 64)
		line.copyRest(96, old, 96, end)
		line.replace(old, r.numbers[0], l.numerals[uint8(w.low>>dstNumber)])
		line.replace(old, r.numbers[1], l.numerals[uint8(w.high>>src0Number)])
		line.replace(old, r.numbers[2], l.numerals[uint8(w.high>>src1Number)])
		line.replace(old, r.numbers[3], l.numerals[uint8(w.high>>src2Number)])
		if (w.low^r.low)&m.waits != 0 {
			meaning := m.waitOf(r.form, w.low)
			if !hasWaitText(meaning) {
				break
			}
			wait := l.waitText(meaning)
			*(*[len(wait.bytes)]byte)(line[r.hole:]) = wait.bytes
			line.copyRest(r.hole+wait.length, old, r.holeEnd, end)
			end += r.hole + wait.length - r.holeEnd
		}
		at, size = at+int(end), size+int(w.size)
	}
	l.text = l.text[:at]
	return n, size
}

// otherLine lists a word that copyLines does not.
func (l *lister) otherLine(m *memory, w *lookedUp, pc int32) {
	if r := w.line; r.labels > 0 && r.serves(w) {
		l.relabel(r, w.high, pc)
	} else {
		l.newLine(m, w, uint32(pc))
	}
}

func hasWaitText(w isa.Wait) bool { return w != 0 && w < isa.NoAccSBSet }

func (l *lister) waitText(w isa.Wait) *waitText {
	if l.waitTexts[w].length == 0 {
		l.makeWaitText(w)
	}
	return &l.waitTexts[w]
}

func (l *lister) makeWaitText(w isa.Wait) {
	p, t := printer{words: l.words}, &l.waitTexts[w]
	p.waits(swsbOf(w))
	t.length = uint8(copy(t.bytes[:], p.buf[:p.n-1])) // without the last comma
}

// relabel lists a branch from a line with other labels.
func (l *lister) relabel(r *recentLine, high uint64, pc int32) {
	l.n = 0
	l.label(pc + int32(high>>jipPlace))
	if r.labels == 2 {
		l.spaces(int(r.labelGap))
		l.label(pc + int32(high>>uipPlace))
	}
	old := l.kept[r.start:]
	l.text = append(append(append(l.text, old[:r.hole]...), l.bytes()...), old[r.holeEnd:r.end]...)
}
