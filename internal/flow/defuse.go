package flow

import "slices"

// Entry stands for the kernel's inputs where an instruction is expected.
const Entry = -1

// Where the position of a write is expected, junk stands for bytes that hold
// nothing, and more for the writes that a search did not get to.
const (
	junk = Entry - 1 - iota
	more
)

// unlinked accesses are left out of the chains.
const unlinked = Anywhere | Hidden

// Chains holds a kernel's def-use chains, exact to the byte.
//
// They explain a kernel and prove nothing: every write counts as replacing its
// bytes, whatever its predicate and mask, Anywhere and Hidden accesses are left out,
// and a read with very many definitions lists only some of them.
type Chains struct {
	feeds, uses         []Link
	firstFeed, firstUse []int32
	doubts              []doubts // by instruction
	linker              *linker
}

// doubts has a bit for each role that an instruction reads.
type doubts struct{ junk, abridged uint8 }

// ReadsJunk reports whether, on some path, an operand of instruction i has bytes
// that are neither inputs nor written before.
func (c *Chains) ReadsJunk(i int32, role Role) bool { return c.doubts[i].junk>>role&1 != 0 }

// Abridged reports whether an operand of instruction i has more definitions than are listed.
func (c *Chains) Abridged(i int32, role Role) bool { return c.doubts[i].abridged>>role&1 != 0 }

// Feeds returns the definitions that instruction i reads, in order of Reader.
func (c *Chains) Feeds(i int32) []Link { return c.feeds[c.firstFeed[i]:c.firstFeed[i+1]] }

// Uses returns the readers of what instruction i writes, in code order.
func (c *Chains) Uses(i int32) []Link { return c.uses[c.firstUse[i]:c.firstUse[i+1]] }

// Involves reports whether instruction i may have links.
func (c *Chains) Involves(i int32) bool { return c.linker.writes.involves(i) }

// HasAllUses reports whether the chains pass through all that instruction i writes.
func (c *Chains) HasAllUses(i int32) bool {
	return !slices.ContainsFunc(c.linker.graph.Accesses(i), func(a Access) bool {
		return a.IsWrite() && a.Traits&unlinked == 0 && !c.linker.writes.cells.Holds(&a)
	})
}

// DefUse finds the def-use chains of g.
func DefUse(g *Graph) *Chains { return DefUseThrough(g, AllCells()) }

// DefUseThrough finds only the links that pass through the given cells.
func DefUseThrough(g *Graph, cells *CellSet) *Chains {
	n := len(g.Code)
	c := &Chains{linker: newLinker(g, cells), firstFeed: make([]int32, n+1), doubts: make([]doubts, n)}
	l := c.linker
	l.links = make([]Link, 0, 3*l.writes.Len())
	for b := range g.Blocks {
		for i, end := g.Blocks[b].Start, g.Blocks[b].End; i < end; i++ {
			if c.Involves(i) {
				l.linkReads(i, int32(b))
				c.doubts[i] = l.doubts
				l.passWrites(i)
			}
			c.firstFeed[i+1] = int32(len(l.links))
		}
	}
	c.feeds, l.links = l.links, nil
	c.invert()
	return c
}

// Kept returns the definitions whose bytes instruction i may leave in place,
// because of its predicate or the execution mask. Their Reader is the role of
// the write. It works them out on demand, so only one goroutine may call it,
// and the next call overwrites its result.
func (c *Chains) Kept(i int32) []Link { return c.linker.kept(i) }

// invert derives the uses from the feeds.
func (c *Chains) invert() {
	// Entry's uses are counted in first[1], and then left out.
	feeds, first := c.feeds, make([]int32, len(c.firstFeed)+1)
	for n := range feeds {
		first[feeds[n].Instr+2]++
	}
	first[1] = 0
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	uses, n := make([]Link, first[len(first)-1]), 0
	for reader, end := range c.firstFeed[1:] {
		for ; n < int(end); n++ {
			if writer := feeds[n].Instr; writer != Entry {
				uses[first[writer+1]] = Link{int32(reader), feeds[n].Route}
				first[writer+1]++
			}
		}
	}
	c.uses, c.firstUse = uses, first[:len(c.firstFeed)]
}
