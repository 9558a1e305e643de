package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// cells has a bit for each byte of the general registers.
type cells [int(flow.AccBase) / flow.CellSize]uint64

// A touch is what an instruction does to one cell.
type touch struct {
	mask uint64
	at   int32
	cell uint8
	kind touchKind
}

type touchKind uint8

const (
	reads   touchKind = iota
	starts            // writes a new value
	extends           // writes more of a value that nothing has read yet
)

// livePasses bounds how often, on average, each instruction is looked at.
const livePasses = 16

// liveness works out which bytes hold a value that may still be read.
type liveness struct {
	graph   *flow.Graph
	touches []touch
	first   []int32  // by block, its first touch
	entry   []*cells // by block, what is live at its start; nil for nothing
	counts  []uint16
	halves  bool // a cell is two registers
}

// liveRegisters returns how many registers are live after each instruction.
func liveRegisters(g *flow.Graph) []uint16 {
	l := liveness{
		graph: g, entry: make([]*cells, len(g.Blocks)), counts: make([]uint16, len(g.Code)),
		halves: g.Kernel.Platform.RegisterSize() < flow.CellSize,
	}
	l.listTouches()
	settled := make([]bool, len(g.Blocks))
	work := livePasses * (len(g.Code) + len(g.Blocks))
	// Taking the last unsettled block first finishes a loop before the code above it.
	for b := len(g.Blocks) - 1; b >= 0; b-- {
		if work--; settled[b] {
			continue
		}
		block := &g.Blocks[b]
		settled[b], work = true, work-int(block.End-block.Start)
		if l.update(b) && work > 0 {
			for _, pred := range block.Preds {
				settled[pred], b = false, max(b, int(pred)+1)
			}
		}
	}
	return l.counts
}

// listTouches decides which writes start a value. Whether a predicated or
// masked write covers all that is read later cannot be known; taking it never
// to would keep most registers live from the top of the kernel.
func (l *liveness) listTouches() {
	g := l.graph
	l.touches, l.first = make([]touch, 0, 4*len(g.Code)), make([]int32, len(g.Blocks)+1)
	var unread, seen cells
	for i := range int32(len(g.Code)) {
		for _, access := range g.Accesses(i) {
			if !inRegisters(access) || access.Size > flow.CellSize && isUpperBound(g, i, access) {
				continue
			}
			partial := access.Traits&(flow.Conditional|flow.Masked) != 0
			for cell, mask := range access.Cells() {
				t := touch{mask: mask, at: i, cell: uint8(cell)}
				switch {
				case !access.IsWrite():
					unread[cell] &^= mask
				case partial && unread[cell]&mask != 0:
					t.kind, unread[cell] = extends, unread[cell]|mask
				default:
					t.kind, unread[cell] = starts, unread[cell]|mask
					t.mask |= l.unusedSoFar(cell, mask, seen[cell])
				}
				seen[cell] |= mask
				l.touches = append(l.touches, t)
			}
		}
		l.first[g.Facts[i].Block+1] = int32(len(l.touches))
	}
}

// unusedSoFar gives the whole of the registers that mask is the first to touch,
// outside the thread's payload: their other bytes are junk, even if they are read.
func (l *liveness) unusedSoFar(cell int, mask, seen uint64) (whole uint64) {
	const payload, low = 16, 1<<32 - 1
	if cell*flow.CellSize < payload*l.graph.Kernel.Platform.RegisterSize() {
		return 0
	}
	registers := [...]uint64{^uint64(0), 0}
	if l.halves {
		registers = [...]uint64{low, low << 32}
	}
	for _, register := range registers {
		if mask&register != 0 && seen&register == 0 {
			whole |= register
		}
	}
	return whole
}

// update recounts block b, and reports whether what is live at its start changed.
func (l *liveness) update(b int) bool {
	block := &l.graph.Blocks[b]
	var live cells
	for _, succ := range block.Succs {
		if entry := l.entry[succ]; entry != nil {
			for cell, mask := range entry {
				live[cell] |= mask
			}
		}
	}
	count := 0
	for _, mask := range &live {
		count += l.registersIn(mask)
	}
	touches := l.touches[l.first[b]:l.first[b+1]]
	for i := block.End - 1; i >= block.Start; i-- {
		l.counts[i] = uint16(count)
		for ; len(touches) > 0 && touches[len(touches)-1].at == i; touches = touches[:len(touches)-1] {
			t := &touches[len(touches)-1]
			count -= l.registersIn(live[t.cell])
			if t.kind == reads {
				live[t.cell] |= t.mask
			} else if t.kind == starts {
				live[t.cell] &^= t.mask
			}
			count += l.registersIn(live[t.cell])
		}
	}
	return l.store(b, &live)
}

// store keeps what is live at the start of block b. Jump tables make many
// blocks that only lead on, and those share their successor's set.
func (l *liveness) store(b int, live *cells) (changed bool) {
	if old := l.entry[b]; old != nil && *old == *live {
		return false
	}
	if block := &l.graph.Blocks[b]; l.graph.Code[block.Start].Op == decode.Jmpi && len(block.Succs) == 1 {
		l.entry[b] = l.entry[block.Succs[0]]
		return l.entry[b] != nil
	}
	l.entry[b] = new(*live)
	return true
}

func (l *liveness) registersIn(mask uint64) int {
	if l.halves {
		return int(min(mask>>32, 1) + min(mask<<32, 1))
	}
	return int(min(mask, 1))
}
