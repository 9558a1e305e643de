package report

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
)

// markedLine is one side of a modified instruction on its way to being marked.
type markedLine struct {
	text   string
	tokens []token
	marked []bool
}

func newMarkedLine(text string) *markedLine {
	tokens := tokenize(text)
	return &markedLine{text, tokens, make([]bool, len(tokens))}
}

// spans returns the marked parts of the line, neighbours joined.
func (l *markedLine) spans() []Span {
	var spans []Span
	for i, t := range l.tokens {
		if !l.marked[i] {
			continue
		}
		if last := len(spans) - 1; last >= 0 && (spans[last].End == t.Start || l.text[spans[last].End:t.Start] == ":") {
			spans[last].End = t.End
		} else {
			spans = append(spans, t.Span)
		}
	}
	return spans
}

func (l *markedLine) markedParts() (parts []string) {
	for _, s := range l.spans() {
		parts = append(parts, l.text[s.Start:s.End])
	}
	return parts
}

// alphabet gives each distinct token a rune, which is what go-diff compares.
type alphabet []string

// standIns are the words for the tokens that are not told apart. No line has them.
var standIns = [...]string{labelToken: "a label", registerToken: "a register"}

// spell returns the line's tokens as runes, and the index of each. Kinds
// after heed are not told apart, and the scheduling among them is left out.
func (a *alphabet) spell(l *markedLine, heed tokenKind) (runes []rune, index []int) {
	const firstRune = 0x10000 // past the surrogates, which all compare equal
	runes, index = make([]rune, 0, len(l.tokens)), make([]int, 0, len(l.tokens))
	for i, t := range l.tokens {
		word := l.text[t.Start:t.End]
		if t.kind > heed {
			if t.kind == scheduleToken {
				continue
			}
			word = standIns[t.kind]
		}
		letter := slices.Index(*a, word)
		if letter < 0 {
			letter, *a = len(*a), append(*a, word)
		}
		runes, index = append(runes, firstRune+rune(letter)), append(index, i)
	}
	return runes, index
}

// markDifferences marks the tokens that only one of the lines has, heeding
// the kinds up to heed. It reports whether there was one.
func markDifferences(a, b *markedLine, heed tokenKind) (found bool) {
	letters := make(alphabet, 0, 64)
	runesA, indexA := letters.spell(a, heed)
	runesB, indexB := letters.spell(b, heed)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a time limit would make the marks depend on the machine
	for _, d := range differ.DiffMainRunes(runesA, runesB, false) {
		n := utf8.RuneCountInString(d.Text)
		if d.Type != diffmatchpatch.DiffInsert {
			a.mark(indexA[:n], d.Type != diffmatchpatch.DiffEqual)
			indexA = indexA[n:]
		}
		if d.Type != diffmatchpatch.DiffDelete {
			b.mark(indexB[:n], d.Type != diffmatchpatch.DiffEqual)
			indexB = indexB[n:]
		}
		found = found || n > 0 && d.Type != diffmatchpatch.DiffEqual
	}
	return found
}

func (l *markedLine) mark(index []int, differs bool) {
	for _, i := range index {
		l.marked[i] = l.marked[i] || differs
	}
}

// Marks returns what differs in a row that has both sides, as spans of each
// side's Text. Of a change it marks the cause, and leaves renamed registers,
// labels and waits alone unless nothing else differs.
func (p *Pair) Marks(row diff.Row) (inA, inB []Span) {
	a, b := newMarkedLine(p.A.Text(row.A)), newMarkedLine(p.B.Text(row.B))
	if row.Change == diff.None {
		markDifferences(a, b, registerToken)
		return a.spans(), b.spans()
	}
	change := p.Diff.Changes[row.Change]
	markCause(a, b, change, len(p.Reasons[row.Change]) > 0)
	a.markOrigins(&p.A.Graph.Code[row.A], change.Origins)
	b.markOrigins(&p.B.Graph.Code[row.B], change.Origins)
	return a.spans(), b.spans()
}

// markCause marks the tokens that show a change. Where there is none, and no
// other origin or reason to show it, labels or registers have to.
func markCause(a, b *markedLine, change diff.Change, explained bool) {
	heed := plainToken
	if change.Classes&diff.ClassHazard != 0 {
		heed = scheduleToken
	}
	switch {
	case markDifferences(a, b, heed), change.Origins&^diff.OriginImplicit != 0:
	case change.Classes&diff.ClassControl != 0:
		markDifferences(a, b, labelToken)
	case !explained:
		markDifferences(a, b, registerToken)
	}
}

// markOrigins marks the registers of the operands that have another origin,
// even where they have kept their names.
func (l *markedLine) markOrigins(in *decode.Instruction, origins diff.Origins) {
	// The listing's line has the same tokens as ours, with other blanks between.
	line, spans := decode.Syntax{}.AppendSpans(nil, in)
	operands := [...]Span{spans.Src[0], spans.Src[1], spans.Src[2], spans.Predicate}
	for i, t := range tokenize(string(line)) {
		for n, operand := range operands {
			if origins&(diff.OriginSrc0<<n) != 0 && t.kind == registerToken && operand.Start <= t.Start && t.Start < operand.End {
				l.marked[i] = true
			}
		}
	}
}
