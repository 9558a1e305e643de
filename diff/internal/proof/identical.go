package proof

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
)

// Identical confirms that two kernels have the same code and the same resources.
func Identical(pairing *form.Pairing) Outcome {
	p := &proof{Pairing: pairing}
	return all(func() Outcome { return passIf(SameWords(p.A, p.B), OtherShape) }, p.sameResources)
}

// SameWords reports whether the kernels have the same bits at the same offsets,
// filler aside. That needs no understanding of them, and so no proof.
func SameWords(a, b *form.Outline) bool {
	x, y := a.Kernel, b.Kernel
	if x.Platform != y.Platform || !slices.Equal(x.Relocations, y.Relocations) || !slices.Equal(x.Entries, y.Entries) {
		return false
	}
	if len(a.Code) > len(b.Code) {
		a, b = b, a
	}
	// Where control flow is not understood, even filler may be run.
	trusted := len(a.Opaque) == 0 && len(b.Opaque) == 0
	for i := range b.Code {
		switch filler := b.Facts[i].Filler; {
		case i >= len(a.Code):
			if !filler {
				return false
			}
		case a.Code[i].Size != b.Code[i].Size || filler != a.Facts[i].Filler:
			return false
		case a.Code[i] != b.Code[i] && !(filler && (trusted || a.Code[i].Op == b.Code[i].Op)):
			return false
		}
	}
	return true
}
