package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

// progress is how far a producer is sure to have come, whatever the path.
type progress struct {
	readBy    arch.Tokens // a wait for any of these proves that it has read its sources
	laterDpas arch.Tokens // of the dpas that followed it
	fences    arch.Tokens // of the fences of its unit that followed it
	place     place
	reached   milestones
	distance  uint8 // in its own pipe, if that is in order
	elapsed   uint8 // instructions of any pipe, up to longAgo
}

// longAgo is the number of instructions after which DG2's hand-scheduled kernels take a result for granted.
const longAgo = 16

type milestones uint8

const (
	tokenSet milestones = 1 << iota // by itself, or by the end of its chain
	sourcesRead
	flagWritten
	// Shipped kernels count on these, but no source promises them.
	likelyRead
	likelyDone
	jumped // since an in-order producer, a jump has been taken
)

func (p progress) has(m milestones) bool { return p.reached&m != 0 }

// meet is what is sure where two paths come together.
func (p progress) meet(q progress) progress {
	return progress{
		p.readBy & q.readBy, p.laterDpas & q.laterDpas, p.fences & q.fences, p.place.meet(q.place), p.reached & q.reached,
		min(p.distance, q.distance), min(p.elapsed, q.elapsed),
	}
}

// issued is the progress of a producer that has just issued.
func issued(producer *instruction) progress {
	if producer.setsToken {
		return progress{reached: tokenSet, readBy: producer.token}
	}
	return progress{distance: 1}
}

// await takes in what late waits for, and reports whether the producer may
// still be in flight when late issues.
func (p *progress) await(producer, late *instruction) bool {
	if producer.pipe.InOrder() {
		if holdsForFlag(producer, late) {
			p.reached |= flagWritten | likelyRead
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
	return !p.awaitedBy(producer, late) && (len(producer.writes) > 0 || !p.has(sourcesRead))
}

// awaitedBy reports whether late waits for the token of an out-of-order producer.
func (p *progress) awaitedBy(producer, late *instruction) bool {
	return p.has(tokenSet) && late.waits.Results&producer.token != 0
}

// ifDropped is the progress after late, should that have been dropped without
// its waits: what it would have made sure is only likely.
func (p progress) ifDropped(awaited progress, inFlight bool) progress {
	if p.reached |= awaited.reached & (likelyRead | likelyDone); !inFlight {
		p.reached |= likelyRead | likelyDone
	} else if awaited.has(sourcesRead) {
		p.reached |= likelyRead
	}
	return p
}

// pass takes in that late has issued after the producer.
func (p *progress) pass(producer, late *instruction) {
	if producer.pipe.InOrder() || producer.pipe == arch.Systolic {
		p.elapsed = min(p.elapsed+1, longAgo)
	}
	switch {
	case producer.pipe.InOrder():
		if late.pipe == producer.pipe {
			p.distance++
		} else if late.Sync == decode.SyncBar {
			p.reached |= likelyRead | likelyDone
		}
	case late.pipe == producer.pipe && late.setsToken:
		if late.token == producer.token {
			p.readBy, p.reached = p.readBy|late.token, p.reached|tokenSet
		}
		if producer.pipe == arch.Systolic {
			p.laterDpas |= late.token
		}
		if p.readBy&late.token == 0 && isOneUnit(producer, late) && touchesSource(producer, late) {
			p.readBy |= late.token
		}
	}
}
