package compare

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

func TestReversedCounters(t *testing.T) {
	for _, dir := range corpus.Glob(t, "onednn/*/3.12/multi-cnn") {
		kernels := loadtest.Open(t, catalog.Options{}, dir).Kernels()
		reversed := files{"verbose.log": loadtest.Read(t, filepath.Join(dir, "verbose.log"))}
		for i, k := range kernels {
			reversed[dump(k.Name, len(kernels)-1-i)] = loadtest.Read(t, k.Path)
		}
		same := strings.TrimSpace(strings.Repeat("identical ", len(kernels)))
		if got := statuses(matchPaths(t, dir, loadtest.Folder(t, reversed))); got != same {
			t.Errorf("%s: %s", dir, got)
		}
		reversed[dump("gen_conv", len(kernels))] = loadtest.Read(t, corpus.Glob(t, "onednn/"+kernels[0].PlatformName()+"/3.12/conv-f16-mb16ic3oc64ih224k7s2/*gen_conv*")[0])
		if got := statuses(matchPaths(t, dir, loadtest.Folder(t, reversed))); got != same+" added" {
			t.Errorf("%s with one more: %s", dir, got)
		}
	}
}

// Without the logs, the code alone must find the kernel of the same problem.
func TestReleasesPairByProblem(t *testing.T) {
	set := loadtest.Open(t, catalog.Options{Related: true}, corpus.Path(t, "onednn/xe2/3.12"), corpus.Path(t, "onednn/xe2/3.13"))
	problems := map[*catalog.Kernel]string{}
	for _, k := range set.Kernels() {
		if k.Label != nil {
			problems[k], k.Label = k.Label.Problem, nil
		}
	}
	for _, p := range Match(set.Inputs[0], set.Inputs[1]) {
		if p.A == nil || p.B == nil {
			t.Errorf("%s is not paired", p.Kernel().Path)
		} else if a, b := problems[p.A], problems[p.B]; path.Dir(p.A.Rel) != path.Dir(p.B.Rel) || a != b && a != "" && b != "" {
			t.Errorf("%s (%s) is paired with %s (%s)", p.A.Rel, a, p.B.Rel, b)
		}
	}
}

func TestEachSourceAcrossDrivers(t *testing.T) {
	for _, platform := range []string{"xehpg", "xehpc"} {
		for _, drivers := range [][2]string{{"22.43", "22.43-igc17537"}, {"22.43-igc17537", "26.27"}, {"22.43", "26.27"}} {
			pairs := matchPaths(t, corpus.Path(t, "igc", platform, drivers[0]), corpus.Path(t, "igc", platform, drivers[1]))
			for r := range parallel.Map(pairs, (*Pair).Compare) {
				if r.Err != nil || r.Diff != nil && (r.A.Rel != r.B.Rel || r.Renamed) {
					t.Errorf("%s %v: %s (%v)", platform, drivers, summary(r), r.Err)
				}
			}
		}
	}
}

func TestNamesAndDebugDataDoNotCount(t *testing.T) {
	for _, dir := range append(corpus.Glob(t, "igc/pairs/*/renamed"), corpus.Glob(t, "igc/pairs/*/debug_info")...) {
		if got := statuses(matchPaths(t, filepath.Join(dir, "a.bin"), filepath.Join(dir, "b.bin"))); got != "identical" {
			t.Errorf("%s is %s", dir, got)
		}
	}
}

// BenchmarkFolders pairs and compares two folders of 5,000 dumps of one name,
// all distinct and all changed. Run it with -cpu 1,2.
func BenchmarkFolders(b *testing.B) {
	const n = 5000
	var bases [][]byte
	for _, path := range corpus.Glob(b, "onednn/xe2/3.13/conv-*/*gen_conv*.bin") {
		bases = append(bases, loadtest.Read(b, path))
	}
	before, after := shuffledRuns(b, n, bases, func(code []byte, values ...uint32) []byte {
		return withConstants(b, decode.Xe2, code, values...)
	})
	options := catalog.Options{Platform: decode.Xe2, Related: true}
	set := loadtest.Open(b, options, before, after)
	pairs := Match(set.Inputs[0], set.Inputs[1])
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			loadtest.Open(b, options, before, after)
		}
	})
	b.Run("pair", func(b *testing.B) {
		for b.Loop() {
			Match(set.Inputs[0], set.Inputs[1])
		}
	})
	b.Run("compare", func(b *testing.B) {
		for b.Loop() {
			for r := range parallel.Map(pairs, (*Pair).Compare) {
				if r.Status != Changed || r.Diff.Modified != 1 {
					b.Fatalf("%s, with %d lines", summary(r), r.Diff.Lines())
				}
			}
		}
	})
}
