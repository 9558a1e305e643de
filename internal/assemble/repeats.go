package assemble

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

// repeats remembers recent lines. GPU code is unrolled, so two lines in three
// have stood before, letter for letter; and but for a label's offset, a
// statement's word depends on nothing outside its line.
type repeats []repeat

type repeat struct {
	line       string // from the statement's start
	length     int    // of the statement
	start, end int    // of its word in the code
}

const longestRepeat = 256

var seed = maphash.MakeSeed()

func newRepeats(lines int) repeats { return make(repeats, 1<<min(bits.Len(uint(lines/2)), 14)) }

// find returns the line that text starts with, and its place among the repeats.
// The line is empty if it is too long.
func (r repeats) find(text string) (line string, place *repeat) {
	line = text[:strings.IndexByte(text[:min(len(text), longestRepeat)], '\n')+1]
	return line, &r[maphash.String(seed, line)&uint64(len(r)-1)]
}
