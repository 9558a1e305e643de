package isa

// The two low bits of an immediate's type give its size.
const (
	size16 = 1
	size64 = 3
)

// result visits the switches of an instruction that computes a value.
func (k *walker) result() {
	k.number(AccWrEn, k.AccWrEn)
	k.optional(Saturating, Saturate, Enum{Bits: k.Saturate})
}

func (k *walker) unary() {
	k.result()
	k.register(Dst, k.Basic.Dst, k.op.Types.Dst, false)
	wide := k.source(Src0, k.Basic.Src0, k.op.Types.Src0, false)
	if k.owner = Whole; !wide { // a 64-bit immediate takes the condition's place
		k.optional(Conditional, Condition, k.Condition)
	}
}

func (k *walker) binary() {
	k.result()
	k.optional(Conditional, Condition, k.Condition)
	k.register(Dst, k.Basic.Dst, k.op.Types.Dst, false)
	src0 := k.Basic.Src0
	src0.IsImmediate = k.Basic.FirstOfTwoIsImmediate
	k.register(Src0, src0, k.op.Types.Src0, false)
	k.source(Src1, k.Basic.Src1, k.op.Types.Src1, false)
}

func (k *walker) math() {
	k.result()
	k.enum(MathFunction, k.Math.Function)
	macro := k.chooseIn(k.Math.Function.Bits, k.Math.Macros)
	dst, src0, src1 := k.Basic.Dst, k.Basic.Src0, k.Basic.Src1
	dst.IsIndirect, src0.IsIndirect, src1.IsIndirect = k.Math.DstIsIndirect, k.Math.Src0IsIndirect, k.Math.Src1IsIndirect
	k.register(Dst, dst, k.op.Types.Dst, macro)
	if k.chooseIn(k.Math.Function.Bits, k.Math.Binary) {
		k.register(Src0, src0, k.op.Types.Src0, macro)
		k.source(Src1, src1, k.op.Types.Src1, macro)
	} else {
		k.source(Src0, src0, k.op.Types.Src0, macro)
	}
}

// source visits a basic operand that may be an immediate, and reports whether
// it is one of 64 bits.
func (k *walker) source(owner Owner, o Operand, types Values, macro bool) (wide bool) {
	k.owner = owner
	if !k.branch(IsImmediate, o.IsImmediate) {
		o.IsImmediate = Enum{}
		k.register(owner, o, types, macro)
		return false
	}
	k.enum(Type, Enum{o.Type, k.op.Types.Immediate})
	size := k.Basic.Src0Size
	if owner == Src1 {
		size = k.Basic.Src1Size
	}
	switch k.choose(size) {
	case size16:
		k.number(Immediate, k.Basic.Immediate16)
		k.number(ImmediateCopy, k.Basic.ImmediateCopy)
	case size64:
		k.number(Immediate, k.Basic.Immediate64)
		return true
	default:
		k.number(Immediate, o.Immediate)
	}
	return false
}

// register visits an operand that must be in a register.
func (k *walker) register(owner Owner, o Operand, types Values, macro bool) {
	k.owner = owner
	k.enum(IsImmediate, Enum{o.IsImmediate.Bits, mustBeClear})
	k.enum(Type, Enum{o.Type, types})
	k.optional(Modified, Modifier, Enum{Bits: o.Modifier})
	switch {
	case k.branch(IsIndirect, o.IsIndirect):
		k.number(Address, o.Address)
		k.number(Displacement, o.Displacement)
	case macro:
		k.registerNumber(owner, &o, k.ArchRegisters)
		k.enum(Macro, o.Macro)
	default:
		k.registerNumber(owner, &o, k.ArchRegisters)
		k.number(Offset, o.Offset)
	}
	k.enum(Vertical, o.Vertical)
	k.enum(Width, o.Width)
	k.enum(Horizontal, o.Horizontal)
}

func (k *walker) registerNumber(owner Owner, o *Operand, arch Values) {
	k.owner = owner
	if k.branch(IsGRF, o.IsGRF) {
		k.number(Register, o.Register)
	} else {
		k.enum(ArchRegister, Enum{o.Register, arch})
	}
}

// half returns the integer or the float half of a three-source type table.
func half(types Values, field Bits, float bool) Values {
	n := min(1<<field.Width(), len(types))
	if float {
		return types[n:]
	}
	return types[:n]
}

func (k *walker) ternary() {
	k.result()
	t := k.Ternary
	if k.op.Form == FormBfn {
		k.enum(Condition, k.Bfn.Condition)
		k.number(TruthTable, k.Bfn.TruthTable)
		t.Src0.Modifier, t.Src1.Modifier, t.Src2.Modifier = nil, nil, nil
	} else {
		k.optional(Conditional, Condition, k.Condition)
	}
	float := k.branch(IsFloat, Enum{Bits: t.IsFloat})
	types := half(k.op.Types.Dst, t.Dst.Type, float)
	macro := k.op.Form == FormMadm
	k.register(Dst, t.Dst, types, macro)
	for i, o := range [...]Operand{t.Src0, t.Src1, t.Src2} {
		k.owner = Src0 + Owner(i)
		if !macro {
			if k.branch(IsImmediate, o.IsImmediate) {
				k.enum(Type, Enum{o.Type, types})
				k.number(Immediate, o.Immediate)
				continue
			}
			o.IsImmediate = Enum{}
		}
		k.register(k.owner, o, types, macro)
	}
}

func (k *walker) dpas() {
	k.result()
	k.unlisted(Condition, k.Condition.Bits)
	k.enum(Depth, k.Dpas.Depth)
	k.enum(Repeat, k.Dpas.Repeat)
	t, types := k.Ternary, &k.op.Types
	float := k.branch(IsFloat, Enum{Bits: t.IsFloat})
	t.Src1.IsGRF.Values, t.Src2.IsGRF.Values = mustBeSet, mustBeSet
	null := k.ArchRegisters[:1]
	k.block(Dst, &t.Dst, Enum{t.Dst.Type, half(types.Dst, t.Dst.Type, float)}, k.ArchRegisters)
	k.block(Src0, &t.Src0, Enum{t.Src0.Type, half(types.Src0, t.Src0.Type, float)}, null)
	k.block(Src1, &t.Src1, Enum{k.Dpas.Src1Type, half(types.Src1, k.Dpas.Src1Type, float)}, null)
	k.block(Src2, &t.Src2, Enum{k.Dpas.Src2Type, half(types.Src2, k.Dpas.Src2Type, float)}, null)
}

// block visits an operand that has a start and a type, but no region.
func (k *walker) block(owner Owner, o *Operand, types Enum, arch Values) {
	k.owner = owner
	k.enum(IsImmediate, Enum{o.IsImmediate.Bits, mustBeClear})
	k.enum(Type, types)
	k.registerNumber(owner, o, arch)
	k.number(Offset, o.Offset)
}

func (k *walker) sync() {
	k.enum(SyncFunction, k.Sync.Function)
	o := k.Basic.Src0
	if !k.chooseIn(k.Sync.Function.Bits, k.Sync.Immediate) {
		o.IsImmediate.Values = mustBeClear
	}
	k.owner = Dst
	k.number(UnusedStride, k.Basic.Dst.Horizontal.Bits)
	k.owner = Src0
	if k.branch(IsImmediate, o.IsImmediate) {
		k.enum(Type, Enum{o.Type, k.op.Types.Immediate})
		k.number(Immediate, o.Immediate)
		return
	}
	k.enum(IsGRF, Enum{o.IsGRF.Bits, mustBeClear})
	k.field(ArchRegister, Enum{o.Register, k.ArchRegisters}, k.Sync.ReadsRegister)
	k.field(Offset, Enum{Bits: o.Offset}, k.Sync.ReadsRegister)
	k.field(Type, Enum{o.Type, k.op.Types.Src0}, k.Sync.ReadsRegister)
}

func (k *walker) send() {
	s := &k.Send
	k.number(Serialize, s.Serialize)
	k.number(EOT, s.EOT)
	k.enum(Unit, s.Unit)
	if !k.branch(DescInRegister, Enum{Bits: s.DescInRegister}) {
		k.number(Desc, s.Desc)
	}
	stated := true
	if k.branch(ExDescInRegister, Enum{Bits: s.ExDescInRegister}) {
		stated = k.registerExDesc()
	} else {
		k.number(ExDesc, s.ExDesc)
	}
	k.registerNumber(Dst, &k.Basic.Dst, k.ArchRegisters)
	k.registerNumber(Src0, &k.Basic.Src0, k.ArchRegisters)
	k.registerNumber(Src1, &k.Basic.Src1, k.ArchRegisters)
	k.lengthOrGatherOffset(stated)
}

// lengthOrGatherOffset visits the bits whose meaning depends on the files of a send's sources.
func (k *walker) lengthOrGatherOffset(stated bool) {
	s, src0 := &k.Send, &k.Basic.Src0
	if s.GatherOffset != nil && k.choose(k.Basic.Src1.IsGRF.Bits) == 0 {
		number := src0.Register[0] // whose upper half is the file
		if k.choose(src0.IsGRF.Bits) == 0 && k.choose(Range(number.High, number.Low+4)) == uint64(s.GatherFile) {
			k.owner = Src0
			k.field(Offset, Enum{Bits: s.GatherOffset}, stated)
			return
		}
		stated = false
	}
	k.owner = Whole
	k.field(Src1Length, Enum{Bits: s.Src1Length}, stated)
}

// registerExDesc visits what stays in the word when a0 holds the extended
// descriptor, and reports whether the word states the length of src1.
func (k *walker) registerExDesc() (stated bool) {
	s := &k.Send
	k.number(ExDescAddress, s.ExDescAddress)
	if s.WideUnits != 0 && k.chooseIn(s.Unit.Bits, s.WideUnits) {
		k.number(ExOffset, s.WideExOffset)
		return true
	}
	k.field(ExOffset, Enum{Bits: s.ExOffset}, s.HasExOffset)
	exBSO := k.branch(ExBSO, Enum{Bits: s.ExBSO})
	k.field(CPS, Enum{Bits: s.CPS}, exBSO)
	return exBSO
}

func (k *walker) jump() {
	k.optional(Controlled, BranchControl, Enum{Bits: k.BranchControl})
	if k.op.Form == FormCall {
		k.registerNumber(Dst, &k.Ternary.Dst, k.ArchRegisters)
		k.number(Offset, k.Ternary.Dst.Offset)
	}
	src, uip := &k.Ternary.Src0, k.Branch.UIP
	k.owner = Src0
	inRegister := !k.branch(IsImmediate, src.IsImmediate)
	if inRegister {
		k.registerNumber(Src0, src, k.ArchRegisters)
		k.number(Offset, src.Offset)
		uip = k.Branch.UIPBesideRegister
	} else {
		k.number(Target, k.Branch.JIP)
	}
	paired := inRegister && k.has(PairedTargets)
	if k.op.Form != FormBranch || paired && k.choose(src.IsGRF.Bits) != 0 {
		return
	}
	k.owner = Src1
	k.enum(IsImmediate, Enum{k.Basic.Src1.IsImmediate.Bits, mustBeSet})
	k.field(Target, Enum{Bits: uip}, !paired)
}
