package xehpg

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

const gap = isa.Gap

func bit(n uint8) isa.Bits                           { return isa.Bit(n) }
func bits(high, low uint8) isa.Bits                  { return isa.Range(high, low) }
func flag(n uint8) isa.Enum                          { return isa.Enum{Bits: bit(n)} }
func enum[T ~uint8](b isa.Bits, of ...T) isa.Enum    { return isa.Enum{Bits: b, Values: isa.List(of...)} }
func numbers(b isa.Bits, meanings ...uint8) isa.Enum { return enum(b, meanings...) }

func header(s *isa.Set) {
	s.Opcode = bits(6, 0)
	s.SWSB = bits(15, 8)
	s.ExecSize = numbers(bits(18, 16), 1, 2, 4, 8, 16, 32)
	s.FirstChannel = numbers(bits(21, 19), 0, 4, 8, 12, 16, 20, 24, 28)
	s.Flag = bits(23, 22)
	s.Predicate = enum(bits(27, 24),
		decode.PredicateNone, decode.PredicateSeq, decode.PredicateAnyV, decode.PredicateAllV,
		decode.PredicateAny2H, decode.PredicateAll2H, decode.PredicateAny4H, decode.PredicateAll4H,
		decode.PredicateAny8H, decode.PredicateAll8H, decode.PredicateAny16H, decode.PredicateAll16H,
		decode.PredicateAny32H, decode.PredicateAll32H)
	s.Invert = bit(28)
	s.Compacted = bit(29)
	s.Breakpoint = bit(30)
	s.NoMask = bit(31)
	s.Atomic = bit(32)
	s.AccWrEn = bit(33)
	s.BranchControl = bit(33)
	s.Saturate = bit(34)
	s.Condition = enum(bits(95, 92),
		decode.ConditionNone, decode.ConditionEQ, decode.ConditionNE, decode.ConditionGT, decode.ConditionGE,
		decode.ConditionLT, decode.ConditionLE, gap, decode.ConditionOV, decode.ConditionUN)
}

func scoreboard(s *isa.Set) {
	type rules = []isa.WaitRule[decode.Pipe, decode.TokenMode]
	single := rules{
		{Code: 0x00, Pipe: decode.PipeOwn},
		{Code: 0x08, Pipe: decode.PipeAll},
		{Code: 0x10, Pipe: decode.PipeFloat},
		{Code: 0x18, Pipe: decode.PipeInt},
		{Code: 0x20, Mode: decode.TokenDst},
		{Code: 0x30, Mode: decode.TokenSrc},
		{Code: 0x40, Mode: decode.TokenSet},
		{Code: 0x50, Pipe: decode.PipeLong},
	}
	with := func(pipe decode.Pipe, mode decode.TokenMode) isa.Values {
		return isa.Waits(s.SWSB.Width(), 4, single, rules{{Code: 0x80, Pipe: pipe, Mode: mode}})
	}
	s.SetWaits(with(decode.PipeOwn, decode.TokenDst))
	s.Waits[isa.FormSend] = with(decode.PipeAll, decode.TokenSet)
	s.Waits[isa.FormDpas] = with(decode.PipeOwn, decode.TokenSet)
	s.Waits[isa.FormMath] = s.Waits[isa.FormDpas]
}

func registers(s *isa.Set) {
	isa.SetRegisters(s, []isa.Registers[decode.File]{
		{Encoding: 0x00, File: decode.FileNull, Count: 1},
		{Encoding: 0x10, File: decode.FileA, Count: 1},
		{Encoding: 0x20, File: decode.FileAcc, Count: 8},
		{Encoding: 0x28, File: decode.FileMME, Count: 8},
		{Encoding: 0x30, File: decode.FileFlag, Count: 2},
		{Encoding: 0x40, File: decode.FileCE, Count: 1},
		{Encoding: 0x50, File: decode.FileMsg, Count: 8},
		{Encoding: 0x70, File: decode.FileSR, Count: 1},
		{Encoding: 0x80, File: decode.FileCR, Count: 1},
		{Encoding: 0x90, File: decode.FileN, Count: 1},
		{Encoding: 0xA0, File: decode.FileIP, Count: 1},
		{Encoding: 0xB0, File: decode.FileTDR, Count: 1},
		{Encoding: 0xC0, File: decode.FileTM, Count: 1},
		{Encoding: 0xD0, File: decode.FileFC, Count: 4},
		{Encoding: 0xF0, File: decode.FileDbg, Count: 1},
	})
}

// operand is the layout that every register operand has in the 16 bits from base up.
func operand(base uint8) isa.Operand {
	const m = decode.MME0
	return isa.Operand{
		Horizontal: numbers(bits(base+1, base), 0, 1, 2, 4),
		IsGRF:      flag(base + 2),
		Offset:     bits(base+7, base+3),
		Macro:      enum(bits(base+6, base+3), m, m+1, m+2, m+3, m+4, m+5, m+6, m+7, decode.NoMME),
		Register:   bits(base+15, base+8),
	}
}

// addressable adds the fields of indirect addressing to operand.
func addressable(base, isIndirect uint8) isa.Operand {
	o := operand(base)
	o.IsIndirect = flag(isIndirect)
	o.Displacement = bits(base+11, base+2)
	o.Address = bits(base+15, base+12).Shifted(1)
	return o
}

// source is the layout of a basic source in the 24 bits from base up.
func source(base uint8) isa.Operand {
	o := addressable(base, base+16)
	o.Width = numbers(bits(base+19, base+17), 1, 2, 4, 8, 16)
	o.Vertical = numbers(bits(base+23, base+20), 0, 1, 2, 4, 8, 16, 32)
	o.Vertical.Values = isa.With[uint8](o.Vertical.Values, 15, decode.VxH)
	o.Immediate = bits(127, 96)
	return o
}

func basic(s *isa.Set) {
	b := &s.Basic
	b.Dst, b.Src0, b.Src1 = addressable(48, 35), source(64), source(96)
	b.Dst.Type, b.Src0.Type, b.Src1.Type = bits(39, 36), bits(43, 40), bits(91, 88)
	b.Src0Size, b.Src1Size = bits(41, 40), bits(89, 88)
	b.Src0.Modifier, b.Src1.Modifier = bits(45, 44), bits(121, 120)
	b.Src0.IsImmediate, b.Src1.IsImmediate = flag(46), flag(47)
	b.FirstOfTwoIsImmediate = b.Src0.IsImmediate
	b.Immediate16, b.ImmediateCopy = bits(111, 96), bits(127, 112)
	b.Immediate64 = isa.Join(bits(127, 96), bits(95, 64))
}

func ternary(s *isa.Set) {
	t := &s.Ternary
	t.Dst, t.Src0, t.Src1, t.Src2 = operand(48), operand(64), operand(96), operand(112)
	t.IsFloat = bit(39)
	t.Dst.Type, t.Src0.Type, t.Src1.Type, t.Src2.Type = bits(38, 36), bits(42, 40), bits(90, 88), bits(82, 80)
	t.Dst.Horizontal = numbers(bit(48), 1, 2)
	t.Src0.Vertical = numbers(isa.Join(bit(35), bit(43)), 0, 1, 4, 8)
	t.Src1.Vertical = numbers(isa.Join(bit(83), bit(91)), 0, 1, 4, 8)
	t.Src0.Modifier, t.Src1.Modifier, t.Src2.Modifier = bits(45, 44), bits(87, 86), bits(85, 84)
	t.Src0.IsImmediate, t.Src2.IsImmediate = flag(46), flag(47)
	t.Src0.Immediate, t.Src2.Immediate = bits(79, 64), bits(127, 112)
}

// special states the fields that belong to a few operations each.
func special(s *isa.Set) {
	function := bits(95, 92)
	s.Math = isa.MathFields{
		Function: enum(function, gap,
			decode.MathInv, decode.MathLog, decode.MathExp, decode.MathSqrt, decode.MathRsqrt, decode.MathSin, decode.MathCos,
			gap, gap, gap, gap, gap, gap, decode.MathInvm, decode.MathRsqrtm),
		Macros:         1<<14 | 1<<15,
		Binary:         1 << 14,
		DstIsIndirect:  s.Basic.Dst.IsIndirect,
		Src0IsIndirect: s.Basic.Src0.IsIndirect,
		Src1IsIndirect: s.Basic.Src1.IsIndirect,
	}
	s.Sync = isa.SyncFields{
		// IGA accepts function 1, but has no name for it.
		Function: enum(function, decode.SyncNop, decode.SyncNone, decode.SyncAllRd, decode.SyncAllWr,
			gap, gap, gap, gap, gap, gap, gap, gap, gap, gap, decode.SyncBar, decode.SyncHost),
		Immediate: 1<<2 | 1<<3,
	}
	s.Dpas = isa.DpasFields{
		Depth:    numbers(bits(49, 48), 1, 2, 4, 8),
		Repeat:   numbers(bits(45, 43), 1, 2, 3, 4, 5, 6, 7, 8),
		Src1Type: bits(90, 86),
		Src2Type: isa.Join(bits(85, 84), bits(82, 80)),
	}
	s.Bfn = isa.BfnFields{
		TruthTable: isa.Join(bits(87, 84), function),
		Condition:  enum(bits(45, 44), decode.ConditionNone, decode.ConditionEQ, decode.ConditionGT, decode.ConditionLT),
	}
	s.Branch = isa.BranchFields{JIP: bits(127, 96), UIP: bits(95, 64), UIPBesideRegister: bits(79, 66).Shifted(2)}
}

func send(s *isa.Set) {
	exDescTop := isa.Join(bits(47, 43), bits(65, 64), bits(97, 96), bits(127, 124)).Shifted(19)
	s.Send = isa.SendFields{
		Unit: enum(bits(95, 92),
			message.UnitNull, message.UnitUGML, message.UnitSMPL, message.UnitGTWY,
			message.UnitDC2, message.UnitRC, message.UnitURB, message.UnitBTD,
			message.UnitRTA, message.UnitDCRO, message.UnitDC0, message.UnitPIXI,
			message.UnitDC1, message.UnitTGM, message.UnitSLM, message.UnitUGM),
		Serialize:        bit(33),
		EOT:              bit(34),
		DescInRegister:   bit(48),
		Desc:             isa.Join(bits(91, 81), bits(121, 113), bits(55, 51), bits(71, 67), bits(123, 122)),
		ExDescInRegister: bit(49),
		ExDesc:           append(bits(42, 35).Shifted(11), exDescTop...),
		ExDescAddress:    bits(42, 40).Shifted(2),
		ExOffset:         append(bits(38, 36).Shifted(12), exDescTop...),
		CPS:              bit(35),
		ExBSO:            bit(39),
		Src1Length:       bits(103, 99),
	}
}
