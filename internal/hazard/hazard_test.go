package hazard_test

import (
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/igatest"
	"github.com/xeisa/xeisa/internal/load"
)

var update = flag.Bool("update", false, "have IGA assemble testdata/cases.txt again")

const casesFile = "testdata/cases.txt"

// A testCase is a paragraph of the cases file: "# platform: name", then labels
// and "hex | text" lines, then each expected result after "! ".
type testCase struct {
	name     string
	platform decode.Platform
	lines    []string
}

func readCases(tb testing.TB) []testCase {
	text, err := os.ReadFile(casesFile)
	if err != nil {
		tb.Fatal(err)
	}
	var cases []testCase
	for _, paragraph := range strings.Split(strings.TrimSpace(string(text)), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		platformName, name, _ := strings.Cut(strings.TrimPrefix(lines[0], "# "), ": ")
		platform, err := load.ParsePlatform(platformName)
		if err != nil {
			tb.Fatal(err)
		}
		cases = append(cases, testCase{name, platform, lines})
	}
	return cases
}

func (c testCase) code(tb testing.TB) []byte {
	var code []byte
	for _, line := range c.lines {
		if digits, _, ok := strings.Cut(line, " | "); ok {
			word, err := hex.DecodeString(digits)
			if err != nil {
				tb.Fatal(err)
			}
			code = append(code, word...)
		}
	}
	return code
}

func graph(tb testing.TB, platform decode.Platform, code []byte) *flow.Graph {
	k, err := load.Decoder(platform).Decode(code)
	if err != nil {
		tb.Fatal(err)
	}
	return flow.Build(k)
}

func results(g *flow.Graph) []string {
	var lines []string
	report := hazard.Analyze(g)
	for _, f := range report.Findings {
		lines = append(lines, "! "+f.String())
	}
	for _, r := range report.Races {
		if r.Doubtful {
			lines = append(lines, fmt.Sprintf("! doubtful %v of %#x on %#x", r.Kind, g.Code[r.Consumer].PC, g.Code[r.Producer].PC))
		}
	}
	for _, f := range report.OpenFences {
		lines = append(lines, fmt.Sprintf("! fence %#x open at %#x", g.Code[f.Fence].PC, g.Code[f.At].PC))
	}
	return lines
}

func TestCases(t *testing.T) {
	if *update {
		assembleCases(t)
	}
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			want := slices.DeleteFunc(slices.Clone(c.lines), func(line string) bool { return !strings.HasPrefix(line, "! ") })
			if got := results(graph(t, c.platform, c.code(t))); !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

// assembleCases rewrites the hex, and leaves the expected results alone.
func assembleCases(t *testing.T) {
	var paragraphs []string
	for _, c := range readCases(t) {
		var source strings.Builder
		for _, line := range c.lines {
			if line[0] != '#' && line[0] != '!' {
				fmt.Fprintln(&source, line[strings.Index(line, "|")+1:])
			}
		}
		code := igatest.Assemble(t, c.platform, source.String())
		words := graph(t, c.platform, code).Code
		for i, line := range c.lines {
			if _, text, ok := strings.Cut(line, "| "); ok {
				c.lines[i], words = fmt.Sprintf("%x | %s", words[0].Bytes(), text), words[1:]
			}
		}
		paragraphs = append(paragraphs, strings.Join(c.lines, "\n")+"\n")
	}
	if err := os.WriteFile(casesFile, []byte(strings.Join(paragraphs, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}

func caseNamed(tb testing.TB, name string) testCase {
	cases := readCases(tb)
	return cases[slices.IndexFunc(cases, func(c testCase) bool { return c.name == name })]
}

func TestRacesHaveWhatAFindingHides(t *testing.T) {
	c := caseNamed(t, "one lost wait is one finding")
	var got []string
	for _, r := range hazard.Analyze(graph(t, c.platform, c.code(t))).Races {
		got = append(got, fmt.Sprint(r.Kind, r.Producer, r.Consumer))
	}
	if want := []string{"RAW 0 1", "RAW 0 2", "WAW 0 3", "WAR 0 4"}; !slices.Equal(got, want) {
		t.Errorf("races are %q, want %q", got, want)
	}
}

func TestAPairIsHeldToOneRule(t *testing.T) {
	strict, lenient := caseNamed(t, "a distance over a back edge"), caseNamed(t, "in compacted code a taken jump empties the pipes")
	a, b := graph(t, strict.platform, strict.code(t)), graph(t, lenient.platform, lenient.code(t))
	if first, second := hazard.AnalyzePair(a, b); len(first.Races)+len(second.Races) > 0 {
		t.Errorf("beside compacted code: %v and %v", first.Races, second.Races)
	}
	if first, second := hazard.AnalyzePair(a, a); len(first.Findings) != 1 || len(second.Findings) != 1 {
		t.Errorf("beside itself: %v and %v", first.Findings, second.Findings)
	}
}

func TestThousandsOfConditionalStoresStayWithinTheBound(t *testing.T) {
	c := caseNamed(t, "a conditional store")
	report := hazard.Analyze(graph(t, c.platform, slices.Repeat(c.code(t), 20000)))
	if report.Incomplete || len(report.Races) > 0 {
		t.Errorf("incomplete: %v, %d races", report.Incomplete, len(report.Races))
	}
}

func TestTheBoundOnWorkIsReported(t *testing.T) {
	c := caseNamed(t, "a chain without a token")
	report := hazard.Analyze(graph(t, c.platform, slices.Repeat(c.code(t), 20000)))
	if !report.Incomplete || len(report.Findings) == 0 {
		t.Errorf("incomplete: %v, %d findings", report.Incomplete, len(report.Findings))
	}
}
