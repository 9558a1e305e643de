package report

import (
	"slices"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/stats"
)

// Pair is a comparison of two kernels, ready to be shown. It is for one goroutine at a time.
type Pair struct {
	Entry
	A, B   *Side        // nil where there is none; both are nil for an unreadable pair
	Result *diff.Result // nil unless there are both
	Moved  []stats.Move
}

// Entry is what is kept of a comparison once its kernels have been let go.
// Its strings may hold the user's text.
type Entry struct {
	Pairing  *compare.Pair
	InFolder bool
	Status   compare.Status
	Err      error // why the status is Unreadable

	Added, Removed, Modified int
	Classes                  diff.Classes
	NewHazard                bool
	Causes                   []Cause // the most important first
	// Instructions and Spills are before and after, and 0 in an identical pair.
	Instructions, Spills [2]int
}

// NewPair returns the view of a result.
func NewPair(r *compare.Result, inFolder bool, sources *Sources) *Pair {
	p := &Pair{Entry: Entry{Pairing: r.Pair, InFolder: inFolder, Status: r.Status, Err: r.Err}, Result: r.Diff, Moved: r.Moved}
	p.A, p.B = sideOf(r.A, r.Before, sources), sideOf(r.B, r.After, sources)
	for n, side := range [...]compare.Side{r.Before, r.After} {
		if side.Stats != nil {
			p.Instructions[n], p.Spills[n] = int(side.Stats.Value(stats.Instructions)), int(side.Stats.Value(stats.Spills))
		}
	}
	if d := r.Diff; d != nil {
		p.Added, p.Removed, p.Modified, p.Classes, p.Causes = d.Added, d.Removed, d.Modified, d.Classes, p.causes()
		p.NewHazard = d.NewHazard
	}
	return p
}

func sideOf(k *catalog.Kernel, from compare.Side, sources *Sources) *Side {
	if from.Graph == nil {
		return nil
	}
	return &Side{Kernel: k, Graph: from.Graph, stats: from.Stats, sources: sources}
}

// Keep returns the pair's entry with only its main causes, and nothing of its kernels.
func (p *Pair) Keep() *Entry {
	e := p.Entry
	e.Causes = slices.Clone(e.Causes[:min(len(e.Causes), mostCauses)])
	for n := range e.Causes {
		e.Causes[n].Changes = nil
	}
	return &e
}

// Title names the pair by its newer kernel.
func (e *Entry) Title() string { return Title(e.Pairing.Kernel(), e.InFolder) }

// Outcome is the verdict with the counts behind it: "changed (1 modified, 2 added)".
func (e *Entry) Outcome() string {
	if counts := tallies(tally{e.Modified, "modified"}, tally{e.Added, "added"}, tally{e.Removed, "removed"}); counts != "" {
		return e.Status.String() + " (" + counts + ")"
	}
	return e.Status.String()
}

// Remarks are what a reader must know of how the two kernels were paired.
func (e *Entry) Remarks() []string {
	var remarks []string
	if e.Pairing.Renamed {
		remarks = append(remarks, "renamed from "+e.Pairing.A.Name)
	}
	if e.Pairing.Doubt != "" {
		remarks = append(remarks, "doubtful pairing: "+e.Pairing.Doubt)
	}
	if first := e.Pairing.DuplicateOf; first != nil {
		remarks = append(remarks, "duplicate of "+Title(first.Kernel(), e.InFolder))
	}
	return remarks
}

// newer returns a row's instruction in B, or else in A.
func (p *Pair) newer(row diff.Row) (*Side, int32) {
	if row.B == diff.None {
		return p.A, row.A
	}
	return p.B, row.B
}

func (p *Pair) mnemonic(row diff.Row) string {
	side, i := p.newer(row)
	return side.mnemonic(i)
}
