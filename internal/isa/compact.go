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
