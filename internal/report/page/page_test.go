package page_test

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/report/page"
	"github.com/xeisa/xeisa/internal/trial"
)

// One source for Xe2, built with -g, and built without the loop's second barrier.
const (
	source = "../../../testdata/sgemm/sgemm.cl"
	sgemm  = "../../../testdata/sgemm/sgemm_debug.bin"
	race   = "../../../testdata/pairs/barrier_removed/b.bin"
)

func inputs(t testing.TB, paths ...string) []*catalog.Input {
	t.Helper()
	return inputsWith(t, catalog.Options{Platform: decode.Xe2, Related: true}, paths...)
}

func inputsWith(t testing.TB, options catalog.Options, paths ...string) []*catalog.Input {
	t.Helper()
	set, err := catalog.Open(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range set.Inputs {
		if input.Err != nil {
			t.Fatal(input.Err)
		}
	}
	return set.Inputs
}

func written(write func(*bufio.Writer)) []byte {
	var b bytes.Buffer
	w := bufio.NewWriter(&b)
	write(w)
	w.Flush()
	return b.Bytes()
}

var usual = report.Layout{View: report.View{Context: 3}}

// diffPage compares files or folders, with the sources that are beside the first.
func diffPage(t testing.TB, paths ...string) []byte {
	t.Helper()
	return diffPageWith(t, usual, paths...)
}

func diffPageWith(t testing.TB, l report.Layout, paths ...string) []byte {
	t.Helper()
	return pageOf(compare.New(inputs(t, paths...), nil), l)
}

// running returns a comparison that also runs each changed pair.
func running(t testing.TB, paths ...string) *compare.Comparison {
	t.Helper()
	c := compare.New(inputsWith(t, catalog.Options{Related: true, Zebins: true}, paths...), nil)
	c.Running = &trial.Options{Witness: t.TempDir()}
	return c
}

func pageOf(c *compare.Comparison, l report.Layout) []byte {
	sources := report.NewSources(filepath.Dir(c.Paths[0]))
	var sections []page.Section
	for _, section := range compare.Run(c, func(r *compare.Result) page.Section { return page.Diff(report.NewPair(r, sources), l) }) {
		sections = append(sections, section)
	}
	return written(func(w *bufio.Writer) { page.WriteDiff(w, c, sections) })
}

func listingPage(t testing.TB, path string) []byte {
	t.Helper()
	var sections [][]byte
	for _, k := range inputs(t, path)[0].Kernels {
		decoded, err := k.Decode()
		if err != nil {
			t.Fatal(err)
		}
		side := report.NewSide(k, flow.Build(decoded), report.NewSources(filepath.Dir(path)))
		sections = append(sections, page.Listing(report.Title(k, false), side, nil))
	}
	return written(func(w *bufio.Writer) { page.WriteListing(w, []string{path}, sections) })
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func writeFile(t testing.TB, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSummaryNeedsNoScript(t *testing.T) {
	static, _, _ := strings.Cut(string(diffPage(t, sgemm, race)), "<script")
	for _, want := range []string{
		`<span class="badge changed">changed</span>`, "<dt>numerics</dt>", "<dt>set aside</dt>", "barrier removed",
		`<span class="what">barriers</span><code>2 → 1</code><code class="delta">-50%</code>`,
	} {
		if !strings.Contains(static, want) {
			t.Errorf("the summary lacks %s", want)
		}
	}
}

func TestPageStandsAlone(t *testing.T) {
	html := diffPage(t, sgemm, race)
	if !bytes.Contains(html, []byte(`Content-Security-Policy" content="default-src 'none';`)) || bytes.Contains(html, []byte("unsafe-")) {
		t.Error("the security policy is not strict")
	}
	if found := regexp.MustCompile(` (src|href)="[^#]|url\(|@import`).Find(html); found != nil {
		t.Errorf("the page refers to something else: %s", found)
	}
	if !bytes.Equal(html, diffPage(t, sgemm, race)) {
		t.Error("a second run gives another page")
	}
}

func TestWhichPairsHaveCode(t *testing.T) {
	for _, c := range []struct {
		name, after string
		layout      report.Layout
		want        bool
	}{
		{"changed", race, report.Layout{}, true},
		{"changed and brief", race, report.Layout{Brief: true}, false},
		{"identical", sgemm, report.Layout{}, false},
		{"identical and unfolded", sgemm, report.Layout{View: report.View{Unfold: true}}, true},
	} {
		if got := bytes.Contains(diffPageWith(t, c.layout, sgemm, c.after), []byte(`<script type="application/`)); got != c.want {
			t.Errorf("%s: has code is %v", c.name, got)
		}
	}
}
