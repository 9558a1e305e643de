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
	junk, abridged      []uint8 // by instruction, a bit for each role
	linker              linker
	kept                []Link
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
	n := len(g.Code)
	c := &Chains{feeds: make([]Link, 0, 5*n), firstFeed: make([]int32, n+1), junk: make([]uint8, n), abridged: make([]uint8, n)}
	c.linker = linker{reaching: newReaching(g), latest: make([]int32, n+1)}
	cursor := c.linker.writes.Cursor()
	for i := range int32(n) {
		c.findFeeds(i, cursor)
		c.firstFeed[i+1] = int32(len(c.feeds))
		c.linker.writes.Pass(cursor, i)
	}
	c.invert()
	return c
}

func (c *Chains) findFeeds(i int32, cursor *Cursor) {
	l := &c.linker
	accesses, block := l.graph.Accesses(i), l.graph.Facts[i].Block
	l.begin(c.feeds)
	for n := range accesses {
		access := &accesses[n]
		if access.IsWrite() {
			return
		}
		if l.enter(access); access.Traits&unlinked != 0 {
			continue
		}
		found := l.found[:0]
		for cell, mask := range access.Cells() {
			first, end, hasJunk := len(found), cursor[cell], false
			if found, hasJunk = l.definitions(found, block, cell, mask, end); hasJunk {
				c.junk[i] |= 1 << access.Role
				// Junk in a loop's first round, and in the next what the register was last used for.
				found = found[:first+len(slices.DeleteFunc(found[first:], func(position int32) bool { return position >= end }))]
			}
		}
		var abridged bool
		if c.feeds, abridged = l.appendLinks(c.feeds, access, found); abridged {
			c.abridged[i] |= 1 << access.Role
		}
		l.found = found
	}
}

// Kept returns the definitions whose bytes instruction i may leave in place,
// because of its predicate or the execution mask. Their Reader is the role of
// the write. It works them out on demand, so only one goroutine may call it,
// and the next call overwrites its result.
func (c *Chains) Kept(i int32) []Link {
	l := &c.linker
	accesses := l.graph.Accesses(i)
	c.kept = c.kept[:0]
	l.begin(c.kept)
	for _, position := range l.writes.between(i, i+1) {
		write := l.writes.At(position)
		if access := &accesses[write.Ordinal]; access.Traits&(Conditional|Masked) != 0 {
			cell := int(write.cell)
			for position > l.writes.start[cell] && l.writes.At(position-1).Instr == i {
				position--
			}
			l.role, l.origin = write.Role, write.origin
			l.found, _ = l.definitions(l.found[:0], write.block, cell, write.Mask, position)
			c.kept, _ = l.appendLinks(c.kept, access, l.found)
		}
	}
	return c.kept
}

// A linker turns the definitions that an instruction reads into links, each once.
type linker struct {
	*reaching
	found []int32 // room for an access's definitions
	first int     // the instruction's first link
	// The operand at hand, and where it starts.
	role   Role
	origin Address
	// latest has the index of each writer's latest link, from Entry on. It may be out of date.
	latest []int32
}

// begin starts an instruction, whose links are to follow the given ones.
func (l *linker) begin(links []Link) { l.first, l.role = len(links), Dst }

// enter goes on to the next read of the instruction.
func (l *linker) enter(access *Access) {
	if access.Role != l.role {
		l.role, l.origin = access.Role, access.Start
	}
}

// appendLinks adds the links from the writes at the given positions to an
// access, and reports whether there are more.
func (l *linker) appendLinks(links []Link, access *Access, positions []int32) (_ []Link, abridged bool) {
	fromEntry, isMacro := NewRoute(l.role, 0, int16(l.origin)), access.Start >= MacroBase && access.Start < FlagBase
	for _, position := range positions {
		link := Link{Entry, fromEntry}
		if position >= 0 {
			write := l.writes.At(position)
			link = Link{write.Instr, NewRoute(l.role, write.Role, int16(l.origin-write.origin))}
		} else if position != Entry {
			abridged = abridged || position == more
			continue
		}
		if isMacro {
			link.Route = link.Unshifted() // this precision lies apart from the operand's register
		}
		latest := &l.latest[link.Instr-Entry]
		if at := int(*latest); at >= l.first && at < len(links) && links[at].Instr == link.Instr {
			if links[at] == link || slices.Contains(links[l.first:], link) {
				continue
			}
		}
		*latest, links = int32(len(links)), append(links, link)
	}
	return links, abridged
}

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
