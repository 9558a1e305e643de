package hazard_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

const casesFile = "testdata/cases.txt"

// repeated builds a kernel from n copies of a case.
func repeated(t *testing.T, name string, n int) *flow.Graph {
	k := kerneltest.Named(t, casesFile, name)
	return flow.Build(kerneltest.Decode(t, k.Platform, slices.Repeat(kerneltest.Bytes(k), n)))
}

func results(k *decode.Kernel) []string {
	g := flow.Build(k)
	var lines []string
	report := hazard.Analyze(g)
	for _, f := range report.Findings {
		lines = append(lines, f.String())
	}
	for _, f := range report.Notes {
		lines = append(lines, "note: "+f.String())
	}
	for _, r := range report.Races {
		if r.Doubt == hazard.Unknown {
			lines = append(lines, fmt.Sprintf("doubtful %v of %#x on %#x", r.Kind, g.Code[r.Consumer].PC, g.Code[r.Producer].PC))
		}
	}
	for _, f := range hazard.OpenFences(g) {
		lines = append(lines, fmt.Sprintf("fence %#x open at %#x", g.Code[f.Fence].PC, g.Code[f.At].PC))
	}
	return lines
}

func TestCases(t *testing.T) { kerneltest.Check(t, casesFile, results) }

// FuzzAnalyze checks that any code with a certain race has a finding, and no other.
func FuzzAnalyze(f *testing.F) {
	kerneltest.Fuzz(f, func(t *testing.T, k *decode.Kernel) {
		report := hazard.Analyze(flow.Build(k))
		certain := slices.ContainsFunc(report.Races, func(r hazard.Race) bool { return r.Doubt == hazard.None })
		if certain != (len(report.Findings) > 0) {
			t.Errorf("races %v, but findings %v", report.Races, report.Findings)
		}
	}, casesFile)
}

func TestRacesHaveWhatAFindingHides(t *testing.T) {
	var got []string
	for _, r := range hazard.Analyze(repeated(t, "one lost wait is one finding", 1)).Races {
		got = append(got, fmt.Sprint(r.Kind, r.Producer, r.Consumer))
	}
	if want := []string{"RAW 0 1", "RAW 0 2", "WAW 0 3", "WAR 0 4"}; !slices.Equal(got, want) {
		t.Errorf("races are %q, want %q", got, want)
	}
}

func TestAFindingHasThePathThatLacksTheWait(t *testing.T) {
	findings := hazard.Check(repeated(t, "through a jump table", 1))
	if want := []uint32{0x30, 0x50}; len(findings) != 1 || !slices.Equal(findings[0].Path, want) {
		t.Errorf("got %+v, want the path %#x", findings, want)
	}
}

func TestWhatAKernelIsNotGiven(t *testing.T) {
	k := kerneltest.Kernel(t, decode.Xe2, "(W) send.ugm (1|M0) r127 r2 null:0 0x0 0x0220E580 {$16}\n(W) mov (8|M0) acc4.0<1>:f 0.0:f\n")
	for registers, want := range map[int][]string{0: nil, 256: nil, 128: {"r128", "$16", "acc4"}} {
		if got := excesses(k, registers); !slices.Equal(got, want) {
			t.Errorf("with %d registers: %q, want %q", registers, got, want)
		}
	}
}

func TestXe3HasAllTokensAndMoreAccumulatorsOnlyWith256Registers(t *testing.T) {
	k := kerneltest.Kernel(t, decode.Xe3, "(W) send.ugm (1|M0) r95 r2 null:0 0x0 0x0220E580 {$31}\n(W) mov (8|M0) acc4.0<1>:f 0.0:f\n")
	for registers, want := range map[int][]string{96: {"r96", "acc4"}, 128: {"acc4"}, 192: {"acc4"}, 256: nil} {
		if got := excesses(k, registers); !slices.Equal(got, want) {
			t.Errorf("with %d registers: %q, want %q", registers, got, want)
		}
	}
	if k.Name = container.LibraryName; excesses(k, 32) != nil {
		t.Error("the placeholder kernel's functions are held to its own registers")
	}
}

func excesses(k *decode.Kernel, registers int) (names []string) {
	k.Resources = decode.Resources{Known: registers > 0, Registers: registers}
	for _, f := range hazard.Check(flow.Build(k)) {
		names = append(names, f.Bytes)
	}
	return names
}

func TestThousandsOfConditionalStoresStayWithinTheBound(t *testing.T) {
	report := hazard.Analyze(repeated(t, "a conditional store", 20000))
	if report.Incomplete || len(report.Races) > 0 {
		t.Errorf("incomplete: %v, %d races", report.Incomplete, len(report.Races))
	}
}

func TestTheBoundOnWorkIsReported(t *testing.T) {
	report := hazard.Analyze(repeated(t, "a chain without a token", 20000))
	if !report.Incomplete || len(report.Findings) == 0 {
		t.Errorf("incomplete: %v, %d findings", report.Incomplete, len(report.Findings))
	}
}
