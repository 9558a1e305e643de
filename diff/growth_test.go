package diff_test

import (
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// The bound on work is linear, so a proof that grew faster would give up on these.
func TestThousandsOfCallsAndNestedBranchesAreProved(t *testing.T) {
	for name, listing := range map[string]func(n, r int) string{"calls": kerneltest.Calls, "nested": kerneltest.Nested} {
		const n = 10000
		r := diff.Kernels(kerneltest.Kernel(t, decode.Xe2, listing(n, 20)), kerneltest.Kernel(t, decode.Xe2, listing(n, 30)))
		if r.Verdict != diff.Equivalent {
			t.Errorf("%s: %v: %v", name, r.Verdict, r.Changes)
		}
	}
}
