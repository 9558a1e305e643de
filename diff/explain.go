package diff

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/diff/internal/match"
	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
)

// explainer gathers the root causes of a difference, at most one an instruction.
type explainer struct {
	match.Proposal
	backbone []match.Pair
	changes  []Change
	reasons  []reason.List // of each change
	// ofA and ofB give 1 + the index of each instruction's change.
	ofA, ofB []int32
	// readers has, for a definition of A that is blamed for them, its readers in B.
	readers map[int32][]int32
	// rewired is set once control flow is known to differ.
	rewired   bool
	newHazard bool
}

func newExplainer(p match.Proposal) *explainer {
	return &explainer{
		Proposal: p, backbone: match.Backbone(p.Pairing),
		ofA: make([]int32, len(p.ToB)), ofB: make([]int32, len(p.ToA)), readers: map[int32][]int32{},
	}
}

// note records a change of instruction a, b or both, or with neither, of the
// whole kernel. It adds to what is already said of them.
func (e *explainer) note(a, b int32, classes Classes, why ...reason.Reason) *Change {
	var n int32
	if a != None {
		n = e.ofA[a]
	} else if b != None {
		n = e.ofB[b]
	}
	if n == 0 {
		e.changes, e.reasons = append(e.changes, Change{A: a, B: b}), append(e.reasons, nil)
		n = int32(len(e.changes))
		if a != None {
			e.ofA[a] = n
		}
		if b != None {
			e.ofB[b] = n
		}
	}
	change := &e.changes[n-1]
	change.Classes |= classes
	if said := &e.reasons[n-1]; slices.ContainsFunc(why, func(r reason.Reason) bool { return !slices.Contains(*said, r) }) {
		*said = append(*said, why...)
	}
	return change
}

// explain accounts for a check that failed, and for what the checks after it
// would find. A failure that no cause explains is reported in its own terms.
func (e *explainer) explain(failure proof.Outcome, sameResults bool) {
	if failure.Kind < proof.OtherWaits {
		e.explainCode(failure)
		if !sameResults {
			e.markNumerics()
		}
	}
	// A proof of the same results has compared the waits of all that matters.
	if failure.Kind <= proof.OutOfWorkOnWaits && (!sameResults || failure.Kind >= proof.OtherWaits) {
		e.explainWaits(failure)
	}
	e.explainResources()
	e.explainExcesses()
	if len(e.changes) == 0 {
		e.explainFailure(failure)
	}
}

// explainCode finds the causes of a difference in the code.
func (e *explainer) explainCode(failure proof.Outcome) {
	for _, a := range e.A.Ops {
		if b := e.ToB[a]; b == None {
			e.noteUnpaired(e.A, a, None, reason.EffectRemoved)
		} else if failure.Kind == proof.OtherShape {
			e.explainShape(a, b)
		}
	}
	for _, b := range e.B.Ops {
		if e.ToA[b] == None {
			e.noteUnpaired(e.B, None, b, reason.EffectAdded)
		}
	}
	e.explainBranches()
	e.explainOrder()
	e.explainValues()
	if len(e.changes) == 0 && e.A.Kernel.Platform == e.B.Kernel.Platform {
		e.explainFailure(failure)
	}
}

func (e *explainer) noteUnpaired(o *form.Outline, a, b int32, fate reason.Kind) {
	i := max(a, b)
	class := classOf(o, i)
	e.rewired = e.rewired || class == ClassControl
	if name := o.Facts[i].Effect.Name(); name != "" {
		e.note(a, b, class, reason.Reason{Kind: fate, Subject: name})
	} else {
		e.note(a, b, class)
	}
}

// classOf gives the class of an instruction's coming, going or moving.
func classOf(o *form.Outline, i int32) Classes {
	switch o.Facts[i].Effect {
	case flow.Branch, flow.End:
		return ClassControl
	case flow.Prefetch, flow.Load, flow.Store, flow.Atomic, flow.Fence, flow.Barrier:
		return ClassMemory
	}
	return ClassOperation
}

// mention refers to an instruction in a reason.
func mention(o *form.Outline, i int32) reason.Instruction {
	return reason.Instruction{Name: cmp.Or(o.Facts[i].Effect.Name(), o.Code[i].Op.String()), PC: o.Code[i].PC}
}

// notProved goes before a reason that names no difference, only a doubt.
var notProved = reason.Reason{Kind: reason.NotProved}

func (e *explainer) explainFailure(failure proof.Outcome) {
	switch failure.Kind {
	case proof.OtherShape:
		e.note(failure.A, failure.B, ClassOperation, notProved, reason.Reason{Kind: reason.RegistersMatter})
	case proof.OtherFlow:
		e.note(failure.A, failure.B, ClassControl, reason.Reason{Kind: reason.OtherFlow})
	case proof.UnknownFlow:
		e.note(failure.A, failure.B, ClassControl, notProved, reason.Reason{Kind: reason.UnknownFlow, Subject: failure.Why})
	case proof.OtherOrder:
		e.note(failure.A, failure.B, ClassMemory, reason.Reason{Kind: reason.OtherOrder})
	case proof.OtherValue:
		change := e.note(failure.A, failure.B, ClassDataflow, notProved, reason.Reason{Kind: reason.OtherOrigin, Operand: operandOf(&e.B.Code[failure.B], failure.Role)})
		change.Origins |= originsOf(failure.Role)
	case proof.OtherAddress:
		e.note(failure.A, failure.B, ClassControl, notProved, reason.Reason{Kind: reason.OtherAddress, Operand: operandOf(&e.B.Code[failure.B], failure.Role)})
	case proof.OutOfWork:
		e.CutShort = true
		e.note(None, None, ClassDataflow, notProved, reason.Reason{Kind: reason.OutOfWork})
	default:
		e.note(failure.A, failure.B, ClassOperation, notProved)
	}
}

func (e *explainer) result(verdict Verdict, sameResults bool, rows []Row) (*Result, []reason.List) {
	r := &Result{Verdict: verdict, Rows: rows, NewHazard: e.newHazard, Changes: make([]Change, 0, len(e.changes))}
	var reasons []reason.List
	add := func(n int) {
		change := e.changes[n]
		change.Reason = e.reasons[n].String()
		r.Changes, reasons = append(r.Changes, change), append(reasons, e.reasons[n])
		r.count(change)
	}
	for n, change := range e.changes {
		if change.A == None && change.B == None {
			add(n)
		}
	}
	for n := range r.Rows {
		row := &r.Rows[n]
		if row.Change != None {
			add(int(row.Change))
			row.Change = int32(len(r.Changes) - 1)
		}
		r.SetAside.add(row.Noise)
	}
	switch {
	case sameResults:
		r.Numerics = NumericsSame
	case r.Classes&ClassNumerics != 0:
		r.Numerics = NumericsChanged
	}
	r.CutShort = e.CutShort && verdict == Changed
	return r, reasons
}

func (r *Result) count(change Change) {
	r.Classes |= change.Classes
	switch {
	case change.A != None && change.B != None:
		r.Modified++
	case change.A != None:
		r.Removed++
	case change.B != None:
		r.Added++
	}
}
