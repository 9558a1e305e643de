package hazard

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// progress is how far a producer is sure to have come, whatever the path.
// With four fields at most, the compiler keeps it in registers.
type progress struct {
	distance  uint8 // in its own pipe, if that is in order
	reached   milestones
	readBy    tokens // a wait for any of these proves that it has read its sources
	laterDpas tokens // of the dpas that followed it
}

type milestones uint8

const (
	tokenSet milestones = 1 << iota // by itself, or by the end of its chain
	sourcesRead
	flagWritten
	// Hand-scheduled kernels count on these two, but no code generator does.
	likelyRead
	likelyDone
	// awake holds for one edge: some channel is waiting at its target.
	awake
)

func (p progress) meet(q progress) progress {
	return progress{
		min(p.distance, q.distance), p.reached & q.reached,
		p.readBy & q.readBy, p.laterDpas & q.laterDpas,
	}
}

// A scanner follows a producer through the instructions from start up to end,
// and reports whether it may be in flight after them.
type scanner func(s *search, producer, start, end int32, p progress) (progress, bool)

func (s *search) scanInOrder(producer, start, end int32, p progress) (progress, bool) {
	early := s.steps[producer]
	own, w := early.pipe, newWatch(early)
	for i := start; ; i++ {
		if i, p.distance = w.passInOrder(s.steps[:end], i, p.distance); i == end {
			break
		}
		late := s.steps[i]
		if p.distance >= late.done[own] {
			s.work -= int(i - start)
			return p, false
		}
		read := late.reads & early.writes
		if read&flags != 0 && s.holdsForFlag(producer, i) {
			p.reached |= flagWritten
		}
		if late.meets(early.result, sources) || read&^heldBack != 0 || early.steers ||
			(late.pipe != own || late.mergesBytes) && late.mayOverwrite(early) {
			if race, ok := s.race(producer, i, p.reached); ok {
				race.Wait = decode.SWSB{Pipe: decode.PipeFloat + decode.Pipe(own), Distance: min(p.distance, maxDistance)}
				s.record(race)
			}
		}
		if late.pipe == own {
			p.distance++
		} else if late.barrier {
			p.reached |= likelyRead | likelyDone
		}
	}
	s.work -= int(end - start)
	return p, true
}

func (s *search) scanOutOfOrder(producer, start, end int32, p progress) (progress, bool) {
	early := s.steps[producer]
	w := newWatch(early)
	for i := start; ; i++ {
		if i = w.passOutOfOrder(s.steps[:end], i, p); i == end {
			break
		}
		late := s.steps[i]
		if late.srcWaits&(p.readBy|p.laterDpas) != 0 {
			p = p.after(late)
			if p.reached&tokenSet != 0 && late.dstWaits&early.token != 0 || p.reached&sourcesRead != 0 && early.writesNothing() {
				s.work -= int(i - start)
				return p, false
			}
		}
		if late.meets(early.result, sources|result) || (late.reads|late.writes)&early.writes != 0 || early.steers ||
			p.reached&sourcesRead == 0 && late.mayOverwrite(early) && late.pipe != early.pipe {
			if race, ok := s.race(producer, i, p.reached); ok {
				race.Wait = tokenWait(early.token, race.Kind)
				s.record(race)
			}
		}
		if late.pipe == early.pipe && late.setsToken {
			p = s.noteFollower(producer, i, p)
		}
	}
	s.work -= int(end - start)
	return p, true
}

func (p progress) after(late *step) progress {
	if late.srcWaits&p.readBy != 0 {
		p.reached, p.readBy = p.reached|sourcesRead, allTokens
	}
	if late.srcWaits&p.laterDpas != 0 {
		p.reached |= likelyRead
	}
	if late.dstWaits&p.laterDpas != 0 {
		p.reached |= likelyDone
	}
	return p
}

// noteFollower notes a token that is set later in a producer's own pipe.
func (s *search) noteFollower(producer, follower int32, p progress) progress {
	early, token := s.steps[producer], s.steps[follower].token
	if token == early.token {
		p.readBy, p.reached = p.readBy|token, p.reached|tokenSet
	}
	if early.pipe == systolic {
		p.laterDpas |= token
	}
	if p.readBy&token == 0 && s.touchesSource(producer, follower) {
		p.readBy |= token
	}
	return p
}

func tokenWait(token tokens, kind Kind) decode.SWSB {
	if token == 0 {
		return decode.SWSB{}
	}
	wait := decode.SWSB{Mode: decode.TokenDst, Token: uint8(bits.TrailingZeros32(uint32(token)))}
	if kind == WAR {
		wait.Mode = decode.TokenSrc
	}
	return wait
}

func (s *search) record(race Race) {
	s.races = append(s.races, race)
	s.work -= workPerResult
}

func (s *search) scanFence(fence, start, end int32, p progress) (progress, bool) {
	for i := start; i < end; i++ {
		s.work--
		if s.steps[i].dstWaits&s.steps[fence].token != 0 {
			return p, false
		}
		switch s.g.Facts[i].Effect {
		case flow.Load, flow.Store, flow.Atomic, flow.Fence, flow.Barrier, flow.End:
			s.fences = append(s.fences, OpenFence{fence, i})
			s.work -= workPerResult
		}
	}
	return p, true
}

// scanSharedLoad looks for a signal that lets other threads overwrite what a
// load may not have read yet.
func (s *search) scanSharedLoad(load, start, end int32, p progress) (progress, bool) {
	for i := start; i < end; i++ {
		s.work--
		facts := &s.g.Facts[i]
		if s.steps[i].dstWaits&s.steps[load].token != 0 || facts.Effect == flow.Fence && facts.Spaces&flow.SLM != 0 {
			return p, false
		}
		if facts.Effect == flow.Barrier && !s.steps[i].barrier {
			s.fences = append(s.fences, OpenFence{load, i})
			s.work -= workPerResult
		}
	}
	return p, true
}
