// Package fuzz generates Intel GPU machine code for property tests with gopter.
//
// The generators are driven by the decoder's own field tables and need no
// IGA. All but [Kernels] yield a [Word], and all shrink. Each panics if it is
// given a value that is not a platform.
package fuzz

import (
	"math/rand"

	"github.com/leanovate/gopter"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/space"
)

// Valid generates decodable instructions of every opcode and format, full-size
// and compacted. They stay decodable as they shrink. Their fields are valid one
// by one; nothing says that hardware would run them.
func Valid(p decode.Platform) gopter.Gen {
	s := space.Of(p)
	decodes := func(v any) bool { return s.Decodes(decode.Word(v.(Word))) }
	return words(p, decodes, s.Valid)
}

// NearValid generates valid instructions in which one field, or the bits
// between the fields, are then set to anything.
func NearValid(p decode.Platform) gopter.Gen {
	s := space.Of(p)
	return words(p, nil, func(rng *rand.Rand) decode.Word { return s.Damage(rng, s.Valid(rng)) })
}

// Flipped generates real words with one to three bits flipped. If none are
// given, it takes them from a built-in sample of compiled kernels.
func Flipped(p decode.Platform, real ...Word) gopter.Gen {
	if len(real) == 0 {
		real = realWords(p)
	}
	return words(p, nil, func(rng *rand.Rand) decode.Word {
		w := real[rng.Intn(len(real))]
		var flips Word
		for left := 1 + rng.Intn(3); left > 0; {
			if bit := rng.Intn(8 * w.Size()); !flips.has(bit) {
				flips, left = flips.flip(bit), left-1
			}
		}
		return decode.Word{w[0] ^ flips[0], w[1] ^ flips[1]}
	})
}

// Random generates words of random bits, of which about one in ten decodes.
func Random(p decode.Platform) gopter.Gen {
	return words(p, nil, func(rng *rand.Rand) decode.Word { return decode.Word{rng.Uint64(), rng.Uint64()} })
}

func words(p decode.Platform, sieve func(any) bool, next func(*rand.Rand) decode.Word) gopter.Gen {
	shrinker := Shrinker(p)
	return func(parameters *gopter.GenParameters) *gopter.GenResult {
		result := gopter.NewGenResult(Word(next(parameters.Rng)).trim(), shrinker)
		result.Sieve = sieve
		return result
	}
}

// Shrinker shrinks a [Word]: it resets whole fields, then clears single bits.
// The opcode and the size stay.
func Shrinker(p decode.Platform) gopter.Shrinker {
	s := space.Of(p)
	return func(v any) gopter.Shrink { return inTurn(smaller(s, v.(Word))) }
}

// smaller returns only words that are less as numbers, so that shrinking ends.
func smaller(s *space.Space, w Word) []Word {
	var candidates []Word
	var inFields Word
	for _, f := range s.Fields(decode.Word(w)) {
		if c := Word(f.Simplest(decode.Word(w))); c[1] < w[1] || c[1] == w[1] && c[0] < w[0] {
			candidates = append(candidates, c)
		}
		inFields = Word{inFields[0] | f.Mask[0], inFields[1] | f.Mask[1]}
	}
	for bit := 8*w.Size() - 1; bit >= 0; bit-- {
		if w.has(bit) && inFields.has(bit) {
			candidates = append(candidates, w.flip(bit))
		}
	}
	return candidates
}

func inTurn[T Word | Kernel](candidates []T) gopter.Shrink {
	return func() (any, bool) {
		if len(candidates) == 0 {
			return nil, false
		}
		first := candidates[0]
		candidates = candidates[1:]
		return first, true
	}
}
