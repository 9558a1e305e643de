package stats

import "github.com/xeisa/xeisa/internal/flow"

const dword = 4

// dwords has a bit for each dword of the general registers.
type dwords [words]uint64

const words = int(flow.AccBase) / dword / 64

// A touch is what an instruction does to some adjacent dwords in one word of a
// set. From the top, its bytes are the word, the last bit, the first, and the actions.
type touch uint32

// The actions.
const (
	reads  touch = 1 << iota
	starts       // it writes a new value
	closes       // it is its instruction's last touch
)

// touchOf returns the touch of the dwords from first to last, as far as they lie in first's word.
func touchOf(first, last uint, action touch) touch {
	return touch(first/64<<24|min(last, first|63)%64<<16|first%64<<8) | action
}

func (t touch) word() int    { return int(t>>24) % words }
func (t touch) mask() uint64 { return 2<<(t>>16%64) - 1<<(t>>8%64) }

// A birth is the first write to some registers.
type birth struct {
	touch
	at int32
}

// A touchList has the touches of a kernel in code order, at least one for each instruction.
type touchList struct {
	touches []touch
	ends    []int32 // 0, then where the touches of each block end
	births  []birth

	perRegister  int // dwords
	unread, seen dwords
}

// read adds the touches of a read.
func (l *touchList) read(start, end int) {
	for first, last := uint(start)/dword, uint(end-1)/dword; first <= last; first = first | 63 + 1 {
		t := touchOf(first, last, reads)
		l.unread[t.word()] &^= t.mask()
		l.seen[t.word()] |= t.mask()
		l.touches = append(l.touches, t)
	}
}

// write adds the touches of a write. Whether a partial one covers all that is
// read later cannot be known, and taking it never to would keep most registers
// live from the top. So it starts a value unless an unread one is there already.
func (l *touchList) write(i int32, a *flow.Access) {
	start, end := int(a.Start), a.End()
	partial := a.Traits&(flow.Conditional|flow.Masked) != 0 || a.Count > 1 || a.Size < dword
	if a.Count > 1 { // the gaps belong to the same value
		start -= int(a.Start % a.Stride)
		end = min(start+int(a.Count)*int(a.Stride), int(flow.AccBase))
	}
	for first, last := uint(start)/dword, uint(end-1)/dword; first <= last; first = first | 63 + 1 {
		t := touchOf(first, last, starts)
		mask := t.mask()
		if l.seen[t.word()]&mask == 0 {
			l.touches = append(l.touches, l.widened(i, t))
		} else if !partial || l.unread[t.word()]&mask == 0 {
			l.touches = append(l.touches, t)
		}
		l.unread[t.word()] |= mask
		l.seen[t.word()] |= mask
	}
}

// widened gives the first write to a register the whole of it: outside the
// thread's payload, its other bytes are junk even if they are read.
func (l *touchList) widened(i int32, t touch) touch {
	const payload = 16 // registers
	within := touch(l.perRegister - 1)
	whole := t&^(within<<8) | within<<16
	if t.word()*64 < payload*l.perRegister || l.seen[t.word()]&whole.mask() != 0 {
		return t
	}
	l.births = append(l.births, birth{whole, i})
	return whole
}

// endInstruction follows the touches of each instruction.
func (l *touchList) endInstruction() {
	if n := len(l.touches); n > 0 && l.touches[n-1]&closes == 0 {
		l.touches[n-1] |= closes
	} else {
		l.touches = append(l.touches, closes)
	}
}
