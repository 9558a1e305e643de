package asm_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/oracle"
)

var every = flag.Int("every", 20, "take every nth file of the corpus")

func sameCode(t *testing.T, what string, p decode.Platform, got, want []byte) {
	t.Helper()
	if bytes.Equal(got, want) {
		return
	}
	for in := range arch.Decoder(p).Instructions(want) {
		if !bytes.HasPrefix(got[min(len(got), int(in.PC)):], in.Bytes()) {
			t.Errorf("%s: other bytes at %#x: %v", what, in.PC, in)
			return
		}
	}
	t.Errorf("%s: %d bytes, want %d", what, len(got), len(want))
}

func checkEachSyntax(t *testing.T, what string, p decode.Platform, code []byte, numericLabels bool) {
	t.Helper()
	for _, syntax := range []decode.Syntax{{NumericLabels: numericLabels}, {NumericLabels: true, PC: true, Bits: true, LoadStore: true}} {
		var text strings.Builder
		if _, err := (decode.Listing{Syntax: syntax}).WriteCode(&text, arch.Decoder(p), code); err != nil {
			t.Fatal(err)
		}
		sameCode(t, what, p, assemble(t, p, text.String()), code)
	}
}

func TestSampleOfRealWordsAssemblesToItsBytes(t *testing.T) {
	for _, p := range arch.Platforms() {
		path := filepath.Join("..", "fuzz", "real", p.String()+".bin")
		code, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		checkEachSyntax(t, path, p, code, true)
	}
}

func TestCorpusAssemblesToItsBytes(t *testing.T) {
	kerneltest.EachInCorpus(t, *every, func(path string, k *decode.Kernel) {
		checkEachSyntax(t, path, k.Platform, kerneltest.Bytes(k), false)
	})
}

func TestIGAsListingsOfTheCorpus(t *testing.T) {
	kernels, refused := 0, 0
	kerneltest.EachInCorpus(t, *every, func(path string, k *decode.Kernel) {
		lib, code := igatest.For(t, k.Platform), kerneltest.Bytes(k)
		listing, err := lib.Disassemble(k.Platform, code, oracle.ListOptions{})
		if err != nil {
			t.Fatal(err)
		}
		got := assemble(t, k.Platform, listing.Text)
		sameCode(t, path, k.Platform, got, code)
		kernels++
		// IGA lists an EOT without a token, as older IGC has it, but does not take it back.
		if want, err := lib.Assemble(k.Platform, listing.Text, oracle.AssembleOptions{}); err == nil {
			sameCode(t, path+", by IGA", k.Platform, got, want)
		} else if refused++; !strings.Contains(err.Error(), "invalid SWSB") {
			t.Errorf("%s: %v", path, err)
		}
	})
	t.Logf("%d kernels, of which IGA's assembler refuses %d", kernels, refused)
}

func TestIGCsDumpsAssembleToTheCodeBesideThem(t *testing.T) {
	for _, p := range []decode.Platform{decode.XeHPG, decode.XeHPC, decode.Xe2} {
		for _, path := range corpus.Glob(t, "igc/containers/dump_*_"+p.String()+"_*/*.asm") {
			text, err := os.ReadFile(path)
			want, wantErr := os.ReadFile(strings.TrimSuffix(path, ".asm") + ".dat")
			if err != nil || wantErr != nil {
				t.Fatal(err, wantErr)
			}
			sameCode(t, path, p, assemble(t, p, string(text)), want)
		}
	}
}
