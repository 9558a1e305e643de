package terms

import (
	"bytes"
	"math"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// A result is what one channel computes.
type result struct {
	named, implied value // for the destination, and for the accumulator beside it
	flag           term
}

// compute follows arithmetic. It reads all channels before it writes any, as the hardware does.
func (o *Observer) compute() {
	var channels uint32
	for n := range machine.Channels(o.Active) {
		if o.Enabled>>n&1 != 0 || o.guard(n).kind != constant {
			channels |= 1 << n
			o.evaluate(n, &o.results[n])
		}
	}
	var guards [32]term
	for n := range machine.Channels(channels) {
		if !o.Operation.Selects {
			guards[n] = o.guard(n)
		}
	}
	for i := range o.Writes {
		for n := range machine.Channels(channels) {
			o.deliver(&o.Writes[i], n, guards[n])
		}
	}
	for n := range machine.Channels(channels) {
		if o.Operation.WritesFlag {
			flag := o.results[n].flag.holding(uint8(o.Flags >> n & 1))
			o.flags[o.Thread.Number][o.Flag(n)] = o.guarded(guards[n], flag, o.flag(o.Flag(n)))
		}
	}
}

// guard returns the flag that is a channel's predicate. checkSteering has seen to those of several flags.
func (o *Observer) guard(channel int) term {
	if o.Instruction.Predicate.Control != decode.PredicateSeq {
		return term{}
	}
	return o.flag(o.Flag(channel))
}

// guarded is the one term where a channel's predicate holds, and the other where not.
// A guard that is constant holds.
func (o *Observer) guarded(guard, holds, otherwise term) term {
	if guard.kind == constant || holds.equals(otherwise) {
		return holds
	}
	if o.Instruction.Predicate.Invert {
		holds, otherwise = otherwise, holds
	}
	return o.formula.start(choiceForm).add(guard, holds, otherwise).term(max(holds.of, otherwise.of))
}

func (o *Observer) deliver(to *machine.Operand, channel int, guard term) {
	r := &o.results[channel]
	from := [...][]term{machine.Named: r.named[:], machine.Upper: r.named[4:], machine.Implied: r.implied[:], machine.ImpliedUpper: r.implied[4:]}[to.Role]
	for n := range to.Size {
		at, t := int(to.At[channel])+n, from[n]
		if guard.kind != constant {
			t = o.guarded(guard, t.holding(uint8(to.Value(channel)>>(8*n))), o.read(at))
		}
		if o.write(at, t); to.Steers() {
			o.require(guard, "a control register")
			o.require(t, "a control register")
		}
	}
}

func (o *Observer) evaluate(channel int, r *result) {
	first, end := o.usedSources(channel)
	isConstant := !o.isModelled() && (!o.Operation.Selects || o.guard(channel).kind == constant)
	for i := first; i < end; i++ {
		isConstant = isConstant && o.isConstant(&o.Reads[i], channel)
	}
	// These conditions look at more than the result.
	isExact := o.Condition != decode.ConditionOV && o.Condition != decode.ConditionEO
	switch table, isLogic := o.truthTable(); {
	case isConstant:
		*r = result{}
		return
	case o.Operation.Copies && isExact:
		o.copy(&r.named, channel, first, end)
		r.implied = r.named
	case isLogic && isExact:
		r.named = o.logic(channel, table)
		r.implied = r.named
	default:
		whole := o.operation(channel, first, end)
		if r.named.spread(whole); o.Operation.WritesAccumulator {
			r.implied.spread(o.formula.start(impliedForm).add(whole).term(decode.TypeNone))
		}
	}
	if o.Operation.WritesFlag {
		mode := le.AppendUint32([]byte{uint8(o.Condition), uint8(o.Dst.Type)}, uint32(o.testMode()))
		r.flag = o.formula.start(testForm, mode...).add(r.named[:]...).term(decode.TypeNone)
	}
}

// testMode returns the bits of cr0 that may bear on a condition. Testing a float result may flush it where making it did not.
func (o *Observer) testMode() alu.Mode {
	if o.Op != decode.Cmp && o.Dst.Type.IsFloat() {
		return o.Thread.Mode()
	}
	return o.Mode()
}

// usedSources gives the range of Reads that a channel's result depends on.
func (o *Observer) usedSources(channel int) (first, end int) {
	chosen, chooses := o.Chosen(channel)
	switch {
	case o.Operation.Selects && o.guard(channel).kind == constant, chooses && o.Op == decode.Csel && (o.Operation.Copies || o.isConstant(&o.Reads[2], channel)):
		return chosen, chosen + 1
	}
	return 0, len(o.Reads)
}

// isModelled reports whether the hardware's result may differ from the emulator's.
func (o *Observer) isModelled() bool {
	return o.Operation.Approximate || o.Dst.Macro != decode.MacroNone
}

func (o *Observer) copy(v *value, channel, first, end int) {
	if o.element(v[:], &o.Reads[first], channel); o.Operation.Selects && end-first == 2 {
		var other value
		o.element(other[:], &o.Reads[1], channel)
		for n := range v {
			v[n] = o.guarded(o.guard(channel), v[n], other[n])
		}
	}
}

// operation hashes all that package alu looks at, for an operation that has no rule of its own.
func (o *Observer) operation(channel, first, end int) term {
	operands, dst := o.operands[:end-first], o.typeOf(o.Dst.Type)
	for i := range operands {
		o.spell(&operands[i], first+i, channel)
	}
	slices.SortFunc(o.commuting(channel, operands), func(a, b formula) int { return bytes.Compare(a.text, b.text) })

	f := o.formula.start(operationForm, uint8(o.Op), uint8(o.Math), o.Table, uint8(o.Condition), uint8(dst), uint8(o.Dst.Macro))
	f.text = le.AppendUint32(f.text, uint32(o.Mode()))
	f.text = le.AppendUint64(f.text, uint64(o.Options&(decode.Saturate|decode.AccWrEn)))
	var platform decode.Platform
	if o.isModelled() || o.Operation.ReadsAccumulator {
		platform = o.Platform
	}
	f.text = append(f.text, uint8(platform), hiddenBits(&o.Dst), uint8(len(operands)))
	if len(operands) < len(o.Reads) { // the other sources still say in which type the work is done
		for _, source := range o.Src {
			f.text = append(f.text, uint8(first), uint8(source.Type), uint8(source.Modifier))
		}
	}
	if o.Operation.Selects && len(operands) == 2 {
		f.add(o.guard(channel))
		if o.Instruction.Predicate.Invert {
			operands[0], operands[1] = operands[1], operands[0]
		}
	}
	for _, operand := range operands {
		f.text, f.kind = append(f.text, operand.text...), max(f.kind, operand.kind)
	}
	switch {
	case o.Dst.Macro != decode.MacroNone && f.kind > modelled:
		o.obstruct("a math macro keeps bits that have no term")
	case o.isModelled():
		f.kind = max(f.kind, modelled)
	case f.kind == modelled && o.Reads[0].Type.IsFloat() && (!o.Dst.Type.IsFloat() || o.Op == decode.Cmp):
		return term{} // compilers divide integers so, and correct the quotient
	}
	return f.term(dst)
}

func (o *Observer) spell(f *formula, source, channel int) {
	from := &o.Reads[source]
	var named decode.Operand
	if source < o.Operation.Sources {
		named = o.Src[source]
	}
	var v value
	o.element(v[:from.Size], from, channel)
	o.consume(v[0], from.Type)
	f.start(operationForm, uint8(o.typeOf(from.Type)), uint8(named.Modifier), uint8(named.Macro), hiddenBits(&named)).add(v[:from.Size]...)
}

// hiddenBits is 1 for an accumulator that may be wider than its type.
func hiddenBits(operand *decode.Operand) uint8 {
	if operand.Kind == decode.Direct && operand.File == decode.FileAcc && operand.Type != decode.F {
		return 1
	}
	return 0
}

// typeOf returns the unsigned form of t where signs cannot matter: the operation
// is modulo the one width of all its operands.
func (o *Observer) typeOf(t decode.Type) decode.Type {
	isModular := (o.Op == decode.Add || o.Op == decode.Add3 || o.Op == decode.Shl) && len(o.Writes) == 1 &&
		o.Condition == decode.ConditionNone && !o.Options.Has(decode.Saturate) && !o.Dst.Type.IsFloat()
	for i := range o.Reads {
		isModular = isModular && !o.Reads[i].Type.IsFloat() && o.Reads[i].Size == o.Writes[0].Size && o.Src[i].Modifier&decode.Abs == 0
	}
	if isModular {
		return alu.Unsigned(o.Writes[0].Size)
	}
	return t
}

// commuting returns the operands whose order cannot matter. Of two NaNs the
// result is one, so floats commute only if one is a constant and no NaN. The
// integer multiplier may read only 16 bits of its second factor.
func (o *Observer) commuting(channel int, operands []formula) []formula {
	first, end := 0, len(operands)
	if o.Op == decode.Mad {
		first = 1
	} else if o.Op != decode.Add && o.Op != decode.Add3 && o.Op != decode.Mul {
		return nil
	}
	reads := o.Reads[first:end]
	isNumber := func(from machine.Operand) bool {
		return o.isConstant(&from, channel) && !math.IsNaN(alu.Float(from.Value(channel), from.Type))
	}
	switch {
	case reads[0].Type.IsFloat() && (reads[0].Type != reads[1].Type || !slices.ContainsFunc(reads, isNumber)):
		return nil
	case !reads[0].Type.IsFloat() && (o.Op == decode.Mul || o.Op == decode.Mad) && max(reads[0].Size, reads[1].Size) > 2:
		return nil
	}
	return operands[first:end]
}
