package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// pairModified pairs steps that differ in shape but seem to be one instruction, edited.
func (m *matcher) pairModified() {
	for _, attempt := range []struct {
		pair     func(key func(*side, int32) uint64)
		likeness func(*side, int32) uint64
	}{
		{m.pairByNeighbours, (*side).looseKind},
		{m.pairInGaps, (*side).looseKind},
		{m.pairByNeighbours, (*side).operation},
		{m.pairByNeighbours, (*side).purpose},
		{m.pairInGaps, (*side).operation},
	} {
		if len(m.a.freeSteps()) > 0 && len(m.b.freeSteps()) > 0 {
			attempt.pair(func(s *side, i int32) uint64 { return mix(attempt.likeness(s, i), uint64(s.prints[i].zone)) })
		}
	}
}

func (m *matcher) pairInGaps(key func(*side, int32) uint64) {
	for _, p := range m.alignGaps(key) {
		m.Pair(p.A, p.B)
	}
}

// pairByNeighbours pairs free steps that have one key and feed the same operand
// of a pair. Each new pair is looked at in turn, since it comes earlier.
func (m *matcher) pairByNeighbours(key func(*side, int32) uint64) {
	feedKey := func(s *side, _ int32, link flow.Link) uint64 {
		return mix(key(s, link.Instr), uint64(link.Reader())<<16|uint64(uint16(link.Shift())))
	}
	offer := func(a, b int32) {
		if m.ToB[a] == form.None && m.ToA[b] == form.None {
			m.Pair(a, b)
		}
	}
	m.a.markNearFree()
	for _, a := range slices.Backward(m.a.steps) {
		if m.a.nearFree[a]&byFeed != 0 && m.ToB[a] != form.None {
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
	m.pairInGaps((*side).kind)
	m.anchorByAncestry()
	return slices.DeleteFunc(candidates, func(a int32) bool { return m.ToB[a] == form.None })
}

// looseKind is equal for steps that differ in no more than their sources and modifiers.
func (s *side) looseKind(i int32) uint64 {
	in := &s.Code[i]
	return mix(s.operation(i), form.Pack(in.ExecSize, uint8(in.Dst.Type), uint8(in.Src[0].Kind), uint8(in.Src[1].Kind), 0, 0, 0, 0))
}

// operation is equal for steps that do the same, to whatever operands.
func (s *side) operation(i int32) uint64 {
	return mix(uint64(s.Code[i].Op), uint64(s.Facts[i].Effect)<<8|uint64(s.Code[i].Send.Unit))
}

// purpose is equal for steps that give as many results, by whatever operation.
func (s *side) purpose(i int32) uint64 {
	return mix(uint64(s.Code[i].ExecSize), uint64(s.Facts[i].Effect))
}
