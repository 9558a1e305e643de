package xehpc

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

const gap decode.Type = isa.Gap

func types(s *isa.Set) {
	for i := range s.Operations {
		switch o := &s.Operations[i]; o.Form {
		case isa.FormUnary, isa.FormBinary, isa.FormSync:
			o.Types.Immediate = isa.With(o.Types.Immediate, 13, decode.BF)
		case isa.FormTernary, isa.FormMadm, isa.FormBfn:
			o.Types = isa.Uniform(o.Types.Dst[:15], nil) // without nf
		}
	}

	mov := &isa.Find(s, decode.Mov).Types
	*mov = isa.Uniform(isa.With(isa.With(mov.Dst, 8, decode.BF8), 14, decode.TF32), mov.Immediate)

	const float = 32
	dpas := &isa.Find(s, decode.Dpas).Types
	sum := isa.With(dpas.Dst, 11, decode.DF)
	factor := isa.With(isa.With(dpas.Src1, float, decode.BF8), float+24, decode.TF32)
	factor = isa.With(factor, float+12, decode.TypeNone) // df, for which IGA has no name here
	*dpas = isa.Types{Dst: sum, Src0: sum, Src1: factor, Src2: factor}
}

func operations(s *isa.Set) {
	*isa.Find(s, decode.Dpasw) = isa.Operation{}

	dwords := isa.List(gap, gap, decode.UD, gap, gap, gap, decode.D)
	isa.Define(s, 0x53, decode.Macl, isa.FormBinary, isa.Predicated|isa.Modified, isa.Uniform(dwords, dwords))

	half := isa.With(nil, 9, decode.HF)
	srnd := isa.Uniform(isa.With(half, 10, decode.F), isa.Find(s, decode.Add).Types.Immediate)
	srnd.Dst = isa.With(half, 8, decode.BF8)
	isa.Define(s, 0x54, decode.Srnd, isa.FormBinary, isa.Saturating, srnd)
}
