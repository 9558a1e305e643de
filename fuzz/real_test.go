package fuzz

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/space"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/load"
)

var update = flag.Bool("update", false, "renew the real words from the corpus's compiled kernels")

func TestRealWords(t *testing.T) {
	for _, p := range arch.Platforms() {
		if *update {
			if err := os.WriteFile("real/"+p.String()+".bin", sampleOfCorpus(t, p), 0o644); err != nil {
				t.Fatal(err)
			}
			continue
		}
		words := realWords(p)
		if len(words) < 300 || slices.ContainsFunc(words, func(w Word) bool { return !space.Of(p).Decodes(decode.Word(w)) }) {
			t.Errorf("%v has %d real words, and needs at least 300 that all decode", p, len(words))
		}
	}
}

func sampleOfCorpus(t *testing.T, p decode.Platform) (code []byte) {
	kernels, err := load.Options{Platform: p}.Kernels(corpus.Programs(t, p)...)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[decode.Instruction]bool{}
	for _, k := range kernels {
		for _, in := range k.Instructions {
			if !seen[shape(in)] {
				seen[shape(in)], code = true, append(code, in.Bytes()...)
			}
		}
	}
	return code
}

// shape is an instruction without its register numbers, values, regions and waits.
func shape(in decode.Instruction) decode.Instruction {
	operand := func(o decode.Operand) decode.Operand { return decode.Operand{Kind: o.Kind, File: o.File, Type: o.Type} }
	return decode.Instruction{
		Op: in.Op, Size: in.Size, Math: in.Math, Sync: in.Sync, Send: decode.SendFields{Unit: in.Send.Unit, Desc: in.Send.Desc},
		Dst: operand(in.Dst), Src: [3]decode.Operand{operand(in.Src[0]), operand(in.Src[1]), operand(in.Src[2])},
	}
}
