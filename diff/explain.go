package diff

import (
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/diff/internal/match"
	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/flow"
)

// explainer gathers the root causes of a difference, at most one an instruction.
type explainer struct {
	match.Proposal
	backbone []match.Pair
	changes  []Change
	// ofA and ofB give 1 + the index of each instruction's change.
	ofA, ofB []int32
	// rewired is set once control flow is known to differ.
	rewired   bool
	newHazard bool
}

func newExplainer(p match.Proposal) *explainer {
	return &explainer{Proposal: p, backbone: match.Backbone(p.Pairing), ofA: make([]int32, len(p.ToB)), ofB: make([]int32, len(p.ToA))}
}

// note records a change of instruction a, b or both, or with neither, of the
// whole kernel. It adds to what is already said of them.
func (e *explainer) note(a, b int32, classes Classes, reason string) *Change {
	var n int32
	if a != None {
		n = e.ofA[a]
	} else if b != None {
		n = e.ofB[b]
	}
	if n == 0 {
		e.changes = append(e.changes, Change{A: a, B: b})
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
	if change.Reason == "" {
		change.Reason = reason
	} else if !strings.Contains(change.Reason, reason) {
		change.Reason += "; " + reason
	}
	return change
}

// explain accounts for a check that failed, and for what the checks after it
// would find. A failure that no cause explains is reported in its own terms.
func (e *explainer) explain(failure proof.Outcome) {
	if failure.Kind < proof.OtherWaits {
		e.explainCode(failure)
	}
	if failure.Kind <= proof.OtherWaits {
		e.explainWaits(failure.Kind == proof.OtherWaits)
	}
	e.explainResources()
	if len(e.changes) == 0 {
		e.explainFailure(failure)
	}
}

// explainCode finds the causes of a difference in the code.
func (e *explainer) explainCode(failure proof.Outcome) {
	for _, a := range e.A.Ops {
		if b := e.ToB[a]; b == None {
			e.noteUnpaired(e.A, a, None, "removed")
		} else if failure.Kind == proof.OtherShape {
			e.explainShape(a, b)
		}
	}
	for _, b := range e.B.Ops {
		if e.ToA[b] == None {
			e.noteUnpaired(e.B, None, b, "added")
		}
	}
	e.explainBranches()
	e.explainOrder()
	e.explainValues()
	if len(e.changes) == 0 && e.A.Kernel.Platform == e.B.Kernel.Platform {
		e.explainFailure(failure)
	}
	e.markNumerics()
}

func (e *explainer) noteUnpaired(o *form.Outline, a, b int32, fate string) {
	i, reason := max(a, b), ""
	class := classOf(o, i)
	if name := effectName(o, i); name != "" {
		reason = name + " " + fate
	}
	e.rewired = e.rewired || class == ClassControl
	e.note(a, b, class, reason)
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

// effectName is a word for what an instruction does, or "" if it only computes.
func effectName(o *form.Outline, i int32) string {
	return [...]string{
		flow.Prefetch: "prefetch", flow.Load: "load", flow.Store: "store", flow.Atomic: "atomic",
		flow.Fence: "fence", flow.Barrier: "barrier", flow.Branch: "branch", flow.End: "end of thread",
	}[o.Facts[i].Effect]
}

// mention refers to an instruction in a reason: "the load at 0x4a0".
func mention(o *form.Outline, i int32) string {
	name := effectName(o, i)
	if name == "" {
		name = o.Code[i].Op.String()
	}
	return fmt.Sprintf("the %s at %#x", name, o.Code[i].PC)
}

func (e *explainer) explainFailure(failure proof.Outcome) {
	switch failure.Kind {
	case proof.OtherShape:
		e.note(failure.A, failure.B, ClassOperation, "not proved: it matters which registers its operands are in")
	case proof.OtherFlow:
		e.note(failure.A, failure.B, ClassControl, "control flow or its layout differs")
	case proof.UnknownFlow:
		e.note(failure.A, failure.B, ClassControl, "not proved: "+failure.Why)
	case proof.OtherOrder:
		e.note(failure.A, failure.B, ClassMemory, "effects come in another order")
	case proof.OtherValue:
		change := e.note(failure.A, failure.B, ClassDataflow, "not proved: some bytes of "+roleName(&e.B.Code[failure.B], failure.Role)+" may have another origin")
		change.Origins |= originsOf(failure.Role)
	case proof.OutOfWork:
		e.CutShort = true
		e.note(None, None, ClassDataflow, "not proved: the bound on work was reached")
	default:
		e.note(failure.A, failure.B, ClassOperation, "not proved")
	}
}

func (e *explainer) result(verdict Verdict, rows []Row) *Result {
	r := &Result{Verdict: verdict, Rows: rows, NewHazard: e.newHazard, Changes: make([]Change, 0, len(e.changes))}
	for _, change := range e.changes {
		if change.A == None && change.B == None {
			r.Changes = append(r.Changes, change)
		}
	}
	for n := range r.Rows {
		row := &r.Rows[n]
		if row.Change != None {
			r.Changes = append(r.Changes, e.changes[row.Change])
			row.Change = int32(len(r.Changes) - 1)
		}
		r.SetAside.add(row.Noise)
	}
	for _, change := range r.Changes {
		r.count(change)
	}
	switch {
	case verdict != Changed:
		r.Numerics = NumericsSame
	case r.Classes&ClassNumerics != 0:
		r.Numerics = NumericsChanged
	}
	r.CutShort = e.CutShort && verdict == Changed
	return r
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
