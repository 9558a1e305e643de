package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/shape"
)

// chooseOrders finds the pairs whose sources have traded places.
func (m *matcher) chooseOrders() {
	for _, a := range m.a.Ops {
		b := m.ToB[a]
		if b == form.None {
			continue
		}
		orders := shape.Orders(&m.A.Code[a])
		if len(orders) == 1 {
			continue
		}
		best, perfect := m.fit(a, b, shape.Straight)
		for _, order := range orders {
			if perfect {
				break
			}
			if fit, all := m.fit(a, b, order); fit > best && shape.Same(&m.A.Code[a], &m.B.Code[b], order) {
				best, perfect, m.Orders[a] = fit, all, order
			}
		}
	}
}

// fit scores how well a's sources, put in order, are b's, and reports whether they all are.
func (m *matcher) fit(a, b int32, order shape.Order) (score int, perfect bool) {
	for from, to := range order {
		if m.a.prints[a].slots[from] != m.b.prints[b].slots[to] {
			return -1, false
		}
	}
	ours, theirs := m.a.chains.Defs(a), m.b.chains.Defs(b)
	for _, link := range ours {
		if link.Reader = order.Role(link.Reader); link.Instr != defuse.Entry {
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
