package fuzz_test

import (
	"fmt"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/fuzz"
)

// Generated kernels have operands and control flow that no compiler emits.
func TestOddKernelsCanBeCompared(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		check(t, 100, fuzz.Kernels(p), func(k fuzz.Kernel) string {
			code := k.Bytes()
			a, _ := d.Decode(code)
			code[len(code)*2/3] ^= 0x10
			b, _ := d.Decode(code)
			same, forward, backward := diff.Kernels(a, a).Verdict, diff.Kernels(a, b).Verdict, diff.Kernels(b, a).Verdict
			return unless(same == diff.Identical && forward == backward,
				fmt.Sprintf("%v to itself; with a bit flipped, %v one way and %v the other", same, forward, backward))
		})
	})
}
