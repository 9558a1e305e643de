package proof

import (
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// visited records the claims that have been made at each of many points.
type visited struct {
	last    []int32 // by point: 1 + the index of its newest record
	records []record
}

type record struct {
	mask           uint64
	when           when
	point, earlier int32
}

func newVisited(points int) visited { return visited{last: make([]int32, points)} }

// recall gives the addresses for which c adds nothing to what is claimed at point.
func (m *visited) recall(point int32, c *claim) uint64 {
	var known uint64
	for n := m.last[point]; n != 0; n = m.records[n-1].earlier {
		if r := &m.records[n-1]; r.when == c.when || r.when.always() {
			known |= r.mask
		}
	}
	return known
}

func (m *visited) remember(point int32, c *claim) {
	m.records = append(m.records, record{mask: c.mask, when: c.when, point: point, earlier: m.last[point]})
	m.last[point] = int32(len(m.records))
}

func (m *visited) forget() {
	for _, r := range m.records {
		m.last[r.point] = 0
	}
	m.records = m.records[:0]
}

// exits has, for one cell, the position after each block's last write to it, or 0.
type exits struct {
	outline *form.Outline
	writes  *flow.Writes
	cell    int
	ends    []int32 // by block
}

func newExits(o *form.Outline, writes *flow.Writes) exits {
	return exits{outline: o, writes: writes, cell: -1, ends: make([]int32, len(o.Blocks))}
}

func (e *exits) focus(cell int) {
	if cell == e.cell {
		return
	}
	e.cell = cell
	clear(e.ends)
	for at, end := e.writes.Seek(cell, 0), e.writes.Seek(cell, int32(len(e.outline.Code))); at < end; at++ {
		if i := e.writes.At(at).Instr; e.outline.IsOp(i) {
			e.ends[e.outline.BlockAt(i)] = at + 1
		}
	}
}

// budget is the number of moves that a proof may still take. It depends on the
// kernel alone, so that a result is the same on every machine.
type budget int

func budgetFor(o *form.Outline) budget { return budget(1<<20 + 2048*len(o.Ops)) }

func (b *budget) spend() bool {
	*b--
	return *b >= 0
}
