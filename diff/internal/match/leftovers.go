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
	for _, a := range slices.Backward(m.A.Steps) {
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
	for _, to := range gaps(Backbone(m.Pairing), Pair{int32(len(m.A.Code)), int32(len(m.B.Code))}) {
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

// pairModified pairs steps that differ in shape but seem to be one instruction, edited.
func (m *matcher) pairModified() {
	for _, likeness := range []func(*side, int32) uint64{(*side).looseKind, (*side).operation, (*side).purpose} {
		key := func(s *side, i int32) uint64 { return mix(likeness(s, i), uint64(s.prints[i].zone)) }
		m.pairByNeighbours(key)
		if len(m.a.freeSteps()) == 0 || len(m.b.freeSteps()) == 0 {
			return
		}
	}
	for _, likeness := range []func(*side, int32) uint64{(*side).looseKind, (*side).operation} {
		for _, p := range m.alignGaps(func(s *side, i int32) uint64 { return mix(likeness(s, i), uint64(s.prints[i].zone)) }) {
			m.Pair(p.A, p.B)
		}
	}
}

// pairByNeighbours pairs free steps that have one key and feed the same operand
// of a pair. Each new pair is looked at in turn, since it comes earlier.
func (m *matcher) pairByNeighbours(key func(*side, int32) uint64) {
	feedKey := func(s *side, _ int32, link flow.Link) uint64 {
		return mix(key(s, link.Instr), uint64(link.Reader)<<16|uint64(uint16(link.Shift)))
	}
	offer := func(a, b int32) {
		if m.ToB[a] == form.None && m.ToA[b] == form.None {
			m.Pair(a, b)
		}
	}
	for _, a := range slices.Backward(m.A.Steps) {
		if m.ToB[a] != form.None {
			m.pairNeighbours(a, (*flow.Chains).Feeds, feedKey, offer)
		}
	}
}

// pairStrays pairs steps across zones: those that were hoisted or sunk, and those
// that a label has passed. It returns their instructions of A.
func (m *matcher) pairStrays() []int32 {
	candidates := slices.Clone(m.a.freeSteps())
	if len(candidates) == 0 || len(m.b.freeSteps()) == 0 {
		return nil
	}
	for _, s := range []*side{m.a, m.b} {
		for _, i := range s.free {
			s.prints[i].zone = 0
		}
	}
	for _, p := range m.alignGaps((*side).kind) {
		m.Pair(p.A, p.B)
	}
	m.anchorByAncestry()
	return slices.DeleteFunc(candidates, func(a int32) bool { return m.ToB[a] == form.None })
}

// looseKind is equal for steps that differ in no more than their sources and modifiers.
func (s *side) looseKind(i int32) uint64 {
	in := &s.Code[i]
	return mix(s.operation(i), pack(in.ExecSize, uint8(in.Dst.Type), uint8(in.Src[0].Kind), uint8(in.Src[1].Kind), 0, 0, 0, 0))
}

// operation is equal for steps that do the same, to whatever operands.
func (s *side) operation(i int32) uint64 {
	return mix(uint64(s.Code[i].Op), uint64(s.Facts[i].Effect)<<8|uint64(s.Code[i].Send.Unit))
}

// purpose is equal for steps that give as many results, by whatever operation.
func (s *side) purpose(i int32) uint64 {
	return mix(uint64(s.Code[i].ExecSize), uint64(s.Facts[i].Effect))
}
