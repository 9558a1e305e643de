package stats_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

const figureCases, regionCases = "testdata/figures.txt", "testdata/regions.txt"

func of(k *decode.Kernel) *stats.Stats { return stats.Of(flow.Build(k)) }

// describe gives a line for each group of figures, leaving out those that are zero.
func describe(name string, s *stats.Scope) (lines []string) {
	group := ""
	for _, f := range s.Figures() {
		if f.Value == 0 {
			continue
		}
		if f.Group != group {
			group, lines = f.Group, append(lines, name+":")
		}
		lines[len(lines)-1] += fmt.Sprintf(" %s=%v", f.Key, f.Value)
	}
	return lines
}

func TestFigures(t *testing.T) {
	kerneltest.Check(t, figureCases, func(k *decode.Kernel) []string {
		s := of(k)
		lines := describe("kernel", &s.Scope)
		for _, loop := range s.Loops {
			lines = append(lines, describe(fmt.Sprintf("loop %#x", loop.PC), &loop.Scope)...)
		}
		return lines
	})
}

func TestLiveRegisters(t *testing.T) {
	kerneltest.Check(t, "testdata/live.txt", func(k *decode.Kernel) []string { return []string{fmt.Sprint(of(k).Live)} })
}

func TestRegions(t *testing.T) {
	kerneltest.Check(t, regionCases, func(k *decode.Kernel) (lines []string) {
		for _, r := range of(k).Regions() {
			lines = append(lines, fmt.Sprint(r.Start, " ", r.Label))
		}
		return lines
	})
}

func TestNoCode(t *testing.T) {
	s := of(&decode.Kernel{Platform: decode.Xe2})
	if got := describe("kernel", &s.Scope); !slices.Equal(got, []string{"kernel: registers=128"}) || len(s.Regions()) > 0 {
		t.Errorf("an empty kernel has %q and %v", got, s.Regions())
	}
}

func TestMetadataIsOnlyGivenWhereStated(t *testing.T) {
	k := kerneltest.Named(t, figureCases, "spills, SLM and barriers")
	if _, ok := of(k).Figure(stats.SpillSize); ok {
		t.Error("raw code has a spill size")
	}
	if f, _ := of(k).Figure(stats.Registers); f.Basis != stats.Heuristic {
		t.Errorf("raw code's register file is %v", f.Basis)
	}
	k.Resources = decode.Resources{Known: true, SpillKnown: true, Spill: 64, Registers: 256, SLM: 1024}
	s := of(k)
	for metric, want := range map[stats.Metric]float64{stats.SpillSize: 64, stats.Registers: 256, stats.SLMSize: 1024} {
		if f, ok := s.Figure(metric); !ok || f.Value != want || f.Basis != stats.Metadata {
			t.Errorf("got %+v, %v, want %v from metadata", f, ok, want)
		}
	}
	if s.Spill[0] != stats.SpillStore || s.Spill[1] != stats.NoSpill || s.Spill[6] != stats.SpillLoad {
		t.Errorf("the spills are %v", s.Spill)
	}
}

func TestMovedHasSpillsFirstAndThenLoops(t *testing.T) {
	a, b := kerneltest.Named(t, regionCases, "a GEMM"), kerneltest.Named(t, regionCases, "a GEMM")
	a.Resources, b.Resources = decode.Resources{SpillKnown: true}, decode.Resources{SpillKnown: true, Spill: 4096}
	b.Instructions[3].SWSB = decode.SWSB{Mode: decode.TokenDst}
	b.Instructions[7].Src[0].Imm = 16 // the remainder no longer loops
	var got []string
	for _, m := range stats.Moved(of(a), of(b), stats.PairLoops(of(a), of(b), func(i int32) int32 { return i })) {
		got = append(got, fmt.Sprintf("%s %v>%v in %d,%d", m.Key, m.Before, m.After, m.LoopA, m.LoopB))
	}
	want := []string{
		"spill_size 0>4096 in -1,-1", "result_waits 0>1 in 0,0", "instructions 2>0 in 1,-1",
		"loop_count 2>1 in -1,-1", "result_waits 0>1 in -1,-1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if !stats.SpillsMore(of(a), of(b)) || stats.SpillsMore(of(b), of(a)) || stats.SpillsMore(of(b), of(b)) {
		t.Error("only b should spill more than a")
	}
}

func TestEveryFigureIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/stats.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range stats.Metrics() {
		key := m.Definition().Key
		if found, ok := stats.Lookup(key); !ok || found != m || !strings.Contains(string(page), "`"+key+"`") {
			t.Errorf("the key %q is not unique, or not in the manual", key)
		}
	}
}
