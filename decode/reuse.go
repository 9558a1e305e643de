package decode

import (
	"encoding/binary"
	"math"

	"github.com/xeisa/xeisa/internal/isa"
)

// recentLines holds lines that have been listed. Each serves every word that
// differs from its own only in waits, and in the last two digits of register
// numbers. In unrolled code that is most words: the columns stay, and those
// parts are replaced. A branch's line serves those with other targets instead.
type recentLines struct {
	lines   [1 << recentBits]recentLine
	kept    [keptRoom]byte       // the text of the lines
	used    int                  // of kept
	varying [kindsOfWord]varying // what has been seen to be replaced
	// A register's name ends in two characters that can be replaced. Its class
	// tells what comes before them: nothing, "r", "r1" or "r2".
	endings   [256]uint16
	classes   [256]uint8
	waitTexts [isa.Forms]waitTexts
	fetched   byte // the sum of bytes that were read only to have their lines in the processor's cache
}

const (
	recentBits = 15
	keptSize   = 1 << 21
	keptRoom   = keptSize + len(window{})
)

type recentLine struct {
	low, high           uint64 // the word
	fixedLow, fixedHigh uint64 // the bits that another word must share
	start               uint32 // in kept
	classes             uint16 // of each register field, and whether there are waits; 0 in an empty entry
	form                isa.Form

	// Places in the line. An operand without a number has its ending past the end.
	endings            [4]uint8
	hole, holeEnd, end uint8 // the hole has a branch's labels, or else the waits

	labels, labelGap uint8 // how many, and the spaces between two

	_ [16]byte // so that an entry lies in one line of the processor's cache
}

// waitText is what a wait puts between the braces.
type waitText struct {
	bytes  [15]byte
	length uint8
}

// waitTexts has the texts that have been met in one form, by their encoding.
type waitTexts [1 << 10]waitText

// longestKept leaves room for longer waits.
const longestKept = 255 - len(waitText{}.bytes)

func newRecentLines(w *words) *recentLines {
	r := new(recentLines)
	for n, number := range w.numbers {
		name, digits := uint64(number)<<8|'r', number>>56
		r.endings[n], r.classes[n] = uint16(name>>(8*(digits-1))), uint8(int(digits)-1+n/200)
	}
	return r
}

func (l *recentLines) forget() {
	if l.used > 0 {
		l.used = 0
		clear(l.waitTexts[:])
		clear(l.lines[:])
	}
}

// A lookedUp is a word with the place of the recent line that may serve it.
type lookedUp struct {
	low, high uint64
	classes   uint16
	size      uint8
	line      uint32 // in lines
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
			copied, size := l.copyLines(&l.text, m, rest, l.untilLabel(pc))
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
func (l *recentLines) lookUp(m *memory, batch *batch, code []byte) (n int) {
	const compactedClass, withoutWaits, withWaits = 1 << 8, 2 << 8, 3 << 8
	compacted, waits := m.compacted, m.waits
	for pc := 0; n < len(batch) && pc+8 <= len(code); n++ {
		w := &batch[n]
		if low := binary.LittleEndian.Uint64(code[pc : pc+8]); low&compacted != 0 {
			// A compacted word has its numbers elsewhere, and must be the same.
			*w, pc = lookedUp{low, 0, compactedClass, 8, uint32(hash(low, 0, recentBits))}, pc+8
			continue
		} else if pc+16 > len(code) {
			break
		}
		word := (*[16]byte)(code[pc : pc+16])
		low, high := binary.LittleEndian.Uint64(word[:]), binary.LittleEndian.Uint64(word[8:])
		class := func(place int) uint64 { return uint64(l.classes[word[place/8]]) }
		classes := class(dstNumber) + 4*(class(64+src0Number)+4*(class(64+src1Number)+4*class(64+src2Number))) + withoutWaits
		if low&waits != 0 {
			classes |= withWaits
		}
		w.low, w.high, w.classes, w.size, pc = low, high, uint16(classes), 16, pc+16
		w.line = uint32(hash(m.fixedLow(low)+classes<<7, l.varying[m.kindOfWord(low)].fixed(high), recentBits))
	}
	var firsts byte
	for i := range batch[:n] {
		text := l.kept[l.lineOf(&batch[i]).start%keptSize:]
		firsts += text[0] + text[64]
	}
	l.fetched = firsts
	return n
}

func (l *recentLines) lineOf(w *lookedUp) *recentLine { return &l.lines[w.line%(1<<recentBits)] }

func (r *recentLine) serves(w *lookedUp) bool {
	return (w.low^r.low)&r.fixedLow|(w.high^r.high)&r.fixedHigh == 0 && r.classes == w.classes
}

// copyLines appends the first words to a text from their recent lines, up to a branch, a
// word that has none or has new waits, or a limit on their size in bytes.
func (l *recentLines) copyLines(to *[]byte, m *memory, words []lookedUp, limit int) (n, size int) {
	text, at := (*[textRoom]byte)((*to)[:textRoom]), len(*to)
	for ; n < len(words) && size < limit; n++ {
		w := &words[n]
		r := l.lineOf(w)
		if !r.serves(w) || r.labels > 0 {
			break
		}
		old, line, end := windowAt(l.kept[:], int(r.start%keptSize)), windowAt(text[:], at), r.end
		line.copyPiece(0, old, 0) // three hold most lines
		line.copyPiece(32, old, 32)
		line.copyPiece(64, old, 64)
		line.copyRest(96, old, 96, end)
		line.putPair(r.endings[0], l.endings[uint8(w.low>>dstNumber)])
		line.putPair(r.endings[1], l.endings[uint8(w.high>>src0Number)])
		line.putPair(r.endings[2], l.endings[uint8(w.high>>src1Number)])
		line.putPair(r.endings[3], l.endings[uint8(w.high>>src2Number)])
		if (w.low^r.low)&m.waits != 0 {
			wait := &l.waitTexts[r.form][m.swsb.of(w.low)]
			if wait.length == 0 {
				break
			}
			*(*[len(wait.bytes)]byte)(line[r.hole:]) = wait.bytes
			line.copyRest(r.hole+wait.length, old, r.holeEnd, end)
			end += r.hole + wait.length - r.holeEnd
		}
		at, size = at+int(end), size+int(w.size)
	}
	*to = (*to)[:at]
	return n, size
}

// otherLine lists a word that copyLines does not.
func (l *lister) otherLine(m *memory, w *lookedUp, pc int32) {
	if r := l.lineOf(w); r.labels > 0 && r.serves(w) {
		l.relabel(r, w.high, pc)
	} else {
		l.newLine(m, w, uint32(pc))
	}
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
