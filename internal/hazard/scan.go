package hazard

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// progress is how far a producer is sure to have come, whatever the path.
type progress struct {
	distance uint8 // in its own pipe, if that is in order
	reached  milestones
	// A wait for any of readBy proves that it has read its sources, and a
	// .dst wait for any of doneBy that it has finished.
	readBy, doneBy tokens
	laterDpas      tokens // of the dpas that followed it
}

type milestones uint8

const (
	sourcesRead milestones = 1 << iota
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
		p.readBy & q.readBy, p.doneBy & q.doneBy, p.laterDpas & q.laterDpas,
	}
}

// A scanner follows a producer through the instructions from start up to end,
// and reports whether it may be in flight after them.
type scanner func(producer, start, end int32, p progress) (progress, bool)

func (s *search) scanInOrder(producer, start, end int32, p progress) (progress, bool) {
	early := &s.steps[producer]
	own := early.pipe
	for i := start; i < end; i++ {
		late := &s.steps[i]
		if p.distance >= late.done[own] {
			s.work -= int(i - start)
			return p, false
		}
		if late.mayDependOn(&early.footprint) {
			if s.holdsForFlag(producer, i) {
				p.reached |= flagWritten
			}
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
	early := &s.steps[producer]
	for i := start; i < end; i++ {
		late := &s.steps[i]
		if late.srcWaits&(p.readBy|p.laterDpas) != 0 {
			p.wait(late)
			if late.dstWaits&p.doneBy != 0 || p.reached&sourcesRead != 0 && early.writes == (registers{}) {
				s.work -= int(i - start)
				return p, false
			}
		}
		if late.mayDependOn(&early.footprint) {
			if race, ok := s.race(producer, i, p.reached); ok {
				race.Wait = tokenWait(early.token, race.Kind)
				s.record(race)
			}
		}
		if late.pipe == early.pipe && late.setsToken {
			s.noteFollower(producer, i, &p)
		}
	}
	s.work -= int(end - start)
	return p, true
}

func (p *progress) wait(late *step) {
	if late.srcWaits&p.readBy != 0 {
		p.reached, p.readBy = p.reached|sourcesRead, allTokens
	}
	if late.srcWaits&p.laterDpas != 0 {
		p.reached |= likelyRead
	}
	if late.dstWaits&p.laterDpas != 0 {
		p.reached |= likelyDone
	}
}

// noteFollower notes a token that is set later in a producer's own pipe.
func (s *search) noteFollower(producer, follower int32, p *progress) {
	early, token := &s.steps[producer], s.steps[follower].token
	if p.doneBy == 0 && token == early.token { // the end of its chain
		p.readBy, p.doneBy = p.readBy|token, token
	}
	if early.pipe == systolic {
		p.laterDpas |= token
	}
	if p.reached&sourcesRead == 0 && s.touchesSource(producer, follower) {
		p.readBy |= token
	}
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
		if s.steps[i].dstWaits&p.doneBy != 0 {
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
