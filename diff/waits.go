package diff

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/reason"
)

// exposure is what one kernel leaves unordered, beside its pairing with the other.
type exposure struct {
	hazard.Report
	OpenFences []hazard.OpenFence
	*form.Outline
	partner []int32
	isB     bool
}

// explainWaits compares waits by what they protect. A proof of the code holds
// only if both kernels leave exactly the same unordered, so a hazard that has
// gone is a change as well.
func (e *explainer) explainWaits(failure proof.Outcome) {
	onlyWaits := failure.Kind >= proof.OtherWaits
	theirs := &exposure{hazard.Analyze(e.B.Graph), hazard.OpenFences(e.B.Graph), e.B, e.ToA, true}
	if !onlyWaits && len(theirs.Findings) == 0 && len(theirs.OpenFences) == 0 {
		return // changed already, and with nothing new to fear
	}
	ours := &exposure{hazard.Analyze(e.A.Graph), hazard.OpenFences(e.A.Graph), e.A, e.ToB, false}
	e.explainFindings(theirs, ours)
	e.explainFindings(ours, theirs)
	e.explainFences(theirs, ours)
	e.explainFences(ours, theirs)
	if onlyWaits && len(e.changes) == 0 {
		e.explainDoubt(failure, ours, theirs)
	}
}

// explainExcesses reports what B uses without being given it, or else what A does.
func (e *explainer) explainExcesses() {
	ours, theirs := hazard.Excesses(e.A.Graph), hazard.Excesses(e.B.Graph)
	which, excesses := "new", theirs
	if len(theirs) == 0 {
		which, excesses = "old", ours
	}
	e.newHazard = e.newHazard || len(theirs) > len(ours)
	for _, f := range excesses {
		e.note(None, None, ClassResources|ClassHazard, reason.Reason{Kind: reason.BeyondLimits, Subject: which, Bytes: f.Bytes, Token: f.Missing})
	}
}

// noteHazard reports that x lets a consumer issue without waiting for a producer,
// as other does. The report goes on the instruction whose waits were edited.
func (e *explainer) noteHazard(x, other *exposure, producer, consumer int32, why ...reason.Reason) {
	e.newHazard = e.newHazard || x.isB
	e.noteEdits(x, x.editedWaits(other, producer, consumer), why...)
}

func (e *explainer) noteEdits(x *exposure, edits []waitEdit, why ...reason.Reason) {
	for _, edit := range edits {
		if x.isB {
			e.note(edit.safe, edit.exposed, ClassHazard, why...)
		} else {
			e.note(edit.exposed, edit.safe, ClassHazard, why...)
		}
	}
}

type dependency struct {
	kind               hazard.Kind
	producer, consumer int32
}

// shared returns a test of whether other has one of x's races too, however doubtful.
func (x *exposure) shared(other *exposure) func(hazard.Race) bool {
	known := make(map[dependency]bool, len(other.Races))
	for _, race := range other.Races {
		known[dependency{race.Kind, race.Producer, race.Consumer}] = true
	}
	return func(race hazard.Race) bool {
		return known[dependency{race.Kind, x.partner[race.Producer], x.partner[race.Consumer]}]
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
		if f.Kind == hazard.Excess || shared(f.Race) || reported[f.Producer] || gone {
			continue
		}
		reported[f.Producer] = true
		if x.isB {
			e.noteFinding(x, other, f)
		} else {
			mended = append(mended, f)
		}
	}
	if len(mended) > 0 {
		f, kind := mended[0], reason.HazardMended
		if len(mended) > 1 {
			kind = reason.HazardsMended
		}
		e.noteHazard(x, other, f.Producer, f.Consumer, reason.Reason{Kind: kind, Subject: f.Kind.String(), Count: len(mended) - 1, Other: mention(other.Outline, x.partner[f.Producer])})
	}
}

// noteFinding reports a new missing wait. Away from the consumer, its reason names that.
func (e *explainer) noteFinding(x, other *exposure, f hazard.Finding) {
	edits, why := x.editedWaits(other, f.Producer, f.Consumer), x.needs(f)
	if edits[0].exposed != f.Consumer {
		why = reason.Reason{Kind: reason.Exposes, Subject: f.Kind.String(), Bytes: f.Bytes, Token: f.Missing, Other: mention(x.Outline, f.Consumer)}
	}
	e.newHazard = true
	e.noteEdits(x, edits, why)
}

// needs gives the reason for a finding. Tokens are allocated like registers,
// so which one is needed does not tell two hazards apart.
func (x *exposure) needs(f hazard.Finding) reason.Reason {
	r := reason.Reason{Kind: reason.NeedsToken, Subject: f.Kind.String(), Bytes: f.Bytes, Token: f.Missing, Other: mention(x.Outline, f.Producer)}
	if f.Wait.Mode == decode.TokenNone {
		r.Kind, r.Token, r.After = reason.NeedsOtherWait, "", reason.Name(f.Missing)
	}
	return r
}

// explainDoubt reports a difference in waits that is no finding.
func (e *explainer) explainDoubt(failure proof.Outcome, ours, theirs *exposure) {
	why := reason.Reason{Kind: reason.OutOfWorkOnWaits}
	switch {
	case failure.Kind == proof.OutOfWorkOnWaits:
		e.CutShort, e.newHazard = true, true
	case !failure.InB:
		why = reason.Reason{Kind: reason.OldMayNotWait, Subject: failure.Why, Other: mention(e.A, failure.Producer[0])}
	default:
		why, e.newHazard = reason.Reason{Kind: reason.NewMayNotWait, Subject: failure.Why, Other: mention(e.B, failure.Producer[1])}, true
		if failure.InA {
			why.Kind = reason.WaitsOtherwise
		}
	}
	switch {
	case failure.Kind == proof.OutOfWorkOnWaits || failure.A == None || failure.B == None:
		e.note(failure.A, failure.B, ClassHazard, notProved, why)
	case failure.InB:
		e.noteHazard(theirs, ours, failure.Producer[1], failure.B, notProved, why)
	default:
		e.noteHazard(ours, theirs, failure.Producer[0], failure.A, notProved, why)
	}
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
			e.noteHazard(x, other, f.Fence, f.At, reason.Reason{Kind: reason.NoLongerWaits, Other: mention(x.Outline, f.Fence)})
		} else {
			e.noteHazard(x, other, f.Fence, f.At, reason.Reason{Kind: reason.NowWaits, Other: mention(other.Outline, fence)})
		}
	}
}
