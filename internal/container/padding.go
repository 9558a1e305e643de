package container

import "encoding/binary"

// WithoutOddPadding drops 8 zero bytes that are too few for a word. Zeros read
// as words of 16 bytes, so they remain when an odd number of instructions is compacted.
func WithoutOddPadding(code Region) Region {
	n := len(code.Data)
	if n <= 8 || n%8 != 0 || binary.LittleEndian.Uint64(code.Data[n-8:]) != 0 {
		return code
	}
	// Eight bytes with the compaction bit end a word, be they all of it or its
	// upper half. After the last such, all words have 16 bytes.
	last := n
	for last > 0 && binary.LittleEndian.Uint64(code.Data[last-8:])>>CompactionBit&1 == 0 {
		last -= 8
	}
	return Region{code.Data[:n-(n-last)%16], code.At}
}

// CompactionBit is in the same place on all platforms.
const CompactionBit = 29
