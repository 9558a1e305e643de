package xehpc

import "github.com/xeisa/xeisa/internal/isa"

func compaction(s *isa.Set) {
	b, t := &s.Basic, &s.Ternary
	bits := isa.Range
	breakpoint, dst, src0, src1, src2 := isa.Bit(7), bits(39, 32), bits(47, 40), bits(63, 56), bits(55, 48)
	split := isa.Join(bits(28, 26), bits(31, 30))
	s.SetCompaction(&isa.Compaction{
		Copies:    s.Copies(breakpoint, dst, src0, src1),
		Immediate: bits(63, 52),
		Tables: []isa.Table{
			{Name: "control", Index: bits(22, 18), Rows: control, Columns: s.ControlColumns()},
			{Name: "types", Index: split, Rows: dataTypes, Columns: s.TypeColumns()},
			{Name: "offsets", Index: bits(51, 48), Rows: offsets, Columns: []isa.Bits{b.Dst.Offset, b.Src0.Offset}},
			{Name: "src0", Index: bits(25, 23), Rows: src0Regions, Columns: b.Src0.RegionColumns()},
			{Name: "src1", Index: bits(55, 52), Rows: src1Regions, Columns: append(b.Src1.RegionColumns(), b.Src1.Offset)},
		},
	}, isa.FormUnary, isa.FormBinary, isa.FormSync)

	ternary := func(control, sources [][]uint8, sourceColumns []isa.Bits) *isa.Compaction {
		return &isa.Compaction{
			Copies: s.Copies(breakpoint, dst, src0, src1, src2),
			Tables: []isa.Table{
				{Name: "control", Index: bits(21, 18), Rows: control, Columns: s.TernaryControlColumns()},
				{Name: "offsets", Index: split, Rows: ternaryOffsets, Columns: t.OffsetColumns()},
				{Name: "sources", Index: bits(25, 22), Rows: sources, Columns: sourceColumns},
			},
		}
	}
	s.SetCompaction(ternary(ternaryControl, ternarySources, t.SourceColumns()), isa.FormTernary, isa.FormMadm, isa.FormBfn)
	// In the modifiers' places dpas has the sizes of its factors.
	s.SetCompaction(ternary(dpasControl, dpasSources, []isa.Bits{
		s.Dpas.Repeat.Bits, t.Src0.IsGRF.Bits, t.Src1.IsGRF.Bits, t.Src2.IsGRF.Bits, t.Src1.Modifier, t.Src2.Modifier,
	}), isa.FormDpas)
}
