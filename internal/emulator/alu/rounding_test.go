package alu

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/xeisa/xeisa/decode"
)

// awkward returns an element with few bits set or few clear, so that ties, cancellation and denormals are common.
func awkward(random *rand.Rand, t decode.Type) uint64 {
	f, bits := &formats[t], random.Uint64()&random.Uint64()&random.Uint64()
	if random.IntN(2) == 0 {
		bits = ^bits
	}
	if random.IntN(2) == 0 {
		bits = bits&^f.infinity() | uint64(f.bias()+random.IntN(5)-2)<<f.mantissa
	}
	return Extend(bits, t)
}

func compiled(tb testing.TB, op decode.Op, t decode.Type) *Operation {
	in := &decode.Instruction{Op: op, Dst: decode.Operand{Type: t}, Src: [3]decode.Operand{{Type: t}, {Type: t, Modifier: decode.Negate}, {Type: t}}}
	o, err := Compile(in)
	if err != nil {
		tb.Fatal(err)
	}
	return o
}

func awkwardChannels(random *rand.Rand, t decode.Type, count int, mode Mode) *Channels {
	c := &Channels{Count: count, Mode: mode, Src: [4]*Vector{{}, {}, {}}}
	for _, source := range c.Src[:3] {
		for n := range count {
			source[n] = awkward(random, t)
		}
	}
	return c
}

// math/big is the judge of every result in the normal range.
func TestMadRoundsOnceInEveryMode(t *testing.T) {
	random, judged := rand.New(rand.NewPCG(1, 2)), 0
	for _, kind := range []decode.Type{decode.HF, decode.F, decode.DF} {
		o, f := compiled(t, decode.Mad, kind), &formats[kind]
		for r, mode := range []big.RoundingMode{big.ToNearestEven, big.ToPositiveInf, big.ToNegativeInf, big.ToZero} {
			for range 4000 {
				c := awkwardChannels(random, kind, 1, keepAll|Mode(r)<<4)
				a, b, third := f.decode(c.Src[0][0]), f.decode(c.Src[1][0]), f.decode(c.Src[2][0])
				if sum := a + b + third; math.IsNaN(sum) || math.IsInf(sum, 0) {
					continue
				}
				product := new(big.Float).SetPrec(200).Mul(big.NewFloat(-b), big.NewFloat(third))
				want := new(big.Float).SetPrec(uint(f.mantissa+1)).SetMode(mode).Add(product, big.NewFloat(a))
				if exponent := want.MantExp(nil); exponent <= 2-f.bias() || exponent > f.bias() {
					continue
				}
				o.Run(c)
				if judged++; want.Cmp(big.NewFloat(f.decode(c.Result[0]))) != 0 {
					t.Fatalf(":%s, %v: %x - %x * %x gives %x, want %x", kind, mode, a, b, third, f.decode(c.Result[0]), want)
				}
			}
		}
	}
	if judged < 20000 {
		t.Errorf("only %d results were judged", judged)
	}
}

func TestTheFastWayGivesTheSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, op := range []decode.Op{decode.Add, decode.Mul, decode.Mad} {
		o := compiled(t, op, decode.F)
		if !o.isPlainSingle() {
			t.Fatalf("%s does not take it", op)
		}
		for range 40000 {
			c := awkwardChannels(random, decode.F, 2, keepAll)
			o.singles(c)
			fast := c.Result
			if o.floats(c); fast != c.Result {
				t.Fatalf("%s of %#x, %#x, %#x: %#x, and %#x the plain way", op, c.Src[0][:2], c.Src[1][:2], c.Src[2][:2], fast[:2], c.Result[:2])
			}
		}
	}
}

func TestNarrowFormatsRoundTrip(t *testing.T) {
	for _, kind := range []decode.Type{decode.HF, decode.BF, decode.BF8, decode.HF8} {
		last := math.Inf(-1)
		for bits := range formats[kind].sign() {
			x := Float(bits, kind)
			if x == x && (FloatBits(x, kind) != bits || x <= last) {
				t.Fatalf(":%s %#x is %g, which is %#x", kind, bits, x, FloatBits(x, kind))
			}
			last = x
		}
	}
}
