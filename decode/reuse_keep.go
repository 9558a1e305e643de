package decode

import "github.com/xeisa/xeisa/internal/isa"

// newLine lists a word, and keeps its line if others can use it.
func (l *lister) newLine(m *memory, w *lookedUp, pc uint32) {
	in, start := &l.in, len(l.text)
	s := m.decode(in, isa.Word{w.low, w.high}, pc)
	l.instruction(in)
	line := l.text[start:]
	if s == nil || in.Op.is(branch) && !l.hasPlainLabels(in) || len(line) > longestKept {
		return
	}
	if l.used >= keptSize {
		l.forget()
	}
	r := l.lineOf(w)
	r.low, r.high, r.classes = w.low, w.high, w.classes
	r.start, r.end, r.form = uint32(l.used), uint8(len(line)), s.plan.form
	l.used += copy(l.kept[l.used:], line)
	if r.labels = 0; in.Op.is(branch) {
		l.findLabels(r, in)
		r.fixedHigh |= ^s.plan.literal
		l.varying[m.kindOfWord(r.low)].add(^r.fixedHigh, 0)
		return
	}
	var low, high uint64 // the bits that may differ
	if in.Size == 16 {
		low = l.findWaits(m, r) & s.free[0]
	}
	if in.Size == 16 && !(l.LoadStore && in.Op == Send) && in.Src[0].File != FileS { // those may leave out a register
		low, high = low|s.free[0]&m.numbers[0], s.allocated&m.numbers[1]
	}
	l.varying[m.kindOfWord(r.low)].add(0, high)
	r.fixedLow, r.fixedHigh = ^low, ^high
	r.endings = [4]uint8{
		l.endingOf(markDst, low>>dstNumber, r.end), l.endingOf(markSrc, high>>src0Number, r.end),
		l.endingOf(markSrc+1, high>>src1Number, r.end), l.endingOf(markSrc+2, high>>src2Number, r.end),
	}
}

// Where the distances to a branch's labels start, in the upper half of the word.
const jipPlace, uipPlace = 32, 0

// hasPlainLabels reports whether a branch has only labels for sources, and in their usual places.
func (l *lister) hasPlainLabels(in *Instruction) bool {
	return !l.NumericLabels && in.Size == 16 && in.Op != Calla && in.Src[0].Kind == Label &&
		(in.Src[1].Kind == Label || in.Src[1].Kind == Absent)
}

// findLabels makes the last line serve the branches that differ only in their targets.
func (l *lister) findLabels(r *recentLine, in *Instruction) {
	jip, uip := l.marks[markSrc], l.marks[markSrc+1]
	r.fixedLow, r.fixedHigh = ^uint64(0), 1<<jipPlace-1
	r.labels, r.hole, r.holeEnd = 1, jip.start, jip.end
	if in.Src[1].Kind == Label {
		r.labels, r.labelGap, r.holeEnd, r.fixedHigh = 2, uip.start-jip.end, uip.end, 0
	}
}

// findWaits notes where the waits are in the last line. It returns the mask of
// their bits, or 0 if they cannot be replaced.
func (l *lister) findWaits(m *memory, r *recentLine) uint64 {
	meaning := m.waitOf(r.form, r.low)
	if meaning == 0 || meaning >= isa.NoAccSBSet {
		return 0
	}
	text := &l.waitTexts[r.form][m.swsb.of(r.low)]
	if text.length == 0 {
		p := printer{words: l.words}
		p.waits(swsbOf(meaning))
		text.length = uint8(copy(text.bytes[:], p.buf[:p.n-1])) // without the last comma
	}
	r.holeEnd = l.marks[markOptions].end - 1
	r.hole = r.holeEnd - text.length
	return m.waits
}

// endingOf returns where the last two characters of a register's name are in the
// last line, or the line's end if the low byte of mask says that it is no general register.
func (l *lister) endingOf(part int, mask uint64, end uint8) uint8 {
	if uint8(mask) == 0 {
		return end
	}
	at := l.marks[part].start
	for l.buf[at] != 'r' { // past a modifier
		at++
	}
	for l.buf[at+2]-'0' < 10 {
		at++
	}
	return at
}
