// Package defuse links each operand that is read to its definitions: the
// writes whose bytes it may see.
//
// The chains explain a kernel and prove nothing. Every write counts as replacing
// its bytes, whatever its predicate and mask; accesses to unknown places and to
// hidden precision are left out; and a use with very many definitions lists
// only the nearest.
package defuse

import (
	"math"
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// Entry stands for the kernel's inputs where an instruction is expected.
const Entry = -1

// unlinked accesses are left out of the chains.
const unlinked = flow.Anywhere | flow.Hidden

// Link says that what one instruction writes may be read by another.
type Link struct {
	// Instr is the other end: in Defs the writer or Entry, in Uses the reader.
	Instr int32
	Route
}

// Route names the operands at the two ends of a link.
type Route struct {
	Reader, Writer flow.Role // Writer is 0 for Entry
	// Shift is how far the read operand starts after the written one, or for Entry after address 0.
	Shift int16
}

// Chains holds a kernel's def-use chains, exact to the byte.
type Chains struct {
	*reaching
	defs, uses          []Link
	firstDef, firstUse  []int32 // by instruction
	undefined, abridged []roles // by instruction
}

// roles has a bit for each role that an instruction reads.
type roles uint8

// Of finds the def-use chains of g.
func Of(g *flow.Graph) *Chains {
	n := len(g.Code)
	c := &Chains{reaching: newReaching(g), firstDef: make([]int32, n+1), undefined: make([]roles, n), abridged: make([]roles, n)}
	c.defs = make([]Link, 0, 3*n)
	for i := range int32(n) {
		l := linker{Chains: c, at: i, links: c.defs, first: len(c.defs)}
		l.link(func(a *flow.Access) bool { return !a.IsWrite() })
		c.defs, c.firstDef[i+1] = l.links, int32(len(l.links))
		c.undefined[i], c.abridged[i] = l.undefined, l.abridged
	}
	c.invert()
	return c
}

// Defs returns the definitions that instruction i reads, in order of Reader.
func (c *Chains) Defs(i int32) []Link { return c.defs[c.firstDef[i]:c.firstDef[i+1]] }

// Uses returns the readers of what instruction i writes, in code order.
func (c *Chains) Uses(i int32) []Link { return c.uses[c.firstUse[i]:c.firstUse[i+1]] }

// ReadsUndefined reports whether, on some path, an operand of instruction i has
// bytes that are neither inputs nor written before.
func (c *Chains) ReadsUndefined(i int32, role flow.Role) bool { return c.undefined[i]>>role&1 != 0 }

// Abridged reports whether an operand of instruction i has more definitions than are listed.
func (c *Chains) Abridged(i int32, role flow.Role) bool { return c.abridged[i]>>role&1 != 0 }

// Kept returns the definitions whose bytes instruction i may leave in place,
// because of its predicate or the execution mask. Their Reader is the role of
// the write. It searches for them, so only one goroutine may call it.
func (c *Chains) Kept(i int32) []Link {
	l := linker{Chains: c, at: i}
	l.link(func(a *flow.Access) bool { return a.IsWrite() && a.Traits&(flow.Conditional|flow.Masked) != 0 })
	return l.links
}

// invert derives the uses from the definitions.
func (c *Chains) invert() {
	c.firstUse = make([]int32, len(c.firstDef))
	for _, link := range c.defs {
		if link.Instr != Entry {
			c.firstUse[link.Instr+1]++
		}
	}
	for i := range len(c.firstUse) - 1 {
		c.firstUse[i+1] += c.firstUse[i]
	}
	next := slices.Clone(c.firstUse)
	c.uses = make([]Link, next[len(next)-1])
	for reader := range int32(len(c.graph.Code)) {
		for _, link := range c.Defs(reader) {
			if link.Instr != Entry {
				c.uses[next[link.Instr]] = Link{reader, link.Route}
				next[link.Instr]++
			}
		}
	}
}

// A linker appends the links into one instruction.
type linker struct {
	*Chains
	at                  int32
	links               []Link
	first               int // the instruction's first link
	ordinal             int // of the access at hand
	undefined, abridged roles
}

func (l *linker) link(wanted func(*flow.Access) bool) {
	accesses := l.graph.Accesses(l.at)
	for n := range accesses {
		if a := &accesses[n]; wanted(a) && a.Traits&unlinked == 0 {
			l.ordinal = n
			for cell, mask := range a.Cells() {
				l.linkCell(a, cell, mask)
			}
		}
	}
}

// linkCell links the definitions of some bytes of one cell. Where they may also
// be undefined, later writes are left out: the bytes are then undefined in a
// loop's first round, and in the next hold what the register was last used for.
func (l *linker) linkCell(a *flow.Access, cell int, mask uint64) {
	found := l.definitions(l.at, cell, mask)
	limit := int32(math.MaxInt32)
	if !a.IsWrite() && slices.Contains(found, undefined) {
		limit = l.at
	}
	for _, position := range found {
		switch position {
		case undefined:
			l.undefined |= 1 << a.Role
		case more:
			l.abridged |= 1 << a.Role
		case Entry:
			l.add(a, Entry, 0, 0)
		default:
			if write := l.writes.At(position); write.Instr < limit {
				l.add(a, write.Instr, write.Role, l.operandStart(write.Instr, write.Role))
			}
		}
	}
}

func (l *linker) add(a *flow.Access, def int32, role flow.Role, start flow.Address) {
	link := Link{def, Route{Reader: a.Role, Writer: role}}
	if !a.IsMacro() { // a macro's precision lies apart from its operand's register
		link.Shift = int16(l.startFor(a) - start)
	}
	if !slices.Contains(l.links[l.first:], link) {
		l.links = append(l.links, link)
	}
}

// startFor gives the start of the operand that an access is part of. For a gather
// send that is where the payload would start if it lay around this one register.
func (l *linker) startFor(a *flow.Access) flow.Address {
	if a.Role == flow.Src0 && flow.IsGather(&l.graph.Code[l.at]) {
		return a.Start - flow.Address(l.ordinal)*a.Size
	}
	return l.operandStart(l.at, a.Role)
}

func (l *linker) operandStart(i int32, role flow.Role) flow.Address {
	accesses := l.graph.Accesses(i)
	return accesses[slices.IndexFunc(accesses, func(a flow.Access) bool { return a.Role == role })].Start
}
