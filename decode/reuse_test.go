package decode_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// unrolledCode returns the stored words, each several times with other bits
// where register numbers, waits, immediates and targets usually are.
func unrolledCode(t *testing.T, p platform) (code []byte) {
	random := rand.New(rand.NewPCG(2, 0))
	f := &p.tables.Ternary
	places := []isa.Bits{p.tables.SWSB, f.Dst.Register, f.Src0.Register, f.Src1.Register, f.Src2.Register,
		p.tables.SWSB, isa.Range(103, 96), isa.Range(119, 112), isa.Range(71, 64)}
	for in := range p.Instructions(storedCode(t, p)) {
		w := isa.Word(in.Raw)
		for range 24 {
			changed := p.DecodeWord(decode.Word(w))
			code = append(code, changed.Bytes()...)
			w = places[random.IntN(len(places))].With(w, random.Uint64()>>(54+random.IntN(10)))
		}
	}
	return code
}

// Whole kernels take short cuts past words like recent ones; single words do not.
func TestKernelsReadAsTheirWordsDo(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		code := unrolledCode(t, p)
		k, err := p.Decode(code)
		if err != nil {
			t.Fatal(err)
		}
		for _, in := range k.Instructions {
			var alone decode.Instruction
			if err := p.DecodeAt(&alone, code, in.PC); err != nil || alone != in {
				t.Fatalf("in the kernel %#v\nalone %#v (%v)", in, alone, err)
			}
		}
		for _, syntax := range []decode.Syntax{{}, {}, {LoadStore: true}, {NumericLabels: true}, {PC: true}, {Bits: true}} {
			checkListing(t, p, syntax, k, code)
		}
		checkKernelListing(t, p, k, code)
	})
}

// checkListing checks that code lists as each instruction does alone.
func checkListing(t *testing.T, p platform, syntax decode.Syntax, k *decode.Kernel, code []byte) {
	var streamed strings.Builder
	decode.Listing{Syntax: syntax}.WriteCode(&streamed, p.Decoder, code)
	left := k.Instructions
	for line := range strings.Lines(streamed.String()) {
		if line[0] == 'L' {
			continue
		}
		if len(left) == 0 {
			t.Fatalf("%+v: %q is one line too many", syntax, line)
		}
		if want := string(syntax.Append(nil, &left[0])) + "\n"; line != want {
			t.Fatalf("%+v\n got %q\nwant %q", syntax, line, want)
		}
		left = left[1:]
	}
	if len(left) > 0 {
		t.Errorf("%+v: %d instructions are not listed", syntax, len(left))
	}
}

func checkKernelListing(t *testing.T, p platform, k *decode.Kernel, code []byte) {
	var streamed, held strings.Builder
	decode.Listing{}.WriteCode(&streamed, p.Decoder, code)
	decode.Listing{}.WriteKernel(&held, k)
	if held.String() != streamed.String() {
		t.Error("the kernel and its code list differently")
	}
}
