package decode

import "github.com/xeisa/xeisa/internal/isa"

// An expander turns the compacted words of one form into full-size ones.
type expander struct {
	copies []isa.Copy
	tables []expandedTable
	// The source that may be an immediate, if there is one.
	owner  isa.Owner
	source *isa.Operand
	imm    isa.Bits
}

type expandedTable struct {
	index isa.Bits
	rows  []isa.Word
}

func newExpander(set *isa.Set, form isa.Form) *expander {
	c := set.Compactions[form]
	e := &expander{copies: c.Copies, imm: c.Immediate}
	e.owner, e.source = set.ImmediateSource(form)
	for _, t := range c.Tables {
		rows := make([]isa.Word, len(t.Rows))
		for i := range rows {
			rows[i] = t.Row(i)
		}
		e.tables = append(e.tables, expandedTable{t.Index, rows})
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
	e, c := d.expanders[form](), isa.Word{compacted}
	for i := range e.copies {
		w = e.copies[i].To.With(w, e.copies[i].From.Get(c))
	}
	for i := range e.tables {
		w = w.Or(e.tables[i].rows[e.tables[i].index.Get(c)])
	}
	if e.source == nil || e.source.IsImmediate.Bits.Get(w) == 0 {
		return w, 0
	}
	imm, ok := isa.WidenImmediate(e.source.Type.Get(w), e.imm.Get(c))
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
