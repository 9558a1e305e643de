package decode

import (
	"io"
	"sync"

	"github.com/xeisa/xeisa/internal/isa"
)

// A lister is a listing in progress. Half of the words of real code repeat a
// recent one exactly, so it copies their lines from the text it still holds.
type lister struct {
	printer
	before      func(dst []byte, in *Instruction) []byte
	in          Instruction
	labels      []int32 // those still to come
	undecodable int

	w       io.Writer
	err     error
	text    []byte
	written int // how much of text w has had

	decoder *Decoder // whose words recent holds
	recent  [1 << recentBits]recentLine
}

type recentLine struct {
	word       isa.Word
	start, end uint32 // in text; 0 in an empty entry
}

const (
	recentBits = 11
	textSize   = 256 << 10
)

var listers = sync.Pool{New: func() any {
	const spare = 1 << 10 // for the line that passes textSize
	return &lister{printer: printer{words: sharedWords()}, text: make([]byte, 0, textSize+spare)}
}}

// start returns a lister, which finish gives back.
func (l Listing) start(w io.Writer, d *Decoder, labels func() []int32) *lister {
	out := listers.Get().(*lister)
	if out.decoder != d || out.Syntax != l.Syntax {
		out.forget()
	}
	out.decoder, out.Syntax, out.before = d, l.Syntax, l.Before
	out.w, out.err, out.labels, out.undecodable = w, nil, nil, 0
	if !l.NumericLabels {
		out.labels = labels()
	}
	return out
}

func (l *lister) finish(empty bool) (undecodable int, err error) {
	for ; !empty && len(l.labels) > 0; l.labels = l.labels[1:] {
		l.labelLine(l.labels[0])
	}
	l.flush()
	undecodable, err = l.undecodable, l.err
	l.w, l.before = nil, nil
	listers.Put(l)
	return undecodable, err
}

func (l *lister) flush() {
	if l.err == nil && l.written < len(l.text) {
		_, l.err = l.w.Write(l.text[l.written:])
	}
	l.written = len(l.text)
}

func (l *lister) forget() {
	if len(l.text) > 0 {
		l.text, l.written = l.text[:0], 0
		clear(l.recent[:])
	}
}

// prepare makes room for the line of the instruction at pc, and writes its labels.
func (l *lister) prepare(pc uint32) {
	if len(l.text) >= textSize {
		l.flush()
		l.forget()
	}
	for ; len(l.labels) > 0 && l.labels[0] <= int32(pc); l.labels = l.labels[1:] {
		l.labelLine(l.labels[0])
	}
}

func (l *lister) labelLine(pc int32) {
	l.n = 0
	l.label(pc)
	l.text = append(append(l.text, l.bytes()...), ":\n"...)
}

func (l *lister) instruction(in *Instruction) {
	if l.before != nil {
		l.text = append(l.text, l.before(l.text[len(l.text):], in)...)
	}
	l.text = append(l.append(l.text, in), '\n')
	if in.Op == Invalid {
		l.undecodable++
	}
}

func (l *lister) word(m *memory, w isa.Word, pc uint32) {
	l.prepare(pc)
	r := &l.recent[hash(w[0], w[1], recentBits)]
	reusable := !l.PC && l.before == nil
	if r.word == w && r.end != 0 && reusable {
		l.text = append(l.text, l.text[r.start:r.end]...)
		return
	}
	start := len(l.text)
	m.decode(&l.in, w, pc)
	l.instruction(&l.in)
	// The lines of branches and of bad words depend on where they are.
	if reusable && l.in.Op != Invalid && !l.in.Op.is(branch) {
		*r = recentLine{w, uint32(start), uint32(len(l.text))}
	}
}
