package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// Bounds that keep repair linear.
const (
	repairRounds = 3
	maxCompared  = 48 // links of one step
	maxRivals    = 16
)

// repair lets steps of one kind trade partners where more links agree that
// way. Spreading is greedy, and one changed operand can lead it astray.
func (m *matcher) repair() {
	for range repairRounds {
		traded := false
		for _, a := range m.A.Steps {
			traded = m.ToB[a] != form.None && m.repairFeeds(a) || traded
		}
		if !traded {
			return
		}
	}
}

// repairFeeds tries the trades that would mend a link into a.
func (m *matcher) repairFeeds(a int32) bool {
	traded := false
	for _, link := range m.a.chains.Feeds(a) {
		b := m.ToB[a]
		theirs := m.b.chains.Feeds(b)
		if link.Instr == flow.Entry || link.Reader == flow.FloatMode || m.hasFeed(a, link, b, theirs) {
			continue
		}
		for _, other := range theirs {
			if other.Instr != flow.Entry && m.b.feedKey(b, other) == m.a.feedKey(a, link) {
				traded = m.trade(link.Instr, other.Instr) || traded
			}
		}
		if def := m.ToB[link.Instr]; def != form.None && !m.hasFeed(a, link, b, theirs) {
			uses := m.b.chains.Uses(def)
			for _, use := range uses[:min(len(uses), maxRivals)] {
				if m.b.kind(use.Instr) == m.a.kind(a) {
					traded = m.trade(a, use.Instr) || traded
				}
			}
		}
	}
	return traded
}

// hasFeed reports whether theirs, the feeds of b, has the counterpart of a link into a.
func (m *matcher) hasFeed(a int32, link flow.Link, b int32, theirs []flow.Link) bool {
	def := int32(flow.Entry)
	if link.Instr != flow.Entry {
		if def = m.ToB[link.Instr]; def == form.None {
			return false
		}
	}
	edge := m.a.edge(a, link)
	return slices.ContainsFunc(theirs, func(other flow.Link) bool { return other.Instr == def && m.b.edge(b, other) == edge })
}

// trade pairs a with b, and their partners with each other, if that is better.
func (m *matcher) trade(a, b int32) bool {
	oldB, oldA := m.ToB[a], m.ToA[b]
	if oldB == b {
		return false
	}
	before := m.agreement(a, oldB) + m.agreement(oldA, b)
	m.rejoin(a, b)
	m.rejoin(oldA, oldB)
	if m.agreement(a, b)+m.agreement(oldA, oldB) > before {
		return true
	}
	m.rejoin(a, oldB)
	m.rejoin(oldA, b)
	return false
}

// rejoin is Pair for steps of which either may be None.
func (m *matcher) rejoin(a, b int32) {
	if a != form.None {
		m.ToB[a] = b
	}
	if b != form.None {
		m.ToA[b] = a
	}
}

// agreement counts the links of a that b has too.
func (m *matcher) agreement(a, b int32) int {
	if a == form.None || b == form.None {
		return 0
	}
	count, theirs := 0, m.b.chains.Feeds(b)
	ours := m.a.chains.Feeds(a)
	for _, link := range ours[:min(len(ours), maxCompared)] {
		if m.hasFeed(a, link, b, theirs) {
			count++
		}
	}
	uses := m.a.chains.Uses(a)
	for _, use := range uses[:min(len(uses), maxCompared)] {
		reader := use.Instr
		if other := m.ToB[reader]; other != form.None {
			if use.Instr = a; m.hasFeed(reader, use, other, m.b.chains.Feeds(other)) {
				count++
			}
		}
	}
	return count
}

// chooseOrders finds the pairs whose sources have traded places.
func (m *matcher) chooseOrders() {
	for _, a := range m.A.Steps {
		b := m.ToB[a]
		if b == form.None {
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
		if link.Reader = order.Role(link.Reader); link.Instr != flow.Entry {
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
