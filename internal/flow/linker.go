package flow

import (
	"math"
	"slices"
)

// A linker goes through the code, and links each read to its definitions.
type linker struct {
	*reaching
	cells [Cells]cellState

	links []Link
	// latest has the index of each writer's latest link, from Entry on. It may be out of date.
	latest []int32

	// These are of the instruction and the access at hand.
	first  int // the instruction's first link
	doubts doubts
	role   Role
	origin Address // where the operand starts
	apart  bool    // the access is to a macro's precision, which lies apart from the operand's register
}

// cellState is what a cell holds before the instruction at hand.
type cellState struct {
	version version
	block   int32 // in which version holds
	end     int32 // the position after the writes so far
}

func newLinker(g *Graph, cells *CellSet) *linker {
	l := &linker{reaching: newReaching(g, indexWrites(g, focusOn(g, cells, unlinked))), latest: make([]int32, len(g.Code)+1)}
	for cell := range l.cells {
		l.cells[cell] = cellState{block: -1, end: l.writes.start[cell]}
	}
	return l
}

func (l *linker) passWrites(i int32) {
	for _, position := range l.writes.between(i, i+1) {
		write := l.writes.At(position)
		l.cells[write.cell] = cellState{position, write.block, position + 1}
	}
}

// linkReads adds the links into instruction i of block b.
func (l *linker) linkReads(i, b int32) {
	l.first, l.doubts, l.role = len(l.links), doubts{}, Dst
	for accesses := l.graph.Accesses(i); len(accesses) > 0 && !accesses[0].IsWrite(); accesses = accesses[1:] {
		access := &accesses[0]
		if access.Role != l.role {
			l.role, l.origin = access.Role, access.Start
		}
		if access.Traits&unlinked == 0 {
			l.linkRead(access, b)
		}
	}
}

func (l *linker) linkRead(access *Access, b int32) {
	l.apart = access.IsMacro()
	for cell, mask := range access.Cells() {
		if !l.writes.cells[cell] {
			continue
		}
		state := &l.cells[cell]
		if state.block != b {
			state.block, state.version = b, l.atStart(b, cell)
		}
		if l.covers(state.version, mask) {
			l.linkWrite(l.writes.At(state.version))
		} else {
			l.linkDefinitions(b, cell, mask, state.end, state.end)
		}
	}
}

func (l *linker) kept(i int32) []Link {
	l.links, l.first = l.links[:0], 0
	for _, position := range l.writes.between(i, i+1) {
		write := l.writes.At(position)
		if access := l.writes.Access(position); access.Traits&(Conditional|Masked) != 0 {
			cell := int(write.cell)
			for position > l.writes.start[cell] && l.writes.At(position-1).Instr == i {
				position--
			}
			l.role, l.origin, l.apart = write.Role, write.origin, access.IsMacro()
			l.linkDefinitions(write.block, cell, write.Mask, position, math.MaxInt32)
		}
	}
	return l.links
}

// linkDefinitions links all that reaches a read in block b, where end is the
// position after the writes that precede it. Beside junk, writes from position
// limit on are left out: that is junk in a loop's first round, and in the next
// what the register was last used for.
func (l *linker) linkDefinitions(b int32, cell int, mask uint64, end, limit int32) {
	for floor := l.blocks[b].Start; ; { // as inBlock, which is slower for its list
		if end = l.writes.Last(cell, mask, floor, end); end < 0 {
			break
		}
		write := l.writes.At(end)
		l.linkWrite(write)
		if mask &^= write.Mask; mask == 0 {
			return
		}
	}
	positions, hasJunk := l.definitions(question{mask, int32(cell), l.atStart(b, cell)})
	for _, position := range positions {
		switch {
		case position >= 0:
			if position < limit || !hasJunk {
				l.linkWrite(l.writes.At(position))
			}
		case position == Entry:
			l.linkWrite(&Write{Instr: Entry})
		case position == junk:
			l.doubts.junk |= 1 << l.role
		default:
			l.doubts.abridged |= 1 << l.role
		}
	}
}

// linkWrite adds a link from write, unless the instruction has it already.
func (l *linker) linkWrite(write *Write) {
	link := Link{write.Instr, NewRoute(l.role, write.Role, int16(l.origin-write.origin))}
	if l.apart {
		link.Route = link.Unshifted()
	}
	latest := &l.latest[link.Instr-Entry]
	if at := int(*latest); at >= l.first && uint(at) < uint(len(l.links)) && l.links[at].Instr == link.Instr {
		if l.links[at] == link || slices.Contains(l.links[l.first:], link) {
			return
		}
	}
	*latest = int32(len(l.links))
	l.links = append(l.links, link)
}
