// Package alu says what each operation computes. It knows nothing of
// registers, regions or masks: values come in and go out a vector at a time.
package alu

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
)

// A Vector holds one element for each channel. An element of a signed integer
// type is sign-extended, and any other zero-extended.
type Vector [32]uint64

// Channels holds the inputs and results of one instruction.
type Channels struct {
	Count int
	// Src holds the named sources, then the accumulator and its upper half if
	// the operation reads them.
	Src       [4]*Vector
	Predicate uint32 // of an operation that Selects
	Mode      Mode

	// An integer in Result or Accumulator keeps the bits above its type's.
	Result, Accumulator Vector
	Flags               uint32 // of csel, which writes none: the channels that take its first source

	work [3]Vector
}

// An Operation is an instruction's arithmetic, ready to run.
type Operation struct {
	Sources int // how many are named
	// ReadsAccumulator and ReadsUpper say that further sources are implied.
	ReadsAccumulator, ReadsUpper  bool
	WritesAccumulator, WritesFlag bool
	// Selects says that the predicate chooses a source, and disables no channel.
	Selects bool
	// Copies says that the result is the bits of the first source, or of the
	// one that Selects chooses, cut or extended to the destination's size.
	Copies bool
	// Approximate says that the hardware's result may differ in its last bits.
	Approximate bool
	// Modes has the bits of cr0 that the result may depend on.
	Modes Mode

	in       *decode.Instruction
	types    [3]decode.Type
	integer  integerFunc
	float    floatFunc
	evaluate func(*Operation, *Channels)
}

// Compile returns the arithmetic of in, or an error that names what is not modelled.
func Compile(in *decode.Instruction) (*Operation, error) {
	m, ok := meaningOf(in)
	if !ok {
		return nil, fmt.Errorf("the operation %s", Name(in))
	}
	o := &Operation{
		Sources: m.sources, Approximate: m.approximate, in: in, float: m.float,
		ReadsAccumulator: in.Op == decode.Mac || in.Op == decode.Mach || in.Op == decode.Macl,
		ReadsUpper:       in.Op == decode.Mach || in.Op == decode.Macl,
		WritesFlag:       in.Condition != decode.ConditionNone && in.Op != decode.Sel && in.Op != decode.Csel,
		Selects:          in.Op == decode.Sel && in.Condition == decode.ConditionNone,
	}
	o.WritesAccumulator = in.Options.Has(decode.AccWrEn) || in.Op == decode.Addc || in.Op == decode.Subb ||
		o.ReadsUpper && in.Platform != decode.XeHPG
	floats, err := o.setTypes()
	if err != nil {
		return nil, err
	}
	if m.integer != nil {
		o.integer = m.integer(o)
	}
	switch {
	case (in.Op == decode.Srnd || in.Op == decode.Math && m.special != nil) && !(floats && in.Dst.Type.IsFloat()),
		in.Op == decode.Srnd && formats[o.types[0]].mantissa <= formats[in.Dst.Type].mantissa:
		return nil, fmt.Errorf("%s from :%s to :%s", Name(in), o.types[0], in.Dst.Type)
	case m.special != nil && !o.Copies:
		o.evaluate = m.special
	case o.Copies:
		o.evaluate = (*Operation).copy
	case o.isPlainSingle():
		o.evaluate = (*Operation).singles
	case floats && o.float != nil:
		o.evaluate = (*Operation).floats
	case !floats && o.integer != nil:
		o.evaluate = (*Operation).integers
	default:
		return nil, fmt.Errorf("%s on :%s", Name(in), o.types[0])
	}
	if !o.Copies && (floats || in.Dst.Type.IsFloat()) {
		o.Modes = o.floatModes()
	}
	return o, nil
}

// Name returns an instruction's mnemonic, with its function if it is math.
func Name(in *decode.Instruction) string {
	if in.Op == decode.Math {
		return "math." + in.Math.String()
	}
	return in.Op.String()
}

// setTypes notes the sources' types, and reports whether they are floats.
func (o *Operation) setTypes() (floats bool, err error) {
	in := o.in
	for i := range o.types {
		o.types[i] = in.Dst.Type // that of an implied accumulator
		if i < o.Sources {
			o.types[i] = ElementType(in.Src[i].Type)
		}
	}
	floats = o.types[0].IsFloat()
	// oneDNN copies a register onto itself with a csel that has no condition.
	idle := in.Op == decode.Csel && in.Condition == decode.ConditionNone && in.Src[0] == in.Src[1]
	o.Copies = (in.Op == decode.Mov || in.Op == decode.Movi || o.Selects || idle) && !in.Options.Has(decode.Saturate)
	for i, t := range o.types[:o.Sources] {
		switch {
		case !isElement(t):
			return false, fmt.Errorf("the type :%s", t)
		case t.IsFloat() != floats && in.Op != decode.Srnd:
			return false, fmt.Errorf("%s of an integer and a float", Name(in))
		}
		sameBits := t == in.Dst.Type || !floats && !in.Dst.Type.IsFloat()
		o.Copies = o.Copies && sameBits && in.Src[i].Modifier == 0
	}
	if !isElement(in.Dst.Type) {
		return false, fmt.Errorf("the type :%s", in.Dst.Type)
	}
	return floats, nil
}

// Run computes every channel, enabled or not.
func (o *Operation) Run(c *Channels) {
	c.Flags = 0
	o.evaluate(o, c)
	if o.WritesFlag && o.testsResult() {
		c.Flags = o.test(o.in.Dst.Type, c.Result[:c.Count], c.Mode)
	}
	if o.WritesAccumulator {
		o.accumulate(c)
	}
}

// testsResult reports whether the condition compares the result with zero.
func (o *Operation) testsResult() bool {
	in := o.in
	return in.Op != decode.Cmp && in.Op != decode.Cmpn && in.Condition != decode.ConditionEO &&
		(in.Condition != decode.ConditionOV || in.Dst.Type.IsFloat())
}

func (o *Operation) copy(c *Channels) {
	copy(c.Result[:c.Count], c.Src[0][:])
	if o.Selects {
		o.takeSecond(c, c.Src[1], ^c.Predicate)
	}
}

// takeSecond replaces the result in some channels.
func (o *Operation) takeSecond(c *Channels, second *Vector, channels uint32) {
	for n := range c.Count {
		if channels>>n&1 != 0 {
			c.Result[n] = second[n]
		}
	}
}

// accumulate sets what the instruction leaves in the accumulator.
func (o *Operation) accumulate(c *Channels) {
	for n, r := range c.Result[:c.Count] {
		switch {
		case o.in.Op == decode.Addc || o.in.Op == decode.Subb:
			c.Accumulator[n] = c.Accumulator[n] >> 32 & 1
		case o.in.Op == decode.Mach && o.returnsHigh():
			c.Result[n], c.Accumulator[n] = uint64(int64(r)>>32), r
		default:
			c.Accumulator[n] = r
		}
	}
}

// returnsHigh tells mach from macl, which XeHPG spells as mach without AccWrEn.
func (o *Operation) returnsHigh() bool { return o.in.Op == decode.Mach && o.WritesAccumulator }
