package assemble

import (
	"hash/maphash"
	"math"
	"math/bits"
	"strings"
)

// repeats remembers recent lines. GPU code is unrolled, so two lines in three
// have stood before, letter for letter; and but for a label's offset, a
// statement's word depends on nothing outside its line.
type repeats []repeat

// A repeat is small, so that there can be more places than lines.
type repeat struct {
	line, word       uint32 // where the statement starts in the text, and its word in the code
	length, wordSize uint8
	check            uint16 // more of the line's hash
}

const longestRepeat = 255

var seed = maphash.MakeSeed()

func newRepeats(lines int) repeats { return make(repeats, 1<<min(bits.Len(uint(lines)), 16)) }

// itemOrRepeat copies the word of a line that has stood before, or else reads an item.
func (a *assembler) itemOrRepeat() {
	at, pc, pending := a.at, len(a.code), len(a.branches)+len(a.failures)
	line := a.text[at:min(len(a.text), at+longestRepeat)]
	line = line[:strings.IndexByte(line, '\n')+1]
	hash := maphash.String(seed, line)
	r, check := &a.repeats[hash&uint64(len(a.repeats)-1)], uint16(hash>>48)
	if r.check == check && r.wordSize > 0 && line != "" && strings.HasPrefix(a.text[r.line:], line) {
		a.at, a.code = at+int(r.length), append(a.code, a.code[r.word:][:r.wordSize]...)
		return
	}
	a.item()
	if a.failure == nil && len(a.branches)+len(a.failures) == pending && len(a.code) > pc && a.at-at < len(line) && uint64(max(at, pc)) < math.MaxUint32 {
		*r = repeat{uint32(at), uint32(pc), uint8(a.at - at), uint8(len(a.code) - pc), check}
	}
}
