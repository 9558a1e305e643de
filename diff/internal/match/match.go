// Package match proposes which instruction of one kernel is which of another.
// It is all heuristics: a poor proposal makes a report long or a proof fail,
// and never makes a proof succeed.
//
// Blocks are aligned into zones first. Within a zone, instructions that are
// unique by their shape and ancestry are anchors, from which pairs spread along
// def-use chains. Code order settles what is left. After a small patch it
// settles most steps beforehand.
package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// Proposal is a pairing with the facts that it was derived from. Paired
// instructions may differ in shape.
type Proposal struct {
	*form.Pairing
	// The chains are nil where the steps were paired without them. They may
	// leave out the cells through which the data flow is the same.
	ChainsA, ChainsB *flow.Chains
	// Aligned is set for those of A's steps that code order paired, each with
	// one of its own shape. It is nil if the chains are.
	Aligned []bool
	// Settled is set for those of A's steps that are known to read just what
	// their counterparts do, as nearly all do. It is nil if the chains are.
	Settled []bool
	// Strays are the steps of A whose counterparts lie in another part of the control flow.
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
	return Proposal{p.Pairing.Mirror(), p.ChainsB, p.ChainsA, p.inB(p.Aligned), p.inB(p.Settled), strays, p.CutShort}
}

// inB returns the counterparts of a set of A's steps.
func (p Proposal) inB(ours []bool) []bool {
	if ours == nil {
		return nil
	}
	theirs := make([]bool, len(p.ToA))
	for b, a := range p.ToA {
		theirs[b] = a != form.None && ours[a]
	}
	return theirs
}

type matcher struct {
	*form.Pairing
	a, b     *side
	table    table
	fresh    []int32 // A's steps in the pairs that have yet to spread
	backbone []Pair  // room for it

	// These are as in Proposal.
	aligned, settled []bool
	strays           []int32
	cutShort         bool
}

// Propose pairs as many steps as it can.
func Propose(a, b *form.Outline) Proposal {
	m := asPatch(a, b)
	if m == nil {
		m = newMatcher(form.NewPairing(a, b), flow.AllCells())
		m.complete()
	}
	return Proposal{m.Pairing, m.a.chains, m.b.chains, m.aligned, m.settled, m.strays, m.cutShort}
}

// newMatcher starts from the pairs that p has, which it will not undo. It
// follows the data flow through the given cells.
func newMatcher(p *form.Pairing, cells *flow.CellSet) *matcher {
	m := &matcher{Pairing: p, aligned: make([]bool, len(p.ToB)), settled: make([]bool, len(p.ToB))}
	recent := new(recentPrints)
	m.a, m.b = newSide(p.A, cells, p.ToB, recent), newSide(p.B, cells, p.ToA, recent)
	m.b.isB = true
	m.a.nearFree = slices.Repeat([]nearness{byFeed | byUse}, len(p.ToB))
	moved := !slices.Equal(p.A.Kernel.Resources.Arguments, p.B.Kernel.Resources.Arguments)
	m.a.argumentsMoved, m.b.argumentsMoved = moved, moved
	m.assignZones()

	m.fresh = make([]int32, 0, len(m.a.steps))
	for _, a := range p.A.Steps {
		if p.ToB[a] == form.None {
			continue
		}
		m.aligned[a] = true
		if m.a.chains.Involves(a) {
			m.fresh = append(m.fresh, a)
		} else {
			m.settled[a] = true
		}
	}
	return m
}

// complete pairs the free steps, by the best evidence first.
func (m *matcher) complete() {
	m.anchorByAncestry()
	m.anchor((*side).kind)
	for range maxRounds {
		if !m.anchorByAncestry() {
			break
		}
	}
	if slices.ContainsFunc(m.a.freeSteps(), m.a.looksDead) && slices.ContainsFunc(m.b.freeSteps(), m.b.looksDead) {
		m.pairByOrder(func(s *side, i int32) bool { return !s.looksDead(i) })
		m.pairKept()
	}
	m.pairByOrder(func(*side, int32) bool { return true })
	m.repair()
	m.pairModified()
	m.strays = m.pairStrays()
	m.chooseOrders()
}

// maxRounds bounds how often ancestry is worked out again from the pairs so far.
const maxRounds = 3

// link pairs two steps, and notes that their neighbours may follow.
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

// anchor pairs the free steps that a key singles out on both sides, and spreads
// from them. It reports whether there were any.
func (m *matcher) anchor(key func(*side, int32) uint64) bool {
	ours, theirs := m.a.freeSteps(), m.b.freeSteps()
	m.table.reset(len(ours))
	for _, a := range ours {
		m.table.addA(key(m.a, a), a)
	}
	for _, b := range theirs {
		m.table.addB(key(m.b, b), b)
	}
	m.table.eachUnique(m.link)
	found := len(m.fresh) > 0
	if found {
		m.a.markNearFree()
		m.spread()
	}
	return found
}

// spread pairs the neighbours of new pairs, by the best evidence first: users
// whose paired operands all correspond, then definitions, then users that share one operand.
func (m *matcher) spread() {
	look := func(next *int, near nearness, links linksOf, key linkKey) {
		if a := m.fresh[*next]; m.a.nearFree[a]&near != 0 {
			m.pairNeighbours(a, links, key, m.link)
		}
		*next++
	}
	for sure, up, down := 0, 0, 0; down < len(m.fresh); {
		switch {
		case sure < len(m.fresh):
			look(&sure, byUse, (*flow.Chains).Uses, (*side).operandsKey)
		case up < len(m.fresh):
			look(&up, byFeed, (*flow.Chains).Feeds, (*side).feedKey)
		default:
			look(&down, byUse, (*flow.Chains).Uses, (*side).useKey)
		}
	}
	m.fresh = m.fresh[:0]
}

type (
	linksOf func(*flow.Chains, int32) []flow.Link
	linkKey func(s *side, from int32, link flow.Link) uint64
)

// pairNeighbours offers the free neighbours of a and of its counterpart that a key singles out.
func (m *matcher) pairNeighbours(a int32, links linksOf, key linkKey, offer func(a, b int32)) {
	ours := links(m.a.chains, a)
	for len(ours) > 0 && !m.a.leadsToFree(ours[0]) {
		ours = ours[1:]
	}
	if len(ours) == 0 {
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
