package encode

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// A compactor runs one form's isa.Compaction backwards. In each table it takes
// the first row that has just the bits of the full-size word, as IGA does.
// Failing that, it takes one that also fills in fields which the word lacks.
type compactor struct {
	*isa.Compaction
	tables []table
	source *isa.Operand // that may be an immediate
}

type table struct {
	*isa.Table
	columns isa.Word
	rows    []isa.Word
}

func newCompactor(set *isa.Set, form isa.Form) *compactor {
	c := &compactor{Compaction: set.Compactions[form]}
	_, c.source = set.ImmediateSource(form)
	for i := range c.Tables {
		t := table{Table: &c.Tables[i]}
		for _, column := range t.Columns {
			t.columns = t.columns.Or(column.Mask())
		}
		for row := range t.Rows {
			t.rows = append(t.rows, t.Row(row))
		}
		c.tables = append(c.tables, t)
	}
	return c
}

// compact returns the likeliest compacted form of a word, for check to judge.
func (e *Encoder) compact(in *decode.Instruction, full, used isa.Word) (w isa.Word, ok bool) {
	c := e.compactors[e.Form(in.Op)]
	if c == nil {
		return w, false
	}
	w, lacking := c.compact(full, used)
	return e.set.Compacted.With(w, 1), lacking == ""
}

// compact returns the compacted word, or else the name of what has no room in it.
func (c *compactor) compact(full, used isa.Word) (w isa.Word, lacking string) {
	hasImmediate := c.source != nil && c.source.IsImmediate.Bits.Get(full) != 0
	var immediate isa.Word
	if hasImmediate {
		immediate = c.source.Immediate.Mask()
	}
	for _, copied := range c.Copies {
		w = copied.From.With(w, copied.To.Get(full))
	}
	for i := range c.tables {
		t := &c.tables[i]
		row := t.find(full, t.columns.AndNot(immediate))
		if row < 0 {
			row = t.find(full, t.columns.AndNot(immediate).And(used))
		}
		if row < 0 {
			return w, t.Name
		}
		w = t.Index.With(w, uint64(row))
	}
	if !hasImmediate {
		return w, ""
	}
	wide := c.source.Immediate.Get(full)
	for shift := range 32 { // floats keep their top bits
		narrow := wide >> shift & (1<<c.Immediate.Width() - 1)
		if widened, ok := isa.WidenImmediate(c.source.Type.Get(full), narrow); ok && widened == wide {
			return c.Immediate.With(w, narrow), ""
		}
	}
	return w, "immediate"
}

// find returns the first row that agrees with w in the given bits, or -1.
func (t *table) find(w, bits isa.Word) int {
	want := w.And(bits)
	return slices.IndexFunc(t.rows, func(row isa.Word) bool { return row.And(bits) == want })
}
