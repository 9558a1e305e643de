package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

// progress is how far a producer is sure to have come, whatever the path.
type progress struct {
	distance  uint8 // in its own pipe, if that is in order
	reached   milestones
	readBy    arch.Tokens // a wait for any of these proves that it has read its sources
	laterDpas arch.Tokens // of the dpas that followed it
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

func (p progress) has(m milestones) bool { return p.reached&m != 0 }

// meet is what is sure where two paths come together.
func (p progress) meet(q progress) progress {
	return progress{min(p.distance, q.distance), p.reached & q.reached, p.readBy & q.readBy, p.laterDpas & q.laterDpas}
}

// issued is the progress of a producer that has just issued.
func issued(producer *instruction) progress {
	if producer.setsToken() {
		return progress{distance: 1, reached: tokenSet, readBy: producer.token}
	}
	return progress{distance: 1}
}

// await takes in what late waits for, and reports whether the producer may
// still be in flight when late issues.
func (p *progress) await(producer, late *instruction) bool {
	if producer.pipe.InOrder() {
		if holdsForFlag(producer, late) {
			p.reached |= flagWritten
		}
		return p.distance < late.waits.Finished[producer.pipe]
	}
	if late.waits.Sources&p.readBy != 0 {
		p.reached, p.readBy = p.reached|sourcesRead, arch.AllTokens
	}
	if late.waits.Sources&p.laterDpas != 0 {
		p.reached |= likelyRead
	}
	if late.waits.Results&p.laterDpas != 0 {
		p.reached |= likelyDone
	}
	finished := p.has(tokenSet) && late.waits.Results&producer.token != 0
	return !finished && (len(producer.writes) > 0 || !p.has(sourcesRead))
}

// pass takes in that late has issued after the producer.
func (p *progress) pass(producer, late *instruction) {
	switch {
	case late.pipe != producer.pipe:
		if late.Sync == decode.SyncBar && producer.pipe.InOrder() {
			p.reached |= likelyRead | likelyDone
		}
	case producer.pipe.InOrder():
		p.distance++
	case late.setsToken():
		if late.token == producer.token {
			p.readBy, p.reached = p.readBy|late.token, p.reached|tokenSet
		}
		if producer.pipe == arch.Systolic {
			p.laterDpas |= late.token
		}
		if p.readBy&late.token == 0 && touchesSource(producer, late) {
			p.readBy |= late.token
		}
	}
}
