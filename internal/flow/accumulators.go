package flow

import "github.com/xeisa/xeisa/decode"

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
// of the destination.
func (t *tracer) accumulator(role Role, traits Traits) {
	const most = 4 // registers that any instruction's channels can fill
	s, certain := t.destinationLayout(), t.mirrorsDestination()
	if !certain {
		traits |= doubt(role)
	}
	t.within(role, int(AccBase), accumulators*t.registerSize, int(t.in.Dst.Offset), &s, traits)
	if certain {
		t.extraPrecision(role, &t.in.Dst, 0, &s, traits)
	} else {
		t.somewhere(role, int(AccBase), most*t.registerSize)
	}
}

// namedAccumulator adds the accesses to an acc or mme operand.
func (t *tracer) namedAccumulator(role Role, o *decode.Operand, s *layout, traits Traits) {
	reg, offset := int(o.Reg), int(o.Offset)
	if o.File == decode.FileAcc && reg < accumulators {
		t.within(role, int(AccBase), accumulators*t.registerSize, reg*t.registerSize+offset, s, traits)
		t.extraPrecision(role, o, reg, s, traits)
		return
	}
	// How a macro's channels lie in these registers is not known.
	reg %= macros
	t.within(role, int(MacroBase), macros*CellSize, reg*CellSize+offset, s, traits|doubt(role))
	covered := min((offset+s.span()+t.registerSize-1)/t.registerSize, macros-reg)
	t.run(role, int(MacroBase)+reg*CellSize, covered*CellSize, doubt(role))
}

// extraPrecision adds the access to an integer's upper bits, which take up the
// rest of a pair of accumulators. A read names them only if something else may
// have been written there, so that unrelated uses of the pair stay unrelated.
func (t *tracer) extraPrecision(role Role, o *decode.Operand, reg int, s *layout, traits Traits) {
	pair, size := int(AccBase)+reg&^1*t.registerSize, t.registerSize
	if role >= Dst && !o.Type.IsFloat() {
		t.integerPairs |= 1 << (reg / 2)
	}
	switch own := reg%2 == 0 && int(o.Offset)+s.span() <= size; {
	case role < Dst:
		if !o.Type.IsFloat() && own && (t.spoiltPairs|^t.integerPairs)>>(reg/2)&1 != 0 {
			t.run(role, pair+size, size, Hidden)
		}
	case o.Type.IsFloat() || reg%2 != 0:
		t.spoiltPairs |= 1 << (reg / 2)
	case o.Type.Bits() < 32:
		t.run(role, pair, 2*size, traits|Conditional|Hidden)
	case own:
		t.spoiltPairs &^= 1 << (reg / 2)
		t.run(role, pair+size, size, traits|Conditional|Hidden)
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
	// Earlier hardware keeps these registers in acc2 and up, and IGA's
	// scoreboard still takes them for accumulators.
	const firstShared = 2
	if role == Dst || t.spoiltPairs>>(firstShared/2) != 0 {
		t.run(role, int(AccBase)+firstShared*t.registerSize, (accumulators-firstShared)*t.registerSize, doubt(role)|Hidden)
	}
}
