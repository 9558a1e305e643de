// Package igatest gives tests the live IGA library.
package igatest

import (
	"os"
	"sync"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/oracle"
)

var libraries = func() (open [arch.Count + 1]func() (*oracle.Library, error)) {
	for _, p := range arch.Platforms() {
		open[p] = sync.OnceValues(func() (*oracle.Library, error) { return oracle.OpenFor(p) })
	}
	return open
}()

// Open returns the library for the platforms up to Xe2; see For.
func Open(tb testing.TB) *oracle.Library {
	tb.Helper()
	return For(tb, decode.Xe2)
}

// For returns a library that knows the platform. Without one it skips the
// test, or fails it if XEISA_REQUIRE_IGA=1.
func For(tb testing.TB, p decode.Platform) *oracle.Library {
	tb.Helper()
	l, err := libraries[p]()
	switch {
	case err == nil:
	case os.Getenv("XEISA_REQUIRE_IGA") == "1":
		tb.Fatalf("XEISA_REQUIRE_IGA=1, but: %v", err)
	default:
		tb.Skipf("needs the live library: %v", err)
	}
	return l
}

// Assemble encodes text as it is written, and fails the test if IGA refuses.
func Assemble(tb testing.TB, p decode.Platform, text string) []byte {
	tb.Helper()
	code, err := For(tb, p).Assemble(p, text, oracle.AssembleOptions{})
	if err != nil {
		tb.Fatalf("assembling for %v: %v\n%s", p, err, text)
	}
	return code
}
