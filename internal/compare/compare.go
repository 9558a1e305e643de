// Package compare makes the decisions of a report: which kernels of two inputs
// belong together, which changes have one cause, what matters most, and whether
// a gate is passed.
//
// New decides the pairs and keeps nothing decoded. Run then compares them on all
// cores and hands the results over in order, a few at a time.
package compare

import (
	"cmp"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/trial"
)

// Pair is a kernel before and after. A is nil for an added kernel, B for a removed one.
type Pair struct {
	A, B *catalog.Kernel
	// Renamed says that the two were paired by content, under different names.
	Renamed bool
	// Doubt, if not empty, says why the two may not belong together.
	Doubt string
	// DuplicateOf is an earlier pair of the very same kernels, whose details
	// need not be shown twice. For an added or removed kernel it is a pair
	// that holds a copy of it.
	DuplicateOf *Pair

	Step     int  // of its comparison, counted from 0
	InFolder bool // one of its comparison's inputs is a folder
}

// Kernel returns B, or A if there is no B.
func (p *Pair) Kernel() *catalog.Kernel {
	if p.B != nil {
		return p.B
	}
	return p.A
}

// Label returns what a log says of B, or else of A, or nil.
func (p *Pair) Label() *onednn.Label {
	if k := p.Kernel(); k.Label != nil || p.A == nil {
		return k.Label
	}
	return p.A.Label
}

// Status is the outcome for a pair. A later one is the worse news.
type Status uint8

// The statuses.
const (
	Identical Status = iota
	Equivalent
	Changed
	Added
	Removed
	Unreadable
)

func (s Status) String() string {
	return [...]string{"identical", "equivalent", "changed", "added", "removed", "unreadable"}[s]
}

// Result is the comparison of a pair. It holds both kernels decoded, so do not keep many.
type Result struct {
	Outcome

	Before, After Side             // of A and of B; empty where the pair has none
	Diff          *diff.Result     // nil unless there are both
	Moved         []stats.Move     // the figures that differ, most important first
	MainLoop      *stats.LoopPair  // nil unless both have a loop, and they are not identical
	MissingWaits  []hazard.Finding // of an added kernel
	// Reasons, Likeness and ThemeOf have an element for each of Diff.Changes.
	Reasons  []reason.List
	Likeness []Likeness
	ThemeOf  []string // titles
}

// NothingNew says that the pair's code need not be shown: it is that of an
// earlier pair, or identical. If strict, filler that differs is worth showing.
func (r *Result) NothingNew(strict bool) bool {
	return r.DuplicateOf != nil && r.Answer() != trial.Differs || r.Status == Identical && !(strict && r.Diff.SetAside.Filler > 0)
}

// Side is one kernel of a result.
type Side struct {
	Graph *flow.Graph
	Stats *stats.Stats // nil in an identical pair
}

// Compare decodes and compares the pair, anew on each call.
func (p *Pair) Compare() *Result {
	a, b, err := decodeBoth(p.A, p.B)
	if err != nil {
		return &Result{Outcome: Outcome{Pair: p, Status: Unreadable, Err: err}}
	}
	if a != nil && b != nil && (p.A.Format == catalog.Raw || p.B.Format == catalog.Raw) {
		// Raw code lacks these because nothing records them, not because they changed.
		withoutContainer(a, p.A)
		withoutContainer(b, p.B)
	}
	r := &Result{Outcome: Outcome{Pair: p}, Before: sideOf(a), After: sideOf(b)}
	switch {
	case a == nil:
		r.Status, r.MissingWaits = Added, hazard.Check(r.After.Graph)
	case b == nil:
		r.Status = Removed
	default:
		r.Diff, r.Reasons = diff.Graphs(r.Before.Graph, r.After.Graph)
		r.compareContainers(a, b)
		d := r.Diff
		r.Status, r.Classes, r.NewHazard = statusOf(d.Verdict), d.Classes, d.NewHazard
		r.Added, r.Removed, r.Modified = d.Added, d.Removed, d.Modified
		r.SameResults = r.Status == Changed && d.Numerics == diff.NumericsSame
		r.groupChanges()
	}
	if r.Status != Identical {
		r.addFigures()
		r.raiseAlarms()
	}
	if r.Status == Changed {
		r.Regenerated = r.regeneration()
		r.findThemes()
	}
	return r
}

// withoutContainer leaves an excerpt its relocations, which name the labels outside it.
func withoutContainer(k *decode.Kernel, from *catalog.Kernel) {
	if k.Entries = nil; !from.Excerpt {
		k.Relocations = nil
	}
}

// compareContainers withdraws a good verdict for what two decoded kernels do not show.
func (r *Result) compareContainers(a, b *decode.Kernel) {
	switch {
	case (r.A.Excerpt || r.B.Excerpt) && (r.Diff.Verdict == diff.Equivalent || r.Diff.Verdict == diff.Changed && r.Diff.Numerics == diff.NumericsSame):
		r.withdraw(r.Diff.Classes|diff.ClassDataflow, diff.NumericsUnproved, reason.Reason{Kind: reason.Excerpt})
	case r.Diff.Verdict == diff.Changed || r.A.Format == catalog.Raw || r.B.Format == catalog.Raw:
	case a.Resources.Known != b.Resources.Known:
		r.withdraw(diff.ClassResources, diff.NumericsUnproved, reason.Reason{Kind: reason.ResourcesUnstated})
	case r.A.Library != nil || r.B.Library != nil:
		r.compareLibraries()
	}
}

func (r *Result) withdraw(classes diff.Classes, numerics diff.Numerics, why reason.Reason) {
	if numerics == diff.NumericsChanged {
		classes |= diff.ClassNumerics
	}
	r.Diff.Verdict, r.Diff.Numerics, r.Diff.Classes = diff.Changed, numerics, classes
	r.Diff.Changes = append(r.Diff.Changes, diff.Change{A: diff.None, B: diff.None, Classes: classes, Reason: why.String()})
	r.Reasons = append(r.Reasons, reason.List{why})
}

// compareLibraries withdraws a good verdict if a function that the kernels
// may call has changed. The details are in the libraries' own pair.
func (r *Result) compareLibraries() {
	a, b, _ := decodeBoth(r.A.Library, r.B.Library)
	numerics := diff.NumericsUnproved
	if a != nil && b != nil {
		called := diff.Kernels(a, b)
		if called.Verdict != diff.Changed {
			r.Diff.Verdict = min(r.Diff.Verdict, called.Verdict)
			return
		}
		numerics = called.Numerics
	}
	r.withdraw(diff.ClassControl, numerics, reason.Reason{Kind: reason.Callees, Subject: cmp.Or(r.B.Library, r.A.Library).Name})
}

func (r *Result) addFigures() {
	for n, side := range [...]*Side{&r.Before, &r.After} {
		if side.Graph != nil {
			side.Stats = stats.Of(side.Graph)
			r.Instructions[n], r.Spills[n] = int(side.Stats.WithoutFiller().Value(stats.Instructions)), int(side.Stats.Value(stats.Spills))
		}
	}
	if r.Diff == nil {
		return
	}
	counterpart := make([]int32, len(r.Before.Graph.Code))
	for _, row := range r.Diff.Rows {
		if row.A != diff.None {
			counterpart[row.A] = row.B
		}
	}
	a, b := r.Before.Stats, r.After.Stats
	loops := stats.PairLoops(a, b, func(i int32) int32 { return counterpart[i] })
	r.Moved = stats.Moved(a, b, loops)
	if main, ok := stats.MainPair(a, b, loops); ok {
		r.MainLoop = &main
	}
}

func decodeBoth(a, b *catalog.Kernel) (before, after *decode.Kernel, err error) {
	if a != nil {
		before, err = a.Decode()
	}
	if b != nil && err == nil {
		after, err = b.Decode()
	}
	return before, after, err
}

func sideOf(k *decode.Kernel) Side {
	if k == nil {
		return Side{}
	}
	return Side{Graph: flow.Build(k)}
}

func statusOf(v diff.Verdict) Status {
	switch v {
	case diff.Identical:
		return Identical
	case diff.Equivalent:
		return Equivalent
	}
	return Changed
}
