package stats

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/flow"
)

const dword = 4

// dwords has a bit for each dword of the general registers.
type dwords [int(flow.AccBase) / dword / 64]uint64

// A touch is what an instruction does to the dwords in one word of a set.
type touch struct {
	at     int32
	word   uint8
	starts bool // it writes a new value; else it reads
	span   span
}

// A span is some adjacent bits of a word.
type span struct{ first, last uint8 }

func (s span) mask() uint64 { return ^uint64(0) << (s.first % 64) & (^uint64(0) >> (63 - s.last%64)) }

// livePasses bounds how often, on average, each instruction is looked at.
const livePasses = 16

// liveness works out which dwords hold a value that may still be read.
type liveness struct {
	graph   *flow.Graph
	touches []touch
	first   []int32  // by block, its first touch
	entry   []dwords // by block, what is live at its start
	counts  []uint16

	perRegister  int     // dwords
	tops         uint64  // the last bit of each register in a word
	unread, seen dwords  // while listing touches
	births       []touch // each register's first write, in code order
}

// liveRegisters returns how many registers are live after each instruction.
func liveRegisters(g *flow.Graph) []uint16 {
	l := liveness{
		graph: g, entry: make([]dwords, len(g.Blocks)), counts: make([]uint16, len(g.Code)),
		perRegister: g.Kernel.Platform.RegisterSize() / dword,
	}
	for top := l.perRegister - 1; top < 64; top += l.perRegister {
		l.tops |= 1 << top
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

func (l *liveness) listTouches() {
	g := l.graph
	l.touches, l.first = make([]touch, 0, 3*len(g.Code)), make([]int32, len(g.Blocks)+1)
	for i := range int32(len(g.Code)) {
		for _, access := range g.Accesses(i) {
			if inRegisters(access) && !(access.Size > flow.CellSize && isUpperBound(g, i, access)) {
				l.list(i, access)
			}
		}
		l.first[g.Facts[i].Block+1] = int32(len(l.touches))
	}
}

// list adds the touches of an access. Whether a partial write covers all that
// is read later cannot be known, and taking it never to would keep most registers
// live from the top. So it starts a value unless an unread one is there already.
func (l *liveness) list(i int32, a flow.Access) {
	start, end := int(a.Start), a.End()
	partial := a.Traits&(flow.Conditional|flow.Masked) != 0 || a.Count > 1 || a.Size < dword
	if a.Count > 1 && a.IsWrite() { // the gaps belong to the same value
		start -= start % int(a.Stride)
		end = min(start+int(a.Count)*int(a.Stride), int(flow.AccBase))
	}
	for first, last := start/dword, (end-1)/dword; first <= last; first = first | 63 + 1 {
		t := touch{i, uint8(first / 64), a.IsWrite(), span{uint8(first % 64), uint8(min(last, first|63) % 64)}}
		mask, unread := t.span.mask(), &l.unread[t.word]
		if !t.starts {
			*unread &^= mask
			l.touches = append(l.touches, t)
		} else {
			if !partial || *unread&mask == 0 {
				l.touches = append(l.touches, l.widened(t))
			}
			*unread |= mask
		}
		l.seen[t.word] |= mask
	}
}

// widened gives the first write to a register the whole of it: outside the
// thread's payload, its other bytes are junk even if they are read.
func (l *liveness) widened(t touch) touch {
	const payload = 16 // registers
	whole := t
	whole.span = span{t.span.first &^ uint8(l.perRegister-1), t.span.last | uint8(l.perRegister-1)}
	if int(t.word)*64 < payload*l.perRegister || l.seen[t.word]&whole.span.mask() != 0 {
		return t
	}
	l.births = append(l.births, whole)
	return whole
}

// update recounts block b, and reports whether what is live at its start changed.
func (l *liveness) update(b int) bool {
	block := &l.graph.Blocks[b]
	var live dwords
	for _, succ := range block.Succs {
		for word, mask := range &l.entry[succ] {
			live[word] |= mask
		}
	}
	// A path may skip a register's first write, but it holds nothing before that.
	for n := len(l.births) - 1; n >= 0 && l.births[n].at >= block.End && block.Loop < 0; n-- {
		live[l.births[n].word] &^= l.births[n].span.mask()
	}
	count := 0
	for _, mask := range &live {
		count += l.registersIn(mask)
	}
	touches := l.touches[l.first[b]:l.first[b+1]]
	for i := block.End - 1; i >= block.Start; i-- {
		l.counts[i] = uint16(count)
		for ; len(touches) > 0 && touches[len(touches)-1].at == i; touches = touches[:len(touches)-1] {
			t := touches[len(touches)-1]
			before := live[t.word]
			after := before | t.span.mask()
			if t.starts {
				after &^= t.span.mask()
			}
			live[t.word], count = after, count+l.registersIn(after)-l.registersIn(before)
		}
	}
	changed := l.entry[b] != live
	l.entry[b] = live
	return changed
}

// registersIn counts the registers that have a bit in mask: adding all ones
// below a register's top bit carries into it if any of those is set.
func (l *liveness) registersIn(mask uint64) int {
	return bits.OnesCount64((mask&^l.tops + ^l.tops | mask) & l.tops)
}
