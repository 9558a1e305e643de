package hazard

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// A pipe is where an instruction executes.
type pipe uint8

// The in-order pipes come first, in the order of decode's.
const (
	floatPipe pipe = iota
	intPipe
	longPipe
	mathPipe
	noPipe
	sharedMath // out of order, on xehpg
	systolic
	firstUnit // a send's pipe is firstUnit plus its unit
)

const inOrderPipes = int(noPipe)

func (p pipe) inOrder() bool { return p < noPipe }

// depth is the distance in its own pipe at which an instruction has finished.
var depth = [inOrderPipes]uint8{floatPipe: 11, intPipe: 11, longPipe: 15, mathPipe: 19}

// maxDistance is the longest distance that a wait can state.
const maxDistance = 7

func pipeOf(in *decode.Instruction, effect flow.Effect) pipe {
	switch in.Op {
	case decode.Invalid, decode.Illegal, decode.Nop, decode.Sync, decode.Halt:
		return noPipe
	case decode.Send, decode.Sendc:
		return unitPipe(in)
	case decode.Dpas, decode.Dpasw:
		return systolic
	case decode.Math:
		if in.Platform == decode.XeHPG {
			return sharedMath
		}
		return mathPipe
	}
	switch {
	case effect == flow.Branch:
		return intPipe
	case in.Platform != decode.XeHPG:
		if in.Op == decode.Srnd {
			return floatPipe
		}
	case in.SWSB.Mode == decode.TokenSet: // Meteor Lake's df arithmetic
		return sharedMath
	case in.Src[0].Type.Bits() == 64 || in.Src[1].Type.Bits() == 64 || in.Src[2].Type.Bits() == 64:
		return longPipe
	}
	return typePipe(in.Dst.Type, in.Platform)
}

func typePipe(t decode.Type, platform decode.Platform) pipe {
	switch {
	case t == decode.DF || platform == decode.XeHPG && t.Bits() == 64:
		return longPipe
	case t.IsFloat():
		return floatPipe
	}
	return intPipe
}

// unitPipe tells shared local memory, which the older data ports reach by a
// surface index, from the rest of their messages.
func unitPipe(in *decode.Instruction) pipe {
	const slmSurface = 0xFE
	unit := in.Send.Unit
	if (unit == message.UnitDC0 || unit == message.UnitDC1) && uint8(in.Send.Desc.Value) == slmSurface {
		unit = message.UnitSLM
	}
	return firstUnit + pipe(unit)
}

// inferredPipe is the pipe that a plain @n counts in: that of the sources' types.
func inferredPipe(in *decode.Instruction) pipe {
	inferred := floatPipe
	for i := range in.Src {
		if t := in.Src[i].Type; t != decode.TypeNone {
			inferred = max(inferred, typePipe(t, in.Platform))
		}
	}
	return inferred
}
