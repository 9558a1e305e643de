package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// chooseOrders finds the pairs whose sources have traded places.
func (m *matcher) chooseOrders() {
	for _, a := range m.a.steps {
		b := m.ToB[a]
		if m.settled[a] || b == form.None {
			continue
		}
		orders := form.Orders(&m.A.Code[a])
		if len(orders) == 1 {
			continue
		}
		best, perfect := m.fit(a, b, form.Straight)
		for _, order := range orders {
			if perfect {
				break
			}
			if fit, all := m.fit(a, b, order); fit > best && form.Same(&m.A.Code[a], &m.B.Code[b], order) {
				best, perfect, m.Orders[a] = fit, all, order
			}
		}
	}
}

// fit scores how well a's sources, put in order, are b's, and reports whether they all are.
func (m *matcher) fit(a, b int32, order form.Order) (score int, perfect bool) {
	for from, to := range order {
		if m.a.prints[a].slots[from] != m.b.prints[b].slots[to] {
			return -1, false
		}
	}
	ours, theirs := m.a.chains.Feeds(a), m.b.chains.Feeds(b)
	for _, link := range ours {
		if link.Route = link.ReadAs(order.Role(link.Reader())); link.Instr != flow.Entry {
			if link.Instr = m.ToB[link.Instr]; link.Instr == form.None {
				continue
			}
		}
		if slices.Contains(theirs, link) {
			score++
		}
	}
	return score, score == len(ours)
}
