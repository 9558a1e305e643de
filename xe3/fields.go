package xe3

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// scalarRegister adds s0, the pipe that moves immediates into it, and the sends
// that gather their payload from the registers that it lists. Having no second
// payload, those keep the list's offset in the place of that one's length.
func scalarRegister(s *isa.Set) {
	isa.SetRegisters(s, []isa.Registers[decode.File]{{Encoding: 0x60, File: decode.FileS, Count: 1}})
	isa.AddWait(s, isa.WaitRule[decode.Pipe, decode.TokenMode]{Code: 0x30, Pipe: decode.PipeScalar})
	s.Send.GatherFile, s.Send.GatherOffset = 0x6, s.Send.Src1Length.Shifted(1)
}

// droppedFields takes out two bits that no compiler sets.
func droppedFields(s *isa.Set) {
	s.Send.LacksAtomic = true
	s.AddUnlisted(isa.Src0, isa.IsImmediate, s.Basic.FirstOfTwoIsImmediate.Bits, isa.FormBinary)
	s.Basic.FirstOfTwoIsImmediate = isa.Enum{}
}

func types(s *isa.Set) {
	mov := &isa.Find(s, decode.Mov).Types
	*mov = isa.Uniform(isa.With(mov.Dst, 12, decode.HF8), mov.Immediate)

	const sumDF, factorDF, factorHF8 = 11, 44, 48
	dpas := &isa.Find(s, decode.Dpas).Types
	sum := isa.With(dpas.Dst, sumDF, decode.DF)
	factor := isa.With(isa.With(dpas.Src1, factorHF8, decode.HF8), factorDF, decode.TypeNone) // IGA has no name for df here
	*dpas = isa.Types{Dst: sum, Src0: sum, Src1: factor, Src2: factor}
}

func operations(s *isa.Set) {
	*isa.Find(s, decode.Brc) = isa.Operation{}
	*isa.Find(s, decode.Brd) = isa.Operation{}
	isa.Find(s, decode.Srnd).Traits = isa.Saturating
	isa.Find(s, decode.Lzd).Traits &^= isa.Saturating
}
