package decode_test

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/oracle"
	"github.com/xeisa/xeisa/xe2"
	"github.com/xeisa/xeisa/xe3"
	"github.com/xeisa/xeisa/xehpc"
	"github.com/xeisa/xeisa/xehpg"
)

type platform struct {
	*decode.Decoder
	tables *isa.Set
}

func platforms() []platform {
	return []platform{
		{xehpg.Decoder(), xehpg.Tables()},
		{xehpc.Decoder(), xehpc.Tables()},
		{xe2.Decoder(), xe2.Tables()},
		{xe3.Decoder(), xe3.Tables()},
	}
}

func forEachPlatform(t *testing.T, test func(*testing.T, platform)) {
	for _, p := range platforms() {
		t.Run(p.Platform().String(), func(t *testing.T) { test(t, p) })
	}
}

func fromHex(tb testing.TB, text string) []byte {
	tb.Helper()
	code, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

func wordOf(code []byte) decode.Word {
	var padded [16]byte
	copy(padded[:], code)
	return decode.Word{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}
}

// refused stands for the text of a word that cannot be decoded.
const refused = "refused"

// ourText returns a word's line with numeric labels, which need no kernel around it.
func ourText(in *decode.Instruction) string {
	if in.Op == decode.Invalid {
		return refused
	}
	return string(decode.Syntax{NumericLabels: true}.Append(nil, in))
}

// igaText returns what ourText should.
func igaText(tb testing.TB, lib *oracle.Library, p decode.Platform, word []byte) string {
	tb.Helper()
	listing, err := lib.Disassemble(p, word, oracle.ListOptions{NumericLabels: true})
	if _, ok := errors.AsType[*oracle.RejectedError](err); ok {
		return refused
	} else if err != nil {
		tb.Fatal(err)
	}
	return strings.Join(listing.Lines(), "\n")
}

// igaPrintsJunk reports whether in has an immediate of type b, which IGA writes
// as a raw character, or is a dpasw on Xe3, which it lists as "illegal".
func igaPrintsJunk(in *decode.Instruction) bool {
	const opcodeMask, dpasw = 0x7F, 0x5A
	if in.Platform == decode.Xe3 && in.Raw[0]&opcodeMask == dpasw {
		return in.Op == decode.Invalid
	}
	for _, o := range in.Src {
		if o.Kind == decode.Immediate && o.Type == decode.B {
			return true
		}
	}
	return false
}

// validWords returns n decodable full-size words of each opcode.
func (p platform) validWords(n int) []isa.Word {
	random := rand.New(rand.NewPCG(1, uint64(p.Platform())))
	pick := func(f isa.Field) uint64 {
		for {
			if encoding := random.Uint64() >> (64 - f.Bits.Width()); f.Valid(encoding) {
				return encoding
			}
		}
	}
	var words []isa.Word
	for range n {
		for opcode, op := range p.tables.Operations {
			for op.Form != isa.NoForm {
				// Some choices leave a later field no valid encoding.
				w := p.tables.Build(uint8(opcode), pick)
				if p.DecodeWord(decode.Word(w)).Op != decode.Invalid {
					words = append(words, w)
					break
				}
			}
		}
	}
	return words
}

// withoutPlace returns what an instruction means, without how and where it is encoded.
func withoutPlace(in decode.Instruction) decode.Instruction {
	in.Raw, in.PC, in.Size = decode.Word{}, 0, 0
	return in
}

func flip(w isa.Word, bit int) isa.Word {
	w[bit/64] ^= 1 << (bit % 64)
	return w
}
