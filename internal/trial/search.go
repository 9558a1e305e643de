package trial

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/launch"
)

// An input is a way to fill the buffers. Where it has no function for a type,
// they keep the launch's own: integers may be indices, which must stay in range.
type input struct {
	name     string
	floats   func(*rand.Rand, decode.Type) float64
	integers func(*rand.Rand, decode.Type) uint64
	// isWild says that it overflows and cancels, so that any change of rounding looks grave.
	isWild bool
	seed   uint64
}

func uniform(least, greatest float64) func(*rand.Rand, decode.Type) float64 {
	return func(r *rand.Rand, _ decode.Type) float64 { return least + (greatest-least)*r.Float64() }
}

func below(limit uint64) func(*rand.Rand, decode.Type) uint64 {
	return func(r *rand.Rand, _ decode.Type) uint64 { return r.Uint64N(limit) }
}

func anyBits(r *rand.Rand, _ decode.Type) uint64 { return r.Uint64() }

// edgeFloat gives mostly plain numbers, or every sum would be a NaN.
func edgeFloat(oneIn int) func(*rand.Rand, decode.Type) float64 {
	return func(r *rand.Rand, t decode.Type) float64 {
		if r.IntN(oneIn) != 0 {
			return math.Ldexp(2*r.Float64()-1, r.IntN(13)-4)
		}
		infinity := alu.FloatBits(math.Inf(1), t)
		denormal, greatest := alu.Float((infinity&-infinity)>>1, t), alu.Float(infinity-1, t)
		edges := [...]float64{0, 0.5, 1, 2.5, 1 << 31, denormal, 2 * denormal, greatest, math.Inf(1), math.NaN()}
		return math.Copysign(edges[r.IntN(len(edges))], float64(r.IntN(2))-0.5)
	}
}

func edgeInteger(r *rand.Rand, t decode.Type) uint64 {
	if r.IntN(2) == 0 {
		return r.Uint64() >> r.IntN(64)
	}
	powers := [...]uint64{0, 1, 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << (t.Bits() - 1)}
	return powers[r.IntN(len(powers))] + uint64(r.IntN(3)) - 1
}

var (
	ownContents = input{name: "the launch's own contents"}
	// The tamest come first, and so make the witness.
	inputs = []input{
		{name: "small random numbers", floats: uniform(-1, 1), integers: below(16)},
		{name: "random numbers", floats: uniform(0.25, 4), integers: anyBits},
		{name: "tiny floats", floats: uniform(-1.0/256, 1.0/256)}, // beside which an epsilon shows
		{name: "random floats", floats: uniform(-1, 1)},
		{name: "positive random numbers", floats: uniform(0, 1), integers: below(1000)},
		{name: "floats with a few edge values", floats: edgeFloat(200), isWild: true},
		{name: "edge values", floats: edgeFloat(3), integers: edgeInteger, isWild: true},
	}
)

// firstInput is the one on which a proof is tried.
func (s *scenario) firstInput() input {
	if s.guessed {
		return inputs[0]
	}
	return ownContents
}

func (s *scenario) contentsFor(in input) (all [][]byte) {
	for n, b := range s.buffers {
		t := elementType(b.consumed, len(b.contents))
		random := rand.New(rand.NewPCG(s.seed<<32|in.seed, uint64(n)))
		next := in.integers
		switch {
		case t.IsFloat() && in.floats != nil:
			next = func(r *rand.Rand, t decode.Type) uint64 { return alu.FloatBits(in.floats(r, t), t) }
		case next == nil && s.guessed:
			next = below(2)
		case next == nil:
			all = append(all, b.contents)
			continue
		}
		contents := make([]byte, 0, len(b.contents))
		for len(contents) < len(b.contents) {
			contents = launch.AppendElement(contents, next(random, t), t)
		}
		all = append(all, contents)
	}
	return all
}

// elementType returns a type of whole bytes that a buffer can be read as.
func elementType(t decode.Type, size int) decode.Type {
	if t = cmp.Or(t, decode.UD); t == decode.TF32 {
		t = decode.F
	}
	if t.Bits() < 8 || size%(t.Bits()/8) != 0 {
		return decode.UB
	}
	return t
}

// A search tries its first few inputs whatever they cost, and others while it has steps left.
const surelyTried, searchSteps = 3, 2_000_000

// search looks for a difference beyond rounding, and adds what it finds to r.
// An input on which a kernel fails a check or runs long is thrown away.
func (t *trial) search(s *scenario, first *pair, r *Result) error {
	start, end, left := 0, 3*len(inputs), int64(searchSteps)
	if s.guessed {
		start, end, left = 1, len(inputs), left/int64(len(patterns))
	}
	if err := first.checkOutputs(r.Difference); err != nil {
		return err
	}
	for n := start; n < end; n++ {
		in := inputs[n%len(inputs)]
		if r.Difference != nil && !r.Difference.RoundingOnly || n >= surelyTried && left < 0 {
			break
		}
		if in.seed = uint64(n + 1); in.isWild && r.Difference != nil || in.integers == nil && !s.hasFloats() {
			continue
		}
		p := s.runBoth(in, false)
		if err := p.stop(); errors.Is(err, machine.ErrNotModelled) {
			return err
		} else if err != nil {
			left -= s.maxSteps
			continue
		}
		if left -= p.steps(); p.flaw(before) != nil || p.flaw(after) != nil {
			continue
		}
		d := s.difference(p)
		if err := p.checkOutputs(d); err != nil {
			return err
		}
		if d != nil && (r.Difference == nil || !d.RoundingOnly) {
			r.Difference = d
		}
		if t.reach(p); d != nil || p.isBitIdentical() {
			r.Inputs++
		}
	}
	if r.Difference == nil && !first.isBitIdentical() {
		return errors.New("the results differ only in their NaNs, which are not modelled, or in the fourth lane of a vector of three")
	}
	return nil
}

func (s *scenario) hasFloats() bool {
	return slices.ContainsFunc(s.buffers, func(b *buffer) bool { return b.consumed.IsFloat() })
}

// checkOutputs says why a pair's buffers do not tell whether the results are the same. d is their difference, if any.
func (p *pair) checkOutputs(d *Difference) error {
	a, b := p.runs[before], p.runs[after]
	isAlike := func(x, y *machine.Memory) bool { return bytes.Equal(x.Bytes, y.Bytes) }
	switch {
	case d == nil && !maps.EqualFunc(a.usage.data, b.usage.data, isAlike):
		return errors.New("the kernels leave other bytes in their programs' variables or printf buffers, whose layout is not known")
	case d != nil && (a.usage.isOrdered || b.usage.isOrdered) && a.dispatch.Info.Env.SIMD != b.dispatch.Info.Env.SIMD:
		return fmt.Errorf("the results differ, but may follow the order of atomics, which is another at SIMD%d", b.dispatch.Info.Env.SIMD)
	}
	return nil
}
