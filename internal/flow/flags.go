package flow

import "github.com/xeisa/xeisa/decode"

// flagStart is the bit, among all flags, of the instruction's first channel.
func (t *tracer) flagStart() int {
	in := t.in
	return int(in.Flag.Reg)*flagBits + int(in.Flag.Sub)*flagBits/2 + int(in.FirstChannel)
}

// flag adds the access to one flag bit for each channel.
func (t *tracer) flag(role Role, traits Traits) {
	start, s := t.flagStart(), vector(1, int(t.in.ExecSize), 1)
	own := int(t.in.Flag.Reg) * flagBits
	if start+s.width <= own+flagBits {
		t.within(role, int(FlagBase), flagRegisters*flagBits, start, &s, traits)
		return
	}
	// The bits run past their register, and may wrap or spill into the next.
	t.run(role, int(FlagBase)+start%(flagRegisters*flagBits), 1, doubt(role))
	t.somewhere(role, int(FlagBase), flagRegisters*flagBits)
}

// predicate adds the read of the predicate. One that combines bits reads them
// for disabled channels too.
func (t *tracer) predicate() {
	if isPredicated(t.in) {
		t.predicateBits(t.in.Predicate.Control)
	}
}

func (t *tracer) predicateBits(control decode.PredicateControl) {
	if control == decode.PredicateSeq {
		t.flag(PredicateFlag, t.read)
		return
	}
	first := len(t.accesses)
	t.flag(PredicateFlag, 0)
	t.accesses[first].LaneSize = 0 // each channel depends on the bits of others
	start, size := t.flagStart()%(flagRegisters*flagBits), int(t.in.ExecSize)
	switch control {
	case decode.PredicateAnyV, decode.PredicateAllV: // the same bits of f0 and f1
		t.run(PredicateFlag, int(FlagBase)+(start^flagBits), min(size, flagBits-start%flagBits), 0)
	case decode.PredicateAny, decode.PredicateAll:
		t.run(PredicateFlag, int(FlagBase)+start&^(flagBits-1), flagBits, 0)
	default:
		if group := 2 << ((control - decode.PredicateAny2H) / 2); group > size {
			t.run(PredicateFlag, int(FlagBase)+start&^(group-1), group, 0)
		}
	}
}
