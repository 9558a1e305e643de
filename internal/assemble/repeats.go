package assemble

import (
	"hash/maphash"
	"slices"
	"strings"
)

// repeats remembers recent lines and their words. GPU code is unrolled, so two
// lines in three have stood before, letter for letter, and more in a kernel's
// next version. But for a label's offset, a word depends on nothing outside its line.
type repeats struct {
	places [1 << 16]repeat // by the line's hash
	store  []byte          // each line, and then its word
}

type repeat struct {
	start              uint32 // in store
	check              uint8  // more of the hash
	line, length, word uint8  // the sizes of the line, of the statement that starts it, and of the word
}

const longestRepeat, largestStore = 255, 8 << 20

var seed = maphash.MakeSeed()

// itemOrRepeat copies the word of a line that has stood before, or else reads an item.
func (a *assembler) itemOrRepeat() {
	at, pc, pending := a.at, len(a.code), len(a.branches)+len(a.failures)
	line := a.text[at:min(len(a.text), at+longestRepeat)]
	line = line[:strings.IndexByte(line, '\n')+1]
	hash := maphash.String(seed, line)
	place, check := &a.repeats.places[uint16(hash)], uint8(hash>>16)
	if stored := a.repeats.store[place.start:]; place.check == check && place.word > 0 && string(stored[:place.line]) == line {
		a.at, a.code = at+int(place.length), append(a.code, stored[place.line:][:place.word]...)
		return
	}
	a.item()
	if a.failure == nil && len(a.branches)+len(a.failures) == pending && len(a.code) > pc && a.at-at < len(line) {
		*place = repeat{a.repeats.keep(line, a.code[pc:]), check, uint8(len(line)), uint8(a.at - at), uint8(len(a.code) - pc)}
	}
}

func (r *repeats) keep(line string, word []byte) (start uint32) {
	if len(r.store)+len(line)+len(word) > largestStore {
		r.store = r.store[:0]
		clear(r.places[:])
	}
	if cap(r.store)-len(r.store) < longestRepeat+len(word) {
		r.store = slices.Grow(r.store, max(len(r.store), longestRepeat+len(word))) // append would grow in smaller steps
	}
	start = uint32(len(r.store))
	r.store = append(append(r.store, line...), word...)
	return start
}
