package xehpc

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// header makes room for two more bits of SWSB and one more of the flag register.
func header(s *isa.Set) {
	s.SWSB = isa.Range(17, 8)
	s.ExecSize.Bits = isa.Range(20, 18)
	s.Flag = isa.Range(23, 21)
	s.FirstChannel = isa.Enum{Bits: isa.Range(25, 24), Values: isa.List[uint8](0, 8, 16, 24)}
	s.Predicate = isa.Enum{
		Bits:   isa.Range(27, 26),
		Values: isa.List(decode.PredicateNone, decode.PredicateSeq, decode.PredicateAny, decode.PredicateAll),
	}
	s.AddUnlisted(isa.Whole, isa.Serialize, s.Send.Serialize, isa.FormSend)
	s.AccWrEn, s.Send.Serialize = nil, nil
}

func scoreboard(s *isa.Set) {
	type rules = []isa.WaitRule[decode.Pipe, decode.TokenMode]
	single := rules{
		{Code: 0x00, Pipe: decode.PipeOwn},
		{Code: 0x08, Pipe: decode.PipeAll},
		{Code: 0x10, Pipe: decode.PipeFloat},
		{Code: 0x18, Pipe: decode.PipeInt},
		{Code: 0x20, Pipe: decode.PipeLong},
		{Code: 0x28, Pipe: decode.PipeMath},
		{Code: 0x80, Mode: decode.TokenDst},
		{Code: 0xA0, Mode: decode.TokenSrc},
		{Code: 0xC0, Mode: decode.TokenSet},
	}
	with := func(combined rules) isa.Values {
		values := isa.Waits(s.SWSB.Width(), 5, single, combined)
		values[0xF0] = uint16(isa.NoAccSBSet)
		return values
	}
	s.SetWaits(with(rules{
		{Code: 0x100, Pipe: decode.PipeOwn, Mode: decode.TokenDst},
		{Code: 0x200, Pipe: decode.PipeOwn, Mode: decode.TokenSrc},
		{Code: 0x300, Pipe: decode.PipeAll, Mode: decode.TokenDst},
	}))
	s.Waits[isa.FormDpas] = with(rules{
		{Code: 0x100, Pipe: decode.PipeOwn, Mode: decode.TokenSet},
		{Code: 0x200, Pipe: decode.PipeOwn, Mode: decode.TokenSrc},
		{Code: 0x300, Pipe: decode.PipeOwn, Mode: decode.TokenDst},
	})
	s.Waits[isa.FormSend] = with(rules{
		{Code: 0x100, Pipe: decode.PipeAll, Mode: decode.TokenSet},
		{Code: 0x200, Pipe: decode.PipeFloat, Mode: decode.TokenSet},
		{Code: 0x300, Pipe: decode.PipeInt, Mode: decode.TokenSet},
	})
}

// wideRegisters adapts to registers of 64 bytes. Offsets keep their places but
// count words; only a basic dst and src0 get a bit for odd bytes.
func wideRegisters(s *isa.Set) {
	b, t := &s.Basic, &s.Ternary
	for _, o := range []*isa.Operand{&b.Src1, &t.Dst, &t.Src0, &t.Src1, &t.Src2} {
		o.Offset, o.Displacement = o.Offset.Shifted(1), o.Displacement.Shifted(1)
	}
	addOddBit(&b.Dst, isa.Bit(33))
	addOddBit(&b.Src0, isa.Bit(87))
	// ngen encodes odd bytes for other operands too.
	s.AddUnlisted(isa.Dst, isa.OddOffset, isa.Bit(33), isa.FormMath, isa.FormTernary, isa.FormMadm, isa.FormBfn, isa.FormDpas)
	s.AddUnlisted(isa.Src1, isa.OddOffset, isa.Bit(119), isa.FormBinary)

	strides := isa.List[uint8](0, 1, 2, 4, 8, 16, 32, decode.VxH)
	b.Src0.Vertical = isa.Enum{Bits: isa.Range(86, 84), Values: strides}
	b.Src1.Vertical = isa.Enum{Bits: isa.Range(118, 116), Values: strides}

	isa.SetRegisters(s, []isa.Registers[decode.File]{
		{Encoding: 0x20, File: decode.FileAcc, Count: 16}, // in place of the mme registers
		{Encoding: 0x30, File: decode.FileFlag, Count: 4},
	})
}

func addOddBit(o *isa.Operand, odd isa.Bits) {
	o.Offset, o.Displacement = isa.Join(odd, o.Offset), isa.Join(odd, o.Displacement)
}

func special(s *isa.Set) {
	s.Math.DstIsIndirect.Values = isa.List[uint8](0)
	s.AddUnlisted(isa.Src0, isa.IsIndirect, s.Math.Src0IsIndirect.Bits, isa.FormMath)
	s.AddUnlisted(isa.Src1, isa.IsIndirect, s.Math.Src1IsIndirect.Bits, isa.FormMath)
	s.Math.Src0IsIndirect, s.Math.Src1IsIndirect = isa.Enum{}, isa.Enum{}

	functions := isa.With(s.Sync.Function.Values, 1, decode.SyncFunc(isa.Gap))
	s.Sync.Function.Values = isa.With(functions, 13, decode.SyncFence)
	s.Sync.Immediate |= 1 << 14
	s.Sync.ReadsRegister = true

	s.Dpas.Depth.Values = isa.List[uint8](16, 2, 4, 8)
	s.Dpas.Repeat = isa.Enum{
		Bits:   isa.Join(s.Dpas.Repeat.Bits, isa.Bit(35)),
		Values: isa.List[uint8](1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
	}
}
