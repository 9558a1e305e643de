package hazard_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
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
	for _, r := range report.Races {
		if r.Doubtful {
			lines = append(lines, fmt.Sprintf("doubtful %v of %#x on %#x", r.Kind, g.Code[r.Consumer].PC, g.Code[r.Producer].PC))
		}
	}
	for _, f := range report.OpenFences {
		lines = append(lines, fmt.Sprintf("fence %#x open at %#x", g.Code[f.Fence].PC, g.Code[f.At].PC))
	}
	return lines
}

func TestCases(t *testing.T) { kerneltest.Check(t, casesFile, results) }

// FuzzAnalyze checks that any code with a certain race has a finding, and no other.
func FuzzAnalyze(f *testing.F) {
	kerneltest.Fuzz(f, func(t *testing.T, k *decode.Kernel) {
		report := hazard.Analyze(flow.Build(k))
		certain := slices.ContainsFunc(report.Races, func(r hazard.Race) bool { return !r.Doubtful })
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

func TestAPairIsHeldToOneRule(t *testing.T) {
	a, b := repeated(t, "a distance over a back edge", 1), repeated(t, "in compacted code a taken jump empties the pipes", 1)
	if first, second := hazard.AnalyzeBeside(a, b), hazard.AnalyzeBeside(b, a); len(first.Races)+len(second.Races) > 0 {
		t.Errorf("beside compacted code: %v and %v", first.Races, second.Races)
	}
	if alone := hazard.AnalyzeBeside(a, a); len(alone.Findings) != 1 {
		t.Errorf("beside itself: %v", alone.Findings)
	}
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
