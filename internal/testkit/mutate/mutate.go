// Package mutate makes test kernels out of real ones: with noise that keeps
// their meaning, and with one fault that changes it. IGA assembles each, so
// that it is a real kernel. It does not use the differ, the def-use chains or
// the hazard analysis, which it serves to test.
package mutate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/oracle"
)

// ErrNoPlace means that a fault fits nowhere in a kernel.
var ErrNoPlace = errors.New("the fault fits nowhere in the kernel")

// Mutator makes mutants of one kernel.
type Mutator struct {
	iga         *oracle.Library
	kernel      *decode.Kernel
	compactable []bool
}

// Mutant is a changed kernel, as IGA assembled it.
type Mutant struct {
	*decode.Kernel
	Site string // the instruction where the fault was planted
}

// New prepares to mutate a kernel.
func New(iga *oracle.Library, k *decode.Kernel) (*Mutator, error) {
	k = assemblable(k)
	m := &Mutator{iga: iga, kernel: k}
	compacted, err := m.assemble(k, oracle.AssembleOptions{AutoCompact: true})
	if err != nil {
		return nil, err
	}
	for i, in := range compacted {
		m.compactable = append(m.compactable, in.Size == 8 && !in.Op.IsBranch() && sameFields(k.Instructions[i], in))
	}
	return m, nil
}

// assemblable gives each EOT a token. Older IGC leaves it out, which IGA lists
// but does not take back.
func assemblable(k *decode.Kernel) *decode.Kernel {
	e := newEdit(k)
	for i := range int32(len(e.Code)) {
		if in := &e.Code[i]; in.Options.Has(decode.EOT) && in.SWSB.Mode == decode.TokenNone {
			e.change(i).SWSB.Mode = decode.TokenSet
		}
	}
	return e.kernel()
}

// Noisy returns the kernel with noise, and so with the same meaning.
func (m *Mutator) Noisy(rng *rand.Rand, noise Noise) (Mutant, error) {
	k, err := m.build(m.addNoise(rng, noise))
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
	k, err := m.build(e.kernel())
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

// build has IGA encode a kernel, and makes sure that it encoded what was meant.
func (m *Mutator) build(meant *decode.Kernel) (*decode.Kernel, error) {
	code, err := m.assemble(meant, oracle.AssembleOptions{})
	if err != nil {
		return nil, err
	}
	for i, in := range code {
		if want := meant.Instructions[i]; in.Size != want.Size || !sameFields(want, in) {
			return nil, fmt.Errorf("IGA made %q of %q", squeeze(in), squeeze(want))
		}
	}
	k := *meant
	k.Instructions = code
	return &k, nil
}

func (m *Mutator) assemble(k *decode.Kernel, options oracle.AssembleOptions) ([]decode.Instruction, error) {
	var text strings.Builder
	if _, err := (decode.Listing{}).WriteKernel(&text, k); err != nil {
		return nil, err
	}
	code, err := m.iga.Assemble(k.Platform, text.String(), options)
	if err != nil {
		return nil, err
	}
	decoded, err := arch.Decoder(k.Platform).Decode(code)
	if err != nil {
		return nil, err
	}
	if len(decoded.Instructions) != len(k.Instructions) {
		return nil, fmt.Errorf("IGA made %d instructions of %d", len(decoded.Instructions), len(k.Instructions))
	}
	return decoded.Instructions, nil
}

// sameFields compares two instructions as if they stood at the same place.
func sameFields(a, b decode.Instruction) bool {
	b.PC, b.Size = a.PC, a.Size
	return a.String() == b.String()
}

func squeeze(in decode.Instruction) string { return strings.Join(strings.Fields(in.String()), " ") }
