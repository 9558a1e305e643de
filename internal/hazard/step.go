package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// tokens is a set of scoreboard tokens.
type tokens uint32

const allTokens = ^tokens(0)

// A step is an instruction as the scoreboard sees it.
type step struct {
	spans
	srcWaits, dstWaits tokens // waited for before it issues; dstWaits is part of srcWaits
	token              tokens // the one that tracks it
	// done is, for each in-order pipe, the distance from which instructions
	// have finished when this one issues.
	done          [inOrderPipes]uint8
	reads, writes files
	pipe          pipe
	setsToken     bool
	barrier       bool // it waits for a barrier
	steers        bool
	mergesBytes   bool // it writes bytes by reading and rewriting whole words
}

func newSteps(g *flow.Graph) []step {
	steps := make([]step, len(g.Code))
	for i := len(steps) - 1; i >= 0; i-- {
		in, s := &g.Code[i], &steps[i]
		s.pipe, s.done = pipeOf(in, g.Facts[i].Effect), depth
		accesses := g.Accesses(int32(i))
		for n := range accesses {
			s.touch(&accesses[n])
		}
		if s.writesNothing() && g.Facts[i].Effect == flow.Pure {
			s.forgetAccesses() // a move to null may read whatever it likes
		}
		if in.SWSB.Distance != 0 || in.SWSB.Mode != decode.TokenNone || in.Op == decode.Sync {
			s.setWaits(in)
		}
		s.setsToken, s.barrier = in.SWSB.Mode == decode.TokenSet, in.Sync == decode.SyncBar
		s.steers = steers(in)
		s.mergesBytes = in.Platform != decode.XeHPG && in.Dst.Type.Bits() == 8
		switch {
		case s.setsToken:
			s.token = 1 << in.SWSB.Token
		case in.Options.Has(decode.Atomic) && i+1 < len(steps) && steps[i+1].pipe == s.pipe:
			s.token = steps[i+1].token // the last of a chain holds the token for all
		}
	}
	return steps
}

func (s *step) setWaits(in *decode.Instruction) {
	wait := in.SWSB
	if wait.Pipe == decode.PipeOwn {
		wait.Pipe = decode.PipeFloat + decode.Pipe(inferredPipe(in))
	}
	s.addWait(wait)
	if in.Sync != decode.SyncAllRd && in.Sync != decode.SyncAllWr {
		return
	}
	named := allTokens
	if src := &in.Src[0]; src.Kind == decode.Immediate {
		named = tokens(src.Imm)
	} else if src.File != decode.FileNull {
		named = 0 // a set held in a register is not known
	}
	s.srcWaits |= named
	if in.Sync == decode.SyncAllWr {
		s.dstWaits |= named
	}
}

func (s *step) addWait(wait decode.SWSB) {
	if wait.Mode != decode.TokenNone {
		s.srcWaits |= 1 << wait.Token
		if wait.Mode != decode.TokenSrc { // setting a token waits for its last holder
			s.dstWaits |= 1 << wait.Token
		}
	}
	if wait.Distance == 0 {
		return
	}
	for p := range s.done {
		if wait.Pipe == decode.PipeAll || wait.Pipe == decode.PipeFloat+decode.Pipe(p) {
			s.done[p] = min(s.done[p], wait.Distance)
		}
	}
}
