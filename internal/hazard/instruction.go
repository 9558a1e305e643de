package hazard

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// instruction is an instruction as the scoreboard sees it.
type instruction struct {
	*decode.Instruction
	reads, writes []flow.Access
	waits         arch.Waits
	token         arch.Tokens // the one that tracks it
	pipe          arch.Pipe
	effect        flow.Effect
}

func instructionsOf(g *flow.Graph) []instruction {
	all := make([]instruction, len(g.Code))
	for i := range slices.Backward(all) {
		in := &all[i]
		in.Instruction, in.effect = &g.Code[i], g.Facts[i].Effect
		in.pipe, in.waits = arch.PipeOf(in.Instruction), arch.WaitsOf(in.Instruction)
		in.reads, in.writes = g.ReadsAndWrites(int32(i))
		if len(in.writes) == 0 && in.effect == flow.Pure {
			in.reads = nil // a move to null may read whatever it likes
		}
		if in.setsToken() {
			in.token = 1 << in.SWSB.Token
		} else if in.Options.Has(decode.Atomic) && i+1 < len(all) && all[i+1].pipe == in.pipe {
			in.token = all[i+1].token // the last of a chain holds the token for all
		}
	}
	return all
}

func (in *instruction) setsToken() bool { return in.SWSB.Mode == decode.TokenSet }

// steers reports whether in writes state, such as the dispatch mask, that may
// bear on any other instruction without being its operand.
func (in *instruction) steers() bool {
	return in.Dst.File == decode.FileSR || in.Dst.File == decode.FileCE || in.Dst.File == decode.FileCR && in.Dst.Offset != 0
}

// mergesBytes reports whether in writes bytes by reading and rewriting whole words.
func (in *instruction) mergesBytes() bool {
	return in.Platform != decode.XeHPG && in.Dst.Type.Bits() == 8
}

func (in *instruction) canRace() bool {
	return in.pipe != arch.NoPipe && len(in.reads)+len(in.writes) > 0
}

// sources are the reads of its source operands, which come first.
func (in *instruction) sources() []flow.Access {
	n := 0
	for n < len(in.reads) && in.reads[n].Role <= flow.Src2 {
		n++
	}
	return in.reads[:n]
}
