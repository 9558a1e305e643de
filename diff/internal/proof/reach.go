package proof

import (
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
)

// A span is the blocks from first to last in code order, with whether any of them calls.
type span struct {
	first, last int32
	calls       bool
}

var noSpan = span{first: 1 << 30, last: -1}

func (s span) union(t span) span {
	return span{min(s.first, t.first), max(s.last, t.last), s.calls || t.calls}
}

func (s span) with(b int32) span { return s.union(span{first: b, last: b}) }

// reach bounds where the instruction pointer can go. Sets of blocks would take
// quadratic room for nested branches, so it works with spans, and widens one
// until no edge leaves it. A sparse table gives where the edges of any span lead.
type reach struct {
	*form.Outline
	table     [][]span // at level n, for the 1<<n blocks from each
	functions span     // all that a call can run
	work      *budget
}

func newReach(o *form.Outline, work *budget) *reach {
	r := &reach{Outline: o, table: [][]span{make([]span, len(o.Blocks))}, functions: noSpan, work: work}
	for b := range int32(len(o.Blocks)) {
		r.table[0][b] = r.exits(b, form.None)
		if callee, known := o.Landing(o.Blocks[b].Last(), 0); r.table[0][b].calls && known && int(callee) < len(o.Blocks) {
			r.functions = r.functions.with(callee)
		}
	}
	for size := 1; 2*size <= len(o.Blocks); size *= 2 {
		below := r.table[len(r.table)-1]
		level := make([]span, len(below)-size)
		for b := range level {
			level[b] = below[b].union(below[b+size])
		}
		r.table = append(r.table, level)
	}
	r.functions = r.closure(r.functions, form.None)
	return r
}

// exits spans where a block can lead within its function, but for one place. A
// forward UIP says where channels wait: the instruction pointer gets there by JIPs.
func (r *reach) exits(b, but int32) span {
	branch, s := r.Blocks[b].Last(), noSpan
	in, succs := &r.Code[branch], r.Blocks[b].Succs
	jip, _ := r.Landing(branch, 0)
	uip, hasUIP := r.Landing(branch, 1)
	switch {
	case in.Op == decode.Call || in.Op == decode.Calla:
		s.calls, succs = true, []int32{b + 1}
	case in.Op == decode.Ret && !in.Options.Has(decode.NoMask): // it returns only when none waits within the function
		if succs = nil; r.fallsThrough(b) {
			succs = []int32{b + 1}
		}
	case hasUIP && uip > b && in.Op != decode.Brc && !in.Options.Has(decode.BranchControl):
		succs = []int32{b + 1, jip}
	}
	for _, next := range succs {
		if next != but && int(next) < len(r.Blocks) {
			s = s.with(next)
		}
	}
	return s
}

func (r *reach) fallsThrough(b int32) (found bool) {
	if int(b)+1 < len(r.Blocks) {
		_, found = slices.BinarySearch(r.Blocks[b+1].Preds, b)
	}
	return found
}

// closure widens a span until every edge out of it leads to place.
func (r *reach) closure(s span, place int32) span {
	for s.first <= s.last && r.work.spend(1) {
		level := bits.Len32(uint32(s.last-s.first+1)) - 1
		exits := r.table[level][s.first].union(r.table[level][s.last+1-1<<level])
		if exits.last == place {
			exits.last--
		}
		if wider := s.union(exits); wider != s {
			s = wider
		} else {
			break
		}
	}
	return s
}

// between spans the blocks that can run after one of from, until place does.
func (r *reach) between(from []int32, place int32) (spans []span) {
	s := noSpan
	for _, b := range from {
		s = s.union(r.exits(b, place))
		s.calls = s.calls || r.Code[r.Blocks[b].Last()].Op == decode.Ret
	}
	if s = r.closure(s, place); s.first <= s.last {
		spans = append(spans, s)
	}
	if s.calls && r.functions.first <= r.functions.last {
		spans = append(spans, r.functions)
	}
	return spans
}
