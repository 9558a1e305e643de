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
	m := newMatcher(p, func(g *flow.Graph) *flow.Chains { return flow.DefUseThrough(g, cells) })
	if m.a.freeContent() == m.b.freeContent() {
		return nil // no edit at all, and a proof deserves the whole search
	}
	m.a.zoneEachPart()
	m.b.zoneEachPart()
	for _, a := range m.a.steps {
		if m.aligned[a] {
			m.settled[a], m.fresh = false, append(m.fresh, a)
		}
	}
	m.complete()
	if slices.ContainsFunc(m.a.steps, func(a int32) bool { return m.aligned[a] && !m.settled[a] && m.isRewired(a) }) {
		return nil // code order may have misled
	}
	return m
}

// unpairWithin frees the steps that use only the given cells. Their chains tell more than their order.
func unpairWithin(p *form.Pairing, cells *flow.CellSet) {
	isOutside := func(a flow.Access) bool { return a.Role != flow.FloatMode && !cells.Holds(&a) }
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

// isRewired reports whether an operand of a shares no definition with its
// counterpart's, although none of them has come or gone.
func (m *matcher) isRewired(a int32) bool {
	b := m.ToB[a]
	ours, theirs := m.a.chains.Feeds(a), m.b.chains.Feeds(b)
	explained := [flow.Dst]bool{flow.FloatMode: true}
	for _, link := range theirs {
		explained[link.Reader()] = explained[link.Reader()] || m.b.leadsToFree(link)
	}
	for _, link := range ours {
		explained[link.Reader()] = explained[link.Reader()] || m.a.leadsToFree(link) || m.hasFeed(a, link, b, theirs)
	}
	return slices.ContainsFunc(ours, func(link flow.Link) bool { return !explained[link.Reader()] })
}
