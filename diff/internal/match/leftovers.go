package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// looksDead reports whether step i has neither an effect nor a reader.
func (s *side) looksDead(i int32) bool {
	return s.Facts[i].Effect == flow.Pure && len(s.chains.Uses(i)) == 0
}

// pairKept pairs the steps that only give a predicated or masked write its old bytes.
func (m *matcher) pairKept() {
	for _, a := range slices.Backward(m.a.steps) {
		if m.ToB[a] != form.None {
			m.pairNeighbours(a, (*flow.Chains).Kept, (*side).feedKey, m.link)
			m.spread()
		}
	}
}

// pairByOrder pairs the eligible steps of one kind that data flow could not tell apart.
func (m *matcher) pairByOrder(eligible func(*side, int32) bool) {
	// Last first: stores keep their order, and spreading from them is rarely in doubt.
	for _, p := range slices.Backward(m.alignGaps((*side).kind)) {
		if eligible(m.a, p.A) && eligible(m.b, p.B) {
			m.link(p.A, p.B)
			m.spread()
		}
	}
	waiting := map[uint64][]int32{}
	for _, b := range m.b.freeSteps() {
		if eligible(m.b, b) {
			waiting[m.b.kind(b)] = append(waiting[m.b.kind(b)], b)
		}
	}
	for _, a := range slices.Backward(m.a.freeSteps()) {
		kind := m.a.kind(a)
		for alike := waiting[kind]; len(alike) > 0 && m.ToB[a] == form.None && eligible(m.a, a); waiting[kind] = alike {
			m.link(a, alike[len(alike)-1])
			m.spread()
			alike = alike[:len(alike)-1]
		}
	}
}

// alignGaps aligns, by a key, the free steps between each two pairs of the backbone.
func (m *matcher) alignGaps(key func(*side, int32) uint64) []Pair {
	ours, theirs := m.a.freeSteps(), m.b.freeSteps()
	if len(ours) == 0 || len(theirs) == 0 {
		return nil
	}
	var pairs []Pair
	m.backbone = append(backbone(m.backbone[:0], m.Pairing), Pair{int32(len(m.A.Code)), int32(len(m.B.Code))})
	for _, to := range m.backbone {
		if len(ours) == 0 || len(theirs) == 0 {
			break
		}
		if to.A < ours[0] && to.B < theirs[0] {
			continue
		}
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

// takeBefore cuts the steps before instruction end off the front of a list.
func takeBefore(steps *[]int32, end int32) []int32 {
	all, n := *steps, 0
	for n < len(all) && all[n] < end {
		n++
	}
	*steps = all[n:]
	return all[:n]
}

func (s *side) keys(steps []int32, key func(*side, int32) uint64) []uint64 {
	keys := make([]uint64, len(steps))
	for n, i := range steps {
		keys[n] = key(s, i)
	}
	return keys
}
