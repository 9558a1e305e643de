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
	"github.com/xeisa/xeisa/internal/reason"
)

// Kernels compares kernel a with kernel b. The result depends on nothing else,
// and whether they are proved the same does not depend on which comes first.
func Kernels(a, b *decode.Kernel) *Result {
	result, _ := Graphs(flow.Build(a), flow.Build(b))
	return result
}

// Graphs is Kernels for the packages of this module, which have the graphs at hand.
// It also returns each change's Reason as values.
func Graphs(a, b *flow.Graph) (*Result, []reason.List) {
	t := try(form.NewOutline(a), form.NewOutline(b))
	e := newExplainer(t.Proposal)
	if !t.equivalent.Passed {
		e.explain(t.equivalent, t.sameResults.Passed)
	}
	rows := e.rows()
	return e.result(verdictOf(t.equivalent, rows), t.sameResults.Passed, rows)
}

// verdictOf is the one place where a verdict is given. Only checks that passed
// can make it anything but changed: what the explainer finds has no say.
func verdictOf(outcome proof.Outcome, rows []Row) Verdict {
	switch {
	case !outcome.Passed:
		return Changed
	case slices.ContainsFunc(rows, func(row Row) bool { return row.Noise&^NoiseFiller != 0 }):
		return Equivalent
	}
	return Identical
}

// A trial is a pairing of two kernels, with what the checker says of it.
type trial struct {
	match.Proposal
	equivalent, sameResults proof.Outcome
}

// try pairs the kernels and has the pairing checked. It puts them in an order
// of its own, which makes the outcome the same either way round.
func try(a, b *form.Outline) (t trial) {
	switch {
	case proof.SameWords(a, b):
		t.Pairing = form.InOrder(a, b)
		t.equivalent = proof.Identical(t.Pairing)
	case compareWords(a, b) > 0:
		t = try(b, a)
		return trial{t.Proposal.Mirror(), t.equivalent.Mirror(), t.sameResults.Mirror()}
	default:
		t.Proposal = match.Propose(a, b)
		t.equivalent = proof.Equivalent(t.Pairing)
	}
	if t.sameResults = t.equivalent; !t.equivalent.Passed {
		t.sameResults = proof.SameResults(t.Pairing, t.Strays)
	}
	return t
}

func compareWords(a, b *form.Outline) int {
	for i := range min(len(a.Code), len(b.Code)) {
		if x, y := a.Code[i].Raw, b.Code[i].Raw; x != y {
			return slices.Compare(x[:], y[:])
		}
	}
	return cmp.Compare(len(a.Code), len(b.Code))
}
