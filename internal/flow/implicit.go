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
	control := t.in.Predicate.Control
	if control == decode.PredicateNone {
		return
	}
	if control == decode.PredicateSeq {
		t.flag(PredicateFlag, t.read)
		return
	}
	t.flag(PredicateFlag, 0)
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

// accumulatorResult adds the implicit write to the accumulator.
func (t *tracer) accumulatorResult() {
	switch in := t.in; {
	case in.Options.Has(decode.AccWrEn), in.Op == decode.Mach && in.Platform != decode.XeHPG:
		t.accumulator(AccDst, t.kept)
	case in.Op == decode.Addc || in.Op == decode.Subb:
		if in.Platform == decode.XeHPG { // where they are meant to have AccWrEn
			t.accumulator(AccDst, t.kept|Conditional)
		} else {
			t.accumulator(AccDst, t.kept)
		}
	case in.Op == decode.Mach || in.Op == decode.Macl:
		t.accumulator(AccDst, t.kept|Conditional)
	}
}

// accumulator adds an implicit access to acc0, which has the offset and stride
// of the destination. An element stands for its extra bits of precision too.
func (t *tracer) accumulator(role Role, traits Traits) {
	const most = 4 // registers that any instruction's channels can fill
	s, certain := t.destinationShape(), t.mirrorsDestination()
	if !certain {
		traits |= doubt(role)
	}
	t.within(role, int(AccBase), accumulators*t.registerSize, int(t.in.Dst.Offset), &s, traits)
	if !certain {
		t.somewhere(role, int(AccBase), most*t.registerSize)
	}
}

// mirrorsDestination reports whether the implicit accumulator is known to be
// laid out like the destination. Narrow types and conversions widen it.
func (t *tracer) mirrorsDestination() bool {
	in := t.in
	dst := in.Dst.Type
	if in.Dst.Kind != decode.Direct || dst.Bits() != 32 {
		return false
	}
	for n := range in.Src {
		if src := in.Src[n].Type; src != decode.TypeNone && (src.Bits() > 32 || src.IsFloat() != dst.IsFloat()) {
			return false
		}
	}
	return !dst.IsFloat() || in.FirstChannel == 0 && in.Dst.Region.Horizontal == 1
}

// macro adds the access to the extra precision that mme<n> holds for each
// channel. The halves of a wide macro may share it, so a write disturbs the rest.
func (t *tracer) macro(role Role, n int, traits Traits) {
	const laneSize = CellSize / 32
	s := vector(laneSize, int(t.in.ExecSize), 1)
	base, start := int(MacroBase)+n%macros*CellSize, int(t.in.FirstChannel)*laneSize
	t.within(role, base, CellSize, start, &s, traits)
	if end := start + s.span(); role == Dst {
		t.run(role, base, start, Conditional)
		t.run(role, base+end, CellSize-end, Conditional)
	}
}
