package machine

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
)

const flagRegisters = 4

// A FlagSet has a bit for each bit of the flag registers.
type FlagSet [flagRegisters]uint32

// Flag returns the bit, counted from FlagBase, that a channel's condition writes.
func (in *Instruction) Flag(channel int) int {
	f := in.Instruction.Flag
	return int(f.Reg)*32 + int(f.Sub)*16 + int(in.FirstChannel) + channel
}

// Predicated reports whether the instruction has a predicate.
func (in *Instruction) Predicated() bool { return in.Predicate.Control != decode.PredicateNone }

func (in *Instruction) checkFlag() error {
	used := in.Predicated() || in.Condition != decode.ConditionNone && in.Op != decode.Sel && in.Op != decode.Csel
	if used && in.Flag(0)%32+int(in.ExecSize) > 32 {
		return notModelled("channels beyond the end of a flag register")
	}
	return nil
}

// PredicateFlags returns the bits that decide a channel's predicate.
func (in *Instruction) PredicateFlags(channel int) (set FlagSet) {
	register, bit := in.Flag(channel)/32, in.Flag(channel)%32
	switch control := in.Predicate.Control; control {
	case decode.PredicateNone:
	case decode.PredicateSeq:
		set[register] = 1 << bit
	case decode.PredicateAnyV, decode.PredicateAllV:
		set[register], set[register^1] = 1<<bit, 1<<bit
	case decode.PredicateAny, decode.PredicateAll:
		set[register] = in.channels << (bit - channel)
	default:
		group := 2 << ((control - decode.PredicateAny2H) / 2)
		set[register] = (1<<group - 1) << (bit &^ (group - 1))
	}
	return set
}

// DependsOn returns the Active channels whose predicate is decided by any of some flags, and one such flag.
func (s *Step) DependsOn(flags FlagSet) (channels uint32, flag int) {
	if s.Instruction.Predicate.Control == decode.PredicateSeq {
		channels = s.Active & (flags[s.Flag(0)/32] >> (s.Flag(0) % 32))
		return channels, s.Flag(bits.TrailingZeros32(channels) % 32)
	}
	for n := range Channels(s.Active) {
		for register, used := range s.PredicateFlags(n) {
			if used &= flags[register]; used != 0 {
				channels, flag = channels|1<<n, 32*register+bits.TrailingZeros32(used)
			}
		}
	}
	return channels, flag
}

// predicate returns the channels whose predicate holds.
func (in *Instruction) predicate(t *Thread) (holds uint32) {
	if control := in.Predicate.Control; control == decode.PredicateSeq {
		holds = t.dword(FlagBase+in.Flag(0)/32*4) >> (in.Flag(0) % 32)
	} else {
		needsAll := (control-decode.PredicateAnyV)%2 == 1 // the controls alternate
		for n := range int(in.ExecSize) {
			some, all := false, true
			for register, used := range in.PredicateFlags(n) {
				set := t.dword(FlagBase+4*register) & used
				some, all = some || set != 0, all && set == used
			}
			if needsAll && all || !needsAll && some {
				holds |= 1 << n
			}
		}
	}
	if in.Predicate.Invert {
		return ^holds
	}
	return holds
}

// setFlags writes the conditions of the enabled channels.
func (s *Step) setFlags() {
	at, shift := FlagBase+s.Flag(0)/32*4, s.Flag(0)%32
	le.PutUint32(s.Thread.Registers[at:], s.Thread.dword(at)&^(s.Enabled<<shift)|s.Flags&s.Enabled<<shift)
}
