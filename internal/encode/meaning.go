package encode

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// options gives the option that each switch of the word stands for.
var options = [isa.Roles]decode.Options{
	isa.NoMask: decode.NoMask, isa.Saturate: decode.Saturate, isa.BranchControl: decode.BranchControl,
	isa.AccWrEn: decode.AccWrEn, isa.Atomic: decode.Atomic, isa.Breakpoint: decode.Breakpoint,
	isa.EOT: decode.EOT, isa.Serialize: decode.Serialize, isa.ExBSO: decode.ExBSO, isa.CPS: decode.CPS,
}

func operand(in *decode.Instruction, owner isa.Owner) *decode.Operand {
	if owner == isa.Dst {
		return &in.Dst
	}
	return &in.Src[owner-isa.Src0]
}

// meaning returns what the instruction has for a field, in the terms of
// isa.Values. It is not ok if the instruction has nothing that could go there.
func meaning(in *decode.Instruction, n isa.Name) (value uint64, ok bool) {
	switch {
	case n.Role == isa.UnusedStride:
		return 1, true
	case n.Owner != isa.Whole:
		return operandMeaning(operand(in, n.Owner), n.Role)
	}
	switch s := &in.Send; n.Role {
	case isa.SWSB:
		value = uint64(wait(in))
	case isa.ExecSize:
		value = uint64(in.ExecSize)
	case isa.FirstChannel:
		value = uint64(in.FirstChannel)
	case isa.Predicate:
		value = uint64(in.Predicate.Control)
	case isa.Invert:
		value = bit(in.Predicate.Invert)
	case isa.Flag:
		value = uint64(in.Flag.Reg)<<1 | uint64(in.Flag.Sub)
	case isa.Condition:
		value = uint64(in.Condition)
	case isa.MathFunction:
		value = uint64(in.Math)
	case isa.SyncFunction:
		value = uint64(in.Sync)
	case isa.TruthTable:
		value = uint64(in.Table)
	case isa.Depth:
		value = uint64(in.Depth)
	case isa.Repeat:
		value = uint64(in.Repeat)
	case isa.IsFloat:
		value = bit(in.Dst.Type.IsFloat())
	case isa.Unit:
		value = uint64(s.Unit)
	case isa.Desc:
		value = uint64(s.Desc.Value)
	case isa.DescInRegister:
		value = bit(s.Desc.InRegister)
	case isa.ExDesc:
		value = uint64(s.ExDesc.Value)
	case isa.ExDescInRegister:
		value = bit(s.ExDesc.InRegister)
	case isa.ExDescAddress:
		value = uint64(s.ExDesc.Offset)
	case isa.ExOffset:
		value = uint64(s.ExOffset)
	case isa.Src1Length:
		return uint64(max(s.Src1Len, 0)), s.Src1Len >= 0 || in.Src[1].File == decode.FileNull
	default:
		value = bit(in.Options.Has(options[n.Role]))
	}
	return value, true
}

func operandMeaning(o *decode.Operand, role isa.Role) (value uint64, ok bool) {
	switch role {
	case isa.IsImmediate:
		return bit(o.Kind != decode.Direct && o.Kind != decode.Indirect), true // a brc may have just this bit of src1
	case isa.IsIndirect:
		value = bit(o.Kind == decode.Indirect)
	case isa.IsGRF:
		return bit(o.File == decode.FileGRF), o.Kind == decode.Direct
	case isa.Register:
		value = uint64(o.Reg)
	case isa.ArchRegister:
		value = uint64(o.Reg)<<8 | uint64(o.File)
	case isa.Offset, isa.Address:
		value = uint64(o.Offset)
	case isa.Immediate, isa.ImmediateCopy, isa.Displacement, isa.Target:
		value = o.Imm
	case isa.Type:
		value = uint64(o.Type)
	case isa.Modifier:
		value = uint64(o.Modifier)
	case isa.Vertical:
		value = uint64(o.Region.Vertical)
	case isa.Width:
		value = uint64(o.Region.Width)
	case isa.Horizontal:
		value = uint64(o.Region.Horizontal)
	case isa.Macro:
		value = uint64(o.Macro)
	}
	return value, o.Kind != decode.Absent
}

func wait(in *decode.Instruction) isa.Wait {
	w := isa.PackWait(uint8(in.SWSB.Pipe), in.SWSB.Distance, uint8(in.SWSB.Mode), in.SWSB.Token)
	if in.Options.Has(decode.NoAccSBSet) {
		w |= isa.NoAccSBSet
	}
	return w
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
