package encode

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// check decodes a word, and names the first thing in which it is not the instruction.
func (e *Encoder) check(in *decode.Instruction, w isa.Word) *Error {
	got, want := e.decoder.DecodeWord(decode.Word(w)), *in
	if got.Op == decode.Invalid {
		return errorf(isa.Name{Role: isa.Opcode}, "%v would have a reserved value", got.Fault)
	}
	addImplied(&want, &got)
	if want == got {
		return nil
	}
	for _, n := range compared {
		wanted, _ := meaning(&want, n)
		if found, _ := meaning(&got, n); found != wanted {
			return e.lost(in, n, wanted, found)
		}
	}
	for owner := isa.Dst; owner <= isa.Src2; owner++ {
		n := isa.Name{Owner: owner, Role: isa.Register}
		if wanted, found := operand(&want, owner), operand(&got, owner); found.Kind == decode.Absent && wanted.Kind != decode.Absent {
			return errorf(n, "one operand too many")
		} else if wanted.Region != found.Region {
			return errorf(n, "%v takes no such region here", in.Op)
		}
	}
	return errorf(isa.Name{Role: isa.Opcode}, "this would be read as %q", got.String())
}

// addImplied copies to want what an instruction need not state.
func addImplied(want, got *decode.Instruction) {
	want.Raw, want.PC, want.Size, want.Platform = got.Raw, got.PC, got.Size, got.Platform
	if want.Condition == decode.ConditionNone && got.Condition == decode.ConditionEO {
		want.Condition = got.Condition
	}
	if want.Op == decode.Sync && want.Src[0].File == decode.FileNull && want.Src[0].Kind == decode.Direct {
		want.Src[0].Type = got.Src[0].Type
	}
	want.Send.DstLen, want.Send.Src0Len = got.Send.DstLen, got.Send.Src0Len
	if want.Send.Src1Len < 0 {
		want.Send.Src1Len = got.Send.Src1Len
	}
}

// compared lists the fields that can be lost, in the order in which they are blamed.
var compared = func() (names []isa.Name) {
	for role := isa.SWSB; role < isa.Roles; role++ {
		names = append(names, isa.Name{Role: role})
	}
	for owner := isa.Dst; owner <= isa.Src2; owner++ {
		for _, role := range []isa.Role{isa.IsIndirect, isa.Modifier, isa.Macro, isa.Offset, isa.Immediate} {
			names = append(names, isa.Name{Owner: owner, Role: role})
		}
	}
	return names
}()
