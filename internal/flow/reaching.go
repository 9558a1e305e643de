package flow

import "slices"

// Bounds on the search for one read's definitions, which keep DefUse linear.
const (
	maxDefinitions = 16
	maxMerges      = 256
)

// reaching finds the writes that reach a read. It is SSA form over whole
// cells, with merges made only where versions differ; bytes are told apart on
// demand, while walking from a version to the ones before it.
type reaching struct {
	graph  *Graph
	writes *Writes
	*versions

	known   knownAnswers
	answers []int32
	visits  []visit // by block
	search  int32
	pending []question
}

type visit struct {
	mask   uint64
	search int32
}

func newReaching(g *Graph) *reaching {
	writes := IndexWrites(g, unlinked)
	return &reaching{
		graph: g, writes: writes, versions: findVersions(g, writes),
		known: newKnownAnswers(len(g.Code)), visits: make([]visit, len(g.Blocks)),
	}
}

// definitions appends the positions of the writes, or Entry, junk or more, that reach a read
// in block b, where end is the position after the writes that precede the read.
// It reports whether junk is among them.
func (r *reaching) definitions(found []int32, b int32, cell int, mask uint64, end int32) ([]int32, bool) {
	if end > r.writes.start[cell] && r.writes.At(end-1).block == b {
		if found, mask = r.inBlock(found, b, cell, mask, end); mask == 0 {
			return found, false
		}
	}
	asked := question{mask, int32(cell), r.atStart(b, cell)}
	if asked.version >= 0 && mask&^r.writes.At(asked.version).Mask == 0 {
		return append(found, asked.version), false
	}
	reply := r.known.find(asked)
	if reply == nil {
		reply = r.known.add(asked, r.answer(asked))
	}
	for _, position := range r.answers[reply.start:reply.end] {
		found = append(found, position) // too few to be worth a call of copy
	}
	return found, reply.hasJunk
}

// inBlock appends the writes of block b that give mask its content at end,
// and returns the addresses that the block has not written by then.
func (r *reaching) inBlock(found []int32, b int32, cell int, mask uint64, end int32) ([]int32, uint64) {
	for floor := r.blocks[b].Start; mask != 0; mask &^= r.writes.At(end).Mask {
		if end = r.writes.Last(cell, mask, floor, end); end < 0 {
			break
		}
		found = append(found, end)
	}
	return found, mask
}

// answer searches breadth first, so that the nearest writes are the ones found
// when there are too many.
func (r *reaching) answer(asked question) answer {
	start, cell := len(r.answers), int(asked.cell)
	r.search++
	r.pending = append(r.pending[:0], asked)
	for n := 0; n < len(r.pending); n++ {
		before, q := len(r.answers), r.pending[n]
		if n == maxMerges || before-start >= maxDefinitions {
			r.answers = append(r.answers[:min(before, start+maxDefinitions)], more)
			break
		}
		if q.version >= 0 {
			b := r.writes.At(q.version).block
			if r.answers, q.mask = r.inBlock(r.answers, b, cell, q.mask, q.version+1); q.mask != 0 {
				r.pending = append(r.pending, question{q.mask, q.cell, r.atStart(b, cell)})
			}
		} else if reply := r.known.find(q); reply != nil {
			r.answers = append(r.answers, r.answers[reply.start:reply.end]...)
		} else {
			r.askPredecessors(^q.version, q)
		}
		if old := r.answers[start:before]; len(old) > 0 && len(r.answers) > before {
			fresh := slices.DeleteFunc(r.answers[before:], func(position int32) bool { return slices.Contains(old, position) })
			r.answers = r.answers[:before+len(fresh)]
		}
	}
	return answer{int32(start), int32(len(r.answers)), slices.Contains(r.answers[start:], junk)}
}

func (r *reaching) askPredecessors(b int32, q question) {
	seen := &r.visits[b]
	if seen.search != r.search {
		*seen = visit{search: r.search}
	}
	if q.mask &^= seen.mask; q.mask == 0 {
		return
	}
	seen.mask |= q.mask
	if r.opaque[b] && slices.Contains(r.graph.Roots, b) {
		inputs := r.writes.Inputs(int(q.cell))
		if q.mask&inputs != 0 {
			r.answers = append(r.answers, Entry)
		}
		if q.mask&^inputs != 0 {
			r.answers = append(r.answers, junk)
		}
	}
	for _, pred := range r.graph.Blocks[b].Preds {
		if q.version = r.atExit(pred, int(q.cell)); r.pending[len(r.pending)-1] != q {
			r.pending = append(r.pending, q)
		}
	}
}
