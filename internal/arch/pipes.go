package arch

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// A Pipe is where an instruction executes.
type Pipe uint8

// The in-order pipes come first, in the order of decode's. Instructions in the
// others are tracked by a token.
const (
	FloatPipe Pipe = iota
	IntPipe
	LongPipe
	MathPipe
	ScalarPipe // immediates into s0
	NoPipe
	SharedMath // math on xehpg, and Meteor Lake's :df arithmetic
	Systolic
	firstUnit // a send's pipe is firstUnit plus its unit

	InOrderPipes = int(NoPipe)
)

// InOrder reports whether the pipe's instructions are waited for by distance.
func (p Pipe) InOrder() bool { return p < NoPipe }

// depths has the distance in its own pipe at which an instruction has finished.
var depths = [InOrderPipes]uint8{FloatPipe: 11, IntPipe: 11, LongPipe: 15, MathPipe: 19, ScalarPipe: 3}

// PipeOf returns the pipe that executes in.
func PipeOf(in *decode.Instruction) Pipe {
	switch in.Op {
	case decode.Invalid, decode.Illegal, decode.Nop, decode.Sync, decode.Halt:
		return NoPipe
	case decode.Send, decode.Sendc:
		return unitPipe(in)
	case decode.Dpas, decode.Dpasw:
		return Systolic
	case decode.Math:
		if in.Platform == decode.XeHPG {
			return SharedMath
		}
		return MathPipe
	}
	switch {
	case in.Op.IsBranch():
		return IntPipe
	case in.Op == decode.Mov && in.Dst.File == decode.FileS && in.Src[0].Kind == decode.Immediate:
		return ScalarPipe
	case in.Platform != decode.XeHPG:
		if in.Op == decode.Srnd {
			return FloatPipe
		}
	case in.SWSB.Mode == decode.TokenSet || hasDoubles(in):
		return SharedMath
	case in.Src[0].Type.Bits() == 64 || in.Src[1].Type.Bits() == 64 || in.Src[2].Type.Bits() == 64:
		return LongPipe
	}
	return typePipe(in.Dst.Type, in.Platform)
}

// hasDoubles reports whether an operand is a :df. Of xehpg only Meteor Lake and
// Arrow Lake have that type, and they compute it out of order.
func hasDoubles(in *decode.Instruction) bool {
	return in.Dst.Type == decode.DF || in.Src[0].Type == decode.DF || in.Src[1].Type == decode.DF || in.Src[2].Type == decode.DF
}

func typePipe(t decode.Type, platform decode.Platform) Pipe {
	switch {
	case t == decode.DF || platform == decode.XeHPG && t.Bits() == 64:
		return LongPipe
	case t.IsFloat():
		return FloatPipe
	}
	return IntPipe
}

// unitPipe tells shared local memory, which the older data ports reach by a
// surface index, from the rest of their messages.
func unitPipe(in *decode.Instruction) Pipe {
	const slmSurface = 0xFE
	unit := in.Send.Unit
	if (unit == message.UnitDC0 || unit == message.UnitDC1) && uint8(in.Send.Desc.Value) == slmSurface {
		unit = message.UnitSLM
	}
	return firstUnit + Pipe(unit)
}

// inferredPipe is the pipe that a plain @n counts in: that of the sources' types.
func inferredPipe(in *decode.Instruction) Pipe {
	inferred := FloatPipe
	for i := range in.Src {
		if t := in.Src[i].Type; t != decode.TypeNone {
			inferred = max(inferred, typePipe(t, in.Platform))
		}
	}
	return inferred
}
