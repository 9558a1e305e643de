package report

import (
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/compare"
)

// Pair is a comparison of two kernels, ready to be shown. It is for one goroutine at a time.
type Pair struct {
	*compare.Result
	A, B *Side // nil where there is none; both are nil for an unreadable pair
}

// NewPair returns the view of a result.
func NewPair(r *compare.Result, sources *Sources) *Pair {
	return &Pair{r, sideOf(r.A, r.Before, sources), sideOf(r.B, r.After, sources)}
}

func sideOf(k *catalog.Kernel, from compare.Side, sources *Sources) *Side {
	if from.Graph == nil {
		return nil
	}
	return &Side{Kernel: k, Graph: from.Graph, stats: from.Stats, sources: sources}
}

// PairTitle names a pair by its newer kernel. It is the user's text.
func PairTitle(p *compare.Pair) string { return Title(p.Kernel(), p.InFolder) }

// rawTitle is PairTitle with the name as the file has it, for JSON.
func rawTitle(p *compare.Pair) string { return titleWith(p.Kernel().Name, p.Kernel(), p.InFolder) }

// Verdict is a pair's status with the counts behind it: "changed (1 modified, 2 added)".
func Verdict(o *compare.Outcome) string {
	if counts := tallies(tally{o.Modified, "modified"}, tally{o.Added, "added"}, tally{o.Removed, "removed"}); counts != "" {
		return o.Status.String() + " (" + counts + ")"
	}
	return o.Status.String()
}

// Remarks are what a reader must know of how two kernels were paired.
func Remarks(p *compare.Pair) []string {
	var remarks []string
	if p.Renamed {
		remarks = append(remarks, "renamed from "+p.A.Demangled())
	}
	if p.Doubt != "" {
		remarks = append(remarks, "doubtful pairing: "+p.Doubt)
	}
	if p.DuplicateOf != nil {
		remarks = append(remarks, "duplicate of "+PairTitle(p.DuplicateOf))
	}
	return remarks
}

// Alarms names those that a pair raises, but for the result of its run, which has a place of its own.
func Alarms(o *compare.Outcome) (names []string) {
	for _, alarm := range o.Alarms() {
		if alarm != compare.ResultAlarm {
			names = append(names, alarm.String())
		}
	}
	return names
}

// newer returns a row's instruction in B, or else in A.
func (p *Pair) newer(row diff.Row) (*Side, int32) {
	if row.B == diff.None {
		return p.A, row.A
	}
	return p.B, row.B
}
