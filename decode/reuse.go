package decode

import (
	"encoding/binary"

	"github.com/xeisa/xeisa/internal/isa"
)

// recentLines holds lines that have been listed. Each serves every word that
// differs from its own only in waits, and in register numbers with as many
// digits. In unrolled code that is most words: the columns stay, and those
// parts are replaced. A branch's line serves those with other targets instead.
type recentLines struct {
	kept  []byte // the text of the lines
	lines [1 << recentBits]recentLine
	// varying has, for each kind of word, the bits of the upper half that
	// have been seen to be replaced. The hash leaves them out.
	varying   [kindsOfWord]uint64
	waitTexts [isa.NoAccSBSet]waitText // made on first use
}

const (
	recentBits = 13
	keptSize   = 1 << 20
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

// Text is copied in pieces of a fixed size, which may run past the line's end.
// A window has room for a piece at any place that a byte can name.
type (
	piece  [128]byte
	window [256 + len(piece{})]byte
)

// longestKept leaves room for longer waits.
const longestKept = 255 - len(waitText{}.bytes)

func windowAt(text []byte, at int) *window { return (*window)(text[at : at+len(window{})]) }

func (w *window) piece(at uint8) *piece { return (*piece)(w[at:]) }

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
	entry     uint16
	first     byte // of the entry's text, read only to have both in the processor's cache
}

// reuse lists the whole words of code, and returns where they end. It looks
// many up at a time, so that the waits for memory overlap.
func (l *lister) reuse(m *memory, code []byte) (pc int) {
	var batch [64]lookedUp
	for l.err == nil {
		n := l.lookUp(m, batch[:], code[pc:])
		if n == 0 {
			break
		}
		for i := range batch[:n] {
			w := &batch[i]
			if len(l.text) >= textSize || len(l.labels) > 0 && l.labels[0] <= int32(pc) {
				l.prepare(uint32(pc))
			}
			if !l.copyLine(m, w, int32(pc)) {
				l.newLine(m, w, uint32(pc))
			}
			if pc += 16; w.low&m.compacted != 0 {
				pc -= 8
			}
		}
	}
	return pc
}

// lookUp fills batch with the first words of code, and returns how many there were.
func (l *lister) lookUp(m *memory, batch []lookedUp, code []byte) (n int) {
	for ; n < len(batch) && len(code) >= 8; n++ {
		w := &batch[n]
		low, high := binary.LittleEndian.Uint64(code), uint64(0)
		key, lengths := low, uint16(1) // a compacted word has its numbers elsewhere, and must be the same
		if low&m.compacted != 0 {
			code = code[8:]
		} else if len(code) >= 16 {
			high, code = binary.LittleEndian.Uint64(code[8:]), code[16:]
			dst, src0, src1, src2 := l.registerNumbers(low, high)
			lengths = uint16(dst>>56 | src0>>56<<2 | src1>>56<<4 | src2>>56<<6)
			if low&m.waits != 0 {
				lengths |= 1 << 8
			}
			key = low&^m.allocated[0] + uint64(lengths)<<7
		} else {
			break
		}
		w.low, w.high, w.lengths = low, high, lengths
		w.entry = uint16(hash(key, high&^l.varying[m.kindOfWord(low)], recentBits))
	}
	for i := range batch[:n] {
		batch[i].first = l.kept[:keptRoom][l.lines[batch[i].entry].start]
	}
	return n
}

// registerNumbers returns the text of a full-size word's four register fields.
func (w *words) registerNumbers(low, high uint64) (dst, src0, src1, src2 block) {
	return w.numbers[uint8(low>>dstNumber)], w.numbers[uint8(high>>src0Number)],
		w.numbers[uint8(high>>src1Number)], w.numbers[uint8(high>>src2Number)]
}

// copyLine lists a word from its recent line, if that serves it.
func (l *lister) copyLine(m *memory, w *lookedUp, pc int32) bool {
	r := &l.lines[w.entry]
	low, high := w.low^r.low, w.high^r.high // the bits that differ
	if low&r.fixedLow|high&r.fixedHigh != 0 || r.lengths != w.lengths {
		return false
	}
	old, line, end := windowAt(l.kept, int(r.start)), windowAt(l.text, len(l.text)), r.end
	*line.piece(0) = *old.piece(0)
	if half := uint8(len(piece{})); end > half {
		*line.piece(half) = *old.piece(half)
	}
	if r.labels > 0 {
		l.relabel(r, old, w.high, pc)
		return true
	}
	dst, src0, src1, src2 := l.registerNumbers(w.low, w.high)
	line.replace(old, r.numbers[0], dst)
	line.replace(old, r.numbers[1], src0)
	line.replace(old, r.numbers[2], src1)
	line.replace(old, r.numbers[3], src2)
	if low&m.waits != 0 {
		meaning := m.waitOf(r.form, w.low)
		if !hasWaitText(meaning) {
			return false
		}
		text := l.waitText(meaning)
		*(*[len(text.bytes)]byte)(line[r.hole:]) = text.bytes
		*line.piece(r.hole + text.length) = *old.piece(r.holeEnd)
		end += r.hole + text.length - r.holeEnd
	}
	l.text = l.text[:len(l.text)+int(end)]
	return true
}

// replace puts a number in place of one as long, and restores what follows it.
func (w *window) replace(old *window, at uint8, number block) {
	rest := binary.LittleEndian.Uint32(old[at:]) & (^uint32(0) << (number >> 56 * 8 & 31))
	binary.LittleEndian.PutUint32(w[at:], rest|uint32(number))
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

// relabel ends a branch's line, which has been copied up to its labels.
func (l *lister) relabel(r *recentLine, old *window, high uint64, pc int32) {
	l.n = 0
	l.label(pc + int32(high>>jipPlace))
	if r.labels == 2 {
		l.spaces(int(r.labelGap))
		l.label(pc + int32(high>>uipPlace))
	}
	l.text = append(append(l.text[:len(l.text)+int(r.hole)], l.bytes()...), old[r.holeEnd:r.end]...)
}
