package catalog

import (
	"bytes"
	"slices"
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

// trial is how well each platform explains some code. The arrays are in the
// order of platforms.
type trial struct {
	words, tail int      // words that are not zero; bytes of an incomplete last one
	live        arch.Set // those that were tried to the end
	invalid     [arch.Count]int
	unexplained [arch.Count]int // valid, but with bits that the platform does not read and another does
	differs     [arch.Count]arch.Set
}

// try reads code as each platform would. It costs a fraction of decoding it,
// since sound code is judged by its telling words alone. If expected explains
// those, the other platforms are spared.
func try(code []byte, expected decode.Platform) trial {
	for _, among := range [...]arch.Set{arch.Only(expected), arch.All} {
		if among == 0 {
			continue
		}
		if t := (method{among: among, skim: true}).try(code); t.fewestFaults() == 0 {
			return t
		}
	}
	return tryAll(code, arch.All)
}

// tryAll reads every word. Even the right platform may start badly on damaged code.
func tryAll(code []byte, among arch.Set) trial {
	return method{among: among, patience: 64}.try(code)
}

// method is how hard a trial tries.
type method struct {
	among    arch.Set
	patience int // how far a platform may fall behind the best before it is given up
	// skim reads only the words that tell platforms apart: the prologue, sends
	// and compacted words. Half of all random words look compacted. It does
	// not find out where the platforms differ.
	skim bool
}

func (m method) try(code []byte) trial {
	const prologue = 32
	readings := memos.Get().(*memo)
	defer memos.Put(readings)
	t := trial{live: m.among}
	for len(code) >= 8 {
		if m.skim && t.words >= prologue {
			passed := ordinaryWords(code)
			if t.words, code = t.words+passed, code[16*passed:]; len(code) < 8 {
				break
			}
		}
		w, size := decode.Word{le.Uint64(code)}, 8
		if w[0]>>compactionBit&1 == 0 {
			if size = 16; len(code) < size {
				break
			}
			w[1] = le.Uint64(code[8:])
		}
		if code = code[size:]; w[0]|w[1] == 0 {
			continue
		}
		if t.words++; m.skim && t.words > prologue && !isTelling(w[0]) {
			continue
		}
		if r := readings.of(withoutRegisters(w), t.live, !m.skim); r.notable {
			t.add(r, m.patience)
		}
	}
	t.tail = len(code)
	return t
}

// isTelling reports whether a word is compacted or a send.
func isTelling(low uint64) bool {
	const send, sendc = 0x31, 0x32
	return low>>compactionBit&1 != 0 || low&opcodeMask-send <= sendc-send
}

// ordinaryWords counts the words at the start of code that are not telling, and not zero.
func ordinaryWords(code []byte) (n int) {
	for ; n+16 <= len(code); n += 16 {
		if low := le.Uint64(code[n : n+8]); low == 0 || isTelling(low) {
			break
		}
	}
	return n / 16
}

func (t *trial) add(r *reading, patience int) {
	for i, p := range every {
		if r.invalid.Has(p) {
			t.invalid[i]++
		} else if r.unexplained.Has(p) {
			t.unexplained[i]++
		}
		t.differs[i] |= r.differs[i]
	}
	fewest := t.fewestFaults()
	for i, p := range every {
		if t.faults(i) > fewest+patience {
			t.live &^= arch.Only(p)
		}
	}
}

func (t *trial) faults(i int) int { return 2*t.invalid[i] + t.unexplained[i] }

func (t *trial) fewestFaults() int {
	fewest := 2 * t.words
	for i, p := range every {
		if t.live.Has(p) {
			fewest = min(fewest, t.faults(i))
		}
	}
	return fewest
}

// best returns the platforms that leave the least unexplained.
func (t trial) best() arch.Set {
	var best arch.Set
	for i, p := range every {
		if t.live.Has(p) && t.faults(i) == t.fewestFaults() {
			best |= arch.Only(p)
		}
	}
	return best
}

// agree reports whether the platforms all read the code the same way.
func (t trial) agree(among arch.Set) bool {
	for i, p := range every {
		if among.Has(p) && t.differs[i]&among != 0 {
			return false
		}
	}
	return true
}

// mayBeCode reports whether some platform decodes at least half of the words.
func (t trial) mayBeCode() bool {
	return t.words > 0 && 2*t.invalid[t.best().Newest()-1] <= t.words
}

// plainlyCode is the stricter test, for a file that nobody called a kernel.
// One word among zeros is too little to go by, unless it is the whole file.
func (t trial) plainlyCode(size int) bool {
	isOneWord := t.words == 1 && t.tail == 0 && size <= 16
	return (t.words >= 2 || isOneWord) && 2*t.fewestFaults() <= t.words
}

// withoutOddPadding drops 8 zero bytes that are too few for a word. Zeros read
// as words of 16 bytes, so they remain when an odd number of instructions is compacted.
func withoutOddPadding(code region) region {
	n := len(code.data)
	if n <= 8 || n%8 != 0 || le.Uint64(code.data[n-8:]) != 0 {
		return code
	}
	// Eight bytes with the compaction bit end a word, be they all of it or its
	// upper half. After the last such, all words have 16 bytes.
	last := n
	for last > 0 && le.Uint64(code.data[last-8:])>>compactionBit&1 == 0 {
		last -= 8
	}
	return region{code.data[:n-(n-last)%16], code.at}
}

// These are in the same place on all platforms.
const (
	opcodeMask    = 0x7f
	compactionBit = 29
)

// withoutRegisters renames general registers to r0, since no platform minds
// which is meant. That leaves a kernel few distinct words.
func withoutRegisters(w decode.Word) decode.Word {
	low, high := w[0], w[1]
	if low>>compactionBit&1 != 0 {
		return w
	}
	// An operand has 16 bits: the third says that it is a general register, the top 8 which.
	const isGeneral, immediates = 1 << 2, 46
	general := high & [...]uint64{isGeneral | isGeneral<<32, 0, isGeneral, 0}[low>>immediates&3]
	if isThreeSource(low) && low>>immediates&3 == 0 {
		general |= high & (isGeneral << 48)
	}
	return decode.Word{low &^ (low & (isGeneral << 48) << 6 * 0xff), high &^ (general << 6 * 0xff)}
}

// isThreeSource knows the opcodes of add3, dpas, dpasw and mad, which fill most kernels.
func isThreeSource(low uint64) bool {
	opcode := low & opcodeMask
	return opcode == 0x52 || 0x59 <= opcode && opcode <= 0x5b
}

// reading is what the platforms make of one word.
type reading struct {
	tried, invalid, unexplained arch.Set
	differs                     [arch.Count]arch.Set // from which earlier ones
	notable                     bool                 // for any of the above
}

// memo remembers the readings of recent words.
type memo struct {
	entries [1 << memoBits]struct {
		word     decode.Word
		compared bool // differs is known
		reading
	}
	decoded [arch.Count]decode.Instruction
	text    [2][]byte
}

const memoBits = 12

var memos = sync.Pool{New: func() any {
	m := new(memo)
	clear(m.entries[:]) // a fresh page that is read before it is written faults twice
	return m
}}

func (m *memo) of(w decode.Word, among arch.Set, compare bool) *reading {
	e := &m.entries[(w[0]*0x9e3779b97f4a7c15+w[1]*0xbf58476d1ce4e5b9+w[1]>>32*0x94d049bb133111eb)>>(64-memoBits)]
	if e.word != w || e.tried&among != among || compare && !e.compared {
		e.word, e.compared, e.reading = w, compare, m.read(w, among, compare)
	}
	return &e.reading
}

func (m *memo) read(w decode.Word, among arch.Set, compare bool) reading {
	r := reading{tried: among}
	for i, p := range every {
		if !among.Has(p) {
			continue
		}
		in := &m.decoded[i]
		*in = arch.Decoder(p).DecodeWord(w)
		if in.Op == decode.Invalid {
			r.invalid |= arch.Only(p)
		} else if in.Foreign || hasUnexplainedMessage(in) {
			r.unexplained |= arch.Only(p)
		}
		for j, earlier := range every[:i] {
			if compare && among.Has(earlier) && !m.same(&m.decoded[j], in) {
				r.differs[i] |= arch.Only(earlier)
			}
		}
	}
	r.notable = r != reading{tried: among}
	return r
}

func hasUnexplainedMessage(in *decode.Instruction) bool {
	if in.Op != decode.Send && in.Op != decode.Sendc {
		return false
	}
	desc, exDesc := in.Message().Unexplained()
	return desc|exDesc != 0
}

// same reports whether two platforms' readings of a word have the same tokens.
func (m *memo) same(a, b *decode.Instruction) bool {
	plain := func(o decode.Operand) bool { return o.File <= decode.FileGRF && o.Kind != decode.Indirect }
	twin := *a
	twin.Platform, twin.Stray = b.Platform, b.Stray
	switch {
	case twin != *b:
		return false
	case a.Platform.RegisterSize() == b.Platform.RegisterSize() && a.Op != decode.Send && a.Op != decode.Sendc &&
		plain(a.Dst) && plain(a.Src[0]) && plain(a.Src[1]) && plain(a.Src[2]):
		return true
	}
	for i, in := range [...]*decode.Instruction{a, b} {
		m.text[i] = slices.DeleteFunc(decode.Syntax{}.Append(m.text[i][:0], in), func(c byte) bool { return c == ' ' })
	}
	return bytes.Equal(m.text[0], m.text[1])
}

var every = arch.Platforms()
