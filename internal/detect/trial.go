package detect

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
)

// A Trial is how well each platform explains some code. Each word is decoded
// as every platform would. One that a platform refuses counts twice against it,
// and one with bits that it does not read, though another does, counts once.
type Trial struct {
	words, Tail int      // words that are not zero; bytes of an incomplete last one
	live        arch.Set // those that were tried to the end
	listed      bool     // it is of a listing, and complete

	sends, newerSends int // words with the opcode of a send, and of Xe3P's sendg

	// These are by platform.
	invalid, unexplained [arch.Count + 1]int
	differs              [arch.Count + 1]arch.Set // the older ones that read some word differently
}

// The opcodes of sends. Those after sendc are Xe3P's.
const opcodeMask, send, sendc, lastSendg = 0x7f, 0x31, 0x32, 0x36

var every = arch.Platforms()

// Try costs a fraction of decoding the code, since sound code is judged by its
// telling words alone. If expected explains those, the other platforms are spared.
func Try(code []byte, expected decode.Platform) Trial {
	for _, among := range [...]arch.Set{arch.Only(expected), arch.All} {
		if among == 0 {
			continue
		}
		if t := skim(code, among); t.fewestFaults() == 0 && !t.missesExtension(code) {
			return t
		}
	}
	return tryAll(code, arch.All)
}

// skim reads only the words that tell platforms apart: the prologue, sends and
// compacted words. Half of all random words look compacted. It does not find
// out where the platforms differ, and it stops once none explains all.
func skim(code []byte, among arch.Set) Trial {
	const prologue = 32
	t := Trial{live: among}
	for w := range t.wordsOf(code) {
		if opcode := w[0] & opcodeMask; t.words <= prologue || w[0]>>container.CompactionBit&1 != 0 || opcode >= send && opcode <= lastSendg {
			if t.judge(w, 0); t.fewestFaults() > 0 {
				break
			}
		}
	}
	return t
}

// missesExtension reports whether a skim may have passed over a word that only an
// extension has. Those can be of any kind, so the platform that it extends reads them all.
func (t *Trial) missesExtension(code []byte) bool {
	for _, p := range t.best().Extensions().Members() {
		for in := range arch.Decoder(arch.Of(p).Extends).Instructions(code) {
			if in.Op == decode.Invalid || in.Foreign {
				return true
			}
		}
	}
	return false
}

// tryAll reads every word, unless so many are undecodable that the rest can be spared.
func tryAll(code []byte, among arch.Set) Trial {
	const patience = 64 // even the right platform may start badly on damaged code
	const hopeless = 1 << 16
	t := Trial{live: among}
	for w := range t.wordsOf(code) {
		t.compare(w)
		if t.judge(w, patience); t.words%hopeless == 0 && !t.MayBeCode() {
			break
		}
	}
	return t
}

// wordsOf yields and counts the words that are not zero.
func (t *Trial) wordsOf(code []byte) iter.Seq[decode.Word] {
	return func(yield func(decode.Word) bool) {
		for len(code) >= 8 {
			w, size := decode.Word{binary.LittleEndian.Uint64(code)}, 8
			if w[0]>>container.CompactionBit&1 == 0 {
				if size = 16; len(code) < size {
					break
				}
				w[1] = binary.LittleEndian.Uint64(code[8:])
			}
			if code = code[size:]; w[0]|w[1] == 0 {
				continue
			}
			if t.words++; !yield(w) {
				return
			}
		}
		t.Tail = len(code)
	}
}

// compare notes which of the live platforms read a word differently.
func (t *Trial) compare(w decode.Word) {
	for i, p := range every {
		for _, older := range every[:i] {
			if t.live.Has(p) && t.live.Has(older) && !t.differs[p].Has(older) && !readAlike(w, older, p) {
				t.differs[p] |= arch.Only(older)
			}
		}
	}
}

// judge counts a word's faults, and gives up the platforms that have fallen
// further behind the best than patience allows.
func (t *Trial) judge(w decode.Word, patience int) {
	if opcode := w[0] & opcodeMask; opcode == send || opcode == sendc {
		t.sends++
	} else if opcode > sendc && opcode <= lastSendg {
		t.newerSends++
	}
	sound := true
	for _, p := range every {
		if !t.live.Has(p) {
			continue
		}
		if in := arch.Decoder(p).DecodeWord(w); in.Op == decode.Invalid {
			t.invalid[p], sound = t.invalid[p]+1, false
		} else if in.Foreign || hasUnexplainedMessage(&in) {
			t.unexplained[p], sound = t.unexplained[p]+1, false
		}
	}
	if sound {
		return
	}
	fewest := t.fewestFaults()
	for _, p := range every {
		if t.faults(p) > fewest+patience {
			t.live &^= arch.Only(p)
		}
	}
}

func (t *Trial) faults(p decode.Platform) int { return 2*t.invalid[p] + t.unexplained[p] }

func (t *Trial) fewestFaults() int {
	fewest := 2 * t.words
	for _, p := range every {
		if t.live.Has(p) {
			fewest = min(fewest, t.faults(p))
		}
	}
	return fewest
}

// best returns the platforms that leave the least unexplained.
func (t Trial) best() arch.Set {
	var best arch.Set
	for _, p := range every {
		if t.live.Has(p) && t.faults(p) == t.fewestFaults() {
			best |= arch.Only(p)
		}
	}
	return best
}

// agree reports whether the platforms all read the code the same way.
func (t Trial) agree(among arch.Set) bool {
	for _, p := range every {
		if among.Has(p) && t.differs[p]&among != 0 {
			return false
		}
	}
	return true
}

// isXe3P reports whether all the code's sends are Xe3P's, and are at least half of what
// cannot be decoded. Its other instructions mostly decode as Xe3's, but not all rightly.
func (t Trial) isXe3P() bool {
	return t.sends == 0 && t.newerSends >= 2 && t.MayBeCode() && 2*t.newerSends >= t.invalid[t.best().Newest()]
}

// MayBeCode reports whether some platform decodes at least half of the words.
func (t Trial) MayBeCode() bool {
	return t.words > 0 && 2*t.invalid[t.best().Newest()] <= t.words
}

// PlainlyCode is the stricter test, for a file that nobody called a kernel.
// One word among zeros is too little to go by, unless it is the whole file.
func (t Trial) PlainlyCode(size int) bool {
	isOneWord := t.words == 1 && t.Tail == 0 && size <= 16
	return (t.words >= 2 || isOneWord) && 2*t.fewestFaults() <= t.words
}

func hasUnexplainedMessage(in *decode.Instruction) bool {
	if in.Op != decode.Send && in.Op != decode.Sendc {
		return false
	}
	desc, exDesc := in.Message().Unexplained()
	return desc|exDesc != 0
}

// readAlike reports whether two platforms give a word the same fields and, blanks aside, the same text.
func readAlike(w decode.Word, p, q decode.Platform) bool {
	a, b := arch.Decoder(p).DecodeWord(w), arch.Decoder(q).DecodeWord(w)
	text := func(in decode.Instruction) string { return strings.ReplaceAll(in.String(), " ", "") }
	twin := a
	twin.Platform, twin.Stray = b.Platform, b.Stray
	return twin == b && text(a) == text(b)
}
