// Package match proposes which instruction of one kernel is which of another.
// It is all heuristics: a poor proposal makes a report long or a proof fail,
// and never makes a proof succeed.
//
// Blocks are aligned into zones first. Within a zone, an instruction that is
// unique on both sides by its shape and ancestry is an anchor. Pairs spread from
// the anchors along def-use chains, since the definitions and uses of a pair are
// likely to be pairs too. Code order settles what is left, instructions of one
// kind trade partners while more links agree that way, and at last unlike
// instructions are paired as edits. Where that leaves more changes than the shapes
// call for, a second attempt starts from code order, and the better one is kept.
package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
)

// Proposal is a pairing with the facts that it was derived from. Paired
// instructions may differ in shape.
type Proposal struct {
	*form.Pairing
	ChainsA, ChainsB *defuse.Chains
	// Strays are the operations of A whose counterparts lie in another block of the control flow.
	Strays []int32
	// CutShort says that a bound on work ended a search early.
	CutShort bool
}

// Mirror returns the same proposal, seen from B.
func (p Proposal) Mirror() Proposal {
	strays := make([]int32, len(p.Strays))
	for n, a := range p.Strays {
		strays[n] = p.ToB[a]
	}
	return Proposal{p.Pairing.Mirror(), p.ChainsB, p.ChainsA, strays, p.CutShort}
}

type matcher struct {
	*form.Pairing
	a, b     *side
	table    table
	fresh    []int32 // A's operations in the pairs that have yet to spread
	cutShort bool
}

// Propose pairs as many operations as it can.
func Propose(a, b *form.Outline) Proposal {
	ours, theirs := newSide(a), newSide(b)
	moved := !slices.Equal(a.Kernel.Resources.Arguments, b.Kernel.Resources.Arguments)
	ours.argumentsMoved, theirs.argumentsMoved, theirs.isB = moved, moved, true
	first := newMatcher(ours, theirs)
	proposal := first.finish()
	if cost, worthIt := first.mayHaveSlipped(); worthIt {
		second := newMatcher(ours, theirs)
		second.anchorRuns()
		if other := second.finish(); second.cost() < cost {
			return other
		}
	}
	return proposal
}

// newMatcher starts an attempt, with nothing paired. It takes the sides over from any earlier one.
func newMatcher(a, b *side) *matcher {
	m := &matcher{Pairing: form.NewPairing(a.Outline, b.Outline), a: a, b: b}
	a.partner, a.free, b.partner, b.free = m.ToB, slices.Clone(a.Ops), m.ToA, slices.Clone(b.Ops)
	m.assignZones()
	return m
}

func (m *matcher) finish() Proposal {
	m.pairAlike()
	m.repair()
	m.pairModified()
	strays := m.pairStrays()
	m.chooseOrders()
	return Proposal{m.Pairing, m.a.chains, m.b.chains, strays, m.cutShort}
}

// pairAlike pairs operations of one kind, by the best evidence first.
func (m *matcher) pairAlike() {
	m.anchorByAncestry()
	m.anchor((*side).kind)
	for range maxRounds {
		if !m.anchorByAncestry() {
			break
		}
	}
	if slices.ContainsFunc(m.a.freeOps(), m.a.looksDead) && slices.ContainsFunc(m.b.freeOps(), m.b.looksDead) {
		m.pairByOrder(func(s *side, i int32) bool { return !s.looksDead(i) })
		m.pairKept()
	}
	m.pairByOrder(func(*side, int32) bool { return true })
}

// maxRounds bounds how often ancestry is worked out again from the pairs so far.
const maxRounds = 3

// link pairs two operations, and notes that their neighbours may follow.
func (m *matcher) link(a, b int32) {
	if m.ToB[a] == form.None && m.ToA[b] == form.None {
		m.Pair(a, b)
		m.fresh = append(m.fresh, a)
	}
}

func (m *matcher) anchorByAncestry() bool {
	m.a.traceAncestry()
	m.b.traceAncestry()
	return m.anchor(func(s *side, i int32) uint64 { return s.ancestry[i] })
}

// anchor pairs the free operations that a key singles out on both sides, and spreads
// from them. It reports whether there were any.
func (m *matcher) anchor(key func(*side, int32) uint64) bool {
	ours, theirs := m.a.freeOps(), m.b.freeOps()
	m.table.reset(len(ours))
	for _, a := range ours {
		m.table.addA(key(m.a, a), a)
	}
	for _, b := range theirs {
		m.table.addB(key(m.b, b), b)
	}
	m.table.eachUnique(m.link)
	found := len(m.fresh) > 0
	m.spread()
	return found
}

// spread pairs the neighbours of new pairs, by the best evidence first: users
// whose paired operands all correspond, then definitions, then users that share one operand.
func (m *matcher) spread() {
	look := func(next *int, links linksOf, key linkKey) {
		m.pairNeighbours(m.fresh[*next], links, key, m.link)
		*next++
	}
	for sure, up, down := 0, 0, 0; down < len(m.fresh); {
		switch {
		case sure < len(m.fresh):
			look(&sure, (*defuse.Chains).Uses, (*side).operandsKey)
		case up < len(m.fresh):
			look(&up, (*defuse.Chains).Defs, (*side).defKey)
		default:
			look(&down, (*defuse.Chains).Uses, (*side).useKey)
		}
	}
	m.fresh = m.fresh[:0]
}

type (
	linksOf func(*defuse.Chains, int32) []defuse.Link
	linkKey func(s *side, from int32, link defuse.Link) uint64
)

// pairNeighbours offers the free neighbours of a and of its counterpart that a key singles out.
func (m *matcher) pairNeighbours(a int32, links linksOf, key linkKey, offer func(a, b int32)) {
	ours := links(m.a.chains, a)
	if !slices.ContainsFunc(ours, m.a.leadsToFree) {
		return
	}
	m.table.reset(len(ours))
	for _, link := range ours {
		if m.a.leadsToFree(link) {
			m.table.addA(key(m.a, a, link), link.Instr)
		}
	}
	b := m.ToB[a]
	for _, link := range links(m.b.chains, b) {
		if m.b.leadsToFree(link) {
			m.table.addB(key(m.b, b, link), link.Instr)
		}
	}
	m.table.eachUnique(offer)
}
