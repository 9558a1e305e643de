package decode

import (
	"io"
	"sync"
)

// A lister is a listing in progress.
type lister struct {
	printer
	before      func(dst []byte, in *Instruction) []byte
	in          Instruction
	labels      []int32 // those still to come
	undecodable int

	w    io.Writer
	err  error
	text []byte // what w has not had yet

	decoder *Decoder // whose words the recent lines are
	*recentLines
}

const (
	textSize = 64 << 10
	textRoom = textSize + (len(batch{})+1)*len(window{}) // for the lines that follow a check of the size
)

var listers = sync.Pool{New: func() any {
	l := new(lister)
	l.words, l.text = sharedWords(), make([]byte, 0, textRoom)
	l.recentLines = newRecentLines(l.words)
	return l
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
	if l.err == nil && len(l.text) > 0 {
		_, l.err = l.w.Write(l.text)
	}
	l.text = l.text[:0]
}

// code lists the whole words of code, and returns where they end.
func (l *lister) code(m *memory, code []byte) (pc int) {
	if !l.PC && !l.Bits && l.before == nil {
		return l.reuse(m, code)
	}
	for ; m.sizeAt(code, pc) != 0 && l.err == nil; pc += int(l.in.Size) {
		l.prepare(uint32(pc))
		m.decode(&l.in, m.wordAt(code, uint32(pc)), uint32(pc))
		l.instruction(&l.in)
	}
	return pc
}

// prepare writes the labels of the instruction at pc, and makes room for its line.
func (l *lister) prepare(pc uint32) {
	for ; len(l.labels) > 0 && l.labels[0] <= int32(pc); l.labels = l.labels[1:] {
		l.labelLine(l.labels[0])
	}
	if len(l.text) >= textSize {
		l.flush()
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
