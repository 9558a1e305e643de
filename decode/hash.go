package decode

// hash returns a number of the given width that depends on all bits of a word.
func hash(low, high uint64, width int) uint64 {
	return (low*0x9E3779B97F4A7C15 + (high^high>>29)*0xC2B2AE3D27D4EB4F) >> (64 - width)
}

// varying is what a hash leaves out of the upper half of a kind of word, so
// that words which differ only there can share an entry.
type varying struct {
	values uint64 // immediates or labels
	files  uint64 // the bits that make a register general, and so its number of no account
}

// The bit that makes a register general lies this far below its number.
const fileToNumber = 6

// add takes in the masks of values and of whole register numbers.
func (v *varying) add(values, numbers uint64) {
	v.values, v.files = v.values|values, v.files|numbers&^(numbers<<1)>>fileToNumber
}

func (v *varying) fixed(high uint64) uint64 {
	return high &^ (v.values | generalNumbers(high, v.files))
}

// fixedLow is the lower half of a word without its waits and a general destination's number.
func (m *memory) fixedLow(low uint64) uint64 {
	return low &^ (m.waits | generalNumbers(low, 1<<(dstNumber-fileToNumber)))
}

func generalNumbers(half, files uint64) uint64 { return half & files << fileToNumber * 0xFF }
