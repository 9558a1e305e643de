package flow

// Write is the part of a write access that lies in one cell.
type Write struct {
	Mask uint64
	// span is the union of the masks of this write and the ones before it, as
	// in a Fenwick tree. Kernels pack scalars into one register, so a search
	// may have thousands of unrelated writes to pass.
	span uint64

	Instr, block int32
	Ordinal      uint16 // of the access among its instruction's
	cell         uint16
	origin       Address // where its operand starts
	Role         Role
}

// Writes lists the writes to each cell, in code order.
type Writes struct {
	focus
	list  []Write
	start [Cells + 1]int32
	ever  [Cells]uint64
	// inOrder has the positions in code order; those of instruction i start at first[i].
	inOrder, first []int32
}

// IndexWrites lists the writes of g to the given cells.
func IndexWrites(g *Graph, cells *CellSet) *Writes { return indexWrites(g, focusOn(g, cells, 0)) }

func indexWrites(g *Graph, f focus) *Writes {
	w := &Writes{focus: f, first: make([]int32, len(g.Code)+1)}
	w.makeRoom()
	next := w.Cursor()
	for i := range int32(len(g.Code)) {
		if w.involves(i) {
			w.addAll(i, next)
		}
		w.first[i+1] = int32(len(w.inOrder))
	}
	for i, list := 0, w.list; i < len(list); i++ {
		if parent := i | (i + 1); parent < len(list) {
			list[parent].span |= list[i].span
		}
	}
	return w
}

// makeRoom counts the writes to each cell.
func (w *Writes) makeRoom() {
	var steps [Cells + 1]int32 // how many more writes each cell has than the one before
	for n, i := range w.graph.Originals {
		if w.apart[i] {
			continue
		}
		for accesses, times := w.graph.Accesses(i), w.graph.copies[n]; len(accesses) > 0; accesses = accesses[1:] {
			switch access := &accesses[0]; {
			case !access.IsWrite() || access.Traits&w.without != 0:
			case access.Size > 0 && access.Stride <= CellSize: // it skips no cell
				steps[access.Start/CellSize] += times
				steps[uint(access.End()+CellSize-1)/CellSize] -= times
			default:
				for cell := range access.Cells() {
					steps[cell] += times
					steps[cell+1] -= times
				}
			}
		}
	}
	var count int32
	for cell := range Cells {
		count += steps[cell]
		if w.start[cell+1] = w.start[cell]; w.cells[cell] {
			w.start[cell+1] += count
		}
	}
	w.list, w.inOrder = make([]Write, w.start[Cells]), make([]int32, 0, w.start[Cells])
}

// addAll lists the writes of instruction i.
func (w *Writes) addAll(i int32, next *Cursor) {
	write, accesses := Write{Instr: i, block: w.graph.Facts[i].Block}, w.graph.Accesses(i)
	for n := range accesses {
		access := &accesses[n]
		if !access.IsWrite() {
			continue
		}
		if access.Role != write.Role {
			write.Role, write.origin = access.Role, access.Start
		}
		if write.Ordinal = uint16(n); access.Traits&w.without == 0 {
			w.add(access, next, &write)
		}
	}
}

// add lists an access as a copy of write in each of its cells.
func (w *Writes) add(access *Access, next *Cursor, write *Write) {
	for cell, mask := range access.Cells() {
		if !w.cells[cell] {
			continue
		}
		part := &w.list[next[cell]]
		*part = *write
		part.Mask, part.span, part.cell = mask, mask, uint16(cell)
		w.inOrder = append(w.inOrder, next[cell])
		next[cell]++
		if access.Traits&Anywhere == 0 {
			w.ever[cell] |= mask
		}
	}
}

// between returns the positions of the writes by the instructions from start up to end, in code order.
func (w *Writes) between(start, end int32) []int32 { return w.inOrder[w.first[start]:w.first[end]] }

// A Cursor has, for each cell, the position after the last write before some instruction.
type Cursor [Cells]int32

// Cursor returns the cursor of the first instruction.
func (w *Writes) Cursor() *Cursor {
	cursor := Cursor(w.start[:])
	return &cursor
}

// Pass moves a cursor past instruction i.
func (w *Writes) Pass(cursor *Cursor, i int32) {
	for _, position := range w.between(i, i+1) {
		cursor[w.list[position].cell] = position + 1
	}
}

// Len is the number of writes. Their positions count from 0.
func (w *Writes) Len() int { return len(w.list) }

// At returns the write at a position.
func (w *Writes) At(position int32) *Write { return &w.list[position] }

// Access returns the access that the write at a position is part of.
func (w *Writes) Access(position int32) *Access {
	write := &w.list[position]
	return &w.graph.accesses[w.graph.Facts[write.Instr].firstAccess+int32(write.Ordinal)]
}

// Seek returns the position after the last write to cell before instruction i.
func (w *Writes) Seek(cell int, i int32) int32 {
	low, high := w.start[cell], w.start[cell+1]
	for low < high {
		if middle := low + (high-low)>>1; w.list[middle].Instr < i {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// Last returns the position of the last write to cell that lies before end,
// touches mask, and is by instruction floor or a later one. It is -1 if none is.
func (w *Writes) Last(cell int, mask uint64, floor, end int32) int32 {
	for i, start := end-1, w.start[cell]; i >= start; {
		switch write := &w.list[i]; {
		case write.Instr < floor:
			return -1
		case write.Mask&mask != 0:
			return i
		case write.span&mask == 0:
			i = i&(i+1) - 1
		default:
			i--
		}
	}
	return -1
}

// payloadRegisters is how many registers thread dispatch may fill.
const payloadRegisters = 16

// Inputs gives the addresses of cell whose value on entry means something:
// the thread's payload, and registers that are written nowhere. The rest is junk.
func (w *Writes) Inputs(cell int) uint64 {
	address, size := cell*CellSize, w.graph.Kernel.Platform.RegisterSize()
	switch {
	case address < payloadRegisters*size || address >= int(ControlBase):
		return ^uint64(0)
	case address >= int(FlagBase) && address < int(A0Base):
		size = 32 // bits of a flag register
	}
	var inputs uint64
	for at := 0; at < CellSize; at += size {
		if register := spanMask(at, at+size); w.ever[cell]&register == 0 {
			inputs |= register
		}
	}
	return inputs
}
