package campaign

import (
	"math/rand"
	randv2 "math/rand/v2"

	"github.com/leanovate/gopter"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/space"
)

// source makes up a platform's words.
type source struct {
	platform decode.Platform
	mix      []gopter.Gen // taken in turn
}

func newSource(p decode.Platform, real []fuzz.Word) *source {
	valid, flipped := fuzz.Valid(p), fuzz.Flipped(p, real...)
	return &source{p, []gopter.Gen{valid, flipped, valid, fuzz.NearValid(p), valid, flipped, fuzz.NearValid(p), fuzz.Random(p)}}
}

// batch returns the numbered batch of a seed. While coverage lacks something,
// up to a quarter of the words aim at it.
func (s *source) batch(seed int64, number, size int, aims []*space.Goal) []fuzz.Word {
	rng := rand.New(pcg{randv2.NewPCG(uint64(seed), uint64(number)<<8|uint64(s.platform))})
	parameters := &gopter.GenParameters{Rng: rng}
	words := make([]fuzz.Word, size)
	for i := range words {
		if i < min(len(aims), size/4) {
			words[i] = fuzz.Word(space.Of(s.platform).Aim(rng, aims[rng.Intn(len(aims))]))
		} else {
			words[i] = s.mix[i%len(s.mix)](parameters).Result.(fuzz.Word)
		}
	}
	return words
}

// pcg gives gopter a source that takes two seeds and is quick to start.
type pcg struct{ *randv2.PCG }

func (p pcg) Int63() int64    { return int64(p.Uint64() >> 1) }
func (p pcg) Seed(seed int64) { p.PCG.Seed(uint64(seed), 0) }
