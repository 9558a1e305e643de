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
	result             spans // as resultInAll gives it
	events             events
	srcWaits, dstWaits tokens // waited for before it issues; dstWaits is part of srcWaits
	token              tokens // the one that tracks it
	// done is, for each in-order pipe, the distance from which instructions
	// have finished when this one issues.
	done          [inOrderPipes]uint8
	reads, writes files
	pipe          pipe
	setsToken     bool
	chained       bool // to the next instruction, and without a token of its own
	barrier       bool // it waits for a barrier
	steers        bool
	mergesBytes   bool // it writes bytes by reading and rewriting whole words
}

// newSteps returns the step of each instruction. Repeats share one.
func newSteps(g *flow.Graph) []*step {
	originals, steps := make([]step, len(g.Originals)), make([]*step, len(g.Code))
	for n, i := range g.Originals {
		originals[n].init(g, i)
	}
	var next *step
	for i := len(steps) - 1; i >= 0; i-- {
		s := &originals[g.Facts[i].Original]
		if s.chained && next != nil && next.pipe == s.pipe && next.token != s.token {
			own := *s
			own.token, s = next.token, &own // the last of a chain holds the token for all
		}
		steps[i], next = s, s
	}
	return steps
}

func (s *step) init(g *flow.Graph, i int32) {
	in, effect, accesses := &g.Code[i], g.Facts[i].Effect, g.Accesses(i)
	s.pipe, s.done = pipeOf(in, effect), depth
	for n := range accesses {
		s.touch(&accesses[n])
	}
	if s.writesNothing() && effect == flow.Pure {
		s.forgetAccesses() // a move to null may read whatever it likes
	}
	if in.SWSB.Distance != 0 || in.SWSB.Mode != decode.TokenNone || in.Op == decode.Sync {
		s.setWaits(in)
	}
	if s.setsToken = in.SWSB.Mode == decode.TokenSet; s.setsToken {
		s.token = 1 << in.SWSB.Token
	}
	s.chained = !s.setsToken && in.Options.Has(decode.Atomic)
	s.barrier, s.steers = in.Sync == decode.SyncBar, steers(in)
	s.mergesBytes = in.Platform != decode.XeHPG && in.Dst.Type.Bits() == 8
	s.summarize()
}

// amend changes the step of instruction i, and not that of its repeats.
func (s *search) amend(i int32, change func(*step)) {
	own := *s.steps[i]
	change(&own)
	own.summarize()
	s.steps[i] = &own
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
