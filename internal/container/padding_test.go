package container

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

// The upper half of a word may look compacted, and must not shift the words after it.
func TestOddPaddingIsFoundWhateverComesBefore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		var code []byte
		for range 1 + random.IntN(6) {
			low := random.Uint64()
			if code = binary.LittleEndian.AppendUint64(code, low); low>>CompactionBit&1 == 0 {
				code = binary.LittleEndian.AppendUint64(code, random.Uint64())
			}
		}
		zeros := 8 * random.IntN(5)
		padded := append(code, make([]byte, zeros)...)
		if got, want := len(WithoutOddPadding(Region{Data: padded}).Data), len(padded)-zeros%16; got != want {
			t.Fatalf("%x: kept %d bytes, want %d", padded, got, want)
		}
	}
}
