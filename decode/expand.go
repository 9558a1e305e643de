package decode

import "github.com/xeisa/xeisa/internal/isa"

// An expander turns the compacted words of one form into full-size ones.
type expander struct {
	copies []move
	tables []expandedTable
	// The source that may be an immediate, if there is one.
	owner       isa.Owner
	source      *isa.Operand
	isImmediate uint64
	imm         isa.Bits
}

type expandedTable struct {
	index [2]move // an index has at most two spans
	rows  []isa.Word
}

func newExpander(set *isa.Set, form isa.Form) *expander {
	c := set.Compactions[form]
	e := &expander{imm: c.Immediate}
	if e.owner, e.source = set.ImmediateSource(form); e.source != nil {
		e.isImmediate = e.source.IsImmediate.Bits.Mask()[0]
	}
	for _, copied := range c.Copies {
		e.copies = appendMoves(e.copies, copied.From, placeInWord(copied.To))
	}
	for _, t := range c.Tables {
		table := expandedTable{rows: make([]isa.Word, len(t.Rows))}
		copy(table.index[:], appendMoves(nil, t.Index, place{}))
		for i := range table.rows {
			table.rows[i] = t.Row(i)
		}
		e.tables = append(e.tables, table)
	}
	return e
}

// expand returns the full-size word that a compacted one stands for.
func (d *Decoder) expand(compacted uint64) (w isa.Word, fault Fault) {
	form := d.set.Operations[compacted&opcodeMask].Form
	switch {
	case form == isa.NoForm:
		return w, faultIn(isa.Name{Role: isa.Opcode})
	case d.expanders[form] == nil:
		return w, faultIn(isa.Name{Role: isa.Compacted})
	}
	e := d.expanders[form]()
	var low, high uint64
	for i := range e.tables {
		t := &e.tables[i]
		row := &t.rows[t.index[0].of(compacted)|t.index[1].of(compacted)]
		low, high = low|row[0], high|row[1]
	}
	for _, m := range e.copies {
		if m.to == 0 {
			low |= m.of(compacted)
		} else {
			high |= m.of(compacted)
		}
	}
	if w = (isa.Word{low, high}); low&e.isImmediate == 0 {
		return w, 0
	}
	imm, ok := isa.WidenImmediate(e.source.Type.Get(w), e.imm.Get(isa.Word{compacted}))
	if !ok {
		return w, faultIn(isa.Name{Owner: e.owner, Role: isa.Type})
	}
	return e.source.Immediate.With(w, imm), 0
}

// Expand returns the full-size word that means the same as w, which is w
// itself unless it is compacted. The error is that of an undecodable word.
func (d *Decoder) Expand(w Word) (Word, error) {
	in := d.DecodeWord(w)
	if in.Op == Invalid || in.Size == 16 {
		return in.Raw, in.Err()
	}
	full, _ := d.expand(w[0])
	p := d.planFor(full)
	read := p.listed
	if in.Predicate.Control == PredicateNone {
		read[0] &^= d.invert
	}
	if !in.usesFlag() {
		read[0] &^= d.flag
	}
	return Word(full.And(read).Or(isa.Word(in.Stray))), nil
}
