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
	sole    [1]int32 // room for an answer that is not worth keeping
	visits  []visit  // by block
	search  int32
	pending []question
}

type visit struct {
	mask   uint64
	search int32
}

func newReaching(g *Graph, writes *Writes) *reaching {
	return &reaching{
		graph: g, writes: writes, versions: findVersions(g, writes),
		known: newKnownAnswers(writes.Len() / 2), answers: make([]int32, 0, 2*writes.Len()), visits: make([]visit, len(g.Blocks)),
	}
}

// covers reports whether a version is a write to all of mask.
func (r *reaching) covers(v version, mask uint64) bool {
	return v >= 0 && mask&^r.writes.At(v).Mask == 0
}

// definitions returns the positions of the writes that answer a question, with
// Entry, junk or more among them, and whether junk is. The next call may overwrite them.
func (r *reaching) definitions(asked question) (positions []int32, hasJunk bool) {
	if r.covers(asked.version, asked.mask) {
		r.sole[0] = asked.version
		return r.sole[:], false
	}
	reply := r.known.find(asked)
	if reply == nil {
		reply = r.known.add(asked, r.answer(asked))
	}
	return r.answers[reply.start:reply.end], reply.hasJunk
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
		if r.covers(q.version, q.mask) {
			r.answers = append(r.answers, q.version)
		} else if q.version >= 0 {
			b := r.writes.At(q.version).block
			if r.answers, q.mask = r.inBlock(r.answers, b, cell, q.mask, q.version+1); q.mask != 0 {
				r.pending = append(r.pending, question{q.mask, q.cell, r.atStart(b, cell)})
			}
		} else if reply := r.known.find(q); reply != nil {
			r.answers = append(r.answers, r.answers[reply.start:reply.end]...)
		} else {
			r.askPredecessors(^q.version, q)
		}
		if before > start && len(r.answers) > before {
			r.dropRepeats(start, before)
		}
	}
	return answer{int32(start), int32(len(r.answers)), slices.Contains(r.answers[start:], junk)}
}

// dropRepeats takes out the answers after the first so many that those from start on have already.
func (r *reaching) dropRepeats(start, count int) {
	answers := r.answers
	old := answers[start:count]
	for _, position := range answers[count:] {
		if !slices.Contains(old, position) {
			answers[count] = position
			count++
		}
	}
	r.answers = answers[:count]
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
	last := r.pending[len(r.pending)-1]
	for _, pred := range r.blocks[b].Preds {
		if q.version = r.atExit(pred, int(q.cell)); q != last {
			r.pending = append(r.pending, q)
			last = q
		}
	}
}
