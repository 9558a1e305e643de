package isa

// Compaction is the layout of an 8-byte instruction, as a recipe for the
// 16-byte one that it stands for.
type Compaction struct {
	Copies []Copy
	Tables []Table
	// Immediate replaces the last source when a table says that it is one.
	Immediate Bits
}

// Copy is a field that the two layouts hold in different places.
type Copy struct {
	Name     Name
	From, To Bits
}

// Table is a field that selects the encodings of several full-size fields.
type Table struct {
	Name    string
	Index   Bits
	Columns []Bits
	Rows    [][]uint8
}

// Row returns the full-size bits that an index stands for.
func (t *Table) Row(index int) (w Word) {
	for i, encoding := range t.Rows[index] {
		w = t.Columns[i].With(w, uint64(encoding))
	}
	return w
}

// ImmediateSource returns the operand that a compacted instruction of the
// form may have an immediate for, or nil.
func (s *Set) ImmediateSource(form Form) (Owner, *Operand) {
	switch form {
	case FormUnary, FormSync:
		return Src0, &s.Basic.Src0
	case FormBinary:
		return Src1, &s.Basic.Src1
	}
	return Whole, nil
}

// WidenImmediate returns the 32 bits that a compacted immediate of 12 stands
// for, given the encoding of its type. Not every type can be compacted.
func WidenImmediate(typeEncoding, imm uint64) (wide uint64, ok bool) {
	const (
		uv, uw, ud = 0, 1, 2
		v, w, d    = 4, 5, 6
		vf, hf, f  = 8, 9, 10
		twice      = 0x10001
	)
	signed := int16(imm<<4) >> 4
	switch typeEncoding {
	case uv, ud, v, vf:
		return imm, true
	case uw:
		return imm * twice, true
	case w:
		return uint64(uint16(signed)) * twice, true
	case d:
		return uint64(uint32(signed)), true
	case hf:
		return imm << 4 * twice, true
	case f:
		return imm << 20, true
	}
	return 0, false
}

// ControlColumns lists the fields that every control table selects.
func (s *Set) ControlColumns() []Bits {
	columns := []Bits{s.ExecSize.Bits, s.FirstChannel.Bits, s.Flag, s.Predicate.Bits, s.Invert, s.NoMask, s.Atomic}
	if s.AccWrEn != nil {
		columns = append(columns, s.AccWrEn)
	}
	return append(columns, s.Saturate, s.Condition.Bits)
}

// TypeColumns lists the fields that the type table of the basic forms selects.
func (s *Set) TypeColumns() []Bits {
	dst, src0, src1 := &s.Basic.Dst, &s.Basic.Src0, &s.Basic.Src1
	return []Bits{
		dst.IsIndirect.Bits, dst.IsGRF.Bits, dst.Horizontal.Bits, dst.Type,
		src0.IsImmediate.Bits, src0.IsGRF.Bits, src0.Type,
		src1.IsImmediate.Bits, src1.IsGRF.Bits, src1.Type,
	}
}

// RegionColumns lists the fields that the table of a basic source selects.
func (o *Operand) RegionColumns() []Bits {
	return []Bits{o.Modifier, o.IsIndirect.Bits, o.Vertical.Bits, o.Width.Bits, o.Horizontal.Bits}
}

// TernaryControlColumns lists the fields that a three-source control table
// selects. The low bit of the depth of dpas is the others' destination stride.
func (s *Set) TernaryControlColumns() []Bits {
	t := &s.Ternary
	return append(s.ControlColumns(),
		t.IsFloat, t.Dst.IsGRF.Bits, s.Dpas.Depth.Bits, t.Dst.Type, t.Src0.Type, t.Src1.Type, t.Src2.Type)
}

// OffsetColumns lists the fields that a three-source offset table selects.
func (t *TernaryFields) OffsetColumns() []Bits {
	return []Bits{t.Dst.Offset, t.Src0.Offset, t.Src1.Offset, t.Src2.Offset}
}

// SourceColumns lists the fields that a three-source source table selects.
func (t *TernaryFields) SourceColumns() []Bits {
	src0, src1, src2 := &t.Src0, &t.Src1, &t.Src2
	return []Bits{
		src0.IsImmediate.Bits, src0.IsGRF.Bits, src0.Modifier, src0.Vertical.Bits, src0.Horizontal.Bits,
		src1.IsGRF.Bits, src1.Modifier, src1.Vertical.Bits, src1.Horizontal.Bits,
		src2.IsImmediate.Bits, src2.IsGRF.Bits, src2.Modifier, src2.Horizontal.Bits,
	}
}

// Copies returns the copied fields of a compacted form, given where it keeps
// the breakpoint and its register numbers, destination first.
func (s *Set) Copies(breakpoint Bits, registers ...Bits) []Copy {
	copies := []Copy{
		{Name{Whole, Opcode}, s.Opcode, s.Opcode},
		{Name{Whole, Breakpoint}, breakpoint, s.Breakpoint},
		{Name{Whole, SWSB}, s.SWSB, s.SWSB},
	}
	t := &s.Ternary // the basic forms keep their register numbers in the same places
	to := [...]Bits{t.Dst.Register, t.Src0.Register, t.Src1.Register, t.Src2.Register}
	for i, from := range registers {
		copies = append(copies, Copy{Name{Dst + Owner(i), Register}, from, to[i]})
	}
	return copies
}

// SetCompaction gives forms their 8-byte layout.
func (s *Set) SetCompaction(c *Compaction, forms ...Form) {
	for _, form := range forms {
		s.Compactions[form] = c
	}
}

// SetRows replaces the rows of the tables, in their order.
func (c *Compaction) SetRows(rows ...[][]uint8) {
	for i := range c.Tables {
		c.Tables[i].Rows = rows[i]
	}
}
