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
	if unpairedContent(a, p.ToB) == unpairedContent(b, p.ToA) {
		return nil // they may be equivalent, and a proof deserves the whole search
	}
	cells := p.Disturbed(flow.Anywhere)
	unpairWithin(p, cells)
	m := newMatcher(p, cells)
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

// unpairedContent is a digest of the unpaired steps' shapes, whatever their order.
func unpairedContent(o *form.Outline, partner []int32) (digest uint64) {
	for _, i := range o.Steps {
		if partner[i] == form.None {
			digest += fingerprintOf(&o.Code[i]).shape
		}
	}
	return digest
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
