package match

import "github.com/xeisa/xeisa/diff/internal/form"

// Unrolled code repeats itself, and an accumulator chains its rounds together. If
// one round is taken out, spreading along that chain pairs each later round with its
// neighbour, and whatever tells the rounds apart looks edited in all of them. Code
// order does not slip like that, so it is the second opinion.

// mayHaveSlipped gives the cost of the pairing, and whether a second attempt is
// worth its time: the kernels have nearly the same shapes, and the pairing has many
// more changes than the difference in shapes calls for. A pairing of like shapes
// only is left alone, since it may be a proof.
func (m *matcher) mayHaveSlipped() (cost int, worthIt bool) {
	if m.unlike() == 0 {
		return 0, false
	}
	surplus, least := map[uint64]int{}, 0
	for _, a := range m.a.Ops {
		surplus[m.a.prints[a].shape]++
	}
	for _, b := range m.b.Ops {
		surplus[m.b.prints[b].shape]--
	}
	for _, n := range surplus {
		least += max(n, -n)
	}
	if 4*least > len(m.a.Ops)+len(m.b.Ops) {
		return 0, false
	}
	cost = m.cost()
	return cost, cost > least+least/8
}

// cost estimates the reported lines.
func (m *matcher) cost() int {
	cost := m.unlike()
	for _, a := range m.misfits() {
		for _, link := range m.a.chains.Defs(a) {
			// What reads a changed instruction is not reported.
			if m.isAstray(a, link) && m.isAlike(a) && m.isAlike(link.Instr) {
				cost += 2
				break
			}
		}
	}
	return cost
}

// unlike counts the operations of both kernels that have no partner of their own shape.
func (m *matcher) unlike() int {
	count := len(m.a.Ops) + len(m.b.Ops)
	for _, a := range m.a.Ops {
		if m.isAlike(a) {
			count -= 2
		}
	}
	return count
}

func (m *matcher) isAlike(a int32) bool {
	return m.ToB[a] != form.None && m.a.prints[a].shape == m.b.prints[m.ToB[a]].shape
}

// shortestRun is how many operations must follow each other in both kernels to be anchors.
const shortestRun = 4

// anchorRuns pairs the long runs of operations that are in the same order on both sides.
func (m *matcher) anchorRuns() {
	x, y := spell(m.a.keys(m.a.Ops, (*side).kind), m.b.keys(m.b.Ops, (*side).kind))
	pairs := slide(x.runes, y.runes)
	for start, end := 0, 1; start < len(pairs); start, end = end, end+1 {
		for end < len(pairs) && pairs[end] == (Pair{pairs[end-1].A + 1, pairs[end-1].B + 1}) {
			end++
		}
		for n := start; n < end && end-start >= shortestRun; n++ {
			m.link(m.a.Ops[x.positions[pairs[n].A]], m.b.Ops[y.positions[pairs[n].B]])
		}
	}
	m.spread()
}

// slide aligns two lists of any length in linear time. It passes over what is
// equal. At a difference it aligns a window of each, and keeps the first half of
// that, since near its end a window's alignment suffers from where it was cut.
func slide(ours, theirs []rune) (pairs []Pair) {
	const window = maxAligned / 2
	var at Pair
	for int(at.A) < len(ours) && int(at.B) < len(theirs) {
		from := at
		if ours[at.A] == theirs[at.B] {
			pairs, at = append(pairs, at), Pair{at.A + 1, at.B + 1}
			continue
		}
		x, y := ours[at.A:min(int(at.A)+window, len(ours))], theirs[at.B:min(int(at.B)+window, len(theirs))]
		for p := range common(x, y) {
			if at != from && max(p.A, p.B) >= window/2 {
				break
			}
			pairs, at = append(pairs, Pair{from.A + p.A, from.B + p.B}), Pair{from.A + p.A + 1, from.B + p.B + 1}
		}
		if max(at.A-from.A, at.B-from.B) < window/4 { // little is in common, or the lists end here
			at = Pair{max(at.A, from.A+window/4), max(at.B, from.B+window/4)}
		}
	}
	return pairs
}
