package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// A testCase is two small kernels and what their difference is. It is written for
// Xe2, and runs on every platform. In a file:
//
//	=== name
//	want: verdict, reported lines, classes
//	says: a part of some reason (optional)
//	numerics: same (optional; otherwise a changed kernel must not be)
//	on: the platforms that have its instructions (optional)
//	waits: as written (optional; otherwise each instruction waits for all before it)
//	  a line of both kernels
//	- a line of A
//	+ a line of B
type testCase struct {
	name, want, says          string
	on                        []string
	manualWaits, sameNumerics bool
	a, b                      string
}

// shorthands stand for the sends that the cases use. Addresses are inputs, in r2 and r4.
var shorthands = [][2]string{
	{`\bstore (r\d+)`, "(W) send.ugm (1|M0) null r2 $1:1 0x0 0x0200D584"},
	{`\bload (r\d+)`, "(W) send.ugm (1|M0) $1 r4 null:0 0x0 0x0210D580"},
	{`\bscatter (r\d+)`, "send.ugm (16|M0) null r2 $1:1 0x0 0x04000584"},
	{`\bslmstore (r\d+)`, "(W) send.slm (1|M0) null r2 $1:1 0x0 0x0200D504"},
	{`\bfence (r\d+)`, "(W) send.slm (1|M0) $1 r0 null:0 0x0 0x0210001F"},
	{`\bsignal\b`, "(W) send.gtwy (1|M0) null r1 null:0 0x0 0x02000004"},
}

const endOfThread = "(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT}\n"

func readCases(tb testing.TB) []testCase {
	paths, _ := filepath.Glob("testdata/*.cases")
	var cases []testCase
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, text := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r", ""), "\n=== ")[1:] {
			cases = append(cases, parseCase(text))
		}
	}
	if len(cases) == 0 {
		tb.Fatal("no cases in testdata")
	}
	return cases
}

func parseCase(text string) testCase {
	var c testCase
	c.name, text, _ = strings.Cut(text, "\n")
	for line := range strings.Lines(text) {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "want:":
			c.want = strings.TrimSpace(value)
		case "says:":
			c.says = strings.TrimSpace(value)
		case "numerics:":
			c.sameNumerics = true
		case "on:":
			c.on = strings.Fields(value)
		case "waits:":
			c.manualWaits = true
		case "-":
			c.a += expand(value)
		case "+":
			c.b += expand(value)
		case "":
			c.a, c.b = c.a+expand(value), c.b+expand(value)
		}
	}
	return c
}

func expand(line string) string {
	for _, s := range shorthands {
		line = regexp.MustCompile(s[0]).ReplaceAllString(line, s[1])
	}
	return strings.TrimSpace(line) + "\n"
}

// forXeHPG halves the channels, as the registers are half the size, and spells waits as DG2 must.
var forXeHPG = strings.NewReplacer("(32|M0)", "(16|M0)", "(16|M0)", "(8|M0)", "(16|M16)", "(8|M8)", "(8|M0)", "(4|M0)", "(8|M8)", "(4|M4)", "D58", "C58", "D50", "C50",
	"I@1,$", "A@1,$", "sync.bar 0x0", "sync.bar null")

func caseCode(tb testing.TB, p decode.Platform, text string, manualWaits bool) []byte {
	if text += endOfThread; p == decode.XeHPG {
		text = forXeHPG.Replace(text)
	}
	if !manualWaits {
		text = kerneltest.WithWaits(p, text)
	}
	return kerneltest.Code(tb, p, text)
}

func caseKernel(tb testing.TB, p decode.Platform, text string, manualWaits bool) *decode.Kernel {
	return kerneltest.Decode(tb, p, caseCode(tb, p, text, manualWaits))
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		for _, p := range arch.Platforms() {
			if c.on != nil && !slices.Contains(c.on, p.String()) {
				continue
			}
			t.Run(c.name+" on "+p.String(), func(t *testing.T) {
				a, b := caseKernel(t, p, c.a, c.manualWaits), caseKernel(t, p, c.b, c.manualWaits)
				r := compareBothWays(t, a, b)
				got := strings.TrimSuffix(fmt.Sprintf("%v, %d, %s", r.Verdict, r.Lines(), strings.Join(r.Classes.Names(), " ")), ", ")
				said := slices.ContainsFunc(r.Changes, func(change diff.Change) bool { return strings.Contains(change.Reason, c.says) })
				if r.Verdict == diff.Changed && c.sameNumerics != (r.Numerics == diff.NumericsSame) {
					t.Errorf("the numerics are %q", r.Numerics)
				}
				if got != c.want || c.says != "" && !said {
					t.Errorf("got %q, want %q saying %q\n%s", got, c.want, c.says, listChanges(a, b, r))
				}
			})
		}
	}
}
