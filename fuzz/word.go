package fuzz

import (
	"embed"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/space"
)

// Word is one instruction's bits, decodable or not. It converts to a decode.Word.
type Word decode.Word

// compactedBit is in the same place on every platform.
const compactedBit = 29

// ParseWord reads what [Word.String] writes. It allows blanks between the digits.
func ParseWord(digits string) (Word, error) {
	var padded [16]byte
	code, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		return Word{}, fmt.Errorf("%.40q is not bytes in hexadecimal", digits)
	}
	copy(padded[:], code)
	w := Word{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}
	if len(code) != w.Size() {
		return Word{}, fmt.Errorf("%.40q has %d bytes, and its compaction bit asks for %d", digits, len(code), w.Size())
	}
	return w, nil
}

// Size is 8 if the word's compaction bit is set, and otherwise 16.
func (w Word) Size() int {
	if w.has(compactedBit) {
		return 8
	}
	return 16
}

// Bytes returns the word as it lies in memory.
func (w Word) Bytes() []byte {
	code := binary.LittleEndian.AppendUint64(make([]byte, 0, 16), w[0])
	return binary.LittleEndian.AppendUint64(code, w[1])[:w.Size()]
}

// String returns the word's bytes in hexadecimal.
func (w Word) String() string { return hex.EncodeToString(w.Bytes()) }

func (w Word) has(bit int) bool { return w[bit/64]>>(bit%64)&1 != 0 }

func (w Word) flip(bit int) Word {
	w[bit/64] ^= 1 << (bit % 64)
	return w
}

// trim clears the half that a compacted word does not have.
func (w Word) trim() Word {
	if w.Size() == 8 {
		w[1] = 0
	}
	return w
}

// samples holds each platform's real words, one of each shape. To renew them:
//
//	go test ./fuzz -run TestRealWords -update
//
//go:embed real
var samples embed.FS

func realWords(p decode.Platform) (words []Word) {
	decoder := space.Of(p).Decoder
	code, _ := samples.ReadFile("real/" + p.String() + ".bin") // a test sees to it that each is there
	for in := range decoder.Instructions(code) {
		words = append(words, Word(in.Raw))
	}
	return words
}
