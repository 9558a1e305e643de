package decode

import (
	"io"
	"sync"
)

// A lister is a listing in progress. It keeps text that it has written, for
// the lines that it can reuse.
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

const textSize = 256 << 10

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
