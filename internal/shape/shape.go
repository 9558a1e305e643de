// Package shape says what an instruction is without its registers. The differ's
// proof trusts it: two instructions of one shape compute the same from the same operands.
package shape

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// Of returns the instruction without its place, its encoding, its waits and
// the names of its registers. It clears what is known to be noise, so a field
// that it does not know of counts as meaning.
func Of(in *decode.Instruction) (s decode.Instruction) {
	s = *in
	s.PC, s.Platform = 0, 0
	if in.Op == decode.Invalid {
		return s
	}
	s.Raw, s.Size, s.SWSB, s.Flag = decode.Word{}, 0, decode.SWSB{}, decode.Flag{}
	s.Options &^= decode.Atomic
	if !in.Foreign {
		s.Stray = decode.Word{}
	}
	s.Send.Desc.Offset, s.Send.ExDesc.Offset = 0, 0
	if flow.IsCopy(in) && in.Src[0].Kind == decode.Immediate && in.Dst.File == decode.FileGRF && in.Dst.Type == decode.F {
		// Compilers load one constant by either pipe.
		s.Dst.Type, s.Src[0].Type = decode.UD, decode.UD
	}
	if !mayOverflowAccumulator(in) {
		forgetPlace(&s.Dst)
	}
	for i := range s.Src {
		forgetPlace(&s.Src[i])
		if s.Src[i].Kind == decode.Immediate {
			byValue(in, i, &s.Src[i])
		}
		byStep(in, &s.Src[i])
	}
	if flow.ListsRegisters(in) { // but see ListsDiffer
		s.Src[0] = decode.Operand{Kind: decode.Immediate, Type: in.Dst.Type}
	}
	if in.Op == decode.Mad || in.Op == decode.Add3 {
		forgetSlot(&s.Src[0].Region)
		forgetSlot(&s.Src[1].Region)
	}
	return s
}

// OfBoth returns the shapes of two instructions, without signs if neither minds them.
func OfBoth(a, b *decode.Instruction) (x, y decode.Instruction) {
	if x, y = Of(a), Of(b); ignoresSigns(a) && ignoresSigns(b) {
		forgetSigns(&x)
		forgetSigns(&y)
	}
	return x, y
}

// ListsDiffer reports whether instructions a and b move unlike immediates into s0,
// in kernels where those may be more than the names of registers. Names are no
// part of a shape, since the footprints of gather sends account for them.
func ListsDiffer(ga, gb *flow.Graph, a, b int32) bool {
	x, y := &ga.Code[a], &gb.Code[b]
	return flow.ListsRegisters(x) && flow.ListsRegisters(y) && (ga.ReadsScalarAsData || gb.ReadsScalarAsData) && x.Src[0] != y.Src[0]
}

// Invalidates reports whether a load drops the lines that it reads, and with them what was stored there but not written back.
func Invalidates(m *message.Message) bool {
	return m.L1 == message.ReadInvalidate || m.L3 == message.ReadInvalidate
}

// WithoutCachePolicy returns in, or a copy of it whose descriptor leaves caching to the default.
func WithoutCachePolicy(in *decode.Instruction) *decode.Instruction {
	const cacheBits = 0xF << 16
	m := in.Message()
	if !m.Understood || m.L1 == 0 && m.L3 == 0 || Invalidates(&m) || !slices.Contains([]message.Unit{message.UnitUGM, message.UnitUGML, message.UnitTGM}, m.Unit) {
		return in
	}
	plain := *in
	unexplained, _ := m.Unexplained()
	plain.Send.Desc.Value &^= cacheBits &^ unexplained
	return &plain
}

// Discards reports whether in is a move to null, which compilers use to wait
// for a register. What that holds makes no difference.
func Discards(in *decode.Instruction) bool {
	return in.Op == decode.Mov && in.Dst.Kind == decode.Direct && in.Dst.File == decode.FileNull &&
		in.Condition == decode.ConditionNone && !in.Options.Has(decode.AccWrEn)
}

// mayOverflowAccumulator reports whether in may leave more than a word's bits in an accumulator. How many more each keeps is not known.
func mayOverflowAccumulator(in *decode.Instruction) bool {
	isNarrow := in.Op == decode.Sel || in.Op == decode.And || in.Op == decode.Or || in.Op == decode.Xor || in.Op == decode.Not || flow.IsCopy(in)
	return in.Dst.File == decode.FileAcc && (in.Dst.Type == decode.W || in.Dst.Type == decode.UW) && !(isNarrow && max(in.Src[0].Type.Bits(), in.Src[1].Type.Bits()) <= 16)
}

// forgetPlace clears what footprints and the block correspondence account for.
func forgetPlace(o *decode.Operand) {
	switch {
	case o.Kind == decode.Label:
		o.Imm = 0
	case o.Kind == decode.Indirect:
		o.Offset = 0
	case o.Kind != decode.Direct:
	case o.File == decode.FileGRF, o.File == decode.FileFlag, o.File == decode.FileA, o.File == decode.FileS, o.File == decode.FileNull:
		o.Reg, o.Offset = 0, 0
	case o.File == decode.FileAcc && o.Type == decode.F:
		// Compilers allocate these as registers: they hold a float and no more.
		o.File, o.Reg, o.Offset = decode.FileGRF, 0, 0
	case o.File == decode.FileAcc && o.Type.Bits() == 32:
		// The accumulators differ in how many hidden bits they add to a dword.
		o.Offset = 0
	case o.File == decode.FileAcc && o.Type.Bits() == 16:
		o.Reg = 0
	}
}

// byStep spells every region whose elements are evenly spaced as <step;1,0>.
func byStep(in *decode.Instruction, o *decode.Operand) {
	if o.Kind != decode.Direct || o.Macro != decode.MacroNone || o.Region.Horizontal == decode.NoStride || in.Op == decode.Movi {
		return
	}
	if step := flow.SourceStep(o.Region, in.ExecSize); step != flow.Uneven {
		o.Region = decode.Region{Vertical: uint8(step), Width: 1}
	}
}

// ignoresSigns reports whether in works modulo the width of its result, on
// general registers of that width, so that signed and unsigned give the same bits.
func ignoresSigns(in *decode.Instruction) bool {
	switch in.Op {
	case decode.Mov, decode.And, decode.Or, decode.Xor, decode.Add, decode.Add3:
	default:
		return false
	}
	fits := func(o decode.Operand) bool {
		_, isInteger := IntegerValue(&o)
		return o.Kind == decode.Absent || isInteger && o.Modifier&decode.Abs == 0 &&
			(o.Kind == decode.Immediate || o.Kind == decode.Direct && o.File == decode.FileGRF && o.Type.Bits() == in.Dst.Type.Bits())
	}
	return in.Condition == decode.ConditionNone && !in.Options.Has(decode.Saturate|decode.AccWrEn) &&
		fits(in.Dst) && fits(in.Src[0]) && fits(in.Src[1]) && fits(in.Src[2])
}

// forgetSigns gives every operand of a shape the unsigned type of the result, and cuts each
// immediate, which is a value by now, to that width.
func forgetSigns(s *decode.Instruction) {
	bits := s.Dst.Type.Bits()
	s.Dst.Type = [...]decode.Type{1: decode.UW, 2: decode.UD, 4: decode.UQ}[bits/16]
	for i := range s.Src {
		if src := &s.Src[i]; src.Kind != decode.Absent {
			src.Type, src.Imm = s.Dst.Type, src.Imm&(1<<bits-1)
		}
	}
}

// forgetSlot spells <n;0> as the third source must, <n>, so that they can trade places.
func forgetSlot(r *decode.Region) {
	if r.Width == decode.NoStride && r.Horizontal == 0 && r.Vertical != decode.NoStride {
		r.Vertical, r.Horizontal = decode.NoStride, r.Vertical
	}
}

// byValue rewrites source i, an integer immediate, as its value at the width
// that the operation is carried out in, where only those two decide the result.
func byValue(in *decode.Instruction, i int, o *decode.Operand) {
	value, ok := IntegerValue(o)
	if !ok || in.Dst.File == decode.FileAcc || in.Options.Has(decode.AccWrEn) {
		return
	}
	bits := o.Type.Bits()
	switch in.Op {
	case decode.Mov:
		bits = 64
	case decode.Shl, decode.Shr, decode.Asr:
		if i == 0 {
			return
		}
		bits = max(bits, in.Src[0].Type.Bits())
	case decode.Add, decode.Add3, decode.And, decode.Or, decode.Xor, decode.Cmp, decode.Sel:
		bits = max(in.Src[0].Type.Bits(), in.Src[1].Type.Bits(), in.Src[2].Type.Bits())
	case decode.Mul, decode.Mad:
	default:
		return
	}
	o.Imm, o.Type = uint64(value), [...]decode.Type{1: decode.W, 2: decode.D, 4: decode.Q}[bits/16]
}

// IntegerValue gives the value of a scalar integer immediate that fits an int64.
func IntegerValue(o *decode.Operand) (int64, bool) {
	switch o.Type {
	case decode.W:
		return int64(int16(o.Imm)), true
	case decode.D:
		return int64(int32(o.Imm)), true
	case decode.Q:
		return int64(o.Imm), true
	case decode.UW, decode.UD, decode.UQ:
		return int64(o.Imm), int64(o.Imm) >= 0
	}
	return 0, false
}
