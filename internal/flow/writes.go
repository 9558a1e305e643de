package flow

import "slices"

// Write is the part of a write access that lies in one cell.
type Write struct {
	Mask    uint64
	Instr   int32
	Ordinal uint16 // of the access among its instruction's
	Role    Role

	// span is the union of the masks of this write and the ones before it, as
	// in a Fenwick tree. Kernels pack scalars into one register, so a search
	// may have thousands of unrelated writes to pass.
	span uint64
}

// Writes lists the writes to each cell, in code order.
type Writes struct {
	graph *Graph
	list  []Write
	start [Cells + 1]int32
	ever  [Cells]uint64
}

// IndexWrites lists the writes of g, leaving out those with any of the given traits.
func IndexWrites(g *Graph, without Traits) *Writes {
	w := &Writes{graph: g}
	for _, access := range g.accesses {
		if access.IsWrite() && access.Traits&without == 0 {
			for cell := range access.Cells() {
				w.start[cell+1]++
			}
		}
	}
	for cell := range Cells {
		w.start[cell+1] += w.start[cell]
	}
	w.list = make([]Write, w.start[Cells])
	next := w.start
	for i := range int32(len(g.Code)) {
		for ordinal, access := range g.Accesses(i) {
			if !access.IsWrite() || access.Traits&without != 0 {
				continue
			}
			for cell, mask := range access.Cells() {
				w.list[next[cell]] = Write{Mask: mask, Instr: i, Ordinal: uint16(ordinal), Role: access.Role, span: mask}
				next[cell]++
				if access.Traits&Anywhere == 0 {
					w.ever[cell] |= mask
				}
			}
		}
	}
	for i := range w.list {
		if parent := i | (i + 1); parent < len(w.list) {
			w.list[parent].span |= w.list[i].span
		}
	}
	return w
}

// Len is the number of writes. Their positions count from 0.
func (w *Writes) Len() int { return len(w.list) }

// At returns the write at a position.
func (w *Writes) At(position int32) *Write { return &w.list[position] }

// Access returns the access that the write at a position is part of.
func (w *Writes) Access(position int32) Access {
	write := &w.list[position]
	return w.graph.Accesses(write.Instr)[write.Ordinal]
}

// Seek returns the position after the last write to cell before instruction i.
func (w *Writes) Seek(cell int, i int32) int32 {
	n, _ := slices.BinarySearchFunc(w.list[w.start[cell]:w.start[cell+1]], i, func(write Write, i int32) int {
		return int(write.Instr - i)
	})
	return w.start[cell] + int32(n)
}

// Last returns the position of the last write to cell that lies before end,
// touches mask, and is by instruction floor or a later one. It is -1 if none is.
func (w *Writes) Last(cell int, mask uint64, floor, end int32) int32 {
	for i := end - 1; i >= w.start[cell] && w.list[i].Instr >= floor; {
		switch write := &w.list[i]; {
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
