package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
)

// looksDead reports whether operation i has neither an effect nor a reader.
func (s *side) looksDead(i int32) bool {
	return s.Facts[i].Effect == flow.Pure && len(s.chains.Uses(i)) == 0
}

// pairKept pairs the operations that only give a predicated or masked write its old bytes.
func (m *matcher) pairKept() {
	for _, a := range slices.Backward(m.a.Ops) {
		if m.ToB[a] != form.None {
			m.pairNeighbours(a, (*defuse.Chains).Kept, (*side).defKey, m.link)
			m.spread()
		}
	}
}

// pairByOrder pairs the eligible operations of one kind that data flow could not tell apart.
func (m *matcher) pairByOrder(eligible func(*side, int32) bool) {
	// Last first: stores keep their order, and spreading from them is rarely in doubt.
	for _, p := range slices.Backward(m.alignGaps((*side).kind)) {
		if eligible(m.a, p.A) && eligible(m.b, p.B) {
			m.link(p.A, p.B)
			m.spread()
		}
	}
	waiting := map[uint64][]int32{}
	for _, b := range m.b.freeOps() {
		if eligible(m.b, b) {
			waiting[m.b.kind(b)] = append(waiting[m.b.kind(b)], b)
		}
	}
	for _, a := range slices.Backward(m.a.freeOps()) {
		kind := m.a.kind(a)
		for alike := waiting[kind]; len(alike) > 0 && m.ToB[a] == form.None && eligible(m.a, a); waiting[kind] = alike {
			m.link(a, alike[len(alike)-1])
			m.spread()
			alike = alike[:len(alike)-1]
		}
	}
}

// alignGaps aligns, by a key, the free operations between each two pairs of the backbone.
func (m *matcher) alignGaps(key func(*side, int32) uint64) []Pair {
	ours, theirs := m.a.freeOps(), m.b.freeOps()
	if len(ours) == 0 || len(theirs) == 0 {
		return nil
	}
	var pairs []Pair
	for _, to := range append(Backbone(m.Pairing), Pair{int32(len(m.A.Code)), int32(len(m.B.Code))}) {
		x, y := takeBefore(&ours, to.A), takeBefore(&theirs, to.B)
		if len(x) == 0 || len(y) == 0 {
			continue
		}
		for _, p := range m.align(m.a.keys(x, key), m.b.keys(y, key)) {
			pairs = append(pairs, Pair{x[p.A], y[p.B]})
		}
	}
	return pairs
}

// takeBefore cuts the operations before instruction end off the front of a list.
func takeBefore(ops *[]int32, end int32) []int32 {
	all, n := *ops, 0
	for n < len(all) && all[n] < end {
		n++
	}
	*ops = all[n:]
	return all[:n]
}

func (s *side) keys(ops []int32, key func(*side, int32) uint64) []uint64 {
	keys := make([]uint64, len(ops))
	for n, i := range ops {
		keys[n] = key(s, i)
	}
	return keys
}
