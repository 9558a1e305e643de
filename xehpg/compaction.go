package xehpg

import "github.com/xeisa/xeisa/internal/isa"

func compaction(s *isa.Set) {
	b, t := &s.Basic, &s.Ternary
	breakpoint, dst, src0, src1, src2 := bit(7), bits(23, 16), bits(47, 40), bits(63, 56), bits(55, 48)
	s.SetCompaction(&isa.Compaction{
		Copies:    s.Copies(breakpoint, dst, src0, src1),
		Immediate: bits(63, 52),
		Tables: []isa.Table{
			{Name: "control", Index: bits(28, 24), Rows: control, Columns: s.ControlColumns()},
			{Name: "types", Index: bits(34, 30), Rows: dataTypes, Columns: s.TypeColumns()},
			{Name: "offsets", Index: bits(39, 35), Rows: offsets, Columns: []isa.Bits{b.Dst.Offset, b.Src0.Offset, b.Src1.Offset}},
			{Name: "src0", Index: bits(51, 48), Rows: src0Regions, Columns: b.Src0.RegionColumns()},
			{Name: "src1", Index: bits(55, 52), Rows: src1Regions, Columns: b.Src1.RegionColumns()},
		},
	}, isa.FormUnary, isa.FormBinary, isa.FormSync)

	s.SetCompaction(&isa.Compaction{
		Copies: s.Copies(breakpoint, dst, src0, src1, src2),
		Tables: []isa.Table{
			{Name: "control", Index: bits(28, 24), Rows: ternaryControl, Columns: s.TernaryControlColumns()},
			{Name: "offsets", Index: bits(39, 35), Rows: ternaryOffsets, Columns: t.OffsetColumns()},
			{Name: "sources", Index: bits(34, 30), Rows: ternarySources, Columns: t.SourceColumns()},
		},
	}, isa.FormTernary, isa.FormBfn, isa.FormDpas)
}
