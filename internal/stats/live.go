package stats

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/flow"
)

// livePasses bounds how often, on average, each instruction is looked at.
const livePasses = 16

// A liveSet is the dwords that hold a value that may still be read.
type liveSet struct {
	dwords
	registers int // how many have such a dword
}

// liveness works out what is live, from the end of the code upwards.
type liveness struct {
	*touchList
	graph  *flow.Graph
	counts []uint16
	tops   uint64 // the last bit of each register in a word
	words  int    // of a set, up to the last that is in use
	work   int

	// entry has, by block, what is live at its start, for as long as a
	// predecessor may ask. Then the set is spare, so that few are ever made.
	entry   []*liveSet
	spare   []*liveSet
	settled []bool

	unborn dwords // the registers of births[born:]
	born   int
}

// liveRegisters returns how many registers are live after each instruction.
func liveRegisters(g *flow.Graph, list *touchList) []uint16 {
	l := liveness{
		touchList: list, graph: g, counts: make([]uint16, len(g.Code)), born: len(list.births),
		entry: make([]*liveSet, len(g.Blocks)), settled: make([]bool, len(g.Blocks)),
		work: livePasses * (len(g.Code) + len(g.Blocks)),
	}
	for l.words = words; l.words > 0 && l.seen[l.words-1] == 0; {
		l.words--
	}
	for top := l.perRegister - 1; top < 64; top += l.perRegister {
		l.tops |= 1 << top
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
		l.settled[b], l.work = true, l.work-int(block.End-block.Start)
		if l.update(b) && l.work > 0 {
			for _, pred := range block.Preds {
				l.settled[pred], b = false, max(b, pred+1)
			}
		}
	}
}

// release takes back the sets that only the given blocks still needed.
func (l *liveness) release(first, last int32) {
	for b := first; b <= last; b++ {
		if len(l.graph.Blocks[b].Preds) == 0 {
			l.replace(b, nil)
		}
		for _, succ := range l.graph.Blocks[b].Succs {
			if l.graph.Blocks[succ].Preds[0] == b {
				l.replace(succ, nil)
			}
		}
	}
}

func (l *liveness) replace(b int32, set *liveSet) {
	if old := l.entry[b]; old != nil {
		l.spare = append(l.spare, old)
	}
	l.entry[b] = set
}

// update recounts block b, and reports whether what is live at its start changed.
func (l *liveness) update(b int32) bool {
	block := &l.graph.Blocks[b]
	live := l.joined(block.Succs)
	if block.Loop < 0 {
		l.dropUnborn(live, block.End)
	}
	l.rewind(live, l.touches[l.ends[b]:l.ends[b+1]], l.counts[block.Start:block.End])
	old := l.entry[b]
	l.replace(b, live)
	if old == nil {
		return live.registers > 0
	}
	return old.dwords != live.dwords
}

// joined returns a new set of what is live at the start of any of the blocks.
func (l *liveness) joined(blocks []int32) *liveSet {
	if len(l.spare) == 0 {
		l.spare = append(l.spare, new(liveSet))
	}
	live, empty := l.spare[len(l.spare)-1], true
	l.spare = l.spare[:len(l.spare)-1]
	for _, b := range blocks {
		switch set := l.entry[b]; {
		case set == nil:
		case empty:
			*live, empty = *set, false
		default:
			l.unite(live, set)
		}
	}
	if empty {
		*live = liveSet{}
	}
	return live
}

func (l *liveness) unite(live, other *liveSet) {
	for word, mask := range other.dwords[:l.words] {
		if mask&^live.dwords[word] != 0 {
			l.change(live, word, live.dwords[word]|mask)
		}
	}
}

// dropUnborn takes out the registers that are first written at instruction i
// or later. A path may skip that write, but they hold nothing before it.
func (l *liveness) dropUnborn(live *liveSet, i int32) {
	for ; l.born > 0 && l.births[l.born-1].at >= i; l.born-- {
		l.unborn[l.births[l.born-1].word()] |= l.births[l.born-1].mask()
	}
	for ; l.born < len(l.births) && l.births[l.born].at < i; l.born++ {
		l.unborn[l.births[l.born].word()] &^= l.births[l.born].mask()
	}
	if l.born == len(l.births) {
		return
	}
	for word, mask := range l.unborn[:l.words] {
		if mask&live.dwords[word] != 0 {
			l.change(live, word, live.dwords[word]&^mask)
		}
	}
}

func (l *liveness) change(live *liveSet, word int, mask uint64) {
	live.registers += bits.OnesCount64(topsOf(mask, l.tops)) - bits.OnesCount64(topsOf(live.dwords[word], l.tops))
	live.dwords[word] = mask
}

// rewind takes a set from the end of a block to its start, and fills in the counts on the way.
func (l *liveness) rewind(live *liveSet, touches []touch, counts []uint16) {
	count, tops, i := live.registers, l.tops, len(counts)
	for n := len(touches) - 1; n >= 0; n-- {
		t := touches[n]
		if t&closes != 0 {
			i--
			counts[i] = uint16(count)
		}
		word := &live.dwords[t.word()]
		before, after := *word, *word|t.mask()
		if t&reads == 0 {
			after = before &^ t.mask()
		}
		if after != before && t != closes {
			change := bits.OnesCount64(topsOf(after, tops) ^ topsOf(before, tops))
			if after < before {
				change = -change
			}
			*word, count = after, count+change
		}
	}
	live.registers = count
}

// topsOf has the top bits of the registers that have a bit in mask: adding all ones
// below a register's top bit carries into it if any of those is set.
func topsOf(mask, tops uint64) uint64 { return (mask&^tops + ^tops | mask) & tops }
