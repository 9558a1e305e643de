package decode

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/xeisa/xeisa/internal/isa"
)

// A plan decodes all words that have the same fields. Walking the tables for
// each word would be slow, so the walk is done once and recorded as steps that
// move bits from the word to their places in a few slots.
type plan struct {
	selectors, selected isa.Word // the plan fits a word with these bits
	next                *plan

	slots      slots // what the selectors alone settle
	moves      []move
	lookups    []lookup
	immediates []immediate

	listed, unlisted isa.Word
	allocated        isa.Word // the numbers of general registers, and SWSB
	literal          uint64   // the bits of the upper half that only immediates use
	op               Op
	form             isa.Form
	fault            Fault // if the selectors alone make the word undecodable
	repeated         bool  // there is an isa.ImmediateCopy
}

// slots holds an instruction's fields packed in the order of the structs that
// they go to, so that the compiler can store eight at a time.
type slots [16]uint64

// The slots. The first two hold the word.
const (
	slotScratch = 2 + iota // fields that are in pieces, joined for a lookup
	slotFunction
	slotControl
	slotDescriptors
	slotSend
	slotTails // 16 bits for each operand
	slotHeads // one for each operand
)

// A move adds bits of one slot to another.
type move struct {
	mask             uint64
	from, to, rotate uint8
}

func (m move) of(slot uint64) uint64 { return bits.RotateLeft64(slot, int(m.rotate)) & m.mask }

// A lookup adds the meaning of some bits of one slot to another.
type lookup struct {
	values    isa.Values
	from, low uint8
	mask      uint16
	to        place
	name      isa.Name
}

// An immediate is a number, a label's distance or an address's displacement.
// It goes from the word straight to its operand.
type immediate struct {
	bits      isa.Bits
	owner     isa.Owner
	signShift uint8 // how far it is from the top, if signed
}

// place is where in the slots a field goes. Slot 0 is nowhere.
type place struct{ slot, shift uint8 }

// places gives each role's place, for an operand that of the destination. unpack undoes it.
var places = [isa.Roles]place{
	isa.ArchRegister: {slotHeads, 8},
	isa.Register:     {slotHeads, 16},
	isa.Offset:       {slotHeads, 24},
	isa.Address:      {slotHeads, 24},
	isa.Type:         {slotHeads, 32},
	isa.Modifier:     {slotHeads, 40},
	isa.Vertical:     {slotHeads, 48},
	isa.Width:        {slotHeads, 56},
	isa.Horizontal:   {slotTails, 0},
	isa.Macro:        {slotTails, 8},

	isa.MathFunction: {slotFunction, 0},
	isa.SyncFunction: {slotFunction, 8},
	isa.TruthTable:   {slotFunction, 16},
	isa.Depth:        {slotFunction, 24},
	isa.Repeat:       {slotFunction, 32},
	isa.ExecSize:     {slotFunction, 40},
	isa.FirstChannel: {slotFunction, 48},
	isa.Predicate:    {slotFunction, 56},
	isa.Invert:       {slotControl, 0},
	isa.Condition:    {slotControl, 8},
	isa.Flag:         {slotControl, 16},
	isa.SWSB:         {slotControl, 48},

	isa.Desc:             {slotDescriptors, 0},
	isa.ExDesc:           {slotDescriptors, 32},
	isa.ExOffset:         {slotSend, 0},
	isa.Unit:             {slotSend, 32},
	isa.ExDescAddress:    {slotSend, 40},
	isa.Src1Length:       {slotSend, 48},
	isa.DescInRegister:   {slotSend, 56},
	isa.ExDescInRegister: {slotSend, 57},
}

var optionOf = [isa.Roles]Options{
	isa.NoMask: NoMask, isa.Saturate: Saturate, isa.BranchControl: BranchControl, isa.AccWrEn: AccWrEn,
	isa.Atomic: Atomic, isa.Breakpoint: Breakpoint, isa.EOT: EOT, isa.Serialize: Serialize, isa.ExBSO: ExBSO, isa.CPS: CPS,
}

func placeOf(n isa.Name) place {
	if o := optionOf[n.Role]; o != 0 {
		return place{slotControl, 32 + uint8(bits.TrailingZeros16(uint16(o)))}
	}
	p, operand := places[n.Role], uint8(n.Owner-isa.Dst)
	switch p.slot {
	case slotHeads:
		p.slot += operand
	case slotTails:
		p.shift += 16 * operand
	}
	return p
}

// planner records a walk as a plan.
type planner struct {
	*plan
	word    isa.Word
	settled isa.Word                      // the bits of listed fields other than immediates
	scratch uint8                         // bits of slotScratch in use
	has     [isa.Src2 + 1][isa.Roles]bool // the listed fields
}

// planRoom is where a plan is drafted. Fresh memory is much of what a short run costs.
type planRoom struct {
	fields  [64]isa.Field
	moves   [64]move
	lookups [32]lookup
}

var planRooms = sync.Pool{New: func() any { return new(planRoom) }}

func newPlan(set *isa.Set, w isa.Word) *plan {
	op := &set.Operations[set.Opcode.Get(w)]
	p := planner{word: w, plan: &plan{op: Op(op.Op), form: op.Form, listed: set.Compacted.Mask()}}
	room := planRooms.Get().(*planRoom)
	defer planRooms.Put(room)
	fields := room.fields[:0]
	p.selectors = set.Walk(&w, func(f isa.Field) { fields = append(fields, f) })
	p.moves, p.lookups = room.moves[:0], room.lookups[:0]
	for i := range fields {
		p.add(&fields[i])
	}
	p.moves, p.lookups = slices.Clone(p.moves), slices.Clone(p.lookups)
	p.selected = w.And(p.selectors)
	p.unlisted = p.unlisted.AndNot(p.listed)
	p.literal = p.listed.AndNot(p.settled.Or(p.selectors))[1]
	p.addImplied()
	return p.plan
}

func (p *planner) add(f *isa.Field) {
	mask := f.Bits.Mask()
	if f.Unlisted {
		p.unlisted = p.unlisted.Or(mask)
		return
	}
	p.listed = p.listed.Or(mask)
	p.has[f.Owner][f.Role] = true
	if f.Role == isa.Register || f.Role == isa.SWSB {
		p.allocated = p.allocated.Or(mask)
	} else {
		p.allocated = p.allocated.AndNot(mask) // a UIP may overlap a register
	}
	switch f.Role {
	case isa.ImmediateCopy:
		p.repeated = true
	case isa.Immediate, isa.Displacement, isa.Target:
		p.immediates = append(p.immediates, immediate{f.Bits, f.Owner, signShift(f)})
	default:
		p.settled = p.settled.Or(mask)
		p.addToSlots(f, mask)
	}
}

func (p *planner) addToSlots(f *isa.Field, mask isa.Word) {
	switch to := placeOf(f.Name); {
	case to.slot == 0 || p.selectors.And(mask) == mask:
		p.selectors = p.selectors.Or(mask)
		p.settle(f, to)
	case f.Values == nil:
		p.moves = appendMoves(p.moves, f.Bits, to)
	default:
		p.lookup(f, to)
	}
}

// signShift returns how far the sign of a field is from bit 63, or 0 if it has none.
func signShift(f *isa.Field) uint8 {
	switch f.Role {
	case isa.Target:
		return 32 // even when a register leaves it fewer bits
	case isa.Displacement:
		return 64 - f.Bits.Width()
	}
	return 0
}

// settle decodes a field that is the same in all words of the plan.
func (p *planner) settle(f *isa.Field, to place) {
	value := f.Bits.Get(p.word)
	if !f.Valid(value) && p.fault == 0 {
		p.fault = faultIn(f.Name)
	}
	if f.Values != nil {
		value = uint64(f.Values.At(value))
	}
	p.slots[to.slot] |= value << to.shift
}

// placeInWord returns where a field's first span starts.
func placeInWord(b isa.Bits) place { return place{b[0].Low / 64, b[0].Low % 64} }

func appendMoves(moves []move, from isa.Bits, to place) []move {
	for _, s := range from {
		at := to.shift + s.Shift
		moves = append(moves, move{mask: s.Ones() << at, from: s.Low / 64, to: to.slot, rotate: (at - s.Low) % 64})
	}
	return moves
}

func (p *planner) lookup(f *isa.Field, to place) {
	from := placeInWord(f.Bits)
	if len(f.Bits) > 1 {
		from = place{slotScratch, p.scratch}
		p.scratch += f.Bits.Width()
		p.moves = appendMoves(p.moves, f.Bits, from)
	}
	p.lookups = append(p.lookups, lookup{
		values: f.Values, from: from.slot, low: from.shift, mask: 1<<f.Bits.Width() - 1, to: to, name: f.Name,
	})
}

func (p *planner) set(owner isa.Owner, role isa.Role, value uint8) {
	to := placeOf(isa.Name{Owner: owner, Role: role})
	p.slots[to.slot] |= uint64(value) << to.shift
}

// addImplied fills in what follows from a field's presence or absence.
func (p *planner) addImplied() {
	if p.form == isa.NoForm {
		p.fault = faultIn(isa.Name{Role: isa.Opcode})
	}
	if !p.has[isa.Whole][isa.ExecSize] {
		p.set(isa.Whole, isa.ExecSize, 1)
	}
	if p.form == isa.FormSend && !p.has[isa.Whole][isa.Src1Length] {
		p.set(isa.Whole, isa.Src1Length, 0xFF)
	}
	if p.form == isa.FormMath && MathFunc(p.slots[slotFunction]).isMacro() {
		p.set(isa.Whole, isa.Condition, uint8(ConditionEO))
	}
	for owner := isa.Dst; owner <= isa.Src2; owner++ {
		kind := kindOf(&p.has[owner])
		p.slots[slotHeads+owner-isa.Dst] |= uint64(kind)
		if kind == Direct || kind == Indirect {
			p.addImpliedToRegister(owner)
		}
	}
}

func (p *planner) addImpliedToRegister(owner isa.Owner) {
	has := &p.has[owner]
	if has[isa.Register] || has[isa.Address] {
		p.set(owner, isa.ArchRegister, uint8(FileGRF))
	}
	for _, part := range [...]isa.Role{isa.Vertical, isa.Width, isa.Horizontal} {
		if !has[part] {
			p.set(owner, part, NoStride)
		}
	}
	if p.op.IsBranch() {
		p.set(owner, isa.Type, uint8(D))
	}
}

func kindOf(has *[isa.Roles]bool) OperandKind {
	switch {
	case has[isa.Address]:
		return Indirect
	case has[isa.IsGRF]:
		return Direct
	case has[isa.Immediate]:
		return Immediate
	case has[isa.Target]:
		return Label
	}
	return Absent
}

// run fills in the slots, and returns the first field with a reserved encoding, if any.
func (p *plan) run(s *slots, w isa.Word) Fault {
	if p.fault != 0 {
		return p.fault
	}
	*s = p.slots
	s[0], s[1] = w[0], w[1]
	for _, m := range p.moves {
		s[m.to&15] |= m.of(s[m.from&15])
	}
	for i := range p.lookups {
		l := &p.lookups[i]
		meaning := l.values.At(s[l.from&15] >> (l.low & 63) & uint64(l.mask))
		if meaning == isa.Reserved {
			return faultIn(l.name)
		}
		s[l.to.slot&15] |= uint64(meaning) << (l.to.shift & 63)
	}
	return 0
}

// unpack moves the fields from the slots to the instruction.
func (p *plan) unpack(in *Instruction, s *slots) {
	f, c := s[slotFunction], s[slotControl]
	in.Op = p.op
	in.Math, in.Sync, in.Table, in.Depth = MathFunc(f), SyncFunc(f>>8), uint8(f>>16), uint8(f>>24)
	in.Repeat, in.ExecSize, in.FirstChannel = uint8(f>>32), uint8(f>>40), uint8(f>>48)
	in.Predicate = Predicate{PredicateControl(f >> 56), c&1 != 0}
	in.Condition = Condition(c >> 8)
	in.Flag = Flag{Reg: uint8(c>>16) >> 1, Sub: uint8(c>>16) & 1}
	in.Options = Options(c >> 32)
	in.setWait(isa.Wait(c >> 48))
	tails := s[slotTails]
	in.Dst.unpack(s[slotHeads], tails)
	in.Src[0].unpack(s[slotHeads+1], tails>>16)
	in.Src[1].unpack(s[slotHeads+2], tails>>32)
	in.Src[2].unpack(s[slotHeads+3], tails>>48)
}

// setImmediates completes an instruction that has all its other fields.
func (p *plan) setImmediates(in *Instruction, w isa.Word) {
	for i := range p.immediates {
		imm, o := &p.immediates[i], &in.Dst
		if imm.owner != isa.Dst {
			o = &in.Src[imm.owner-isa.Src0]
		}
		o.Imm = uint64(int64(imm.bits.Get(w)<<(imm.signShift&63)) >> (imm.signShift & 63))
		if p.form == isa.FormTernary || p.form == isa.FormBfn {
			o.widenTernary()
		}
	}
	if p.repeated {
		const copyPlace = 48
		differing := (w[1] ^ w[1]<<16) >> copyPlace << copyPlace
		in.Stray[1] |= differing
		in.Foreign = in.Foreign || differing != 0
	}
}

func (in *Instruction) setWait(w isa.Wait) {
	in.SWSB = swsbOf(w)
	if w == isa.NoAccSBSet {
		in.Options |= NoAccSBSet
	}
}

func swsbOf(w isa.Wait) SWSB {
	return SWSB{Pipe(w.Pipe()), w.Distance(), TokenMode(w.Mode()), w.Token()}
}

func (o *Operand) unpack(head, tail uint64) {
	o.Imm = 0
	o.unpackHead(head)
	o.Region.Horizontal, o.Macro = uint8(tail), Macro(tail>>8)
}

func (o *Operand) unpackHead(h uint64) {
	o.Kind, o.File, o.Reg, o.Offset = OperandKind(h), File(h>>8), uint8(h>>16), uint8(h>>24)
	o.Type, o.Modifier, o.Region.Vertical, o.Region.Width = Type(h>>32), Modifier(h>>40), uint8(h>>48), uint8(h>>56)
}
