package stats

import (
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// livePasses bounds how often, on average, each instruction is looked at.
const livePasses = 16

// A liveSet is the bytes that hold a value that may still be read.
type liveSet struct {
	bytes     byteSet
	registers int // how many have such a byte
}

// liveness is the usual backward analysis: a use makes its bytes live, a
// definition ends that, and a block ends with what is live at the start of any
// successor. It settles one stretch of code at a time, from the end upwards, so
// that only the sets that a predecessor may still ask for are kept.
type liveness struct {
	*values
	graph  *flow.Graph
	counts []uint16
	work   int

	entry   []*liveSet // by block: what is live at its start
	settled []bool

	unwritten byteSet // the registers of firsts[written:]
	written   int
}

// liveRegisters returns how many registers are live after each instruction.
func liveRegisters(g *flow.Graph, v *values) []uint16 {
	l := liveness{
		values: v, graph: g, counts: make([]uint16, len(g.Code)), written: len(v.firsts),
		entry: make([]*liveSet, len(g.Blocks)), settled: make([]bool, len(g.Blocks)),
		work: livePasses * (len(g.Code) + len(g.Blocks)),
	}
	for last := int32(len(g.Blocks)) - 1; last >= 0; {
		first := last // of a stretch that no backward edge leaves
		for b := last; b >= first; b-- {
			for _, succ := range g.Blocks[b].Succs {
				first = min(first, succ)
			}
		}
		l.settle(first, last)
		l.release(first, last)
		last = first - 1
	}
	return l.counts
}

// settle updates some blocks until nothing changes. Taking the last unsettled
// one first finishes a loop before the code above it.
func (l *liveness) settle(first, last int32) {
	for b := last; b >= first; b-- {
		if l.work--; l.settled[b] {
			continue
		}
		block := &l.graph.Blocks[b]
		l.settled[b], l.work = true, l.work-int(block.End-block.Start)-len(block.Succs)
		if l.update(b) && l.work > 0 {
			for _, pred := range block.Preds {
				l.settled[pred], b = false, max(b, pred+1)
			}
		}
	}
}

// release drops the sets that only the given blocks still needed.
func (l *liveness) release(first, last int32) {
	for b := first; b <= last; b++ {
		if len(l.graph.Blocks[b].Preds) == 0 {
			l.entry[b] = nil
		}
		for _, succ := range l.graph.Blocks[b].Succs {
			if l.graph.Blocks[succ].Preds[0] == b {
				l.entry[succ] = nil
			}
		}
	}
}

// update recounts block b, and reports whether what is live at its start changed.
func (l *liveness) update(b int32) bool {
	block, live := &l.graph.Blocks[b], new(liveSet)
	for _, succ := range block.Succs {
		if set := l.entry[succ]; set != nil {
			for cell, mask := range &set.bytes {
				live.bytes[cell] |= mask
			}
		}
	}
	if block.Loop < 0 {
		l.dropUnwritten(&live.bytes, block.End)
	}
	for _, mask := range &live.bytes {
		live.registers += l.registersIn(mask)
	}
	for i := block.End - 1; i >= block.Start; i-- {
		l.counts[i] = uint16(live.registers)
		for _, a := range slices.Backward(l.accesses[l.ends[i]:l.ends[i+1]]) {
			l.rewind(live, &a)
		}
	}
	old := l.entry[b]
	l.entry[b] = live
	return old == nil && live.registers > 0 || old != nil && *old != *live
}

// dropUnwritten takes out the registers that are first written at instruction i
// or later. A path may skip that write, but they hold nothing before it.
func (l *liveness) dropUnwritten(live *byteSet, i int32) {
	for ; l.written > 0 && l.firsts[l.written-1].at >= i; l.written-- {
		l.unwritten.add(&l.firsts[l.written-1].Access)
	}
	for ; l.written < len(l.firsts) && l.firsts[l.written].at < i; l.written++ {
		l.unwritten.remove(&l.firsts[l.written].Access)
	}
	for cell, mask := range &l.unwritten {
		live[cell] &^= mask
	}
}

// rewind takes a set from after an access to before it.
func (l *liveness) rewind(live *liveSet, a *flow.Access) {
	for cell, mask := range a.Cells() {
		before := live.bytes[cell] | mask
		if a.IsWrite() {
			before &^= mask
		}
		live.registers += l.registersIn(before) - l.registersIn(live.bytes[cell])
		live.bytes[cell] = before
	}
}

// registersIn counts the registers of one cell that have a byte in mask.
func (l *liveness) registersIn(mask uint64) (n int) {
	for ; mask != 0; mask >>= l.registerSize {
		if mask<<(flow.CellSize-l.registerSize) != 0 {
			n++
		}
	}
	return n
}
