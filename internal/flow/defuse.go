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

// Link says that what one instruction writes may be read by another.
type Link struct {
	// Instr is the other end: in Feeds the writer or Entry, in Uses the reader.
	Instr int32
	// Shift is how far the read operand starts after the written one; after
	// address 0, for Entry.
	Shift         int16
	Reader, Wrote Role
}

// Chains holds a kernel's def-use chains, exact to the byte.
//
// They explain a kernel and prove nothing: every write counts as replacing its
// bytes, whatever its predicate and mask, Anywhere and Hidden accesses are left out,
// and a read with very many definitions lists only some of them.
type Chains struct {
	feeds, uses         []Link
	firstFeed, firstUse []int32
	junk, abridged      []uint8 // by instruction, a bit for each role
	reaching            *reaching
}

// ReadsJunk reports whether, on some path, an operand of instruction i has bytes
// that are neither inputs nor written before.
func (c *Chains) ReadsJunk(i int32, role Role) bool { return c.junk[i]>>role&1 != 0 }

// Abridged reports whether an operand of instruction i has more definitions than are listed.
func (c *Chains) Abridged(i int32, role Role) bool { return c.abridged[i]>>role&1 != 0 }

// Feeds returns the definitions that instruction i reads, in order of Reader.
func (c *Chains) Feeds(i int32) []Link { return c.feeds[c.firstFeed[i]:c.firstFeed[i+1]] }

// Uses returns the readers of what instruction i writes, in code order.
func (c *Chains) Uses(i int32) []Link { return c.uses[c.firstUse[i]:c.firstUse[i+1]] }

// DefUse finds the def-use chains of g.
func DefUse(g *Graph) *Chains {
	r := newReaching(g)
	c := &Chains{reaching: r, feeds: make([]Link, 0, 4*len(g.Code)), firstFeed: make([]int32, len(g.Code)+1)}
	c.junk, c.abridged = make([]uint8, len(g.Code)), make([]uint8, len(g.Code))
	cursor := r.writes.start
	var found []int32
	for i := range int32(len(g.Code)) {
		for _, access := range g.Accesses(i) {
			if access.Traits&unlinked != 0 {
				continue
			}
			found = found[:0]
			for cell, mask := range access.Cells() {
				if access.IsWrite() {
					cursor[cell]++
					continue
				}
				first := len(found)
				found = r.definitions(found, g.Facts[i].Block, cell, mask, cursor[cell])
				if slices.Contains(found[first:], junk) {
					c.junk[i] |= 1 << access.Role
					// Junk in a loop's first round, and in the next what the register was last used for.
					found = found[:first+len(slices.DeleteFunc(found[first:], func(position int32) bool { return position >= cursor[cell] }))]
				}
			}
			if slices.Contains(found, more) {
				c.abridged[i] |= 1 << access.Role
			}
			if len(found) > 0 {
				c.feeds = r.appendLinks(c.feeds, int(c.firstFeed[i]), i, access, found)
			}
		}
		c.firstFeed[i+1] = int32(len(c.feeds))
	}
	c.invert()
	return c
}

// Kept returns the definitions whose bytes instruction i may leave in place,
// because of its predicate or the execution mask. Their Reader is the role of
// the write. It works them out on demand, so only one goroutine may call it.
func (c *Chains) Kept(i int32) []Link {
	r := c.reaching
	var links []Link
	for _, access := range r.graph.Accesses(i) {
		if access.IsWrite() && access.Traits&(Conditional|Masked) != 0 && access.Traits&unlinked == 0 {
			for cell, mask := range access.Cells() {
				found := r.definitions(nil, r.graph.Facts[i].Block, cell, mask, r.writes.Seek(cell, i))
				links = r.appendLinks(links, 0, i, access, found)
			}
		}
	}
	return links
}

// appendLinks adds the links from the writes at the given positions to an
// operand of reader, but for those that links has from index first on.
func (r *reaching) appendLinks(links []Link, first int, reader int32, access Access, positions []int32) []Link {
	role, start := access.Role, int16(r.graph.operandStart(reader, access.Role))
	var previous *Write
	for _, position := range positions {
		link := Link{Instr: Entry, Reader: role, Shift: start}
		if position == junk || position == more {
			continue
		} else if position != Entry {
			write := r.writes.At(position)
			if previous != nil && write.Instr == previous.Instr && write.Ordinal == previous.Ordinal {
				continue
			}
			previous, link.Instr, link.Wrote = write, write.Instr, write.Role
			link.Shift -= int16(r.graph.operandStart(link.Instr, link.Wrote))
		}
		if access.Start >= MacroBase && access.Start < FlagBase {
			link.Shift = 0 // this precision lies apart from the operand's register
		}
		if !slices.Contains(links[first:], link) {
			links = append(links, link)
		}
	}
	return links
}

func (g *Graph) operandStart(i int32, role Role) Address {
	for _, access := range g.Accesses(i) {
		if access.Role == role {
			return access.Start
		}
	}
	return 0
}

// invert derives the uses from the feeds.
func (c *Chains) invert() {
	first := make([]int32, len(c.firstFeed)+1)
	for _, feed := range c.feeds {
		if feed.Instr != Entry {
			first[feed.Instr+2]++
		}
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	c.uses = make([]Link, first[len(first)-1])
	for reader := range int32(len(c.firstFeed) - 1) {
		for _, link := range c.Feeds(reader) {
			if writer := link.Instr; writer != Entry {
				link.Instr = reader
				c.uses[first[writer+1]] = link
				first[writer+1]++
			}
		}
	}
	c.firstUse = first[:len(c.firstFeed)]
}
