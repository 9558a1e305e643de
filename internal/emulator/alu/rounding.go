package alu

import (
	"math"
	"math/big"
	"math/bits"
)

// A rounding says which float64 stands for a result that is none.
//
// All arithmetic is done in float64. To round such a result again, to a narrower
// format, could be wrong where the first rounding lands on a tie of the second.
// So a result for a narrower format is rounded to odd: an inexact one gets its
// last bit set, and is then neither a tie nor exact in any format with two bits
// fewer (Boldo and Melquiond, 2008).
type rounding uint8

// The first four are numbered as in cr0.
const (
	toNearest rounding = iota
	upward
	downward
	towardZero
	toOdd rounding = 4 // added to the rounding that will follow
)

// leavesZero reports whether a directed rounding raises the magnitude of a number.
func (r rounding) leavesZero(negative bool) bool {
	return r == upward && !negative || r == downward && negative
}

// shift drops the low bits of a magnitude.
func (r rounding) shift(magnitude uint64, dropped int, negative bool) uint64 {
	kept, rest, half := magnitude>>dropped, lowBits(magnitude, dropped), uint64(1)<<dropped>>1
	switch {
	case rest == 0:
	case r >= toOdd:
		kept |= 1
	case r == toNearest && (rest > half || rest == half && kept&1 != 0), r.leavesZero(negative):
		kept++
	}
	return kept
}

// fromInteger converts a magnitude with a sign.
func (r rounding) fromInteger(magnitude uint64, negative bool) float64 {
	x := float64(magnitude)
	if dropped := bits.Len64(magnitude) - (doubleMantissa + 1); dropped > 0 {
		x = math.Ldexp(float64(r.shift(magnitude, dropped, negative)), dropped)
	}
	if negative {
		return -x
	}
	return x
}

// toInteger rounds to a whole number.
func (r rounding) toInteger(x float64) float64 {
	switch r {
	case upward:
		return math.Ceil(x)
	case downward:
		return math.Floor(x)
	case towardZero:
		return math.Trunc(x)
	}
	return math.RoundToEven(x)
}

// adjust takes the float64 nearest to a result, and a number with the sign of
// what it lacks, and returns the one that r asks for.
func (r rounding) adjust(nearest, lack float64) float64 {
	var step bool
	switch {
	case lack == 0 || lack != lack:
	case r >= toOdd:
		step = math.Float64bits(nearest)&1 == 0
	case r == towardZero:
		step = nearest != 0 && (lack < 0) != (nearest < 0)
	default:
		step = r.leavesZero(lack < 0)
	}
	if step {
		return math.Nextafter(nearest, math.Copysign(math.Inf(1), lack))
	}
	return nearest
}

func (r rounding) add(a, b float64) float64 { return r.fma(a, 1, b) }

func (r rounding) mul(a, b float64) float64 {
	// A zero of the product's own sign changes no product.
	return r.fma(a, b, math.Copysign(0, a*b))
}

// fma returns a×b + c, rounded once.
func (r rounding) fma(a, b, c float64) float64 {
	if r == toNearest {
		return math.FMA(a, b, c)
	}
	var sum, lack float64
	if product := float64(a * b); r >= toOdd {
		// The product of narrow floats is exact, and so is this error of a sum (Knuth's TwoSum).
		sum = product + c
		part := sum - product
		lack = (product - (sum - part)) + (c - part)
	} else {
		sum = math.FMA(a, b, c)
		lack = lackOf(sum, a, b, c)
	}
	if sum == 0 && lack == 0 && r&^toOdd == downward {
		return -math.FMA(-a, b, -c) // terms that cancel give -0
	}
	return r.adjust(sum, lack)
}

// lackOf returns the sign of a×b + c - sum.
func lackOf(sum, a, b, c float64) float64 {
	for _, x := range [...]float64{a, b, c} {
		if math.IsInf(x, 0) || x != x {
			return 0
		}
	}
	const everyBit = 3 * 2100 // from the greatest product to the least
	exact := new(big.Float).SetPrec(everyBit).Mul(big.NewFloat(a), big.NewFloat(b))
	return float64(exact.Add(exact, big.NewFloat(c)).Cmp(big.NewFloat(sum)))
}
