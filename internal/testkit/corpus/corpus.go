// Package corpus finds the real kernels that tests and benchmarks read.
//
// The corpus is not part of the project. It is looked for in $XEISA_CORPUS,
// then in shared/corpus beside the checkout.
package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/xeisa/xeisa/decode"
)

// Path returns the place of a file or folder in the corpus, and skips the
// test when there is no corpus.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root := os.Getenv("XEISA_CORPUS")
	if root == "" {
		root = filepath.Join(checkout(tb), "..", "shared", "corpus")
	}
	if _, err := os.Stat(root); err != nil {
		tb.Skipf("no corpus of real kernels (set XEISA_CORPUS): %v", err)
	}
	return filepath.Join(append([]string{root}, elem...)...)
}

// Glob returns the corpus files that match pattern, and fails when none does.
func Glob(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, err := filepath.Glob(Path(tb, pattern))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("nothing in the corpus matches %s (%v)", pattern, err)
	}
	return paths
}

// Dumps returns the platform's files from oneDNN whose names match pattern.
func Dumps(tb testing.TB, p decode.Platform, pattern string) []string {
	tb.Helper()
	if p == decode.Xe3 {
		return Glob(tb, "xe3/onednn/*/*/"+pattern)
	}
	return Glob(tb, "onednn/"+p.String()+"/*/*/"+pattern)
}

// Programs returns the programs that IGC compiled for the platform.
func Programs(tb testing.TB, p decode.Platform) []string {
	tb.Helper()
	if p == decode.Xe3 {
		return Glob(tb, "xe3/igc/*.bin")
	}
	return Glob(tb, "igc/"+p.String()+"/*/*.bin")
}

// Testdata returns the place of a file in the project's own testdata folder.
func Testdata(tb testing.TB, elem ...string) string {
	tb.Helper()
	return filepath.Join(append([]string{checkout(tb), "testdata"}, elem...)...)
}

func checkout(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatalf("no go.mod above the working directory (%v)", err)
	return ""
}
