package xe2

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

func fields(s *isa.Set) {
	s.AddUnlisted(isa.Dst, isa.IsIndirect, s.Math.DstIsIndirect.Bits, isa.FormMath)
	s.AddUnlisted(isa.Whole, isa.LongRepeat, isa.Bit(35), isa.FormDpas)
	s.Math.DstIsIndirect = isa.Enum{}
	s.Sync.Function.Values = isa.With(s.Sync.Function.Values, 12, decode.SyncFlush)
	s.Dpas.Depth.Values = isa.List[uint8](1, 2, 4, 8)
	s.Dpas.Repeat.Bits = isa.Range(45, 43)
	s.Dpas.Repeat.Values = s.Dpas.Repeat.Values[:8]
	isa.SetRegisters(s, []isa.Registers[decode.File]{
		{Encoding: 0x50, File: decode.FileMsg, Count: 2},
		{Encoding: 0xD0, File: decode.FileFC, Count: 3},
	})
}

// send keeps an immediate offset beside an extended descriptor in a0. It takes
// the bit of CPS and, for untyped global memory, that of ExBSO.
func send(s *isa.Set) {
	const dcro, ugm = 9, 15
	s.Send.Unit.Values = isa.With(s.Send.Unit.Values, dcro, message.UnitReserved)
	top := s.Send.ExOffset[1:]
	s.Send.ExOffset = slices.Concat(isa.Range(38, 35).Shifted(11), top)
	s.Send.WideExOffset = slices.Concat(isa.Range(39, 35).Shifted(11), top)
	s.Send.HasExOffset, s.Send.WideUnits, s.Send.CPS = true, 1<<ugm, nil
}

func operations(s *isa.Set) {
	isa.Find(s, decode.Lzd).Traits = isa.Predicated | isa.Conditional | isa.Saturating
	isa.Find(s, decode.Srnd).Traits = 0

	const bf = 13
	for i := range s.Operations {
		immediates := &s.Operations[i].Types.Immediate
		*immediates = (*immediates)[:min(bf, len(*immediates))]
	}

	const (
		gap             decode.Type = isa.Gap
		sumDF, factorDF             = 11, 44
	)
	dpas := &isa.Find(s, decode.Dpas).Types
	sum, factor := isa.With(dpas.Dst, sumDF, gap), isa.With(dpas.Src1, factorDF, gap)
	*dpas = isa.Types{Dst: sum, Src0: sum, Src1: factor, Src2: factor}
}

// compaction keeps the layouts, and replaces all rows but dpas's own.
func compaction(s *isa.Set) {
	s.Compactions[isa.FormBinary].SetRows(control, dataTypes, offsets, src0Regions, src1Regions)
	s.Compactions[isa.FormTernary].SetRows(ternaryControl, ternaryOffsets, ternarySources)
	dpas := s.Compactions[isa.FormDpas]
	dpas.SetRows(dpas.Tables[0].Rows, ternaryOffsets, dpas.Tables[2].Rows)
}
