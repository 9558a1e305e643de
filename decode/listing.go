package decode

import (
	"io"
	"iter"
	"slices"

	"github.com/xeisa/xeisa/internal/isa"
)

// Listing writes whole kernels, labels included. The zero value gives IGA's
// default listing, without its trailing blanks.
type Listing struct {
	Syntax
	// Before, if set, may append whole lines to go before an instruction's own
	// and after its label. It must not keep in.
	Before func(dst []byte, in *Instruction) []byte
}

// WriteCode lists machine code without holding its instructions, and returns
// how many words were undecodable. The error is the writer's, or else a
// *TruncatedError, which comes after all whole words have been listed.
func (l Listing) WriteCode(w io.Writer, d *Decoder, code []byte) (undecodable int, err error) {
	_, truncated := d.Count(code)
	var labels []int32
	if !l.NumericLabels {
		labels = labelsOf(d.blockEnds(code))
	}
	if undecodable, err = l.write(w, d.Instructions(code), labels, len(code)); err != nil {
		return undecodable, err
	}
	return undecodable, truncated
}

// WriteKernel is like WriteCode, for a kernel that has been decoded.
func (l Listing) WriteKernel(w io.Writer, k *Kernel) (undecodable int, err error) {
	var labels []int32
	if !l.NumericLabels {
		labels = k.Labels()
	}
	return l.write(w, k.all, labels, 16*len(k.Instructions))
}

// Labels returns the offsets that have a label in the kernel's listing, in
// order: its start, every target, and whatever follows a branch or an EOT.
// Damaged code may have targets outside the kernel or inside an instruction.
func (k *Kernel) Labels() []int32 { return labelsOf(k.all) }

func (k *Kernel) all(yield func(*Instruction) bool) {
	for i := range k.Instructions {
		if !yield(&k.Instructions[i]) {
			return
		}
	}
}

// blockEnds yields the branches and EOTs of code, without decoding the rest.
func (d *Decoder) blockEnds(code []byte) iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		var in Instruction
		for pc, size := 0, 0; ; pc += size {
			if size = d.sizeAt(code, pc); size == 0 {
				return
			}
			op := &d.set.Operations[code[pc]&opcodeMask]
			if Op(op.Op).is(branch) || op.Form == isa.FormSend && d.wordAt(code, uint32(pc))[0]&d.eot != 0 {
				if d.decode(&in, d.wordAt(code, uint32(pc)), uint32(pc)); !yield(&in) {
					return
				}
			}
		}
	}
}

func labelsOf(instructions iter.Seq[*Instruction]) []int32 {
	labels := []int32{0}
	for in := range instructions {
		if !in.Op.is(branch) && !in.Options.Has(EOT) {
			continue
		}
		labels = append(labels, int32(in.PC)+int32(in.Size))
		for i := range in.Src {
			if in.Src[i].Kind == Label {
				labels = append(labels, in.target(&in.Src[i]))
			}
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// A listing is written in pieces of about this size.
const flushSize = 60 << 10

func (l Listing) write(w io.Writer, instructions iter.Seq[*Instruction], labels []int32, codeSize int) (undecodable int, err error) {
	if codeSize == 0 {
		return 0, nil
	}
	const textPerByte, longestLine = 8, 1024
	p := printer{Syntax: l.Syntax, words: sharedWords()}
	buf := make([]byte, 0, min(codeSize*textPerByte, flushSize)+longestLine)
	for in := range instructions {
		for ; len(labels) > 0 && labels[0] <= int32(in.PC); labels = labels[1:] {
			buf = p.appendLabel(buf, labels[0])
		}
		if l.Before != nil {
			buf = l.Before(buf, in)
		}
		buf = append(p.append(buf, in), '\n')
		if in.Op == Invalid {
			undecodable++
		}
		if len(buf) >= flushSize {
			if _, err := w.Write(buf); err != nil {
				return undecodable, err
			}
			buf = buf[:0]
		}
	}
	for _, pc := range labels {
		buf = p.appendLabel(buf, pc)
	}
	_, err = w.Write(buf)
	return undecodable, err
}

func (l *line) appendLabel(dst []byte, pc int32) []byte {
	l.n = 0
	l.label(pc)
	return append(append(dst, l.bytes()...), ":\n"...)
}
