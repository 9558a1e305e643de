package encode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// Error says why an instruction has no word.
type Error struct {
	Field isa.Name
	Cause string
}

func errorf(n isa.Name, format string, args ...any) *Error {
	cause := fmt.Sprintf(format, args...)
	if n.Owner != isa.Whole {
		owner, _, _ := strings.Cut(n.String(), ".")
		cause = owner + ": " + cause
	}
	return &Error{n, cause}
}

// subject names the instruction's kind, as in "mad on xe2".
func (e *Encoder) subject(in *decode.Instruction) string {
	return fmt.Sprintf("%v on %v", in.Op, e.decoder.Platform())
}

// noEncoding explains a field of the word for which the instruction has no valid value.
func (e *Encoder) noEncoding(in *decode.Instruction, f isa.Field) *Error {
	value, _ := meaning(in, f.Name)
	switch {
	case f.Owner != isa.Whole && operand(in, f.Owner).Kind == decode.Absent:
		return errorf(f.Name, "missing")
	case f.Role == isa.IsImmediate && value == 0:
		return errorf(f.Name, "%v takes a label here", in.Op)
	case f.Role == isa.IsImmediate, f.Role == isa.IsIndirect, f.Role == isa.IsGRF, f.Role == isa.ArchRegister:
		return errorf(f.Name, "%s takes no such %s here", e.subject(in), kindOf(operand(in, f.Owner)))
	case f.Role == isa.Src1Length:
		return errorf(f.Name, "src1 needs its length in registers, as in r10:2")
	case f.Role == isa.SWSB:
		if in.SWSB.Pipe != decode.PipeNone && in.SWSB.Mode != decode.TokenNone {
			return errorf(f.Name, "%s cannot encode these waits together; a sync.nop before it can take one", e.subject(in))
		}
		return errorf(f.Name, "%s has no such wait", e.subject(in))
	case value == decode.NoStride:
		return errorf(f.Name, "the region lacks its %s", noun(f.Role))
	}
	var choices []string
	for _, meaning := range f.Values {
		if name := spell(f.Role, uint64(meaning)); meaning != isa.Reserved && name != "none" && !slices.Contains(choices, name) {
			choices = append(choices, name)
		}
	}
	return errorf(f.Name, "%s %s is not among those of %s here: %s", noun(f.Role), spell(f.Role, value), e.subject(in), strings.Join(choices, ", "))
}

// lost explains a field that did not come back from the word as it went in.
func (e *Encoder) lost(in *decode.Instruction, n isa.Name, wanted, found uint64) *Error {
	switch n.Role {
	case isa.Offset:
		return errorf(n, "%s cannot start this operand at byte %d", e.subject(in), wanted)
	case isa.Immediate:
		return errorf(n, "%s has no room for this number", e.subject(in))
	case isa.Desc, isa.ExDesc, isa.ExOffset:
		return errorf(n, "%s has no room for the bits %#x of the %s", e.subject(in), wanted&^found, noun(n.Role))
	case isa.Src1Length:
		if in.Src[1].File != decode.FileNull {
			return errorf(n, "without ExBSO, a0 holds the length of src1; add the one or drop the other")
		}
		return errorf(n, "a null src1 cannot have the length %d", wanted)
	case isa.Flag:
		return errorf(n, "%v has no flag f%d.%d", e.decoder.Platform(), in.Flag.Reg, in.Flag.Sub)
	case isa.SWSB:
		return errorf(n, "%s takes no wait", e.subject(in))
	}
	return errorf(n, "%s takes no %s here", e.subject(in), noun(n.Role))
}

func (e *Encoder) notCompactable(in *decode.Instruction, full, used isa.Word) *Error {
	reason := e.subject(in) + " has no such compacted form"
	if c := e.compactors[e.Form(in.Op)]; c != nil {
		if _, lacking := c.compact(full, used); lacking != "" {
			reason = fmt.Sprintf("the compacted words of %v have no room for this instruction's %s", e.decoder.Platform(), lacking)
		}
	}
	return errorf(isa.Name{Role: isa.Compacted}, "%s; remove Compacted", reason)
}

func kindOf(o *decode.Operand) string {
	if o.Kind == decode.Direct {
		return "register"
	}
	return o.Kind.String() + " operand"
}

func noun(role isa.Role) string {
	switch role {
	case isa.Desc:
		return "descriptor"
	case isa.ExDesc:
		return "extended descriptor"
	case isa.ExOffset:
		return "offset"
	case isa.IsIndirect:
		return "indirect operand"
	case isa.ExecSize:
		return "execution size"
	}
	if o := options[role]; o != 0 {
		return o.String()
	}
	return strings.ReplaceAll(isa.Name{Role: role}.String(), "_", " ")
}

// spell writes one of a field's meanings.
func spell(role isa.Role, meaning uint64) string {
	switch role {
	case isa.Type:
		return decode.Type(meaning).String()
	case isa.Predicate:
		return decode.PredicateControl(meaning).String()
	case isa.Condition:
		return decode.Condition(meaning).String()
	case isa.MathFunction:
		return decode.MathFunc(meaning).String()
	case isa.SyncFunction:
		return decode.SyncFunc(meaning).String()
	case isa.Macro:
		return decode.Macro(meaning).String()
	case isa.Unit:
		return message.Unit(meaning).String()
	}
	if role == isa.Vertical && meaning == decode.VxH {
		return "VxH"
	}
	return strconv.FormatUint(meaning, 10)
}
