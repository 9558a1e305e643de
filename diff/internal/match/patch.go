package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// asPatch matches kernels of which one is the other with a few edits, and
// returns nil for any others. A patch leaves most registers as they were. Code
// order pairs the steps that use those, and chains are needed only for the rest.
func asPatch(a, b *form.Outline) *matcher {
	p := alignInOrder(a, b)
	if p == nil {
		return nil
	}
	cells := p.Disturbed(flow.Anywhere)
	unpairWithin(p, cells)
	m := newMatcher(p, cells)
	if m.a.freeContent() == m.b.freeContent() {
		return nil // they may be equivalent, and a proof deserves the whole search
	}
	m.a.zoneEachPart()
	m.b.zoneEachPart()
	for _, a := range m.a.steps {
		if m.aligned[a] {
			m.settled[a], m.fresh = false, append(m.fresh, a)
		}
	}
	m.complete()
	if slices.ContainsFunc(m.a.steps, m.doubtsOrder) {
		return nil
	}
	return m
}

// unpairWithin frees the steps that use only the given cells. Their chains tell more than their order.
func unpairWithin(p *form.Pairing, cells *flow.CellSet) {
	isOutside := func(a flow.Access) bool { return !cells.Holds(&a) }
	for _, a := range p.A.Steps {
		if b, accesses := p.ToB[a], p.A.Accesses(a); b != form.None && len(accesses) > 0 && !slices.ContainsFunc(accesses, isOutside) {
			p.ToB[a], p.ToA[b] = form.None, form.None
		}
	}
}

// freeContent is a digest of the free steps' shapes, whatever their order.
func (s *side) freeContent() (digest uint64) {
	for _, i := range s.freeSteps() {
		digest += s.prints[i].shape
	}
	return digest
}

func (s *side) zoneEachPart() {
	for _, i := range s.steps {
		s.prints[i].zone = s.PartAt(i)
	}
}

// doubtsOrder reports whether code order may have misled: a is unedited, and
// yet has lost a link of which either end was paired by that order.
func (m *matcher) doubtsOrder(a int32) bool {
	b := m.ToB[a]
	if m.settled[a] || b == form.None || m.a.prints[a].shape != m.b.prints[b].shape {
		return false
	}
	ours, theirs := m.a.chains.Feeds(a), m.b.chains.Feeds(b)
	return slices.ContainsFunc(ours, func(link flow.Link) bool {
		byOrder := m.aligned[a] || link.Instr != flow.Entry && m.aligned[link.Instr]
		return byOrder && !m.hasFeed(a, link, b, theirs) && !m.a.readsUnpaired(a, link.Reader()) && !m.b.readsUnpaired(b, link.Reader())
	})
}

// readsUnpaired reports whether an operand has a definition that has come or
// gone, so that its links may differ under any pairing.
func (s *side) readsUnpaired(i int32, role flow.Role) bool {
	return slices.ContainsFunc(s.chains.Feeds(i), func(link flow.Link) bool {
		return link.Reader() == role && link.Instr != flow.Entry && s.partner[link.Instr] == form.None
	})
}
