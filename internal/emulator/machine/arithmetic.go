package machine

import (
	"errors"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

func (m *Machine) prepareArithmetic(in *Instruction) error {
	op, err := alu.Compile(in.Instruction)
	if err != nil {
		return notModelled("%v", err)
	}
	in.Operation, in.execute = op, (*Machine).compute
	for i := range op.Sources {
		source, err := m.source(in, &in.Src[i])
		if err != nil {
			return err
		}
		in.reads = append(in.reads, source)
	}
	// The implied accumulator is laid out like the destination.
	implied := place(in.Dst.Type, accumulatorBase+int(in.Dst.Offset), destinationRegion(&in.Dst), int(in.ExecSize))
	implied.Role, implied.values = Implied, &m.channels.Accumulator
	if (op.ReadsAccumulator || op.WritesAccumulator) && (in.Dst.Kind == decode.Indirect || implied.Span.End > upperBase || op.ReadsUpper && !hasUpper(&implied)) {
		return notModelled("the accumulator of a destination like this one")
	}
	if op.ReadsAccumulator {
		in.reads = append(in.reads, implied)
	}
	if op.ReadsUpper {
		in.reads = append(in.reads, upperOf(implied, 0))
	}
	for i := range in.reads {
		if !in.reads[i].Constant {
			in.reads[i].values = &m.sources[i]
		}
	}
	if op.WritesAccumulator {
		in.addWrite(implied)
	}
	if in.Dst.Kind == decode.Direct && in.Dst.File == decode.FileNull {
		return nil
	}
	dst, err := m.register(in, &in.Dst, destinationRegion(&in.Dst))
	dst.values = &m.channels.Result
	in.addWrite(dst)
	return err
}

func (in *Instruction) addWrite(o Operand) {
	if in.writes = append(in.writes, o); hasUpper(&o) {
		in.writes = append(in.writes, upperOf(o, 32))
	}
}

// hasUpper reports whether o is integer dwords in the accumulator, which keeps 64 bits of each.
func hasUpper(o *Operand) bool {
	return o.Size == 4 && !o.Type.IsFloat() && o.Span.Overlaps(Span{accumulatorBase, upperBase})
}

func upperOf(o Operand, shift int) Operand {
	for n := range o.At {
		o.At[n] += accumulatorBytes
	}
	o.Span = Span{o.Span.Start + accumulatorBytes, o.Span.End + accumulatorBytes}
	o.Role, o.shift = o.Role+Upper, shift
	return o
}

func (m *Machine) source(in *Instruction, o *decode.Operand) (Operand, error) {
	if o.Kind == decode.Immediate || o.Kind == decode.Direct && o.File == decode.FileNull {
		t := alu.ElementType(o.Type)
		return Operand{Type: t, Size: t.Bits() / 8, Constant: true, values: alu.Immediate(in.Instruction, o)}, nil
	}
	r, err := sourceRegion(in.Instruction, o)
	if err != nil {
		return Operand{}, err
	}
	if in.Op == decode.Movi {
		r = strided(0)
	}
	in.readsState = in.readsState || o.File == decode.FileCE || o.File == decode.FileIP
	if o.File == decode.FileN {
		in.execute = (*Machine).poll
	}
	return m.register(in, o, r)
}

func (m *Machine) register(in *Instruction, o *decode.Operand, r region) (Operand, error) {
	if o.Kind != decode.Indirect {
		return m.direct(o, o.Type, r, int(in.ExecSize), o == &in.Dst)
	}
	used := pointers(in.Instruction, o)
	if used.End > addressBase+cell {
		return Operand{}, errors.New("an indirect operand runs past the end of a0")
	}
	placed := place(o.Type, 0, r, int(in.ExecSize))
	placed.from, in.indirect = o, true
	if used.End-used.Start == 2 {
		in.deciders = append(in.deciders, used)
	} else {
		pointers := Operand{Type: decode.UW, Size: 2}
		for n := range int(in.ExecSize) {
			pointers.At[n] = uint16(used.Start + 2*pointerOf(in.Instruction, o, n))
		}
		pointers.measure(int(in.ExecSize))
		in.pointers = append(in.pointers, pointers)
	}
	return placed, nil
}

// compute executes any instruction that alu has the meaning of.
func (m *Machine) compute(t *Thread, in *Instruction) error {
	s, c, op := &m.step, &m.channels, in.Operation
	if op.Selects {
		s.Enabled = s.Active
	}
	if in.indirect {
		if err := m.placeIndirect(); err != nil {
			return err
		}
	}
	if in.readsState {
		le.PutUint32(t.Registers[enableBase:], t.active)
		le.PutUint32(t.Registers[ipBase:], in.PC)
	}
	c.Count, c.Predicate, c.Mode = int(in.ExecSize), s.Predicate, t.Mode()
	if c.Mode&op.Modes&alu.AlternativeFloats != 0 {
		return notModelled("the alternative floating-point mode of cr0")
	}
	for i := range s.Reads {
		o := &s.Reads[i]
		if c.Src[i] = o.values; !o.Constant {
			o.read(t, c.Count)
		}
	}
	op.Run(c)
	s.Flags = c.Flags
	if err := m.announce(); err != nil {
		return err
	}
	for i := range s.Writes {
		o := &s.Writes[i]
		o.write(t, s.Enabled)
		if s.Enabled != 0 && o.Span.Overlaps(Span{dispatchMask, dispatchMask + 4}) {
			t.dispatch(t.dword(dispatchMask))
		}
	}
	if op.WritesFlag {
		s.setFlags()
	}
	return nil
}

func (m *Machine) placeIndirect() error {
	s := &m.step
	m.indirect[0], m.indirect[1] = m.resolve(m.indirect[0], s.Reads), m.resolve(m.indirect[1], s.Writes)
	s.Reads, s.Writes = m.indirect[0], m.indirect[1]
	for n := range Channels(s.Enabled) {
		if s.Dst.Kind == decode.Indirect && s.Writes[0].At[n] == nowhere {
			return errors.New("an indirect write beyond the thread's registers")
		}
	}
	return nil
}
