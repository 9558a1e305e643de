package fuzz

import (
	"encoding/hex"
	"math/rand"
	"slices"

	"github.com/leanovate/gopter"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/space"
)

// Kernel is a sequence of valid instructions whose branches all land on one of
// them, or at the end.
type Kernel struct {
	space *space.Space
	steps []step
}

type step struct {
	word    Word
	branch  bool
	targets [2]int // indexes of steps
}

// Kernels generates a [Kernel] of up to 32 instructions, about a quarter of
// them branches. It shrinks by dropping instructions, then by shrinking them.
func Kernels(p decode.Platform) gopter.Gen {
	s := space.Of(p)
	return func(parameters *gopter.GenParameters) *gopter.GenResult {
		rng := parameters.Rng
		k := Kernel{s, make([]step, 1+rng.Intn(32))}
		for i := range k.steps {
			branch, places := rng.Intn(4) == 0, len(k.steps)+1
			k.steps[i] = step{k.pick(rng, branch), branch, [2]int{rng.Intn(places), rng.Intn(places)}}
		}
		return gopter.NewGenResult(k, func(v any) gopter.Shrink { return inTurn(v.(Kernel).smaller()) })
	}
}

func (k Kernel) pick(rng *rand.Rand, branch bool) Word {
	for {
		if w := Word(k.space.Valid(rng)); k.suits(w, branch) {
			return w
		}
	}
}

// suits reports whether w is valid, and has labels just if it is to be a
// branch. A label beside a register is left out: it cannot reach every place.
func (k Kernel) suits(w Word, branch bool) bool {
	in := k.space.Decoder.DecodeWord(decode.Word(w))
	return in.Op != decode.Invalid && (in.Src[0].Kind == decode.Label) == branch && (branch || in.Src[1].Kind != decode.Label)
}

// Bytes returns the kernel's machine code.
func (k Kernel) Bytes() []byte {
	offsets := make([]int, len(k.steps)+1)
	for i, s := range k.steps {
		offsets[i+1] = offsets[i] + s.word.Size()
	}
	var code []byte
	for i, s := range k.steps {
		w := decode.Word(s.word)
		if s.branch {
			origin := offsets[i]
			if k.space.Decoder.DecodeWord(w).Op == decode.Calla {
				origin = 0
			}
			w = k.space.WithTargets(w, [2]int{offsets[s.targets[0]] - origin, offsets[s.targets[1]] - origin})
		}
		code = append(code, Word(w).Bytes()...)
	}
	return code
}

// String returns the kernel's bytes in hexadecimal.
func (k Kernel) String() string { return hex.EncodeToString(k.Bytes()) }

func (k Kernel) smaller() (candidates []Kernel) {
	for i := 0; i < len(k.steps) && len(k.steps) > 1; i++ {
		candidates = append(candidates, k.without(i))
	}
	for i, s := range k.steps {
		for _, w := range smaller(k.space, s.word) {
			if k.suits(w, s.branch) {
				steps := slices.Clone(k.steps)
				steps[i].word = w
				candidates = append(candidates, Kernel{k.space, steps})
			}
		}
	}
	return candidates
}

// without drops a step; what branched to it lands on the next.
func (k Kernel) without(dropped int) Kernel {
	steps := slices.Delete(slices.Clone(k.steps), dropped, dropped+1)
	for i := range steps {
		for j, target := range steps[i].targets {
			if target > dropped {
				steps[i].targets[j]--
			}
		}
	}
	return Kernel{k.space, steps}
}
