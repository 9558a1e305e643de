package match

import (
	"math"
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
)

// Bounds that keep repair linear.
const (
	repairRounds = 3
	maxCompared  = 48 // links of one operation
	maxRivals    = 64
)

// repair lets operations of one kind trade partners where more links agree that
// way. Spreading is greedy, and one changed operand can lead it astray.
func (m *matcher) repair() {
	misfits := m.misfits()
	for round := 0; round < repairRounds && len(misfits) > 0; round++ {
		traded := false
		for _, a := range misfits {
			traded = m.repairDefs(a, 1) || traded
		}
		if !traded {
			break
		}
		misfits = m.misfits()
	}
	if len(misfits) <= 2 {
		return
	}
	// Two results that were mixed up may have fanned out to many readers. Trades
	// that gain nothing move the misfit back to where they were still two.
	toB, toA := slices.Clone(m.ToB), slices.Clone(m.ToA)
	for _, a := range slices.Backward(m.a.Ops) {
		m.repairDefs(a, 0)
	}
	if len(m.misfits()) >= len(misfits) {
		copy(m.ToB, toB)
		copy(m.ToA, toA)
	}
}

// misfits lists the paired operations of A that have a link astray.
func (m *matcher) misfits() []int32 {
	var misfits []int32
	for _, a := range m.a.Ops {
		if slices.ContainsFunc(m.a.chains.Defs(a), func(link defuse.Link) bool { return m.isAstray(a, link) }) {
			misfits = append(misfits, a)
		}
	}
	return misfits
}

// isAstray reports whether a's counterpart lacks a link that a trade might give it.
func (m *matcher) isAstray(a int32, link defuse.Link) bool {
	b := m.ToB[a]
	return b != form.None && link.Instr != defuse.Entry && link.Reader != flow.FloatMode && !m.hasDef(a, link, b, m.b.chains.Defs(b))
}

// repairDefs tries the trades that would mend a link into a. Its definitions
// trade if that makes at least gain more links agree; a itself needs one more.
func (m *matcher) repairDefs(a int32, gain int) bool {
	traded := false
	for _, link := range m.a.chains.Defs(a) {
		if !m.isAstray(a, link) {
			continue
		}
		b, needed := m.ToB[a], gain
		if gain == 0 && len(m.a.chains.Uses(link.Instr)) == 1 {
			needed = math.MinInt32 // a result with one reader goes with it
		}
		for _, other := range m.b.chains.Defs(b) {
			if other.Instr != defuse.Entry && m.b.defKey(b, other) == m.a.defKey(a, link) {
				traded = m.trade(link.Instr, other.Instr, needed) || traded
			}
		}
		if def := m.ToB[link.Instr]; def != form.None && gain > 0 && m.isAstray(a, link) {
			uses := m.b.chains.Uses(def)
			for _, use := range uses[:min(len(uses), maxRivals)] {
				if m.b.kind(use.Instr) == m.a.kind(a) && use.Shift == link.Shift {
					traded = m.trade(a, use.Instr, 1) || traded
				}
			}
		}
	}
	return traded
}

// hasDef reports whether theirs, the definitions of b, has the counterpart of a link into a.
func (m *matcher) hasDef(a int32, link defuse.Link, b int32, theirs []defuse.Link) bool {
	def := int32(defuse.Entry)
	if link.Instr != defuse.Entry {
		if def = m.ToB[link.Instr]; def == form.None {
			return false
		}
	}
	edge := m.a.edge(a, link)
	return slices.ContainsFunc(theirs, func(other defuse.Link) bool { return other.Instr == def && m.b.edge(b, other) == edge })
}

// trade pairs a with b, and their partners with each other, if at least gain more links then agree.
func (m *matcher) trade(a, b int32, gain int) bool {
	oldB, oldA := m.ToB[a], m.ToA[b]
	if oldB == b {
		return false
	}
	before := m.agreement(a, oldB) + m.agreement(oldA, b)
	m.rejoin(a, b)
	m.rejoin(oldA, oldB)
	if m.agreement(a, b)+m.agreement(oldA, oldB) >= before+gain {
		return true
	}
	m.rejoin(a, oldB)
	m.rejoin(oldA, b)
	return false
}

// rejoin is Pair for operations of which either may be None.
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
	var perOperand [flow.Dst]int
	count, ours, theirs := 0, m.a.chains.Defs(a), m.b.chains.Defs(b)
	for _, link := range ours[:min(len(ours), maxCompared)] {
		// An operand that is put together from many results must not outvote as many readers.
		if perOperand[link.Reader] < 2 && m.hasDef(a, link, b, theirs) {
			perOperand[link.Reader]++
			count++
		}
	}
	uses := m.a.chains.Uses(a)
	for _, use := range uses[:min(len(uses), maxCompared)] {
		reader := use.Instr
		if other := m.ToB[reader]; other != form.None {
			if use.Instr = a; m.hasDef(reader, use, other, m.b.chains.Defs(other)) {
				count++
			}
		}
	}
	return count
}
