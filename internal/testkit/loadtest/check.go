package loadtest

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/load"
)

// Describe joins what one says of each kernel.
func Describe(kernels []*catalog.Kernel, one func(*catalog.Kernel) string) string {
	var parts []string
	for _, k := range kernels {
		parts = append(parts, one(k))
	}
	return strings.Join(parts, "; ")
}

// Decoded returns the kernels of a file with the given content.
func Decoded(t *testing.T, data []byte) []*decode.Kernel {
	t.Helper()
	kernels, err := load.Kernels(filepath.Join(Folder(t, Files{"f": data}), "f"))
	if err != nil {
		t.Fatal(err)
	}
	return kernels
}

// WantNote checks that some note has all the parts.
func WantNote(t *testing.T, set *catalog.Set, parts ...string) {
	t.Helper()
	for _, note := range set.Notes {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(note, part) }) {
			return
		}
	}
	t.Errorf("no note has %q; there are %q", parts, set.Notes)
}

// Noise returns random bytes, the same on each call.
func Noise(size int) []byte {
	data := make([]byte, size)
	rand.NewChaCha8([32]byte{1}).Read(data)
	return data
}
