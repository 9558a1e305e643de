package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/shape"
)

// explainShape says how two paired instructions differ in themselves, if they do.
func (e *explainer) explainShape(a, b int32) {
	x, y := &e.A.Code[a], &e.B.Code[b]
	if ours, theirs := e.A.RelocationsOf(a), e.B.RelocationsOf(b); !slices.Equal(ours, theirs) {
		e.note(a, b, ClassConstant, setting("relocation", symbols(ours), symbols(theirs)))
	}
	if !shape.Same(x, y, e.Orders[a]) || shape.ListsDiffer(e.A.Graph, e.B.Graph, a, b) {
		e.explainEdit(a, b)
	}
}

func (e *explainer) explainEdit(a, b int32) {
	x, y := &e.A.Code[a], &e.B.Code[b]
	var edit edit
	edit.x, edit.y = shape.OfBoth(x, y)
	if shape.ListsDiffer(e.A.Graph, e.B.Graph, a, b) {
		edit.x.Src[0], edit.y.Src[0] = x.Src[0], y.Src[0]
	}
	if edit.x.Dst.Type != edit.y.Dst.Type || edit.x.Src[0].Kind != edit.y.Src[0].Kind {
		edit.x.Dst.Type, edit.y.Dst.Type = x.Dst.Type, y.Dst.Type // as written, for the reason
	}
	switch {
	case x.Op == decode.Invalid || y.Op == decode.Invalid:
		edit.say(ClassOperation, reason.Reason{Kind: reason.Undecodable})
	case x.Op != y.Op:
		edit.say(classOf(e.B, b), reason.Reason{Kind: reason.Operation, Before: named(x.Op), After: named(y.Op)})
	case isRetypedCopy(x, y):
		edit.say(ClassType, reason.Reason{Kind: reason.RetypedCopy, After: named(y.Dst.Type)})
	default:
		edit.compareOperation(classOf(e.B, b))
		edit.compareOperands()
		edit.compareMessages(e, a, b)
	}
	if modes := floatModeChange(x, y); len(modes) > 0 {
		edit.reasons = modes
	}
	if edit.classes == 0 {
		edit.say(ClassOperation, reason.Reason{Kind: reason.ForeignBits})
	}
	e.rewired = e.rewired || x.Op != y.Op && edit.classes&ClassControl != 0
	e.note(a, b, edit.classes, edit.reasons...)
}

// isRetypedCopy reports whether x and y copy the same bits, and differ only in what they call them.
func isRetypedCopy(x, y *decode.Instruction) bool {
	if !flow.IsCopy(x) || !flow.IsCopy(y) || x.Src[0].Kind != decode.Direct || x.Dst.Type == y.Dst.Type || x.Dst.Type.Bits() != y.Dst.Type.Bits() {
		return false
	}
	retyped := *x
	retyped.Dst.Type, retyped.Src[0].Type = y.Dst.Type, y.Dst.Type
	return shape.Same(&retyped, y, shape.Straight)
}

// edit is the difference between two shapes of one operation.
type edit struct {
	x, y    decode.Instruction
	classes Classes
	reasons reason.List
}

func (d *edit) say(class Classes, why reason.Reason) {
	d.classes |= class
	d.reasons = append(d.reasons, why)
}

func named(v fmt.Stringer) reason.Value { return reason.Name(v.String()) }

func symbols(relocations []decode.Relocation) string {
	var names []string
	for _, r := range relocations {
		names = append(names, fmt.Sprintf("%s%+d (type %d)", r.Symbol, r.Addend, r.Type))
	}
	return strings.Join(names, ", ")
}

var optionNames = [...]struct {
	option decode.Options
	name   string
}{
	{decode.NoMask, "(W)"}, {decode.Saturate, "saturation"}, {decode.BranchControl, "branch control"},
	{decode.AccWrEn, "accumulator write"}, {decode.Breakpoint, "breakpoint"}, {decode.EOT, "end of thread"},
	{decode.Serialize, "Serialize"}, {decode.ExBSO, "ExBSO"}, {decode.CPS, "CPS"}, {decode.NoAccSBSet, "NoAccSBSet"},
}

func (d *edit) compareOperation(class Classes) {
	x, y := &d.x, &d.y
	if x.Math != y.Math {
		d.say(ClassOperation, reason.Reason{Kind: reason.Field, Subject: "math function", Before: named(x.Math), After: named(y.Math)})
	}
	if x.Sync != y.Sync || x.Table != y.Table || x.Depth != y.Depth || x.Repeat != y.Repeat {
		d.classes |= class
	}
	if x.ExecSize != y.ExecSize {
		d.say(class, reason.Reason{Kind: reason.ExecSize, Before: reason.Number(int(x.ExecSize)), After: reason.Number(int(y.ExecSize))})
	} else if x.FirstChannel != y.FirstChannel {
		d.say(class, reason.Reason{Kind: reason.FirstChannel})
	}
	if x.Condition != y.Condition {
		d.say(ClassOperation, reason.Reason{Kind: reason.Field, Subject: "condition", Before: named(x.Condition), After: named(y.Condition)})
	}
	switch {
	case x.Predicate == y.Predicate:
	case x.Predicate.Control == y.Predicate.Control:
		d.say(ClassControl, reason.Reason{Kind: reason.PredicateInverted})
	case x.Predicate.Control == decode.PredicateNone || y.Predicate.Control == decode.PredicateNone:
		d.say(ClassControl, option("predicate", y.Predicate.Control != decode.PredicateNone))
	default:
		d.say(ClassControl, reason.Reason{Kind: reason.PredicateControl})
	}
	for _, o := range optionNames {
		if x.Options.Has(o.option) != y.Options.Has(o.option) {
			d.say(class, option(o.name, y.Options.Has(o.option)))
		}
	}
}

func option(name string, present bool) reason.Reason {
	if present {
		return reason.Reason{Kind: reason.OptionAdded, Subject: name}
	}
	return reason.Reason{Kind: reason.OptionRemoved, Subject: name}
}

func modifier(name string, operand reason.Operand, present bool) reason.Reason {
	if present {
		return reason.Reason{Kind: reason.ModifierAdded, Subject: name, Operand: operand}
	}
	return reason.Reason{Kind: reason.ModifierRemoved, Subject: name, Operand: operand}
}

func (d *edit) compareOperands() {
	d.compareOperand(reason.Dst, &d.x.Dst, &d.y.Dst)
	for n, operand := range [...]reason.Operand{reason.Src0, reason.Src1, reason.Src2} {
		d.compareOperand(operand, &d.x.Src[n], &d.y.Src[n])
	}
}

func (d *edit) compareOperand(operand reason.Operand, x, y *decode.Operand) {
	switch {
	case *x == *y:
	case x.Kind == decode.Immediate && y.Kind == decode.Immediate:
		if x.Type != y.Type && (x.Imm == y.Imm || x.Type.IsFloat() || y.Type.IsFloat()) {
			d.classes |= ClassType
		} else {
			d.classes |= ClassConstant
		}
	case y.Kind == decode.Immediate:
		d.say(ClassConstant, reason.Reason{Kind: reason.NowConstant, Operand: operand})
	case x.Kind == decode.Immediate:
		d.say(ClassConstant, reason.Reason{Kind: reason.NoLongerConstant, Operand: operand})
	case x.Type != y.Type:
		d.say(ClassType, reason.Reason{Kind: reason.Type, Operand: operand, Before: named(x.Type), After: named(y.Type)})
	case x.Modifier&decode.Negate != y.Modifier&decode.Negate:
		d.say(ClassOperation, modifier("negation", operand, y.Modifier&decode.Negate != 0))
	case x.Modifier != y.Modifier:
		d.say(ClassOperation, modifier("(abs)", operand, y.Modifier&decode.Abs != 0))
	case x.Region != y.Region && x.File == y.File:
		d.say(ClassDataflow, reason.Reason{Kind: reason.Region, Operand: operand})
	case y.Kind == decode.Direct && y.File == decode.FileNull:
		d.say(ClassDataflow, reason.Reason{Kind: reason.NowNull, Operand: operand})
	case x.Kind == decode.Direct && x.File == decode.FileNull:
		d.say(ClassDataflow, reason.Reason{Kind: reason.NoLongerNull, Operand: operand})
	default:
		d.say(ClassDataflow, reason.Reason{Kind: reason.RegisterFile, Operand: operand})
	}
}

// maxFields is how many of a message's changed fields a reason names.
const maxFields = 3

func (d *edit) compareMessages(e *explainer, a, b int32) {
	if d.x.Send == d.y.Send {
		return
	}
	ours, theirs := e.A.Code[a].Message().Fields(), e.B.Code[b].Message().Fields()
	said := 0
	for n, field := range ours {
		if field != theirs[n] && said < maxFields {
			d.say(ClassMemory, reason.Reason{Kind: reason.Field, Subject: field.Name, Before: valueOf(field), After: valueOf(theirs[n])})
			said++
		}
	}
	if said == 0 {
		d.say(ClassMemory, reason.Reason{Kind: reason.DescriptorBits})
	}
}

// valueOf tells a message's sizes and lengths from its named choices.
func valueOf(field message.Field) reason.Value {
	if n, err := strconv.Atoi(field.Value); err == nil {
		return reason.Number(n)
	}
	return reason.Name(field.Value)
}
