package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestMarksLeaveNoiseAlone(t *testing.T) {
	for _, c := range []struct {
		a, b string
		heed tokenKind
		want string // the marked parts of each side
	}{
		{"add (8|M0) r1.0<1>:f r2.3<0;1,0>:f 1e-05:f {F@1}", "add (8|M0) r7.0<1>:f acc0.0<0;1,0>:f 1e-06:f {Compacted,$3.dst}", plainToken, "[1e-05] [1e-06]"},
		{"or (1|M0) cr0.0<1>:ud 0x4C0:uw", "or (1|M0) cr0.0<1>:ud 0x400004C0:ud {A@1}", plainToken, "[0x4C0:uw] [0x400004C0:ud]"},
		{"mad (8|M0) r1.0<1>:f r2.0<1;0>:f", "mad (8|M0) r3.0<1>:f -r4.0<1;0>:f", plainToken, "[] [-]"},
		{"mov (8|M0) r1.0<1>:f r2.0<1;1,0>:f", "mov (16|M0) r1.0<1>:f r2.0<2;1,0>:f", plainToken, "[8 <1;1,0>] [16 <2;1,0>]"},
		{"(f0.0) goto (8|M0) L16 L32", "(~f1.0) goto (8|M0) L48 L32", plainToken, "[] [~]"},
		{"(f0.0) goto (8|M0) L16 L32", "(f1.0) goto (8|M0) L48 L32", labelToken, "[L16] [L48]"},
		{"send.gtwy r1 {$1}", "send.gtwy r2 {EOT,$2}", plainToken, "[] [EOT]"},
		{"send.ugm r1 // load.a32.ca.ss[a0.2]", "send.ugm r2 // load.a32.uc.ss[a0.2]", plainToken, "[ca] [uc]"},
		{"mov r1.0 {I@1,$2.dst}", "mov r2.0 {I@1}", scheduleToken, "[,$2.dst] []"},
		{"mov r1.0 r3.0", "mov r2.0 r3.0", registerToken, "[r1.0] [r2.0]"},
	} {
		a, b := newMarkedLine(c.a), newMarkedLine(c.b)
		markDifferences(a, b, c.heed)
		if got := fmt.Sprint(a.markedParts(), b.markedParts()); got != c.want {
			t.Errorf("%s against %s: marked %s, want %s", c.a, c.b, got, c.want)
		}
	}
}

func TestNeighbourhoods(t *testing.T) {
	// A dot is a quiet row, x a shown one and f a folded one.
	for rows, want := range map[string]string{
		".....":    "[]",
		"..x..":    "[[1 2 3]]",
		"x..x":     "[[0 1 2 3]]",
		"x...x":    "[[0 1] [3 4]]",
		".xfffx.":  "[[0 1 5 6]]",
		"xf.f.f.x": "[[0] [6 7]]",
	} {
		states := make([]rowState, len(rows))
		for r := range rows {
			states[r] = rowState(strings.IndexByte(".xf", rows[r]))
		}
		if got := fmt.Sprint(neighbourhoods(Span{End: len(rows)}, states, 1)); got != want {
			t.Errorf("%s: got %s, want %s", rows, got, want)
		}
	}
}

func TestEscapes(t *testing.T) {
	for _, c := range [][2]string{
		{codeSpan("<b>"), "`<b>`"},
		{codeSpan("`a``"), "``` `a`` ```"},
		{fenced("```\n"), "````diff\n```\n````\n"},
		{markdownText("<img> [a](b) @c *d*"), "\\<img> \\[a\\](b) `@`c \\*d\\*"},
		{dotText("a\"\\N&lt;\n"), `a\"\\N&amp;lt;\\n`},
		{(&table{columns: []column{{"k", names}}, rows: [][]cell{cells("a|b")}}).markdown(100), "| k |\n| --- |\n| `a\\|b` |\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	const name = "é\u009b\u202e\U000e0041"
	var back string
	if encoded := marshal(name); json.Unmarshal(encoded, &back) != nil || back != name || string(encoded) != `"é\u009b\u202e\udb40\udc41"` {
		t.Errorf("%q is encoded as %s", name, encoded)
	}
}

func TestTableFitsTheTerminal(t *testing.T) {
	wide := table{columns: slices.Repeat([]column{{"h", words}}, 6), limit: 30}
	wide.add(cells("a", "", "c", "d", strings.Repeat("long ", 9), "f")...)
	if got, want := wide.text(false), "h  h  h  h\na  c  d  long long long lon...\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
