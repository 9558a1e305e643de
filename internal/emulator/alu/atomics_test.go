package alu

import (
	"testing"

	"github.com/xeisa/xeisa/decode/message"
)

func TestAtomics(t *testing.T) {
	const one, nan, minusZero = 0x3F800000, 0x7FC00000, 0x80000000
	tested := map[message.Op]bool{}
	for _, c := range []struct {
		op              message.Op
		bits            int
		old, a, b, want uint64
	}{
		{message.OpAtomicLoad, 32, 7, 1, 0, 7},
		{message.OpAtomicStore, 32, 7, 1, 0, 1},
		{message.OpAtomicIInc, 16, 0xFFFF, 0, 0, 0},
		{message.OpAtomicIDec, 32, 0, 0, 0, 0xFFFFFFFF},
		{message.OpAtomicIPDec, 32, 1, 0, 0, 0},
		{message.OpAtomicIAdd, 64, 0xFFFFFFFF, 1, 0, 1 << 32},
		{message.OpAtomicISub, 32, 1, 2, 0, 0xFFFFFFFF},
		{message.OpAtomicIRSub, 32, 1, 2, 0, 1},
		{message.OpAtomicAnd, 32, 6, 3, 0, 2},
		{message.OpAtomicOr, 32, 6, 3, 0, 7},
		{message.OpAtomicXor, 32, 6, 3, 0, 5},
		{message.OpAtomicUMin, 32, 1 << 31, 1, 0, 1},
		{message.OpAtomicUMax, 32, 1 << 31, 1, 0, 1 << 31},
		{message.OpAtomicSMin, 16, 1 << 15, 1, 0, 1 << 15},
		{message.OpAtomicSMax, 32, 1 << 31, 1, 0, 1},
		{message.OpAtomicSMax, 64, 1 << 31, 1, 0, 1 << 31},
		{message.OpAtomicICAS, 32, 5, 5, 9, 9},
		{message.OpAtomicICAS, 32, 5, 9, 4, 5},
		{message.OpAtomicFAdd, 32, one, 0x33800001, 0, one + 1},
		{message.OpAtomicFAdd, 16, 0x7BFF, 0x7BFF, 0, 0x7C00},
		{message.OpAtomicFSub, 64, 0x7FF << 52, 0x7FF << 52, 0, 0x7FF8 << 48},
		{message.OpAtomicFMin, 32, nan, one, 0, one},
		{message.OpAtomicFMax, 32, minusZero, 0, 0, 0},
		{message.OpAtomicFCAS, 32, minusZero, 0, one, one},
		{message.OpAtomicFCAS, 32, nan, nan, one, nan},
	} {
		a, _ := AtomicOf(c.op)
		if got := lowBits(a.Apply(c.old, c.a, c.b, c.bits), c.bits); got != c.want {
			t.Errorf("%+v gives %#x", c, got)
		}
		tested[c.op] = true
	}
	if len(tested) != len(atomics) {
		t.Errorf("%d of %d operations are tested", len(tested), len(atomics))
	}
}
