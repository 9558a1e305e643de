package stats_test

import (
	"flag"
	"maps"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/load"
	"github.com/xeisa/xeisa/oracle"
)

var igaEvery = flag.Int("iga-every", 10, "compare every nth file of the corpus with IGA's listing")

func TestOpcodeCountsAgreeWithIGA(t *testing.T) {
	kernels := 0
	kerneltest.EachInCorpus(t, *igaEvery, func(path string, k *decode.Kernel) {
		listing, err := igatest.For(t, k.Platform).Disassemble(k.Platform, kerneltest.Bytes(k), oracle.ListOptions{NumericLabels: true})
		if err != nil {
			t.Fatal(path, err)
		}
		want, got := map[string]int{}, map[string]int{}
		for _, line := range listing.Lines() {
			words := strings.Fields(line)
			if line[0] == '(' {
				words = words[1:]
			}
			mnemonic, _, _ := strings.Cut(words[0], ".")
			want[mnemonic]++
		}
		for _, c := range of(k).Opcodes() {
			got[c.Op.String()] = c.Count
		}
		if kernels++; !maps.Equal(got, want) {
			t.Errorf("%s: got %v, IGA lists %v", path, got, want)
		}
	})
	t.Logf("compared %d kernels", kernels)
}

// The container is hidden from the count, which would otherwise go by it.
func TestSpillDetectionAgreesWithContainers(t *testing.T) {
	stated, spilling := 0, 0
	for _, path := range append(corpus.Glob(t, "igc/xe*/*/*.bin"), corpus.Glob(t, "igc/pairs/xe*/*/*.bin")...) {
		kernels, err := load.Kernels(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, k := range kernels {
			r := k.Resources
			// Functions use their caller's stack, of which older containers say nothing.
			if !r.SpillKnown || r.Spill == 0 && k.Name == "Intel_Symbol_Table_Void_Program" {
				continue
			}
			k.Resources = decode.Resources{}
			s := of(k)
			if spills, fills := s.Value(stats.Spills), s.Value(stats.Fills); (spills > 0) != (r.Spill > 0) || (fills > 0) != (r.Spill > 0) {
				t.Errorf("%s, %s: %v spills and %v fills, but %d bytes are stated", path, k.Name, spills, fills, r.Spill)
			}
			stated, spilling = stated+1, spilling+min(r.Spill, 1)
		}
	}
	if t.Logf("%d kernels state a size, and %d of them spill", stated, spilling); spilling == 0 {
		t.Error("no kernel states that it spills")
	}
}

func TestCorpusFiguresAreConsistent(t *testing.T) {
	kerneltest.EachInCorpus(t, 2, func(path string, k *decode.Kernel) { checkConsistent(t, path, k) })
}

func FuzzOf(f *testing.F) {
	kerneltest.Fuzz(f, func(t *testing.T, k *decode.Kernel) { checkConsistent(t, "the input", k) }, figureCases, regionCases, "testdata/live.txt")
}

func checkConsistent(t *testing.T, name string, k *decode.Kernel) {
	s, next := of(k), int32(0)
	for _, r := range s.Regions() {
		if r.Start != next || r.End <= r.Start {
			t.Errorf("%s: %+v follows a region that ends at %d", name, r, next)
		}
		next = r.End
	}
	if int(next) != len(k.Instructions) {
		t.Errorf("%s: the regions cover %d of %d instructions", name, next, len(k.Instructions))
	}
	if live, used := s.Value(stats.PeakLive), s.Value(stats.RegistersUsed); live > used || used > s.Value(stats.Registers) {
		t.Errorf("%s: %v live and %v used, of %v registers", name, live, used, s.Value(stats.Registers))
	}
	if moves := stats.Moved(s, s, stats.PairLoops(s, s, func(i int32) int32 { return i })); len(moves) > 0 {
		t.Errorf("%s: against itself, %+v moved", name, moves)
	}
}

func BenchmarkOf(b *testing.B) {
	var graphs []*flow.Graph
	instructions := 0
	kerneltest.EachInCorpus(b, 8, func(_ string, k *decode.Kernel) {
		graphs, instructions = append(graphs, flow.Build(k)), instructions+len(k.Instructions)
	})
	for b.Loop() {
		for _, g := range graphs {
			stats.Of(g)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
}
