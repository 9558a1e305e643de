// Package mutate makes test kernels out of real ones: with noise that keeps
// their meaning, and with one fault that changes it. Each is assembled, so
// that it is a real kernel. It does not use the differ, the def-use chains or
// the hazard analysis, which it serves to test.
package mutate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/plain"
)

// ErrNoPlace means that a fault fits nowhere in a kernel.
var ErrNoPlace = errors.New("the fault fits nowhere in the kernel")

// Mutator makes mutants of one kernel.
type Mutator struct {
	kernel      *decode.Kernel
	compactable []bool
}

// Mutant is a changed kernel, decoded from its own code.
type Mutant struct {
	*decode.Kernel
	Site string // the instruction where the fault was planted
}

// New prepares to mutate a kernel.
func New(k *decode.Kernel) *Mutator {
	var allCompacted []byte
	for _, in := range k.Instructions {
		in.Size = 8
		allCompacted = append(decode.Syntax{NumericLabels: true}.Append(allCompacted, &in), '\n')
	}
	m := &Mutator{k, slices.Repeat([]bool{true}, len(k.Instructions))}
	_, err := asm.Assemble(k.Platform, string(allCompacted))
	refusals, _ := errors.AsType[asm.Errors](err)
	for _, e := range refusals {
		m.compactable[e.Line-1] = false
	}
	return m
}

// Noisy returns the kernel with noise, and so with the same meaning.
func (m *Mutator) Noisy(rng *rand.Rand, noise Noise) (Mutant, error) {
	k, err := build(m.addNoise(rng, noise))
	return Mutant{Kernel: k}, err
}

// Faulty returns the kernel with noise and one fault. The fault comes last, so
// that no wait added with the noise can mend it.
func (m *Mutator) Faulty(rng *rand.Rand, noise Noise, fault Fault) (Mutant, error) {
	e := newEdit(m.addNoise(rng, noise))
	e.useful = useful(e.Graph)
	at, ok := e.plant(fault, rng.Perm(len(e.Code)))
	if !ok {
		return Mutant{}, ErrNoPlace
	}
	k, err := build(e.kernel())
	return Mutant{k, fmt.Sprintf("%#x: %s", e.Code[at].PC, squeeze(e.Code[at]))}, err
}

// Fits reports, without the cost of assembling, whether a fault may have a
// place in a kernel.
func Fits(k *decode.Kernel, fault Fault) bool {
	e := newEdit(k)
	e.useful = slices.Repeat([]bool{true}, len(e.Code))
	places := make([]int, len(e.Code))
	for i := range places {
		places[i] = i
	}
	_, ok := e.plant(fault, places)
	return ok
}

// plant puts the fault at the first of places where it fits.
func (e *edit) plant(fault Fault, places []int) (int, bool) {
	var jumps []int32
	for _, table := range e.Tables {
		jumps = append(jumps, e.Facts[table.Jump].Block)
	}
	if fault.behindTable && len(jumps) == 0 {
		return 0, false
	}
	plainlyReached := reachable(e.Graph, jumps)
	for _, at := range places {
		fits := e.useful[at] && !e.pinned[at] && !(fault.behindTable && plainlyReached[e.Facts[at].Block])
		if fits && fault.plant(e, int32(at)) {
			return at, true
		}
	}
	return 0, false
}

func (m *Mutator) addNoise(rng *rand.Rand, noise Noise) *decode.Kernel {
	e := newEdit(m.kernel)
	if noise&Compaction != 0 {
		e.toggleCompaction(rng, m.compactable)
	}
	if noise&Registers != 0 {
		e.permuteRegisters(rng)
	}
	if noise&Tokens != 0 {
		e.renumberTokens(rng)
	}
	if noise&Order != 0 {
		e = newEdit(e.kernel())
		e.reorder(rng)
	}
	return e.kernel()
}

// build assembles a kernel's listing.
func build(meant *decode.Kernel) (*decode.Kernel, error) {
	var text strings.Builder
	if _, err := (decode.Listing{}).WriteKernel(&text, meant); err != nil {
		return nil, err
	}
	code, err := asm.Assemble(meant.Platform, text.String())
	if err != nil {
		return nil, err
	}
	decoded, err := arch.Decoder(meant.Platform).Decode(code)
	k := *meant
	k.Instructions = decoded.Instructions
	return &k, err
}

func squeeze(in decode.Instruction) string { return plain.Squeezed(in.String()) }
