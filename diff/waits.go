package diff

import (
	"fmt"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/hazard"
)

// exposure is what one kernel leaves unordered, beside its pairing with the other.
type exposure struct {
	hazard.Report
	*form.Outline
	partner []int32
	isB     bool
}

// explainWaits compares waits by what they protect. A proof of the code holds
// only if both kernels leave exactly the same unordered, so a hazard that has
// gone is a change as well.
func (e *explainer) explainWaits(proved bool) {
	theirs := &exposure{hazard.AnalyzeBeside(e.B.Graph, e.A.Graph), e.B, e.ToA, true}
	if !proved && len(theirs.Findings) == 0 && len(theirs.OpenFences) == 0 {
		return // changed already, and with nothing new to fear
	}
	ours := &exposure{hazard.AnalyzeBeside(e.A.Graph, e.B.Graph), e.A, e.ToB, false}
	before := len(e.changes)
	e.explainFindings(theirs, ours)
	e.explainFindings(ours, theirs)
	e.explainFences(theirs, ours)
	e.explainFences(ours, theirs)
	if !proved || len(e.changes) > before {
		return
	}
	if ours.Incomplete || theirs.Incomplete {
		e.CutShort, e.newHazard = true, true
		e.note(None, None, ClassHazard, "not proved: the bound on work was reached while following waits")
	} else if !e.explainDoubt(theirs, ours) {
		e.explainDoubt(ours, theirs)
	}
}

func (e *explainer) noteHazard(x *exposure, i int32, reason string) {
	if x.isB {
		e.newHazard = true
		e.note(x.partner[i], i, ClassHazard, reason)
	} else {
		e.note(i, x.partner[i], ClassHazard, reason)
	}
}

type dependency struct {
	kind               hazard.Kind
	producer, consumer int32
}

// shared returns a test of whether other has one of x's races too.
func (x *exposure) shared(other *exposure) func(hazard.Race) bool {
	known := make(map[dependency]bool, len(other.Races))
	for _, race := range other.Races {
		known[dependency{race.Kind, race.Producer, race.Consumer}] = race.Doubtful
	}
	return func(race hazard.Race) bool {
		doubtful, ok := known[dependency{race.Kind, x.partner[race.Producer], x.partner[race.Consumer]}]
		return ok && doubtful == race.Doubtful
	}
}

// explainFindings reports the missing waits that only x has: a new one
// once for each producer, and those that were mended all at once.
func (e *explainer) explainFindings(x, other *exposure) {
	shared, reported := x.shared(other), map[int32]bool{}
	var mended []hazard.Finding
	for _, f := range x.Findings {
		// What was removed cannot be said to have been mended.
		gone := !x.isB && (x.partner[f.Producer] == None || x.partner[f.Consumer] == None)
		if shared(f.Race) || reported[f.Producer] || gone {
			continue
		}
		reported[f.Producer] = true
		if x.isB {
			e.noteHazard(x, f.Consumer, fmt.Sprintf("%v hazard on %s: needs %s for %s", f.Kind, f.Bytes, f.Missing, mention(x.Outline, f.Producer)))
		} else {
			mended = append(mended, f)
		}
	}
	if len(mended) > 0 {
		f, others := mended[0], ""
		if len(mended) > 1 {
			others = fmt.Sprintf(" (and %d more)", len(mended)-1)
		}
		e.noteHazard(x, f.Consumer, fmt.Sprintf("%v hazard mended%s: now waits for %s", f.Kind, others, mention(other.Outline, x.partner[f.Producer])))
	}
}

// explainDoubt reports the first race that only x has, though it is no finding.
func (e *explainer) explainDoubt(x, other *exposure) bool {
	shared := x.shared(other)
	for _, race := range x.Races {
		if !shared(race) {
			kernel := "old"
			if x.isB {
				kernel = "new"
			}
			e.noteHazard(x, race.Consumer, fmt.Sprintf("not proved: the %s kernel may not wait for %s (%v)", kernel, mention(x.Outline, race.Producer), race.Kind))
			return true
		}
	}
	return false
}

// explainFences reports, once for each fence, an effect that only x lets pass it.
// One that has changed places with the fence has been reported for that.
func (e *explainer) explainFences(x, other *exposure) {
	open, reported := make(map[hazard.OpenFence]bool, len(other.OpenFences)), map[int32]bool{}
	for _, f := range other.OpenFences {
		open[f] = true
	}
	for _, f := range x.OpenFences {
		fence, at := x.partner[f.Fence], x.partner[f.At]
		if fence == None || at == None || open[hazard.OpenFence{Fence: fence, At: at}] || reported[f.Fence] || (f.Fence < f.At) != (fence < at) {
			continue
		}
		reported[f.Fence] = true
		if x.isB {
			e.noteHazard(x, f.At, "no longer waits for "+mention(x.Outline, f.Fence))
		} else {
			e.noteHazard(x, f.At, "now waits for "+mention(other.Outline, fence))
		}
	}
}
