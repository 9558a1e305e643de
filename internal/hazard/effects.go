package hazard

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// IssueEffects starts to follow what instruction i does beyond its registers.
// Whether that has happened by some later effect is no finding, since only the
// program knows what it needs. But two kernels must agree on it.
func (s *Scoreboard) IssueEffects(i int32) Flight {
	in := &s.code[i]
	lasts := in.pipe > arch.NoPipe && in.effect != flow.Prefetch && in.effect != flow.Barrier && in.effect != flow.End
	return Flight{Airborne: lasts, producer: i, effects: true, progress: progress{reached: issued(in).reached}}
}

// OpenFence is a fence that may be incomplete when the effect At issues, or a
// load from shared local memory that may be when At signals a barrier.
type OpenFence struct{ Fence, At int32 }

// OpenFences lists what generators always wait for, and the kernel does not, in order of At.
func OpenFences(g *flow.Graph) (open []OpenFence) {
	s := NewScoreboard(g).newSearch()
	s.pass = func(f *Flight, i int32) {
		isSignal := s.code[i].effect == flow.Barrier && s.code[i].isSend()
		if s.passEffects(f, i) != (Exposure{}) && !f.has(likelyDone) && (s.code[f.producer].effect == flow.Fence || isSignal) {
			open, s.work = append(open, OpenFence{f.producer, i}), s.work-workPerResult
		}
	}
	for i := range int32(len(s.code)) {
		if in := &s.code[i]; in.effect == flow.Fence || in.effect == flow.Load && in.spaces == flow.SLM {
			s.follow(s.IssueEffects, i)
		}
	}
	slices.SortFunc(open, func(a, b OpenFence) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Fence, b.Fence)) })
	return slices.Compact(open)
}

func (s *Scoreboard) passEffects(f *Flight, i int32) (e Exposure) {
	producer, late := &s.code[f.producer], &s.code[i]
	switch awaited := f.awaitedBy(producer, late) || late.waits.Results&f.fences != 0; {
	case awaited && late.setsToken && late.mayBeDropped:
		f.reached |= likelyDone
	case awaited:
		f.Airborne = false
	case isFencedBy(producer, late):
		f.fences |= late.token
	case observes(late) && !unaffected(producer, late):
		e = Exposure{kinds: 1 << inFlight, reached: f.reached & likelyDone}
	}
	if late.setsToken && late.token == producer.token {
		f.reached |= tokenSet
	}
	return e
}

// observes reports whether it may matter to in what is still in flight.
func observes(in *instruction) bool {
	return in.spaces != 0 && in.effect != flow.Prefetch && (in.effect != flow.Volatile || !in.pipe.InOrder()) || in.writesState()
}

func isAccess(in *instruction) bool {
	return in.effect == flow.Load || in.effect == flow.Store || in.effect == flow.Atomic
}

// isFencedBy reports whether late is a fence that completes only after the producer.
func isFencedBy(producer, late *instruction) bool {
	return isAccess(producer) && late.effect == flow.Fence && isOneUnit(producer, late) && late.Predicate.Control == decode.PredicateNone && late.Options.Has(decode.NoMask)
}

// unaffected is the exceptions: where it cannot matter to late whether the
// producer has finished. docs/equivalence.md gives the source of each.
func unaffected(producer, late *instruction) bool {
	switch {
	case producer.effect == flow.Pure: // dpas and math touch no memory
		return !late.writesState()
	case producer.loadsPayload: // nothing writes what it reads, and single program flow is nothing to (W)
		return !late.steers() || late.Dst.File == decode.FileCR && late.Dst.Offset == 0 && producer.Options.Has(decode.NoMask)
	case !isAccess(producer):
		return false
	case producer.effect == flow.Store && late.effect == flow.End:
		return true
	case !isAccess(late):
		return false
	}
	return producer.spaces&late.spaces == 0 ||
		producer.effect == flow.Load && late.effect == flow.Load ||
		isOneUnit(producer, late) && (producer.effect != flow.Atomic || len(producer.writes) == 0)
}
