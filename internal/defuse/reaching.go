package defuse

import (
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// Where the position of a write is expected, these stand for bytes that hold
// nothing, and for the definitions that a search did not get to.
const (
	undefined = Entry - 1 - iota
	more
)

// Bounds on the search for one use's definitions, which keep the whole linear.
const (
	maxDefinitions = 16
	maxMerges      = 256
)

// reaching finds the definitions that reach a use.
//
// It walks SSA form that is built over whole cells: each block starts with one
// version of a cell, which is a write, or a phi where predecessors disagree.
// Bytes are told apart on the way. A write answers for the bytes that it covers
// and hands the rest to the version before it, and a phi hands them to each
// predecessor. The walk is breadth first, so that the nearest definitions are
// the ones found when there are too many.
type reaching struct {
	graph  *flow.Graph
	writes *flow.Writes
	*versions

	// These belong to the search at hand.
	search  int32
	visits  []visit // by block
	pending []value
	found   []int32
}

// A value is some bytes of one version of a cell.
type value struct {
	version version
	mask    uint64
}

// A visit is the bytes that a search has asked a block's phi about.
type visit struct {
	mask   uint64
	search int32
}

func newReaching(g *flow.Graph) *reaching {
	writes := flow.IndexWrites(g, unlinked)
	return &reaching{graph: g, writes: writes, versions: findVersions(g, writes), visits: make([]visit, len(g.Blocks))}
}

// definitions returns the positions of the writes that give some bytes their
// content before instruction i, with Entry, undefined or more among them. The
// next call overwrites them.
func (r *reaching) definitions(i int32, cell int, mask uint64) []int32 {
	r.search++
	r.found, r.pending = r.found[:0], r.pending[:0]
	r.throughBlock(r.graph.Facts[i].Block, cell, mask, r.writes.Seek(cell, i))
	own := len(r.found)
	for n := 0; n < len(r.pending); n++ {
		if n == maxMerges || len(r.found) >= own+maxDefinitions {
			return append(r.found[:min(len(r.found), own+maxDefinitions)], more)
		}
		if v := r.pending[n]; v.version >= 0 {
			r.throughBlock(r.graph.Facts[r.writes.At(v.version).Instr].Block, cell, v.mask, v.version+1)
		} else {
			r.throughPhi(^v.version, cell, v.mask)
		}
	}
	return r.found
}

// throughBlock finds the definitions in block b that lie before position end.
func (r *reaching) throughBlock(b int32, cell int, mask uint64, end int32) {
	for mask != 0 {
		if end = r.writes.Last(cell, mask, r.graph.Blocks[b].Start, end); end < 0 {
			r.pending = append(r.pending, value{r.atStart(b, cell), mask})
			return
		}
		r.add(end)
		mask &^= r.writes.At(end).Mask
	}
}

func (r *reaching) throughPhi(b int32, cell int, mask uint64) {
	seen := &r.visits[b]
	if seen.search != r.search {
		*seen = visit{search: r.search}
	}
	if mask &^= seen.mask; mask == 0 {
		return
	}
	seen.mask |= mask
	if slices.Contains(r.graph.Roots, b) {
		inputs := r.writes.Inputs(cell)
		if mask&inputs != 0 {
			r.add(Entry)
		}
		if mask&^inputs != 0 {
			r.add(undefined)
		}
	}
	preds := r.graph.Blocks[b].Preds
	if len(preds) > maxMerges { // as at a function that thousands call
		preds = preds[:maxMerges]
		r.add(more)
	}
	for _, pred := range preds {
		if v := (value{r.atExit(pred, cell), mask}); v != r.pending[len(r.pending)-1] {
			r.pending = append(r.pending, v)
		}
	}
}

func (r *reaching) add(position int32) {
	if !slices.Contains(r.found, position) {
		r.found = append(r.found, position)
	}
}
