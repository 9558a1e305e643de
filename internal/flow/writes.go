package flow

import "sort"

// Write is the part of a write access that lies in one cell.
type Write struct {
	*Access
	Instr   int32
	Cell    uint16
	Ordinal uint16 // of the access among its instruction's
	Mask    uint64 // the addresses written, within the cell
	// span is the union of Mask and the masks of some writes before it, as in
	// a Fenwick tree. Kernels pack scalars into one register, so a search may
	// have thousands of unrelated writes to pass.
	span uint64
}

// Writes lists a kernel's writes by cell, and those to one cell in code order.
// A write is named by its position in that list.
type Writes struct {
	graph *Graph
	list  []Write
	start [Cells + 1]int32
	ever  [Cells]uint64 // the addresses that some instruction names as written
}

// IndexWrites lists the writes of g that have none of the given traits.
func IndexWrites(g *Graph, without Traits) *Writes {
	w := &Writes{graph: g}
	g.eachWrite(without, func(write Write) { w.start[write.Cell+1]++ })
	for cell := range Cells {
		w.start[cell+1] += w.start[cell]
	}
	w.list = make([]Write, w.start[Cells])
	next := w.start
	g.eachWrite(without, func(write Write) {
		w.list[next[write.Cell]] = write
		next[write.Cell]++
		if write.Traits&(Anywhere|Possible|Incidental) == 0 {
			w.ever[write.Cell] |= write.Mask
		}
	})
	for i := range w.list {
		if parent := i | (i + 1); parent < len(w.list) {
			w.list[parent].span |= w.list[i].span
		}
	}
	return w
}

func (g *Graph) eachWrite(without Traits, visit func(Write)) {
	for i := range int32(len(g.Code)) {
		accesses := g.Accesses(i)
		for n := range accesses {
			if a := &accesses[n]; a.IsWrite() && a.Traits&without == 0 {
				for cell, mask := range a.Cells() {
					visit(Write{Access: a, Instr: i, Cell: uint16(cell), Ordinal: uint16(n), Mask: mask, span: mask})
				}
			}
		}
	}
}

// Len is the number of writes.
func (w *Writes) Len() int { return len(w.list) }

// At returns the write at a position.
func (w *Writes) At(position int32) *Write { return &w.list[position] }

// To returns the writes to a cell.
func (w *Writes) To(cell int) []Write { return w.list[w.start[cell]:w.start[cell+1]] }

// Seek returns the position after the last write to cell before instruction i.
func (w *Writes) Seek(cell int, i int32) int32 {
	list := w.To(cell)
	return w.start[cell] + int32(sort.Search(len(list), func(n int) bool { return list[n].Instr >= i }))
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

// PayloadRegisters is how many registers thread dispatch may fill.
const PayloadRegisters = 16

// Inputs gives the addresses of cell whose value on entry means something: the
// thread's payload, and registers that are written nowhere. The rest are undefined.
func (w *Writes) Inputs(cell int) uint64 {
	address, size := cell*CellSize, w.graph.Kernel.Platform.RegisterSize()
	switch {
	case address < PayloadRegisters*size || address >= int(ControlBase):
		return ^uint64(0)
	case address >= int(FlagBase) && address < int(A0Base):
		size = flagBits
	}
	var inputs uint64
	for at := 0; at < CellSize; at += size {
		if register := spanMask(at, at+size); w.ever[cell]&register == 0 {
			inputs |= register
		}
	}
	return inputs
}
