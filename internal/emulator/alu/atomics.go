package alu

import (
	"math"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// An Atomic is what an atomic message does to one element of memory.
type Atomic struct {
	Operands int
	// ReturnsNew says that the thread gets the new value, and not the old.
	ReturnsNew bool
	// Apply returns the new value. All are zero-extended from the given number of bits.
	Apply func(old, a, b uint64, bits int) uint64
}

// AtomicOf returns the meaning of an atomic operation, if it is modelled.
func AtomicOf(op message.Op) (Atomic, bool) {
	a, ok := atomics[op]
	return a, ok
}

var atomics = map[message.Op]Atomic{
	message.OpAtomicLoad:  {Apply: func(old, _, _ uint64, _ int) uint64 { return old }},
	message.OpAtomicIInc:  {Apply: func(old, _, _ uint64, _ int) uint64 { return old + 1 }},
	message.OpAtomicIDec:  {Apply: func(old, _, _ uint64, _ int) uint64 { return old - 1 }},
	message.OpAtomicIPDec: {Apply: func(old, _, _ uint64, _ int) uint64 { return old - 1 }, ReturnsNew: true},

	message.OpAtomicStore: onBits(func(_, a uint64) uint64 { return a }),
	message.OpAtomicIAdd:  onBits(func(old, a uint64) uint64 { return old + a }),
	message.OpAtomicISub:  onBits(func(old, a uint64) uint64 { return old - a }),
	message.OpAtomicIRSub: onBits(func(old, a uint64) uint64 { return a - old }),
	message.OpAtomicAnd:   onBits(func(old, a uint64) uint64 { return old & a }),
	message.OpAtomicOr:    onBits(func(old, a uint64) uint64 { return old | a }),
	message.OpAtomicXor:   onBits(func(old, a uint64) uint64 { return old ^ a }),
	message.OpAtomicUMin:  onBits(func(old, a uint64) uint64 { return min(old, a) }),
	message.OpAtomicUMax:  onBits(func(old, a uint64) uint64 { return max(old, a) }),
	message.OpAtomicSMin:  onSigned(func(old, a int64) int64 { return min(old, a) }),
	message.OpAtomicSMax:  onSigned(func(old, a int64) int64 { return max(old, a) }),

	// A float64 has over twice the bits of the narrower types, so their sums are not rounded twice.
	message.OpAtomicFAdd: onFloats(func(old, a float64) float64 { return old + a }),
	message.OpAtomicFSub: onFloats(func(old, a float64) float64 { return old - a }),
	message.OpAtomicFMin: onFloats(preferNumber(math.Min)),
	message.OpAtomicFMax: onFloats(preferNumber(math.Max)),

	message.OpAtomicICAS: swapIf(func(old, expected uint64, _ int) bool { return old == expected }),
	message.OpAtomicFCAS: swapIf(func(old, expected uint64, bits int) bool {
		return floatOfSize(bits).decode(old) == floatOfSize(bits).decode(expected)
	}),
}

func onBits(f func(old, a uint64) uint64) Atomic {
	return Atomic{Operands: 1, Apply: func(old, a, _ uint64, _ int) uint64 { return f(old, a) }}
}

func onSigned(f func(old, a int64) int64) Atomic {
	return Atomic{Operands: 1, Apply: func(old, a, _ uint64, bits int) uint64 {
		return uint64(f(signExtend(old, bits), signExtend(a, bits)))
	}}
}

func onFloats(f func(old, a float64) float64) Atomic {
	return Atomic{Operands: 1, Apply: func(old, a, _ uint64, bits int) uint64 {
		format := floatOfSize(bits)
		result := f(format.decode(old), format.decode(a))
		if result != result {
			result = asFloat(defaultNaN)
		}
		return format.encode(result, toNearest)
	}}
}

func swapIf(same func(old, expected uint64, bits int) bool) Atomic {
	return Atomic{Operands: 2, Apply: func(old, expected, replacement uint64, bits int) uint64 {
		if same(old, expected, bits) {
			return replacement
		}
		return old
	}}
}

func preferNumber(f func(a, b float64) float64) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		switch {
		case a != a:
			return b
		case b != b:
			return a
		}
		return f(a, b)
	}
}

func floatOfSize(bits int) *format {
	switch bits {
	case 64:
		return &formats[decode.DF]
	case 32:
		return &formats[decode.F]
	}
	return &formats[decode.HF]
}
