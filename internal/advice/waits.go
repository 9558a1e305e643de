package advice

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
)

// idleWaits finds the waits for something that nothing depends on. Advice counts
// as taken once it is given, so that all of it can be followed at once.
func idleWaits(g *flow.Graph) (all []Advice) {
	guards, spare := hazard.NewGuards(g), hasSpareToken(g)
	for i := range int32(len(g.Code)) {
		in := &g.Code[i]
		mayNarrow := in.SWSB.Distance > 0 && in.SWSB.Pipe == decode.PipeAll && g.Blocks[g.Facts[i].Block].Loop >= 0 && !waitsByRule(g, i)
		mayReuse := spare && in.SWSB.Mode == decode.TokenSet && g.Facts[i].Effect == flow.Load
		if !mayNarrow && !mayReuse {
			continue
		}
		awaited, ok := guards.Of(i)
		if !ok {
			break
		}
		if n := slices.IndexFunc(awaited, func(w hazard.Guard) bool { return isHeldUpBy(g, i, w) }); mayReuse && n >= 0 {
			all = append(all, Advice{TokenReuse, i, awaited[n].Producer, fmt.Sprint("$", in.SWSB.Token)})
		}
		if wait, idle := narrowed(g, in, awaited); mayNarrow && idle != None {
			guards.Suppose(i, wait)
			all = append(all, Advice{NeedlessWait, i, idle, hazard.WaitText(decode.SWSB{Pipe: wait.Pipe, Distance: wait.Distance})})
		}
	}
	return all
}

// waitsByRule reports whether generators make instruction i wait for all pipes
// whatever it depends on: it drains them all, is a branch or another effect on the whole
// thread, or it or the one before it names an architecture register that is no flag or accumulator.
func waitsByRule(g *flow.Graph, i int32) bool {
	isSpecial := func(a flow.Access) bool { return a.Start >= flow.A0Base && a.Role != flow.FloatMode }
	drains := g.Code[i].Sync == decode.SyncAllRd || g.Code[i].Sync == decode.SyncAllWr
	return drains || g.Facts[i].Effect >= flow.Fence || slices.ContainsFunc(g.Accesses(i), isSpecial) || i > 0 && slices.ContainsFunc(g.Accesses(i-1), isSpecial)
}

// narrowed gives the wait for one pipe that would do for an A@, and the last
// instruction of another pipe that it would no longer wait for. That is None if there is no such wait.
func narrowed(g *flow.Graph, in *decode.Instruction, awaited []hazard.Guard) (wait decode.SWSB, idle int32) {
	needed := arch.NoPipe
	for _, w := range awaited {
		if pipe := arch.PipeOf(&g.Code[w.Producer]); w.Race != nil && pipe.InOrder() {
			if needed != arch.NoPipe && needed != pipe {
				return wait, None
			}
			needed = pipe
		}
	}
	// Beside a token, only a send has room for a pipe, and only for these.
	isSend := in.Op == decode.Send || in.Op == decode.Sendc
	if needed == arch.NoPipe || in.SWSB.Mode != decode.TokenNone && (!isSend || in.Platform == decode.XeHPG || needed > arch.IntPipe) {
		return wait, None
	}
	wait, idle = in.SWSB, None
	wait.Pipe = decode.PipeFloat + decode.Pipe(needed)
	for _, w := range awaited {
		if producer := &g.Code[w.Producer]; arch.PipeOf(producer).InOrder() && arch.PipeOf(producer) != needed && !producer.Op.IsBranch() && isRecent(producer, in) {
			idle = max(idle, w.Producer)
		}
	}
	return wait, idle
}

// isRecent reports whether a producer is so few instructions back that it is likely to be running still.
func isRecent(producer, in *decode.Instruction) bool {
	const instructions, size = 8, 16
	return producer.PC < in.PC && in.PC-producer.PC <= instructions*size
}

// isHeldUpBy reports whether load i waits for a load just before it, only because it takes its token.
func isHeldUpBy(g *flow.Graph, i int32, w hazard.Guard) bool {
	producer, in := &g.Code[w.Producer], &g.Code[i]
	return w.Race == nil && g.Facts[w.Producer].Effect == flow.Load && producer.SWSB.Mode == decode.TokenSet && producer.SWSB.Token == in.SWSB.Token &&
		g.Facts[w.Producer].Block == g.Facts[i].Block && isRecent(producer, in)
}

// hasSpareToken reports whether the kernel is given a token that it never sets.
func hasSpareToken(g *flow.Graph) bool {
	var used arch.Tokens
	for i := range g.Code {
		if swsb := g.Code[i].SWSB; swsb.Mode != decode.TokenNone {
			used |= 1 << swsb.Token
		}
	}
	registers := arch.UsualRegisters
	if hazard.NeedsLargeGRF(g) {
		registers *= 2
	}
	return bits.TrailingZeros32(^uint32(used)) < arch.Of(g.Kernel.Platform).Given(registers).Tokens
}
