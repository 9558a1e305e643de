package diff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/load"
)

// compareCase compares the first kernel that differs in a.bin and b.bin of a folder, whose README starts with their platform.
func compareCase(t *testing.T, folder string) *diff.Result {
	readme, err := os.ReadFile(filepath.Join(folder, "README"))
	if err != nil {
		t.Fatal(err)
	}
	platform, err := arch.ParsePlatform(strings.Fields(string(readme))[0])
	if err != nil {
		t.Fatal(err)
	}
	var files [2][]*decode.Kernel
	for n, name := range []string{"a.bin", "b.bin"} {
		if files[n], err = (load.Options{Platform: platform}).Kernels(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	for n := range files[0] {
		if r := compareBothWays(t, files[0][n], files[1][n]); r.Verdict != diff.Identical {
			return r
		}
	}
	t.Fatalf("%s is identical", folder)
	return nil
}

func TestPairsWrittenToFindHoles(t *testing.T) {
	for _, folder := range append(corpus.Glob(t, "../cases/false-equivalent/*"), corpus.Glob(t, "../cases/doubtful/*")...) {
		r := compareCase(t, folder)
		if r.Verdict != diff.Changed || r.Numerics == diff.NumericsSame && r.Classes != diff.ClassResources {
			t.Errorf("%s is %v, with numerics %v", filepath.Base(folder), r.Verdict, r.Numerics)
		}
	}
}

func TestHarmlessPairsKeepTheirNumerics(t *testing.T) {
	for _, folder := range corpus.Glob(t, "../cases/harmless/*") {
		// The proof does not tell addresses apart.
		if name := filepath.Base(folder); (compareCase(t, folder).Numerics == diff.NumericsSame) != (name != "disjoint-stores") {
			t.Errorf("%s has the wrong numerics", name)
		}
	}
}
