package decode

import (
	"encoding/binary"
	"io"
	"iter"
	"slices"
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
// how many words were undecodable. The error is the writer's, or else the one
// that Decode would return, which comes after all whole words have been listed.
func (l Listing) WriteCode(w io.Writer, d *Decoder, code []byte) (undecodable int, err error) {
	if err := checkSize(code); err != nil {
		return 0, err
	}
	m := d.memories.Get().(*memory)
	defer d.memories.Put(m)
	out := l.start(w, d, func() []int32 { return labelsOf(m.blockEnds(code)) })
	pc := out.code(m, code)
	if undecodable, err = out.finish(pc == 0); err != nil {
		return undecodable, err
	}
	return undecodable, tailError(code, pc)
}

// WriteKernel is like WriteCode, for a kernel that has been decoded.
func (l Listing) WriteKernel(w io.Writer, k *Kernel) (undecodable int, err error) {
	out := l.start(w, nil, k.Labels)
	for i := 0; i < len(k.Instructions) && out.err == nil; i++ {
		out.prepare(k.Instructions[i].PC)
		out.instruction(&k.Instructions[i])
	}
	return out.finish(len(k.Instructions) == 0)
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
func (m *memory) blockEnds(code []byte) iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		var ends [opcodeMask + 1]uint64 // for each opcode, the bits of which any makes it one
		for opcode := range ends {
			switch op := Op(m.set.Operations[opcode].Op); {
			case op.is(branch):
				ends[opcode] = opcodeMask
			case op.is(sends):
				ends[opcode] = m.set.Send.EOT.Mask()[0]
			}
		}
		var in Instruction
		for pc := m.find(&ends, code, 0); m.sizeAt(code, pc) != 0; pc = m.find(&ends, code, pc+int(in.Size)) {
			if m.decode(&in, m.wordAt(code, uint32(pc)), uint32(pc)); !yield(&in) {
				return
			}
		}
	}
}

// find returns the offset of the first word from pc on that has any of the
// bits given for its opcode, or else an offset that has no whole word.
func (d *Decoder) find(bits *[opcodeMask + 1]uint64, code []byte, pc int) int {
	for compacted := d.compacted; pc+8 <= len(code); {
		low := binary.LittleEndian.Uint64(code[pc : pc+8])
		switch {
		case low&bits[low&opcodeMask] != 0:
			return pc
		case low&compacted != 0:
			pc += 8
		default:
			pc += 16
		}
	}
	return pc
}

func labelsOf(instructions iter.Seq[*Instruction]) []int32 {
	starts, targets := []int32{0}, []int32{}
	for in := range instructions {
		if !in.Op.is(branch) && !in.Options.Has(EOT) {
			continue
		}
		starts = append(starts, int32(in.PC)+int32(in.Size))
		for i := range in.Src {
			if in.Src[i].Kind == Label {
				targets = append(targets, in.target(&in.Src[i]))
			}
		}
	}
	return union(starts, slices.Compact(targets))
}

// union sorts both lists and merges them. That is quick where they are nearly in order already.
func union(a, b []int32) []int32 {
	slices.Sort(a)
	slices.Sort(b)
	all := make([]int32, 0, len(a)+len(b))
	for _, next := range b {
		for ; len(a) > 0 && a[0] < next; a = a[1:] {
			all = append(all, a[0])
		}
		all = append(all, next)
	}
	return slices.Compact(append(all, a...))
}
