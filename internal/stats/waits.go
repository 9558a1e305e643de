package stats

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// inFlight is the loads whose results nothing has waited for yet.
type inFlight struct {
	tokens        arch.Tokens
	loads, issued [32]int32 // by token: the instruction, and the clock then
	clock         int32     // the instructions so far, without filler
}

// followLoads finds how far each load is from the wait for its result. It is
// given the instructions in code order.
func (s *Stats) followLoads(pending *inFlight, i int32) {
	in := &s.graph.Code[i]
	if tokens := arch.WaitsOf(in).Results; tokens&pending.tokens != 0 {
		if in.SWSB.Mode == decode.TokenSet {
			s.scope(s.loopOf(i)).totals[ReuseWaits]++
		}
		s.settle(pending, tokens, pending.clock)
	}
	if in.SWSB.Mode == decode.TokenSet && s.graph.Facts[i].Effect == flow.Load {
		pending.tokens |= 1 << (in.SWSB.Token % 32)
		pending.loads[in.SWSB.Token%32], pending.issued[in.SWSB.Token%32] = i, pending.clock
	}
}

// leaveBlock follows the loads once more round an innermost loop that ends
// with block b, and forgets them if the next block does not follow it.
func (s *Stats) leaveBlock(pending *inFlight, b int32) {
	block := &s.graph.Blocks[b]
	if block.Loop >= 0 {
		if loop := &s.Loops[block.Loop]; loop.Innermost && loop.Last == block.End-1 {
			s.goRound(pending, block.Loop)
		}
	}
	if len(block.Succs) == 0 || block.Succs[0] != b+1 {
		pending.tokens = 0
	}
}

// goRound settles the loads of a loop that its next iteration waits for.
func (s *Stats) goRound(pending *inFlight, loop int32) {
	g, position := s.graph, pending.clock
	for _, b := range g.Loops[loop].Own {
		for i := g.Blocks[b].Start; i < g.Blocks[b].End && pending.tokens != 0; i++ {
			if !g.Facts[i].Filler {
				position++
			}
			s.settle(pending, arch.WaitsOf(&g.Code[i]).Results, position)
		}
	}
}

// settle records a wait for some tokens at a position of the clock.
func (s *Stats) settle(pending *inFlight, tokens arch.Tokens, position int32) {
	for tokens &= pending.tokens; tokens != 0; tokens &= tokens - 1 {
		token := bits.TrailingZeros32(uint32(tokens))
		pending.tokens &^= 1 << token
		scope, distance := s.scope(s.loopOf(pending.loads[token])), int64(position-pending.issued[token])
		scope.totals[waitedLoads]++
		scope.totals[MeanWait] += distance
		scope.lower(NearestWait, distance)
	}
}
