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

var library = sync.OnceValues(func() (*oracle.Library, error) {
	l, err := oracle.Open("")
	if err != nil {
		return nil, err
	}
	return l, l.Supports(arch.All.Newest())
})

// Open returns a library that knows every platform. Without one it skips the
// test, or fails it if XEISA_REQUIRE_IGA=1.
func Open(tb testing.TB) *oracle.Library {
	tb.Helper()
	l, err := library()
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
	code, err := Open(tb).Assemble(p, text, oracle.AssembleOptions{})
	if err != nil {
		tb.Fatalf("assembling for %v: %v\n%s", p, err, text)
	}
	return code
}
