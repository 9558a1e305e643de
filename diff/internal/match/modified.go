package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
)

// pairModified pairs operations that differ in shape but seem to be one instruction, edited.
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
		if len(m.a.freeOps()) > 0 && len(m.b.freeOps()) > 0 {
			attempt.pair(func(s *side, i int32) uint64 { return mix(attempt.likeness(s, i), uint64(s.prints[i].zone)) })
		}
	}
}

func (m *matcher) pairInGaps(key func(*side, int32) uint64) {
	for _, p := range m.alignGaps(key) {
		m.Pair(p.A, p.B)
	}
}

// pairByNeighbours pairs free operations that have one key and feed the same operand
// of a pair. Each new pair is looked at in turn, since it comes earlier.
func (m *matcher) pairByNeighbours(key func(*side, int32) uint64) {
	defKey := func(s *side, _ int32, link defuse.Link) uint64 {
		return mix(key(s, link.Instr), uint64(link.Reader)<<16|uint64(uint16(link.Shift)))
	}
	offer := func(a, b int32) {
		if m.ToB[a] == form.None && m.ToA[b] == form.None {
			m.Pair(a, b)
		}
	}
	for _, a := range slices.Backward(m.a.Ops) {
		if m.ToB[a] != form.None {
			m.pairNeighbours(a, (*defuse.Chains).Defs, defKey, offer)
		}
	}
}

// pairStrays pairs operations across zones: those that were hoisted or sunk, and those
// that a label has passed. It returns their instructions of A.
func (m *matcher) pairStrays() []int32 {
	candidates := slices.Clone(m.a.freeOps())
	if len(candidates) == 0 || len(m.b.freeOps()) == 0 {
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

// looseKind is equal for operations that differ in no more than their sources and modifiers.
func (s *side) looseKind(i int32) uint64 {
	in := &s.Code[i]
	return mix(s.operation(i), pack(in.ExecSize, uint8(in.Dst.Type), uint8(in.Src[0].Kind), uint8(in.Src[1].Kind)))
}

// operation is equal for operations that do the same, to whatever operands.
func (s *side) operation(i int32) uint64 {
	return mix(uint64(s.Code[i].Op), uint64(s.Facts[i].Effect)<<8|uint64(s.Code[i].Send.Unit))
}

// purpose is equal for operations that give as many results, by whatever operation.
func (s *side) purpose(i int32) uint64 {
	return mix(uint64(s.Code[i].ExecSize), uint64(s.Facts[i].Effect))
}
