package hazard

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// instruction is an instruction as the scoreboard sees it.
type instruction struct {
	*decode.Instruction
	reads, writes []flow.Access
	waits         arch.Waits
	token         arch.Tokens // the one that tracks it
	loadsPayload  bool
	setsToken     bool
	// mayBeDropped says that it may find no channel to run on. It then does
	// not claim its token, and so does not wait for the token's last holder.
	mayBeDropped bool
	pipe         arch.Pipe
	effect       flow.Effect
	spaces       flow.Spaces
}

func instructionsOf(g *flow.Graph, asleepUntil []int32) []instruction {
	diverges := slices.ContainsFunc(g.Code, func(in decode.Instruction) bool { return in.Op.IsBranch() && !flow.IsUniform(&in) })
	all := make([]instruction, len(g.Code))
	for i := range slices.Backward(all) {
		in := &all[i]
		in.Instruction, in.effect, in.spaces = &g.Code[i], g.Facts[i].Effect, g.Facts[i].Spaces
		in.pipe, in.waits = arch.PipeOf(in.Instruction), arch.WaitsOf(in.Instruction)
		in.reads, in.writes = g.ReadsAndWrites(int32(i))
		if len(in.writes) == 0 && in.effect == flow.Pure {
			in.reads = nil // a move to null may read whatever it likes
		}
		// A thread starts with its first channel enabled, and has one or another unless it is asleep.
		mayLackChannels := in.FirstChannel != 0 || diverges && !g.Covers(in.Instruction) || asleepUntil[g.Facts[i].Block] != 0
		in.mayBeDropped = in.Predicate.Control != decode.PredicateNone || !in.Options.Has(decode.NoMask) && mayLackChannels
		if in.setsToken = arch.Annotation(in.Instruction).Mode == decode.TokenSet; in.setsToken {
			in.token = 1 << in.SWSB.Token
		} else if in.Options.Has(decode.Atomic) && in.pipe == arch.Systolic && i+1 < len(all) && all[i+1].pipe == in.pipe {
			in.token = all[i+1].token // the last of a chain holds the token for all
		}
	}
	for _, i := range payloadLoads(g) {
		all[i].loadsPayload = true
	}
	return all
}

func (in *instruction) canRace() bool {
	return in.pipe != arch.NoPipe && len(in.reads)+len(in.writes) > 0
}

func (in *instruction) isSend() bool { return in.Op == decode.Send || in.Op == decode.Sendc }

// sources are the reads of its source operands, which come first.
func (in *instruction) sources() []flow.Access {
	n := 0
	for n < len(in.reads) && in.reads[n].Role <= flow.Src2 {
		n++
	}
	return in.reads[:n]
}

// payloads are the whole registers that a send names, whatever it reads of them.
func (in *instruction) payloads() (whole [2]flow.Access) {
	size := in.Platform.RegisterSize()
	for n, length := range [...]int8{in.Send.Src0Len, in.Send.Src1Len} {
		if src := &in.Src[n]; src.File == decode.FileGRF && length > 0 && in.effect != flow.Fence {
			whole[n] = flow.Access{Start: flow.Address(int(src.Reg) * size), Size: uint16(int(length) * size), Count: 1, Role: flow.Role(n)}
		}
	}
	return whole
}

// hidesUnit reports whether in goes to an older data port or to shared local memory, as a0 says.
func (in *instruction) hidesUnit() bool {
	return in.isSend() && in.Send.Desc.InRegister && (in.Send.Unit == message.UnitDC0 || in.Send.Unit == message.UnitDC1)
}

// isOneUnit reports whether two instructions are known to go down one pipe.
func isOneUnit(x, y *instruction) bool { return x.pipe == y.pipe && !x.hidesUnit() && !y.hidesUnit() }

// channels is equal for instructions that run on the same channels, as far as their fields tell.
func (in *instruction) channels() uint64 {
	fields := uint64(in.ExecSize) | uint64(in.FirstChannel)<<8 | uint64(in.Options&decode.NoMask)<<16
	if in.Predicate.Control != decode.PredicateNone {
		fields |= uint64(in.Predicate.Control)<<24 | uint64(in.Flag.Reg)<<32 | uint64(in.Flag.Sub)<<40
	}
	if in.Predicate.Invert {
		fields |= 1 << 48
	}
	return fields
}

// writesState reports whether in writes a control, state or debug register.
func (in *instruction) writesState() bool {
	return in.Dst.Kind == decode.Direct && in.Dst.File >= decode.FileCE && in.Dst.File <= decode.FileDbg
}

// steers reports whether in writes state, such as the dispatch mask, that may
// bear on any other instruction without being its operand.
func (in *instruction) steers() bool {
	return in.Dst.File == decode.FileSR || in.Dst.File == decode.FileCE || in.Dst.File == decode.FileCR && in.Dst.Offset != 0 || flow.MaySwitchMasking(in.Instruction)
}

// mergesBytes reports whether in writes bytes by reading and rewriting whole words.
func (in *instruction) mergesBytes() bool {
	return in.Platform != decode.XeHPG && in.Dst.Type.Bits() == 8
}
