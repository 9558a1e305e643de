package flow

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// tracer appends the footprints of a graph's instructions, one by one.
type tracer struct {
	*Graph
	registerSize int
	a0, s0       addressRegister
	incidental   []Access // of the instruction at hand

	at         int32
	in         *decode.Instruction
	facts      *Facts
	read, kept Traits // of this instruction's reads and writes
}

// traceFootprints gives each instruction its accesses and its effect. Most of a
// footprint follows from the instruction's own fields. Indirect operands and
// descriptors in a0 depend on what a0 holds, and gather sends on s0, so constants
// are followed into those, from the start of each block, where nothing is known.
func (c *control) traceFootprints() {
	g := c.Graph
	t := tracer{Graph: g, registerSize: g.Kernel.Platform.RegisterSize()}
	g.accesses, g.messages = make([]Access, 0, 4*len(g.Code)), make([]message.Message, 1)
	for b, block := range g.Blocks {
		t.a0.forget()
		t.s0.forget()
		for i := block.Start; i < block.End; i++ {
			t.begin(i)
			t.facts.firstAccess = int32(len(t.accesses))
			t.instruction(c.openReturns[b])
			t.accesses, t.incidental = append(t.accesses, t.incidental...), t.incidental[:0]
			t.facts.endAccess = int32(len(t.accesses))
			t.trackAddresses()
			t.trackScalar()
		}
	}
}

func (t *tracer) begin(i int32) {
	t.at, t.in, t.facts = i, &t.Code[i], &t.Facts[i]
	t.read = Masked
	if t.in.Options.Has(decode.NoMask) || IsUniform(t.in) {
		t.read = 0
	}
	t.kept = t.read
	if isPredicated(t.in) && t.in.Op != decode.Sel {
		t.kept |= Conditional
	}
}

func (t *tracer) instruction(openReturn bool) {
	switch op := t.in.Op; op {
	case decode.Invalid:
		t.giveUp(t.at, "the word cannot be decoded")
		t.everything(Src0)
		t.everything(Dst)
		t.volatile()
	case decode.Illegal:
		t.volatile()
	case decode.Nop:
		t.nop()
	case decode.Sync:
		t.sync()
	case decode.Send, decode.Sendc:
		t.send()
	case decode.Dpas, decode.Dpasw:
		t.systolic()
	default:
		if op.IsBranch() {
			t.branch(openReturn)
		} else {
			t.arithmetic()
		}
	}
}

func (t *tracer) nop() {
	switch {
	case t.in.Options.Has(decode.Breakpoint):
		t.volatile()
	case t.in.SWSB != decode.SWSB{}:
		t.facts.Effect = Wait
	default:
		t.facts.Filler = true
	}
}

func (t *tracer) sync() {
	src := &t.in.Src[0]
	t.scalars(Src0, src, elementBytes(src), 0)
	t.predicate()
	t.pointers()
	switch t.in.Sync {
	case decode.SyncBar:
		t.facts.Effect, t.facts.Spaces = Barrier, sharedSpaces
	case decode.SyncNop, decode.SyncAllRd, decode.SyncAllWr:
		if t.facts.Effect = Wait; src.Kind == decode.Direct && src.File != decode.FileNull {
			t.volatile() // which tokens it waits for is not known
		}
	default:
		t.volatile()
	}
}

// returnAddress is what a call leaves for its ret: a place and a channel mask.
const returnAddress = 8

func (t *tracer) branch(openReturn bool) {
	in := t.in
	unknown := false
	if isCall(in.Op) {
		_, known := t.TargetBlock(t.at, 0)
		unknown = !known
	}
	size := 4
	if in.Op == decode.Ret || in.Op == decode.Brc || in.Src[0].Type.Bits() == 64 {
		size = returnAddress
	}
	t.scalars(Src0, &in.Src[0], size, 0)
	t.scalars(Src1, &in.Src[1], size, 0)
	if unknown = unknown || in.Op == decode.Ret && openReturn; unknown {
		t.everything(Src2)
	}
	t.predicate()
	t.pointers()
	if isCall(in.Op) {
		var traits Traits
		if t.kept != 0 { // it may not be taken
			traits = Conditional
		}
		t.scalars(Dst, &in.Dst, returnAddress, traits)
		if unknown {
			t.everything(Dst)
		}
	}
	if t.facts.Effect = Branch; unknown {
		t.facts.Spaces = AllSpaces
	}
}

func (t *tracer) arithmetic() {
	in := t.in
	t.source(Src0, &in.Src[0])
	t.source(Src1, &in.Src[1])
	t.source(Src2, &in.Src[2])
	t.predicate()
	if in.Op == decode.Mac || in.Op == decode.Mach || in.Op == decode.Macl {
		t.accumulator(AccSrc, t.read)
	}
	t.pointers()
	if followsFloatMode(in) {
		t.floatMode()
	}
	t.operand(Dst, &in.Dst, t.destinationLayout(), t.kept)
	if in.Op == decode.Math && in.Math == decode.MathIdiv {
		t.everyRegister(Dst) // the remainder goes after the quotient
	}
	// The condition of sel and csel chooses a source and sets no flag.
	if in.Condition != decode.ConditionNone && in.Op != decode.Sel && in.Op != decode.Csel {
		t.flag(ConditionFlag, t.kept)
	}
	t.accumulatorResult()
}

func (t *tracer) source(role Role, o *decode.Operand) {
	if o.Kind == decode.Direct || o.Kind == decode.Indirect {
		t.operand(role, o, t.sourceLayout(o), t.read)
	}
}

// followsFloatMode reports whether cr0's rounding and denormal modes bear on
// the result. A plain move only copies bits, whatever its type.
func followsFloatMode(in *decode.Instruction) bool {
	return HasFloats(in) && (!IsCopy(in) || in.Dst.File == decode.FileAcc || in.Src[0].File == decode.FileAcc)
}

// HasFloats reports whether an operand of in has a floating-point type.
func HasFloats(in *decode.Instruction) bool {
	return in.Dst.Type.IsFloat() || in.Src[0].Type.IsFloat() || in.Src[1].Type.IsFloat() || in.Src[2].Type.IsFloat()
}

// IsCopy reports whether in moves bits without looking at them.
func IsCopy(in *decode.Instruction) bool {
	return in.Op == decode.Mov && in.Dst.Type == in.Src[0].Type && in.Src[0].Modifier == 0 &&
		in.Condition == decode.ConditionNone && !in.Options.Has(decode.Saturate)
}

func (t *tracer) floatMode() { t.run(FloatMode, int(ControlBase), 4, 0) }

// systolic traces dpas and dpasw, which work on blocks of registers.
func (t *tracer) systolic() {
	in := t.in
	lanes, rows, depth := int(in.ExecSize), int(in.Repeat), int(in.Depth)
	bits1, bits2, products := in.Src[1].Type.Bits(), in.Src[2].Type.Bits(), ProductsPerStage(in)
	const fullDepth = 8 // the rows of src2 are this far apart at any depth
	src2 := ((rows-1)*fullDepth + depth) * products * bits2 / 8
	if in.Op == decode.Dpasw { // the fused thread supplies the other half
		src2 = (src2 + 2*t.registerSize - 1) / (2 * t.registerSize) * t.registerSize
	}
	t.scalars(Src0, &in.Src[0], rows*lanes*elementBytes(&in.Src[0]), t.read)
	t.scalars(Src1, &in.Src[1], depth*lanes*products*bits1/8, t.read)
	t.scalars(Src2, &in.Src[2], src2, t.read)
	t.predicate()
	if followsFloatMode(in) {
		t.floatMode()
	}
	if IsDummyDpas(in) {
		t.kept |= Conditional
	}
	t.scalars(Dst, &in.Dst, rows*lanes*elementBytes(&in.Dst), t.kept)
}

// IsDummyDpas recognises the dpas that IGC puts at the head of a chain to work
// round a hardware fault. The next one still reads the old value of its destination.
func IsDummyDpas(in *decode.Instruction) bool {
	return in.Options.Has(decode.Atomic) && isRegister(&in.Src[0], decode.FileNull) && in.Src[1].Reg == in.Src[2].Reg
}

// ProductsPerStage is how many products each channel of a dpas adds at one stage of its depth.
func ProductsPerStage(in *decode.Instruction) int {
	const dword, most = 32, 8
	return min(max(dword/max(in.Src[1].Type.Bits(), in.Src[2].Type.Bits(), 1), 1), most)
}

func (t *tracer) volatile() { t.facts.Effect, t.facts.Spaces = Volatile, AllSpaces }

// run adds an access to contiguous addresses.
func (t *tracer) run(role Role, start, size int, traits Traits) {
	if size > 0 {
		t.add(role, start, size, traits)
	}
}

// add appends an access of one run.
func (t *tracer) add(role Role, start, size int, traits Traits) *Access {
	t.accesses = append(t.accesses, Access{Start: Address(start), Size: uint16(size), Count: 1, Role: role, Traits: traits})
	return &t.accesses[len(t.accesses)-1]
}

// somewhere adds an access to an unknown part of a span.
func (t *tracer) somewhere(role Role, start, size int) {
	traits := Anywhere
	if role >= Dst {
		traits |= Conditional
	}
	t.run(role, start, size, traits)
}

func (t *tracer) everything(role Role) { t.somewhere(role, 0, Cells*CellSize) }

func (t *tracer) everyRegister(role Role) { t.somewhere(role, int(GRFBase), registers*t.registerSize) }
