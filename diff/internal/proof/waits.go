package proof

import (
	"maps"
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/shape"
)

// sameWaits confirms that both kernels have the same in flight wherever that can matter.
//
// It follows an operation and its counterpart together, along each path, until
// both have been waited for. Whatever meets the one in flight must meet the
// other, and equally far on. That is done for every access, fence and dpas, which
// later effects meet, and for every operation whose registers some instruction
// may touch too early. Paths are never merged, so a wait that both kernels lack
// on one path cannot hide that one lacks it on another.
func (p *proof) sameWaits() Outcome {
	p.isLate = map[int32]bool{}
	w := &waits{proof: p, seen: map[pairState]bool{}}
	w.ours, w.theirs = hazard.NewScoreboards(p.A.Graph, p.B.Graph)
	racingA, completeA := w.ours.Racing()
	racingB, completeB := w.theirs.Racing()
	if w.work = budget(w.ours.Work()); !completeA || !completeB {
		return passIf(false, OutOfWorkOnWaits)
	}
	for _, b := range racingB {
		if p.ToA[b] == form.None {
			return Outcome{Kind: OtherWaits, A: form.None, B: b, Producer: [2]int32{form.None, b}, InB: true}
		}
		racingA = append(racingA, p.ToA[b])
	}
	slices.Sort(racingA)
	for _, a := range slices.Compact(racingA) {
		if p.ToB[a] == form.None {
			return Outcome{Kind: OtherWaits, A: a, B: form.None, Producer: [2]int32{a, form.None}, InA: true}
		}
		if outcome := w.follow(a, w.ours.Issue(a), w.theirs.Issue(p.ToB[a])); !outcome.Passed {
			return outcome
		}
	}
	for _, a := range p.A.Ops {
		if outcome := w.follow(a, w.ours.IssueEffects(a), w.theirs.IssueEffects(p.ToB[a])); !outcome.Passed {
			return outcome
		}
	}
	return passed
}

type waits struct {
	*proof
	ours, theirs *hazard.Scoreboard
	seen         map[pairState]bool
	work         budget
}

// A pairFlight is an operation and its counterpart, about to pass two corresponding instructions.
type pairFlight struct {
	a, b         int32
	ours, theirs hazard.Flight
	// disturbed is set once the path has had other instructions or waits in one kernel than in the other.
	disturbed bool
}

type pairState struct {
	a, b         int32
	ours, theirs hazard.State
	disturbed    bool
}

// follow takes the flights of operation a and its counterpart along every path.
func (w *waits) follow(a int32, ours, theirs hazard.Flight) Outcome {
	producer := [2]int32{a, w.ToB[a]}
	pending := []pairFlight{{a: a, b: w.ToB[a], ours: ours, theirs: theirs}}
	for first := true; len(pending) > 0 && (ours.Airborne || theirs.Airborne); first = false {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		blockA, blockB := w.A.BlockAt(f.a), w.B.BlockAt(f.b)
		if w.blocks[blockA] != blockB {
			return w.failAt(OtherFlow, a)
		}
		if int(blockA) == len(w.A.Blocks) {
			continue
		}
		if first {
			f.a, f.b = f.a+1, f.b+1
		}
		if outcome := w.throughBlock(a, &f, w.A.Blocks[blockA].End, w.B.Blocks[blockB].End); !outcome.Passed {
			outcome.Producer = producer
			return outcome
		}
		fromA, fromB := w.A.Blocks[blockA].Origin, w.B.Blocks[blockB].Origin
		succsA, succsB := w.A.Graph.Blocks[fromA].Succs, w.B.Graph.Blocks[fromB].Succs
		edgesA, edgesB := w.A.EdgesToCode(fromA), w.B.EdgesToCode(fromB)
		if len(edgesA) != len(edgesB) {
			return w.failAt(OtherFlow, a)
		}
		for n := 0; n < len(edgesA) && (f.ours.Airborne || f.theirs.Airborne) && w.work.spend(1); n++ {
			next := pairFlight{
				w.A.Graph.Blocks[succsA[edgesA[n]]].Start, w.B.Graph.Blocks[succsB[edgesB[n]]].Start,
				w.ours.Cross(f.ours, fromA, edgesA[n]), w.theirs.Cross(f.theirs, fromB, edgesB[n]), f.disturbed,
			}
			state := pairState{next.a, next.b, w.ours.StateOf(next.ours), w.theirs.StateOf(next.theirs), next.disturbed}
			if (next.ours.Airborne || next.theirs.Airborne) && !w.seen[state] {
				w.seen[state], pending = true, append(pending, next)
			}
		}
	}
	return passIf(w.work >= 0, OutOfWorkOnWaits)
}

// throughBlock takes the flights of a producer and its counterpart up to two ends, and compares what meets them.
func (w *waits) throughBlock(producer int32, f *pairFlight, endA, endB int32) Outcome {
	ours, theirs := w.exposures(w.ours, &f.ours, f.a, endA), w.exposures(w.theirs, &f.theirs, f.b, endB)
	alikeUpTo := f.a
	if !f.disturbed && (len(ours) > 0 || f.ours.Airborne) {
		alikeUpTo = w.alikeUpTo(f.a, endA, f.b, endB)
	}
	for _, a := range slices.Sorted(maps.Keys(ours)) {
		x, y := ours[a], theirs[w.ToB[a]]
		// Where only time separates two instructions, no change between them is harmless.
		isCommuted := x.IsRace() && (w.Orders[a] != shape.Straight || w.Orders[producer] != shape.Straight)
		if !x.Like(y) || isCommuted || (x.Timed || y.Timed) && a >= alikeUpTo {
			return Outcome{Kind: OtherWaits, A: a, B: w.ToB[a], InA: true, InB: y != hazard.Exposure{}, Why: x.String()}
		}
		if delete(theirs, w.ToB[a]); x.Timed {
			w.isLate[producer] = true
		}
	}
	if len(theirs) > 0 {
		b := slices.Min(slices.Collect(maps.Keys(theirs)))
		return Outcome{Kind: OtherWaits, A: w.ToA[b], B: b, InB: true, Why: theirs[b].String()}
	}
	f.disturbed = alikeUpTo < endA
	return passed
}

func (w *waits) exposures(s *hazard.Scoreboard, f *hazard.Flight, start, end int32) (all map[int32]hazard.Exposure) {
	for i := start; i < end && f.Airborne; i++ {
		w.work.spend(1)
		if e := s.Pass(f, i); e != (hazard.Exposure{}) {
			if all == nil {
				all = map[int32]hazard.Exposure{}
			}
			all[i] = e
		}
	}
	return all
}

// alikeUpTo returns the first instruction of A from a on that does not stand beside its like, with the same waits.
func (w *waits) alikeUpTo(a, endA, b, endB int32) int32 {
	for ; a < endA && b < endB && w.work.spend(1); a, b = a+1, b+1 {
		x, y := &w.A.Code[a], &w.B.Code[b]
		isPair := w.ToB[a] == b || !w.A.IsOp(a) && !w.B.IsOp(b) && x.Op == y.Op
		if !isPair || arch.WaitsOf(x) != arch.WaitsOf(y) || x.Options != y.Options {
			return a
		}
	}
	if b < endB {
		return min(a, endA-1)
	}
	return a
}
