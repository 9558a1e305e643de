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
	if !certain {
		t.somewhere(role, int(AccBase), most*t.registerSize)
		t.run(role, int(UpperBase), most*t.registerSize, doubt(role)|Anywhere|Hidden)
	}
	t.extraPrecision(role, t.in.Dst.Type, int(t.in.Dst.Offset), &s, traits)
}

// namedAccumulator adds the accesses to an acc or mme operand.
func (t *tracer) namedAccumulator(role Role, o *decode.Operand, s *layout, traits Traits) {
	reg, offset := int(o.Reg), int(o.Offset)
	if o.File == decode.FileAcc && reg < accumulators {
		t.within(role, int(AccBase), accumulators*t.registerSize, reg*t.registerSize+offset, s, traits)
		t.extraPrecision(role, o.Type, reg*t.registerSize+offset, s, traits)
		return
	}
	// How a macro's channels lie in these registers is not known.
	reg %= macros
	t.within(role, int(MacroBase), macros*CellSize, reg*CellSize+offset, s, traits|doubt(role))
	covered := min((offset+s.span()+t.registerSize-1)/t.registerSize, macros-reg)
	t.run(role, int(MacroBase)+reg*CellSize, covered*CellSize, doubt(role))
}

// extraPrecision adds the accesses to what the accumulators hold beside their
// named bytes, for an operand that starts so many bytes into them.
//
// An integer has upper bits, which are given addresses of their own, in step
// with its named bytes. Where the hardware keeps them is not known for sure, so
// any write may spoil those of a pair of accumulators, an integer may spoil the
// other of its pair, and from acc2 up any write may spoil the math macros' registers.
func (t *tracer) extraPrecision(role Role, kind decode.Type, start int, s *layout, traits Traits) {
	size, end := t.registerSize, start+s.span()
	if end > accumulators*size {
		return // it is already taken to touch any of them
	}
	if !kind.IsFloat() {
		t.within(role, int(UpperBase), accumulators*size, start, s, traits|Hidden)
	}
	if role < Dst {
		return
	}
	from, to := start/(2*size)*(2*size), (end+2*size-1)/(2*size)*(2*size)
	switch first, last := start/size*size, (end+size-1)/size*size; {
	case kind.IsFloat():
		t.spoil(int(UpperBase)+from, to-from)
	case kind.Bits() < 32:
		t.spoil(int(AccBase)+from, to-from)
		t.spoil(int(UpperBase)+from, to-from)
	default:
		for _, base := range [...]int{int(AccBase), int(UpperBase)} {
			t.spoil(base+from, first-from)
			t.spoil(base+last, to-last)
		}
	}
	if to > firstShared*size {
		t.spoil(int(MacroBase), macros*CellSize)
	}
}

// Earlier hardware keeps the math macros' registers in acc2 and up, and IGA's
// scoreboard still takes them for accumulators.
const firstShared = 2

func (t *tracer) spoil(start, size int) {
	if size > 0 {
		t.incidental = append(t.incidental, Access{Start: Address(start), Size: uint16(size), Count: 1, Role: AccDst, Traits: Incidental | Hidden | Conditional})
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
		for _, file := range [...]Address{AccBase, UpperBase} {
			t.spoil(int(file)+firstShared*t.registerSize, (accumulators-firstShared)*t.registerSize)
		}
	}
}
