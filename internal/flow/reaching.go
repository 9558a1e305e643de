package flow

import "slices"

// A version is the content of a cell at some point: the position of the last
// write to it, or merged(b) for whatever reaches the start of block b.
type version = int32

func merged(block int32) version { return ^block }

// Bounds on the search for one read's definitions, which keep DefUse linear.
const (
	maxDefinitions = 48
	maxMerges      = 1024
)

// reaching finds the writes that reach a read. It is SSA form over whole
// cells, with merges made only where versions differ; bytes are told apart on
// demand, while walking from a version to the ones before it.
type reaching struct {
	graph  *Graph
	writes *Writes
	exits  []*[Cells]version // by block
	opaque []bool            // by block: every cell starts as merged

	known   map[question]answer
	answers []int32
	visits  []visit // by block
	search  int32
	pending []question
}

// A question asks which writes gave some addresses of a cell their content.
type question struct {
	mask    uint64
	cell    int32
	version version
}

type answer struct{ start, end int32 }

type visit struct {
	mask   uint64
	search int32
}

func newReaching(g *Graph) *reaching {
	r := &reaching{
		graph: g, writes: IndexWrites(g, Anywhere),
		exits: make([]*[Cells]version, len(g.Blocks)), opaque: make([]bool, len(g.Blocks)),
		known: make(map[question]answer, len(g.Blocks)), visits: make([]visit, len(g.Blocks)),
	}
	for _, root := range g.Roots {
		r.opaque[root] = true
	}
	lastWrites := r.lastWritesByBlock()
	for _, b := range g.predecessorsFirst() {
		preds := g.Blocks[b].Preds
		r.opaque[b] = r.opaque[b] || len(preds) == 0 || slices.ContainsFunc(preds, func(p int32) bool { return r.exits[p] == nil })
		if !r.opaque[b] && len(preds) == 1 && len(lastWrites[b]) == 0 {
			r.exits[b] = r.exits[preds[0]]
			continue
		}
		r.exits[b] = r.mergeAll(b)
		for _, last := range lastWrites[b] {
			r.exits[b][last.cell] = last.position
		}
	}
	return r
}

type lastWrite struct{ cell, position int32 }

// lastWritesByBlock gives, for each block, its last write to each cell that it writes.
func (r *reaching) lastWritesByBlock() [][]lastWrite {
	g := r.graph
	byBlock := make([][]lastWrite, len(g.Blocks))
	all := make([]lastWrite, 0, r.writes.Len())
	cursor := r.writes.start
	for b, block := range g.Blocks {
		first := len(all)
		for i := block.Start; i < block.End; i++ {
			for _, access := range g.Accesses(i) {
				if !access.IsWrite() || access.Traits&Anywhere != 0 {
					continue
				}
				for cell := range access.Cells() {
					cursor[cell]++
					if next := cursor[cell]; next == r.writes.start[cell+1] || r.writes.At(next).Instr >= block.End {
						all = append(all, lastWrite{int32(cell), next - 1})
					}
				}
			}
		}
		byBlock[b] = all[first:]
	}
	return byBlock
}

// predecessorsFirst orders the blocks so that only a loop's back edges lead backwards.
func (g *Graph) predecessorsFirst() []int32 {
	type frame struct{ block, next int32 }
	order := make([]int32, 0, len(g.Blocks))
	seen := make([]bool, len(g.Blocks))
	var stack []frame
	for root := range g.Blocks {
		if !seen[root] {
			seen[root], stack = true, append(stack, frame{block: int32(root)})
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			succs := g.Blocks[top.block].Succs
			if int(top.next) == len(succs) {
				order, stack = append(order, top.block), stack[:len(stack)-1]
				continue
			}
			succ := succs[top.next]
			top.next++
			if !seen[succ] {
				seen[succ], stack = true, append(stack, frame{block: succ})
			}
		}
	}
	slices.Reverse(order)
	return order
}

// mergeAll gives the version of every cell at the start of block b.
func (r *reaching) mergeAll(b int32) *[Cells]version {
	state := new([Cells]version)
	if r.opaque[b] {
		for cell := range state {
			state[cell] = merged(b)
		}
		return state
	}
	preds := r.graph.Blocks[b].Preds
	*state = *r.exits[preds[0]]
	for _, pred := range preds[1:] {
		for cell, v := range r.exits[pred] {
			if v != state[cell] {
				state[cell] = merged(b)
			}
		}
	}
	return state
}

// atStart gives the version of one cell at the start of block b.
func (r *reaching) atStart(b int32, cell int) version {
	if r.opaque[b] {
		return merged(b)
	}
	preds := r.graph.Blocks[b].Preds
	first := r.exits[preds[0]][cell]
	for _, pred := range preds[1:] {
		if r.exits[pred][cell] != first {
			return merged(b)
		}
	}
	return first
}

// definitions appends the positions of the writes, or Entry or junk, that reach a read
// in block b, where end is the position after the writes that precede the read.
func (r *reaching) definitions(found []int32, b int32, cell int, mask uint64, end int32) []int32 {
	found, mask = r.inBlock(found, b, cell, mask, end)
	if mask == 0 {
		return found
	}
	asked := question{mask, int32(cell), r.atStart(b, cell)}
	if asked.version >= 0 && mask&^r.writes.At(asked.version).Mask == 0 {
		return append(found, asked.version)
	}
	reply, ok := r.known[asked]
	if !ok {
		reply = r.answer(asked)
		r.known[asked] = reply
	}
	return append(found, r.answers[reply.start:reply.end]...)
}

// inBlock appends the writes of block b that give mask its content at end,
// and returns the addresses that the block has not written by then.
func (r *reaching) inBlock(found []int32, b int32, cell int, mask uint64, end int32) ([]int32, uint64) {
	for mask != 0 {
		if end = r.writes.Last(cell, mask, r.graph.Blocks[b].Start, end); end < 0 {
			break
		}
		found = append(found, end)
		mask &^= r.writes.At(end).Mask
	}
	return found, mask
}

func (r *reaching) answer(asked question) answer {
	start, cell := len(r.answers), int(asked.cell)
	r.search++
	r.pending = append(r.pending[:0], asked)
	for n := 0; n < len(r.pending) && n < maxMerges; n++ {
		q := r.pending[n]
		if reply, ok := r.known[q]; ok {
			r.answers = append(r.answers, r.answers[reply.start:reply.end]...)
		} else if q.version < 0 {
			r.askPredecessors(^q.version, q)
		} else {
			b := r.graph.Facts[r.writes.At(q.version).Instr].Block
			if r.answers, q.mask = r.inBlock(r.answers, b, cell, q.mask, q.version+1); q.mask != 0 {
				r.pending = append(r.pending, question{q.mask, q.cell, r.atStart(b, cell)})
			}
		}
	}
	// The latest writes are kept, since they are the likeliest to be the ones read.
	found := r.answers[start:]
	slices.Sort(found)
	found = slices.Compact(found)
	r.answers = append(r.answers[:start], found[max(0, len(found)-maxDefinitions):]...)
	return answer{int32(start), int32(len(r.answers))}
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
		q.version = r.exits[pred][q.cell]
		if r.pending[len(r.pending)-1] != q {
			r.pending = append(r.pending, q)
		}
	}
}
