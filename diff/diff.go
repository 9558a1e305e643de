// Package diff says what really changed between two kernels.
//
// A matcher proposes which instruction is which, and a separate checker decides
// whether that proves the kernels equivalent. What it cannot prove is changed,
// and is reported by its root causes. docs/equivalence.md states what the proof
// assumes and what it does not cover.
package diff

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/diff/internal/match"
	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/flow"
)

// Kernels compares kernel a with kernel b. The result depends on nothing else,
// and whether they are proved the same does not depend on which comes first.
func Kernels(a, b *decode.Kernel) *Result { return Graphs(flow.Build(a), flow.Build(b)) }

// Graphs is Kernels for the packages of this module, which have the graphs at hand.
func Graphs(a, b *flow.Graph) *Result {
	x, y := form.NewOutline(a), form.NewOutline(b)
	var e *explainer
	if sameWords(x, y) {
		e = newExplainer(match.Proposal{Pairing: match.Lockstep(x, y)})
	} else {
		proposal, gap := prove(x, y)
		e = newExplainer(proposal)
		if gap != nil {
			e.explainCode(gap)
		}
		e.explainWaits(gap == nil)
	}
	e.explainResources()
	return e.result()
}

// prove looks for a pairing that the checker accepts. It puts the kernels in an
// order of its own, which makes the outcome the same either way round.
func prove(a, b *form.Outline) (match.Proposal, *proof.Gap) {
	if compareWords(a, b) > 0 {
		proposal, gap := prove(b, a)
		if gap != nil {
			gap.A, gap.B = gap.B, gap.A
		}
		return proposal.Mirror(), gap
	}
	if pairing := match.Lockstep(a, b); pairing != nil && proof.Check(pairing) == nil {
		return match.Proposal{Pairing: pairing}, nil
	}
	proposal := match.Proposal{Pairing: match.InPlace(a, b)}
	if proposal.Pairing == nil {
		proposal = match.Propose(a, b)
	}
	return proposal, proof.Check(proposal.Pairing)
}

func compareWords(a, b *form.Outline) int {
	for i := range min(len(a.Code), len(b.Code)) {
		if x, y := a.Code[i].Raw, b.Code[i].Raw; x != y {
			return slices.Compare(x[:], y[:])
		}
	}
	return cmp.Compare(len(a.Code), len(b.Code))
}

// sameWords reports whether the kernels have the same bits at the same offsets,
// filler aside. That needs no understanding of them, and so no proof.
func sameWords(a, b *form.Outline) bool {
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
