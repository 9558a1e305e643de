package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// A place is what a path knows of the channels. A join jumps only if it finds
// none enabled, and that rules out many paths that the graph has.
type place struct {
	awake    bool  // some channel is enabled at the start of this block
	parkedAt int32 // a block that some channel waits for, or 0
	// apart is set while all of the producer's own channels wait, and backAt is the nearest block that any waits for.
	apart  bool
	backAt int32
}

func (p place) meet(q place) place {
	if p.awake = p.awake && q.awake; p.parkedAt != q.parkedAt {
		p.parkedAt = 0
	}
	p.apart, p.backAt = p.apart && q.apart && p.backAt == q.backAt, min(p.backAt, q.backAt)
	return p
}

// edge says what the nth edge out of block b is. A branch that masks channels
// falls through only if it leaves some enabled, and else jumps to look for more.
func edge(g *flow.Graph, b int32, n int) (last *decode.Instruction, jumps bool) {
	last = &g.Code[g.Blocks[b].End-1]
	return last, n > 0 || g.Blocks[b].Succs[n] != b+1
}

// asleepUntil has, for each block that may run with no channel enabled, the
// farthest block where one may be waiting, and for the others 0. It follows each
// masking branch that finds no channel to go on with, from join to join.
func asleepUntil(g *flow.Graph) []int32 {
	until := make([]int32, len(g.Blocks))
	for b := int32(0); int(b) < len(g.Blocks); b++ {
		from := b
		for n, next := range g.Blocks[from].Succs {
			last, jumps := edge(g, from, n)
			waking := until[from]
			switch uip := parkingPlace(g, from); {
			case leavesNone(last, from, next):
				waking = int32(len(g.Blocks))
			case !flow.IsMasking(last.Op) || isLoop(last) || jumps && last.Op == decode.Join:
			case !jumps:
				waking = 0
			case uip != 0:
				waking = max(waking, uip)
			default:
				waking = int32(len(g.Blocks))
			}
			if waking != next && waking > until[next] {
				until[next], b = waking, min(b, next-1)
			}
		}
	}
	return until
}

// leavesNone reports whether an edge is that of a ret which falls through, as it does when all enabled channels have returned and others still wait.
func leavesNone(last *decode.Instruction, from, to int32) bool {
	return last.Op == decode.Ret && !flow.IsUniform(last) && to == from+1
}

// isLoop reports whether in closes a loop. Its channels go round or go on, so it never loses them all.
func isLoop(in *decode.Instruction) bool {
	return in.Op == decode.While || in.Op == decode.Goto && int64(in.Src[1].Imm) <= 0
}

// parkingPlace is where the channels that take the goto at the end of block b go on, or 0.
func parkingPlace(g *flow.Graph, b int32) int32 {
	last := g.Blocks[b].End - 1
	if uip, ok := g.TargetBlock(last, 1); ok && g.Code[last].Op == decode.Goto {
		return uip
	}
	return 0
}

// cross takes a producer over the nth edge out of block b, and reports whether that can be taken.
func (s *Scoreboard) cross(producer *instruction, p progress, b int32, n int) (progress, bool) {
	last, jumps := edge(s.g, b, n)
	next, awake := s.g.Blocks[b].Succs[n], p.place.awake || s.asleepUntil[b] == 0
	switch {
	case leavesNone(last, b, next):
		p.place.awake = false
	case !flow.IsMasking(last.Op) || isLoop(last):
		p.place.awake = awake
	case !jumps:
		p.place.awake = true
	case last.Op == decode.Join && awake && s.g.Covers(last):
		return p, false
	default:
		if uip := parkingPlace(s.g, b); uip != 0 && awake && s.g.Covers(last) {
			p.place.parkedAt = uip
		}
		p.place.awake = false
	}
	if next == p.place.parkedAt && next != 0 {
		p.place.awake, p.place.parkedAt = true, 0
	}
	if uip := parkingPlace(s.g, b); uip > b && !p.place.apart && producer.token != 0 {
		p.place.apart = last.Predicate.Control == decode.PredicateNone && s.g.Covers(last)
		if p.place.backAt == 0 || uip < p.place.backAt {
			p.place.backAt = uip
		}
	}
	if next >= p.place.backAt {
		p.place.apart, p.place.backAt = false, 0
	}
	if next != b+1 && producer.pipe.InOrder() {
		if p.reached |= jumped; s.jumpsDrain {
			return p, false
		}
	}
	if (last.Op == decode.Call || last.Op == decode.Ret) && !jumps && len(s.g.Blocks[b].Succs) > 1 && last.Predicate.Control == decode.PredicateNone {
		p.reached |= likelyRead | likelyDone // only with no channel enabled is it not taken
	}
	return p, true
}
