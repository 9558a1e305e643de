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

// compareCase compares a.bin and b.bin of a folder whose README starts with their platform.
func compareCase(t *testing.T, folder string) *diff.Result {
	readme, err := os.ReadFile(filepath.Join(folder, "README"))
	if err != nil {
		t.Fatal(err)
	}
	platform, err := arch.ParsePlatform(strings.Fields(string(readme))[0])
	if err != nil {
		t.Fatal(err)
	}
	var pair [2]*decode.Kernel
	for n, name := range []string{"a.bin", "b.bin"} {
		kernels, err := load.Options{Platform: platform}.Kernels(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		pair[n] = kernels[0]
	}
	return compareBothWays(t, pair[0], pair[1])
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
