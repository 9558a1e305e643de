package match

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// Lockstep pairs the steps in code order, or returns nil if their shapes differ.
func Lockstep(a, b *form.Outline) *form.Pairing {
	if !slices.EqualFunc(a.Steps, b.Steps, func(x, y int32) bool { return form.Same(&a.Code[x], &b.Code[y], form.Straight) }) {
		return nil
	}
	return inOrder(a, b)
}

// InPlace pairs the steps in code order if nothing differs but one
// immediate, as after many a patch, and otherwise returns nil. The data flow
// is then the same, and need not be worked out.
func InPlace(a, b *form.Outline) *form.Pairing {
	if len(a.Code) != len(b.Code) || !slices.Equal(a.Steps, b.Steps) {
		return nil
	}
	edits := 0
	for _, i := range a.Steps {
		if a.Code[i] == b.Code[i] {
			continue
		}
		x, y := a.Code[i], &b.Code[i]
		x.Raw, edits = y.Raw, edits+1
		for n, src := range y.Src {
			if src.Kind == decode.Immediate && x.Src[n].Kind == decode.Immediate {
				x.Src[n] = src
			}
		}
		// Two edits may be two instructions that changed places.
		if x != *y || edits > 1 {
			return nil
		}
	}
	return inOrder(a, b)
}

func inOrder(a, b *form.Outline) *form.Pairing {
	p := form.NewPairing(a, b)
	for n, x := range a.Steps {
		p.Pair(x, b.Steps[n])
	}
	return p
}

// An aligner pairs steps of one shape by their order alone.
type aligner struct {
	*form.Pairing
	patience int // how many more pairs it may try in vain
}

// alignInOrder pairs the runs of like steps in each part. It returns nil if
// the control flow differs, or if such runs are hard to find.
func alignInOrder(a, b *form.Outline) *form.Pairing {
	sameEdges := func(x, y form.Part) bool { return slices.Equal(x.Succs, y.Succs) }
	sameStart := func(x, y int32) bool { return a.PartOf[x] == b.PartOf[y] }
	if !slices.EqualFunc(a.Parts, b.Parts, sameEdges) || !slices.EqualFunc(a.Roots, b.Roots, sameStart) {
		return nil
	}
	p := aligner{form.NewPairing(a, b), len(a.Steps)}
	for n := range a.Parts {
		for ours, theirs := a.Parts[n].Steps, b.Parts[n].Steps; len(ours) > 0 && len(theirs) > 0; {
			run := p.pairRun(ours, theirs)
			ours, theirs = p.nextTwins(ours[run:], theirs[run:])
		}
		if p.patience < 0 {
			return nil
		}
	}
	return p.Pairing
}

// pairRun pairs the first steps of both lists while they are alike, and returns how many there were.
func (p *aligner) pairRun(ours, theirs []int32) (run int) {
	for run < min(len(ours), len(theirs)) && p.alike(ours[run], theirs[run]) {
		run++
	}
	// An edit among steps of one shape shows only at their end.
	for run > 0 && run < max(len(ours), len(theirs)) && !p.sameFootprint(ours[run-1], theirs[run-1]) {
		run, p.patience = run-1, p.patience-1
	}
	for n, a := range ours[:run] {
		p.Pair(a, theirs[n])
	}
	return run
}

// nextTwins skips as few steps as it takes for both lists to start with the same one.
func (p *aligner) nextTwins(ours, theirs []int32) (_, _ []int32) {
	for skipped := 1; skipped <= len(ours)+len(theirs)-2 && p.patience >= 0; skipped++ {
		for n := max(skipped-len(theirs)+1, 0); n <= min(skipped, len(ours)-1); n++ {
			a, b := ours[n], theirs[skipped-n]
			if p.patience--; p.sameFootprint(a, b) && p.alike(a, b) {
				return ours[n:], theirs[skipped-n:]
			}
		}
	}
	return nil, nil
}

func (p *aligner) alike(a, b int32) bool {
	return form.Same(&p.A.Code[a], &p.B.Code[b], form.Straight) && slices.Equal(p.A.RelocationsOf(a), p.B.RelocationsOf(b))
}

func (p *aligner) sameFootprint(a, b int32) bool {
	return flow.SameAccesses(p.A.Accesses(a), p.B.Accesses(b))
}
