// Package compare pairs the kernels of two inputs, or of a series, and
// compares each pair.
//
// Match decides the pairs and keeps nothing decoded. Each then compares them
// on all cores and hands the results over in order, a few at a time.
package compare

import (
	"cmp"
	"iter"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/stats"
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
}

// Kernel returns B, or A if there is no B.
func (p *Pair) Kernel() *catalog.Kernel {
	if p.B != nil {
		return p.B
	}
	return p.A
}

// Label returns what a log says of B, or else of A, or nil.
func (p *Pair) Label() *catalog.Label {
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

// Verdict is the status of a whole comparison whose pairs have, so far, the
// verdict s, once a pair with status next is counted in. Start with Identical.
func (s Status) Verdict(next Status) Status { return min(max(s, next), Changed) }

// Result is the comparison of a pair. It holds both kernels decoded, so do not keep many.
type Result struct {
	*Pair
	Status Status
	// Err says why the status is Unreadable. Then the rest is empty.
	Err error

	Before, After Side         // of A and of B; empty where the pair has none
	Diff          *diff.Result // nil unless there are both
	Moved         []stats.Move // the figures that differ, most important first
}

// Side is one kernel of a result.
type Side struct {
	Graph *flow.Graph
	Stats *stats.Stats // nil in an identical pair
}

// Each compares the pairs on all cores and yields, in the pairs' order, what
// use makes of each result. It runs use on those cores too.
func Each[R any](pairs []*Pair, use func(*Result) R) iter.Seq[R] {
	return parallel.Map(pairs, func(p *Pair) R { return use(p.Compare()) })
}

// Results is Each with the results as they are.
func Results(pairs []*Pair) iter.Seq[*Result] { return parallel.Map(pairs, (*Pair).Compare) }

// Compare decodes and compares the pair, anew on each call.
func (p *Pair) Compare() *Result {
	a, b, err := decodeBoth(p.A, p.B)
	if err != nil {
		return &Result{Pair: p, Status: Unreadable, Err: err}
	}
	if a != nil && b != nil && (p.A.Format == catalog.Raw || p.B.Format == catalog.Raw) {
		// Raw code lacks these because nothing records them, not because they changed.
		a.Entries, a.Relocations, b.Entries, b.Relocations = nil, nil, nil, nil
	}
	r := &Result{Pair: p, Before: sideOf(a), After: sideOf(b)}
	switch {
	case a == nil:
		r.Status = Added
	case b == nil:
		r.Status = Removed
	default:
		r.Diff = diff.Graphs(r.Before.Graph, r.After.Graph)
		p.compareContainers(r.Diff, a, b)
		r.Status = statusOf(r.Diff.Verdict)
	}
	if r.Status != Identical {
		r.addFigures()
	}
	return r
}

// compareContainers withdraws a good verdict for what two decoded kernels do not show.
func (p *Pair) compareContainers(result *diff.Result, a, b *decode.Kernel) {
	switch {
	case result.Verdict == diff.Changed || p.A.Format == catalog.Raw || p.B.Format == catalog.Raw:
	case a.Resources.Known != b.Resources.Known:
		withdraw(result, diff.ClassResources, diff.NumericsUnproved, "only one of the two binaries describes the kernel's resources")
	case p.A.Library != nil || p.B.Library != nil:
		p.compareLibraries(result)
	}
}

func withdraw(result *diff.Result, classes diff.Classes, numerics diff.Numerics, reason string) {
	if numerics == diff.NumericsChanged {
		classes |= diff.ClassNumerics
	}
	result.Verdict, result.Numerics, result.Classes = diff.Changed, numerics, classes
	result.Changes = append(result.Changes, diff.Change{A: diff.None, B: diff.None, Classes: classes, Reason: reason})
}

// compareLibraries withdraws a good verdict if a function that the kernels
// may call has changed. The details are in the libraries' own pair.
func (p *Pair) compareLibraries(result *diff.Result) {
	a, b, _ := decodeBoth(p.A.Library, p.B.Library)
	numerics := diff.NumericsUnproved
	if a != nil && b != nil {
		called := diff.Kernels(a, b)
		if called.Verdict != diff.Changed {
			result.Verdict = min(result.Verdict, called.Verdict)
			return
		}
		numerics = called.Numerics
	}
	withdraw(result, diff.ClassControl, numerics, "the functions that it may call changed; they are in "+cmp.Or(p.B.Library, p.A.Library).Name)
}

func (r *Result) addFigures() {
	for _, side := range [...]*Side{&r.Before, &r.After} {
		if side.Graph != nil {
			side.Stats = stats.Of(side.Graph)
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
	r.Moved = stats.Moved(r.Before.Stats, r.After.Stats, func(i int32) int32 { return counterpart[i] })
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
