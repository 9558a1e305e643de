package diff

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/shape"
)

// modeConstant returns the constant that in moves, ors or ands into cr0.0, if that is what it does.
func modeConstant(in *decode.Instruction) (bits uint32, ok bool) {
	src := &in.Src[1]
	if in.Op == decode.Mov {
		src = &in.Src[0]
	}
	value, ok := shape.IntegerValue(src)
	return uint32(value), ok && src.Kind == decode.Immediate && in.Dst.File == decode.FileCR && in.Dst.Offset == 0 &&
		(in.Op == decode.Mov || in.Op == decode.Or || in.Op == decode.And)
}

// modeConstants returns the constants of two like writes to cr0.0.
func modeConstants(x, y *decode.Instruction) (before, after uint32, ok bool) {
	before, ok = modeConstant(x)
	after, alsoOK := modeConstant(y)
	return before, after, ok && alsoOK && x.Dst == y.Dst && x.Op == y.Op
}

// floatModeChange gives the meaning of a changed constant that goes into cr0.0, if that is what it is.
func floatModeChange(x, y *decode.Instruction) reason.List {
	if before, after, ok := modeConstants(x, y); ok {
		return reason.ControlBits(uint64(before), uint64(after))
	}
	return nil
}

// changedModeBits returns the bits of cr0.0 that c concerns, or 0 if it does anything else.
func (e *explainer) changedModeBits(c *Change) uint32 {
	var in *decode.Instruction
	switch {
	case c.A != None && c.B != None:
		if before, after, ok := modeConstants(&e.A.Code[c.A], &e.B.Code[c.B]); ok && c.Classes == ClassConstant {
			return before ^ after
		}
		return 0
	case c.A != None:
		in = &e.A.Code[c.A]
	case c.B != None:
		in = &e.B.Code[c.B]
	default:
		return 0
	}
	bits, ok := modeConstant(in)
	switch from := &in.Src[0]; {
	case !ok || from.File != decode.FileCR || from.Offset != 0 || from.Modifier != 0 || from.Type != decode.UD || in.Dst.Type != decode.UD:
		return 0
	case in.Op == decode.And:
		return ^bits
	}
	return bits
}

// The bits of cr0.0 that keep denormals. That for f is not among them: any float may pass through f.
const (
	dfDenormals     = 0x40
	hfDenormals     = 0x400
	narrowDenormals = 0x40000000 // bf16, tf32 and 8-bit floats
)

// idleModeBits returns the bits for the denormals of types that a kernel has no operand of.
// There are none if it may share cr0 with code that is not known.
func idleModeBits(g *flow.Graph) uint32 {
	idle := uint32(dfDenormals | hfDenormals | narrowDenormals)
	for i := range int32(len(g.Code)) {
		in := &g.Code[i]
		switch in.Op {
		case decode.Invalid:
			return 0
		case decode.Call, decode.Calla:
			if _, known := g.Target(i, 0); !known {
				return 0
			}
		case decode.Srnd: // its 8-bit floats may be written as bytes
			idle &^= narrowDenormals
		}
		idle &^= denormalBits(in.Dst.Type) | denormalBits(in.Src[0].Type) | denormalBits(in.Src[1].Type) | denormalBits(in.Src[2].Type)
	}
	for _, entry := range g.Kernel.Entries {
		if entry.Function {
			return 0
		}
	}
	if len(g.Opaque) > 0 {
		return 0
	}
	return idle
}

// denormalBits returns the bits that may bear on a type. An 8-bit float may pass through hf.
func denormalBits(t decode.Type) uint32 {
	switch t {
	case decode.DF:
		return dfDenormals
	case decode.HF:
		return hfDenormals
	case decode.BF, decode.TF32:
		return narrowDenormals
	case decode.BF8, decode.HF8:
		return hfDenormals | narrowDenormals
	}
	return 0
}
