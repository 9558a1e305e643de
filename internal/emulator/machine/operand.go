package machine

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
)

// A region gives the place of each channel's element, in elements.
type region struct{ vertical, width, horizontal int }

func strided(step int) region { return region{vertical: step, width: 1} }

func (r region) element(channel int) int {
	return channel/r.width*r.vertical + channel%r.width*r.horizontal
}

// sourceRegion fills in what the encoding of a source leaves out.
func sourceRegion(in *decode.Instruction, o *decode.Operand) (region, error) {
	v, w, h := int(o.Region.Vertical), int(o.Region.Width), int(o.Region.Horizontal)
	switch {
	case in.ExecSize == 1 || o.Macro != decode.MacroNone || h == decode.NoStride:
		return strided(1), nil
	case v == decode.VxH:
		return region{0, max(w, 1), h}, nil
	case v == decode.NoStride:
		return strided(h), nil
	case w != decode.NoStride:
		return region{v, max(w, 1), h}, nil
	case h == 0:
		return strided(v), nil
	case v >= h:
		return strided(h), nil
	}
	return region{}, notModelled("the region <%d;%d>", v, h)
}

func destinationRegion(o *decode.Operand) region {
	if o.Macro != decode.MacroNone || o.Region.Horizontal == decode.NoStride {
		return strided(1)
	}
	return strided(int(o.Region.Horizontal))
}

// place lays an operand out from the given byte of a thread's registers.
func place(t decode.Type, start int, r region, channels int) Operand {
	o := Operand{Type: t, Size: max(t.Bits()/8, 1)}
	for n := range channels {
		o.At[n] = uint16(start + r.element(n)*o.Size)
	}
	o.measure(channels)
	return o
}

// measure sets Span and Stride from At.
func (o *Operand) measure(channels int) {
	o.Span, o.Stride = o.Element(0), o.Size
	if channels > 1 {
		o.Stride = max(int(o.At[1])-int(o.At[0]), Uneven)
	}
	for n, at := range o.At[:channels] {
		o.Span = Span{min(o.Span.Start, int(at)), max(o.Span.End, int(at)+o.Size)}
		if int(at) != int(o.At[0])+n*o.Stride {
			o.Stride = Uneven
		}
	}
}

// file returns the bytes of a register file, and the size of each of its registers.
func (m *Machine) file(f decode.File, written bool) (bytes Span, size int, err error) {
	size = m.Platform.RegisterSize()
	small := func(base int) (Span, int, error) { return Span{base, base + cell}, cell, nil }
	switch {
	case f == decode.FileGRF:
		return Span{0, 256 * size}, size, nil
	case f == decode.FileAcc:
		return Span{accumulatorBase, accumulatorBase + 16*size}, size, nil
	case f == decode.FileFlag:
		return Span{FlagBase, FlagBase + 4*flagRegisters}, 4, nil
	case f == decode.FileA:
		return small(addressBase)
	case f == decode.FileS:
		return small(scalarBase)
	case f == decode.FileSR:
		return small(stateBase)
	case f == decode.FileCR:
		return small(controlBase)
	case f == decode.FileCE && !written:
		return small(enableBase)
	case f == decode.FileIP && !written:
		return small(ipBase)
	case f == decode.FileN && !written:
		return small(noticeBase)
	case f == decode.FileMsg && !written:
		return small(messageBase)
	case f == decode.FileTM && written:
		return small(pauseBase)
	case written:
		return Span{}, 0, notModelled("writing the register %s", f)
	}
	return Span{}, 0, notModelled("reading the register %s", f)
}

// direct places an operand that names its register.
func (m *Machine) direct(o *decode.Operand, t decode.Type, r region, channels int, written bool) (Operand, error) {
	file, size, err := m.file(o.File, written)
	if err != nil {
		return Operand{}, err
	}
	placed := place(t, file.Start+int(o.Reg)*size+int(o.Offset), r, channels)
	switch {
	case o.File == decode.FileGRF && int(o.Reg) >= m.Registers:
		return Operand{}, fmt.Errorf("r%d is beyond the thread's %d registers", o.Reg, m.Registers)
	case placed.Span.End > file.End:
		return Operand{}, fmt.Errorf("an operand runs past the last %s register", o.File)
	}
	return placed, nil
}

// scalar places the one element that a branch or a sync reads.
func (m *Machine) scalar(o *decode.Operand, t decode.Type) (Span, error) {
	if o.Kind != decode.Direct {
		return Span{}, notModelled("an operand of the kind %s here", o.Kind)
	}
	placed, err := m.direct(o, t, strided(1), 1, false)
	return placed.Span, err
}

// pointers returns the bytes of a0 that an indirect operand uses.
func pointers(in *decode.Instruction, o *decode.Operand) Span {
	start := addressBase + int(o.Offset)
	return Span{start, start + 2*pointerOf(in, o, int(in.ExecSize)-1) + 2}
}

// pointerOf returns which of those a channel uses.
func pointerOf(in *decode.Instruction, o *decode.Operand, channel int) int {
	switch {
	case in.Op == decode.Movi && o != &in.Dst:
		return channel
	case o.Region.Vertical == decode.VxH:
		return channel / max(int(o.Region.Width), 1)
	}
	return 0
}

// resolve returns a copy of operands in which the indirect ones are placed as
// a0 says. Until then, their At counts from each channel's pointer.
func (m *Machine) resolve(placed, operands []Operand) []Operand {
	s := &m.step
	placed = append(placed[:0], operands...)
	for i := range placed {
		o := &placed[i]
		if o.from == nil {
			continue
		}
		for n := range int(s.ExecSize) {
			pointer := le.Uint16(s.Thread.Registers[addressBase+int(o.from.Offset)+2*pointerOf(s.Instruction.Instruction, o.from, n):])
			if o.At[n] += pointer + uint16(o.from.Imm); o.Element(n).End > m.Registers*m.Platform.RegisterSize() {
				o.At[n] = nowhere
			}
		}
		o.measure(int(s.ExecSize))
	}
	return placed
}
