package observe

import (
	"math"
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// compute carries undefined bits through arithmetic.
func (v *Values) compute(s *machine.Step) {
	if len(s.Writes) == 0 && !s.Operation.WritesFlag {
		return
	}
	doubtful, why := v.steering(s)
	if doubtful == 0 && v.allDefined(s.Reads, s.Enabled) {
		v.define(s)
		return
	}
	var results [32]uint64
	var origins [32]origin
	channels := s.Enabled | doubtful&s.Active
	for n := range machine.Channels(channels) {
		for i := len(s.Reads) - 1; i >= 0; i-- {
			v.masks[i][n] = v.maskOf(&s.Reads[i], n)
		}
	}
	v.shift(s)
	for n := range machine.Channels(channels) {
		if doubtful>>n&1 != 0 {
			results[n], origins[n] = math.MaxUint64, why.origin
		} else if results[n] = v.undefinedResult(s, n); results[n] != 0 {
			origins[n] = v.originOf(s, n)
		}
	}
	for n := range machine.Channels(channels) {
		for i := range s.Writes {
			o, mask := &s.Writes[i], results[n]
			if o.Role != machine.Named && mask != 0 {
				mask = math.MaxUint64
			}
			v.set(o.Element(n), mask, origins[n])
		}
		if s.Operation.WritesFlag {
			v.setFlag(s.Flag(n), doubt{results[n]<<(64-s.Dst.Type.Bits()) != 0, origins[n]})
		}
	}
}

// define marks all that the step writes as defined.
func (v *Values) define(s *machine.Step) {
	for i := range s.Writes {
		o := &s.Writes[i]
		if o.Stride == o.Size && bits.OnesCount32(s.Enabled) == int(s.ExecSize) {
			clear(v.bits[o.Span.Start:o.Span.End])
		} else if !defined(v.bits[o.Span.Start:o.Span.End]) {
			for n := range machine.Channels(s.Enabled) {
				clear(v.bits[o.At[n]:][:o.Size])
			}
		}
	}
	if s.Operation != nil && s.Operation.WritesFlag {
		flags := v.bits[machine.FlagBase+s.Flag(0)/32*4:]
		le.PutUint32(flags, le.Uint32(flags)&^(s.Enabled<<(s.Flag(0)%32)))
	}
}

func (v *Values) setFlag(bit int, d doubt) {
	at := machine.FlagBase + bit/8
	if v.bits[at] &^= 1 << (bit % 8); d.undefined {
		v.bits[at], v.origins[at] = v.bits[at]|1<<(bit%8), d.origin
	}
}

// maskOf returns the undefined bits of a channel's element, extended like the element itself.
func (v *Values) maskOf(o *machine.Operand, channel int) uint64 {
	if o.Constant {
		return 0
	}
	return alu.Extend(le.Uint64(v.bits[o.At[channel]:]), o.Type)
}

// originOf returns the origin of the first undefined source that a channel uses.
func (v *Values) originOf(s *machine.Step, channel int) origin {
	reads := s.Reads
	if chosen, ok := s.Chosen(channel); ok && s.Operation.Copies {
		reads = reads[chosen:]
	}
	for i := range reads {
		if d := v.doubtOf(reads[i].Element(channel)); d.undefined && !reads[i].Constant {
			return d.origin
		}
	}
	return 0
}

func isShift(op decode.Op) bool {
	return op == decode.Shl || op == decode.Shr || op == decode.Asr || op == decode.Rol || op == decode.Ror
}

// shift has a shift move the undefined bits of its first source.
func (v *Values) shift(s *machine.Step) {
	if !isShift(s.Op) {
		return
	}
	c, counts := &v.channels, &v.masks[2]
	for n := range int(s.ExecSize) {
		counts[n] = s.Reads[1].Value(n)
	}
	c.Count, c.Src[0], c.Src[1] = int(s.ExecSize), &v.masks[0], counts
	s.Operation.Run(c)
}

// undefinedResult returns the undefined bits of a channel's result. It is exact
// for what kernels use to discard bits, and otherwise errs towards undefined.
func (v *Values) undefinedResult(s *machine.Step, n int) uint64 {
	var some uint64
	for i := range s.Reads {
		some |= v.masks[i][n]
	}
	plain := !s.Dst.Type.IsFloat() && !s.Reads[0].Type.IsFloat() && !s.Options.Has(decode.Saturate) && s.Condition != decode.ConditionOV &&
		(s.Src[0].Modifier|s.Src[1].Modifier|s.Src[2].Modifier)&decode.Abs == 0
	zero := func(i int) bool { return v.masks[i][n] == 0 && s.Reads[i].Value(n) == 0 }
	table, isLogic := alu.TruthTable(s.Instruction.Instruction)
	switch chosen, chooses := s.Chosen(n); {
	case some == 0, cancels(s, n):
		return 0
	case s.Operation.Copies:
		return v.masks[chosen][n]
	case chooses && (s.Op == decode.Sel || v.masks[2][n] == 0):
		return doubt{undefined: v.masks[chosen][n] != 0}.mask()
	case !plain:
	case isLogic:
		return v.undefinedLogic(s, table, n)
	case isShift(s.Op) && v.masks[1][n]&63 == 0 && s.Src[0].Modifier == 0:
		return v.channels.Result[n]
	case s.Op == decode.Mul && (zero(0) || zero(1)):
		return 0
	case s.Op == decode.Mad && (zero(1) || zero(2)):
		return v.masks[0][n] | -v.masks[0][n]
	case s.Op == decode.Mov || s.Op == decode.Add || s.Op == decode.Add3 || s.Op == decode.Mul || s.Op == decode.Mad:
		return some | -some // carries run only upwards
	}
	return math.MaxUint64
}

// cancels reports whether an integer meets itself, in such a way that its value does not matter.
// Compilers compare any register with itself to find the active channels.
func cancels(s *machine.Step, n int) bool {
	if len(s.Reads) != 2 {
		return false
	}
	a, b := &s.Reads[0], &s.Reads[1]
	if a.Constant || b.Constant || a.At[n] != b.At[n] || a.Type != b.Type || a.Type.IsFloat() {
		return false
	}
	differences := s.Src[0].Modifier ^ s.Src[1].Modifier
	return s.Op == decode.Xor || s.Op == decode.Cmp && differences == 0 || s.Op == decode.Add && differences == decode.Negate
}

// undefinedLogic tries both values of each source's undefined bits, and returns the bits of the result that differ.
func (v *Values) undefinedLogic(s *machine.Step, table uint8, n int) (undefined uint64) {
	var values, masks [3]uint64
	for i := range s.Reads {
		values[i], masks[i] = alu.Extend(s.Reads[i].Value(n), s.Reads[i].Type), v.masks[i][n]
		if s.Src[i].Modifier&decode.Negate != 0 {
			values[i] = ^values[i]
		}
	}
	result := alu.Boolean(table, values[0], values[1], values[2])
	for flips := uint64(1); flips < 1<<len(s.Reads); flips++ {
		flipped := func(i int) uint64 { return values[i] ^ masks[i]&-(flips>>i&1) }
		undefined |= result ^ alu.Boolean(table, flipped(0), flipped(1), flipped(2))
	}
	return undefined
}

// multiply carries undefined bits through a dpas.
func (v *Values) multiply(s *machine.Step) {
	p := s.Product
	last, _ := p.Left(p.Rows-1, 0)
	firstHalf, _ := p.Left(0, 0)
	clean := func(t *machine.Thread, span machine.Span) bool {
		return defined(v.undefined.Registers(t)[span.Start:span.End])
	}
	if clean(firstHalf, p.Lefts) && clean(last, p.Lefts) && clean(s.Thread, p.Rights) && clean(s.Thread, p.Addends) && bits.OnesCount32(s.Enabled) == p.Columns {
		clear(v.bits[p.Results.Start:p.Results.End])
		return
	}
	var rows [8]factors
	var columns [16]factors
	for k := range p.Terms {
		for row := range p.Rows {
			t, bit := p.Left(row, k)
			rows[row].add(v, t, bit, p.A, k)
		}
		for column := range p.Columns {
			columns[column].add(v, s.Thread, p.Right(k, column), p.B, k)
		}
	}
	for row, a := range rows[:p.Rows] {
		for column := range machine.Channels(s.Enabled) {
			b := &columns[column]
			why := doubt{a.undefined&^b.zero != 0, a.origin}.or(doubt{b.undefined&^a.zero != 0, b.origin})
			if p.Addends != (machine.Span{}) {
				why = why.or(v.doubtOf(p.Addend(row, column)))
			}
			v.set(p.Result(row, column), why.mask(), why.origin)
		}
	}
}

// factors is what is known of a row of the left factor or a column of the right, with a bit for each term.
type factors struct {
	undefined uint64
	zero      uint64 // integers only: a float zero times an infinity or a NaN is a NaN
	origin    origin
}

func (f *factors) add(v *Values, t *machine.Thread, bit int, element decode.Type, k int) {
	field := func(bytes *[machine.RegisterBytes]byte) uint64 {
		return alu.Extend(le.Uint64(bytes[bit/8:])>>(bit%8), element)
	}
	if field(v.undefined.Registers(t)) != 0 {
		f.undefined, f.origin = f.undefined|1<<k, v.origin.Registers(t)[bit/8]
	} else if !element.IsFloat() && field(&t.Registers) == 0 {
		f.zero |= 1 << k
	}
}
