package main

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A clType is a scalar or vector type of OpenCL C, by its name.
type clType string

var sizes = map[clType]int{"char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "long": 8, "ulong": 8, "half": 2, "float": 4, "double": 8}

// mantissas has the bits of each floating-point type's fraction.
var mantissas = map[clType]int{"half": 10, "float": 23, "double": 52}

func (t clType) element() clType { return clType(strings.TrimRight(string(t), "0123456789")) }
func (t clType) suffix() string  { return string(t[len(t.element()):]) }
func (t clType) bits() int       { return 8 * sizes[t.element()] }
func (t clType) isFloat() bool   { return mantissas[t.element()] != 0 }

func (t clType) lanes() int {
	n, _ := strconv.Atoi(t.suffix())
	return max(n, 1)
}

func (t clType) size() int { return sizes[t.element()] * t.room() }

// room is the number of lanes, and the padding of a vector of three.
func (t clType) room() int { return 1 << bits.Len(uint(t.lanes()-1)) }

// signed returns the signed integer type of the same shape.
func (t clType) signed() clType {
	return map[int]clType{8: "char", 16: "short", 32: "int", 64: "long"}[t.bits()] + clType(t.suffix())
}

func (t clType) unsigned() clType { return "u" + t.signed() }

// A layout is that of a floating-point type.
type layout struct {
	mantissa, bias int
	sign, infinity uint64
}

func (t clType) layout() layout {
	m, sign := mantissas[t.element()], uint64(1)<<(t.bits()-1)
	return layout{m, 1<<(t.bits()-m-2) - 1, sign, (sign - 1) >> m << m}
}

// power returns two to a power, or the nearest power that is normal.
func (l layout) power(exponent int) uint64 {
	return uint64(min(max(exponent+l.bias, 1), 2*l.bias)) << l.mantissa
}

func (l layout) value(bits uint64) float64 {
	exponent, fraction := int(bits&l.infinity>>l.mantissa), bits&(1<<l.mantissa-1)
	x := math.Ldexp(float64(fraction|uint64(min(exponent, 1))<<l.mantissa), max(exponent, 1)-l.bias-l.mantissa)
	switch {
	case bits&^l.sign > l.infinity:
		return math.NaN()
	case bits&^l.sign == l.infinity:
		x = math.Inf(1)
	}
	if bits&l.sign != 0 {
		return -x
	}
	return x
}

// edges returns the values of which every pair is tried.
func (t clType) edges() []uint64 {
	if !t.isFloat() {
		n := uint64(t.bits())
		top, half, ones := uint64(1)<<(n-1), uint64(1)<<(n/2), ^uint64(0)
		return []uint64{0, 1, 2, 3, 7, n - 1, n, n + 1, half - 1, half, half / 2, -half, top - 2, top - 1, top, top + 1, ones / 3, -n, ones - 1, ones}
	}
	l := t.layout()
	one, least, half := l.power(0), uint64(1)<<l.mantissa, uint64(1)<<(l.mantissa-1)
	return []uint64{0, l.sign, 1, l.sign | (least - 1), least, one, l.sign | one, one + 1, one - 1, l.power(-1), l.power(1), l.sign | l.power(1) | half,
		l.power(1) | half/2, l.power(-l.mantissa - 1), l.power(l.mantissa) + 1, l.infinity - 1, l.sign | (l.infinity - 1), l.infinity, l.sign | l.infinity, l.infinity | half}
}

// boundaries returns values next to where a conversion overflows, underflows or meets a tie.
func (t clType) boundaries() (values []uint64) {
	if !t.isFloat() {
		for _, n := range []int{7, 8, 11, 12, 15, 16, 24, 25, 31, 32, 53, 54, 62, 63} {
			if x := uint64(1) << n; n < t.bits() {
				values = append(values, x-1, x, x+1, x+3, -x-1, -x, -x+1, -x-3, x+x>>11, x+x>>24, x+x>>24+1, x+x>>53, x-x>>12)
			}
		}
		return values
	}
	l := t.layout()
	for _, exponent := range []int{-150, -149, -126, -25, -24, -14, -1, 0, 1, 7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64, 128} {
		x, unit := l.power(exponent), uint64(1)<<l.mantissa
		for i, near := range []uint64{x - 1, x, x + 1, x + unit/2, x + unit>>11, x + 3*unit>>11, x + unit>>24, x - unit>>12, x - unit>>8} {
			if values = append(values, near); i < 4 {
				values = append(values, near|l.sign)
			}
		}
	}
	return values
}

// draw returns any bits, or more often a number of moderate size.
func (t clType) draw(r *rand.Rand) uint64 {
	x := r.Uint64()
	switch l := t.layout(); {
	case r.IntN(4) == 0:
		return x
	case t.isFloat():
		return x&^l.infinity | l.power(r.IntN(10)-4)
	}
	return uint64(int64(x) >> (64 - t.bits() + r.IntN(t.bits())))
}

// The input is four arrays, each in the room that the widest type takes.
const (
	inputCount = 512
	inputPitch = 8 * inputCount
)

// input returns the arrays a, b, c and x. The first two hold every pair of edges,
// and the last is for functions of one argument. Random numbers fill them up.
func (t clType) input() []byte {
	r, edges, size := rand.New(rand.NewPCG(1, uint64(t.bits()))), t.edges(), t.bits()/8
	arrays := [4][]uint64{3: append(t.edges(), t.boundaries()...)}
	for _, a := range edges {
		for _, b := range edges {
			arrays[0], arrays[1], arrays[2] = append(arrays[0], a), append(arrays[1], b), append(arrays[2], edges[r.IntN(len(edges))])
		}
	}
	in := make([]byte, len(arrays)*inputPitch)
	for i, values := range arrays {
		for len(values) < inputCount {
			values = append(values, t.draw(r))
		}
		for n, v := range values {
			if l := t.layout(); t.isFloat() && v&(l.sign-1) > l.infinity {
				v |= 1 << (l.mantissa - 1) // OpenCL need not support signalling NaNs
			}
			copy(in[i*inputPitch+n*size:], binary.LittleEndian.AppendUint64(nil, v)[:size])
		}
	}
	return in
}

// at returns the bits of an array's nth scalar.
func (t clType) at(array []byte, n int) uint64 {
	var b [8]byte
	copy(b[:t.bits()/8], array[n*t.bits()/8:])
	return binary.LittleEndian.Uint64(b[:])
}
