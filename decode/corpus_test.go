package decode_test

import (
	"bytes"
	"debug/elf"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

type realKernel struct {
	name string
	code []byte
}

// realKernels returns each distinct dump and zebin code section of a platform.
func realKernels(tb testing.TB, p decode.Platform) (kernels []realKernel) {
	tb.Helper()
	seen := map[string]bool{"": true}
	add := func(name string, code []byte, err error) {
		if err != nil {
			tb.Fatal(err)
		}
		if !seen[string(code)] {
			seen[string(code)] = true
			kernels = append(kernels, realKernel{name, code})
		}
	}
	for _, path := range corpus.Dumps(tb, p, "*.bin") {
		if !strings.Contains(path, "dnnl_dump_cpu_") {
			code, err := os.ReadFile(path)
			add(path, code, err)
		}
	}
	for _, path := range corpus.Programs(tb, p) {
		f, err := elf.Open(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, s := range f.Sections {
			if strings.HasPrefix(s.Name, ".text") {
				code, err := s.Data()
				add(path+":"+s.Name, code, err)
			}
		}
		f.Close()
	}
	return kernels
}

func compareListing(t *testing.T, lib *oracle.Library, p platform, k realKernel, syntax decode.Syntax) {
	t.Helper()
	theirs, err := lib.Disassemble(p.Platform(), k.code, oracle.ListOptions{
		NumericLabels: syntax.NumericLabels, PC: syntax.PC, Bits: syntax.Bits, LoadStore: syntax.LoadStore,
	})
	if err != nil {
		t.Fatalf("%s: %v", k.name, err)
	}
	var ours bytes.Buffer
	if _, err := (decode.Listing{Syntax: syntax}).WriteCode(&ours, p.Decoder, k.code); err != nil {
		t.Fatalf("%s: %v", k.name, err)
	}
	got, want := strings.Split(ours.String(), "\n"), append(theirs.Lines(), "")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s, %+v, line %d\n got %q\nwant %q", k.name, syntax, i+1, got[i], want[i])
		}
	}
}

func TestCorpusListsAsIGADoes(t *testing.T) {
	others := []decode.Syntax{{NumericLabels: true}, {PC: true}, {Bits: true}, {PC: true, Bits: true}, {LoadStore: true}}
	forEachPlatform(t, func(t *testing.T, p platform) {
		lib, kernels := igatest.For(t, p.Platform()), realKernels(t, p.Platform())
		for i, k := range kernels {
			compareListing(t, lib, p, k, decode.Syntax{})
			if i%25 == 0 {
				compareListing(t, lib, p, k, others[i/25%len(others)])
				compareFields(t, lib, p, k.code)
			}
		}
		t.Logf("%d distinct kernels", len(kernels))
	})
}

func TestCorpusHasNoStrayBits(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		for _, k := range realKernels(t, p.Platform()) {
			for in := range p.Instructions(k.code) {
				if in.Op == decode.Invalid || in.Stray != (decode.Word{}) {
					t.Fatalf("%s at %#x: stray bits %x in %v", k.name, in.PC, in.Stray, in)
				}
			}
		}
	})
}

// benchmarkCorpus runs work on every real kernel, and reports the time for one instruction.
func benchmarkCorpus(b *testing.B, work func(*decode.Decoder, []byte)) {
	for _, p := range platforms() {
		b.Run(p.Platform().String(), func(b *testing.B) {
			kernels := realKernels(b, p.Platform())
			var instructions, size int
			for _, k := range kernels {
				n, _ := p.Count(k.code)
				instructions, size = instructions+n, size+len(k.code)
			}
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, k := range kernels {
					work(p.Decoder, k.code)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
		})
	}
}

func BenchmarkInstructions(b *testing.B) {
	benchmarkCorpus(b, func(d *decode.Decoder, code []byte) {
		for range d.Instructions(code) {
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	benchmarkCorpus(b, func(d *decode.Decoder, code []byte) { d.Decode(code) })
}

func BenchmarkListing(b *testing.B) {
	benchmarkCorpus(b, func(d *decode.Decoder, code []byte) { decode.Listing{}.WriteCode(io.Discard, d, code) })
}
