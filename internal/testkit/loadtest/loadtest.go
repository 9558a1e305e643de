// Package loadtest lays out folders of kernels for tests.
package loadtest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

// Files is the content of a folder, by path with slashes.
type Files map[string][]byte

// Folder writes the files into a new temporary folder.
func Folder(tb testing.TB, files Files) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil {
			err = os.WriteFile(path, data, 0o644)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// Dump returns the name that oneDNN gives a dump.
func Dump(kernel string, counter int) string {
	return fmt.Sprintf("dnnl_dump_gpu_%s.%d.bin", kernel, counter)
}

// Path returns the place of a sample file.
func Path(tb testing.TB, sample string) string {
	tb.Helper()
	return corpus.Testdata(tb, "..", "internal", "catalog", "testdata", sample)
}

// Read returns the content of a file.
func Read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Sample returns the content of a sample file.
func Sample(tb testing.TB, sample string) []byte {
	tb.Helper()
	return Read(tb, Path(tb, sample))
}

// Open opens inputs that must all be usable.
func Open(tb testing.TB, options catalog.Options, paths ...string) *catalog.Set {
	tb.Helper()
	set, err := catalog.Open(paths, options)
	if err == nil {
		err = set.Err()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

// Code returns the raw code of one kernel of a sample.
func Code(tb testing.TB, sample, kernel string) []byte {
	tb.Helper()
	code, err := Open(tb, catalog.Options{Patterns: []string{kernel}}, Path(tb, sample)).Kernels()[0].Code()
	if err != nil {
		tb.Fatal(err)
	}
	return code
}
