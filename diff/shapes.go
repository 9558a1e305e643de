package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/shape"
)

// explainShape says how two paired instructions differ in themselves, if they do.
func (e *explainer) explainShape(a, b int32) {
	x, y := &e.A.Code[a], &e.B.Code[b]
	if ours, theirs := e.A.RelocationsOf(a), e.B.RelocationsOf(b); !slices.Equal(ours, theirs) {
		e.note(a, b, ClassConstant, "relocation "+arrow(symbols(ours), symbols(theirs)))
	}
	if !shape.Same(x, y, e.Orders[a]) {
		e.explainEdit(a, b)
	}
}

func (e *explainer) explainEdit(a, b int32) {
	x, y := &e.A.Code[a], &e.B.Code[b]
	edit := edit{x: shape.Of(x), y: shape.Of(y)}
	if edit.x.Dst.Type != edit.y.Dst.Type || edit.x.Src[0].Kind != edit.y.Src[0].Kind {
		edit.x.Dst.Type, edit.y.Dst.Type = x.Dst.Type, y.Dst.Type // as written, for the reason
	}
	switch {
	case x.Op == decode.Invalid || y.Op == decode.Invalid:
		edit.say(ClassOperation, "undecodable word")
	case x.Op != y.Op:
		edit.say(classOf(e.B, b), arrow(x.Op.String(), y.Op.String()))
	case isRetypedCopy(x, y):
		edit.say(ClassType, "copies its bits as "+y.Dst.Type.String())
	default:
		edit.compareOperation(classOf(e.B, b))
		edit.compareOperands()
		edit.compareMessages(e, a, b)
	}
	if modes := floatModeChange(x, y); modes != "" {
		edit.reasons = []string{modes}
	}
	if edit.classes == 0 {
		edit.say(ClassOperation, "bits that another platform reads")
	}
	e.rewired = e.rewired || x.Op != y.Op && edit.classes&ClassControl != 0
	e.note(a, b, edit.classes, strings.Join(edit.reasons, ", "))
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
	reasons []string
}

func (d *edit) say(class Classes, reason string) {
	d.classes |= class
	if reason != "" && !slices.Contains(d.reasons, reason) {
		d.reasons = append(d.reasons, reason)
	}
}

func arrow(before, after string) string { return orNone(before) + " -> " + orNone(after) }

func orNone(s string) string {
	if s == "" {
		return "none"
	}
	return s
}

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
		d.say(ClassOperation, "math function "+arrow(x.Math.String(), y.Math.String()))
	}
	if x.Sync != y.Sync || x.Table != y.Table || x.Depth != y.Depth || x.Repeat != y.Repeat {
		d.say(class, "")
	}
	if x.ExecSize != y.ExecSize {
		d.say(class, fmt.Sprintf("%d -> %d channels", x.ExecSize, y.ExecSize))
	} else if x.FirstChannel != y.FirstChannel {
		d.say(class, "other channels")
	}
	if x.Condition != y.Condition {
		d.say(ClassOperation, "condition "+arrow(x.Condition.String(), y.Condition.String()))
	}
	switch {
	case x.Predicate == y.Predicate:
	case x.Predicate.Control == y.Predicate.Control:
		d.say(ClassControl, "predicate inverted")
	case x.Predicate.Control == decode.PredicateNone || y.Predicate.Control == decode.PredicateNone:
		d.say(ClassControl, "predicate "+addedOrRemoved(y.Predicate.Control != decode.PredicateNone))
	default:
		d.say(ClassControl, "predicate combines its flags otherwise")
	}
	for _, o := range optionNames {
		if x.Options.Has(o.option) != y.Options.Has(o.option) {
			d.say(class, o.name+" "+addedOrRemoved(y.Options.Has(o.option)))
		}
	}
}

func addedOrRemoved(present bool) string {
	if present {
		return "added"
	}
	return "removed"
}

func (d *edit) compareOperands() {
	d.compareOperand("dst", &d.x.Dst, &d.y.Dst)
	for n, name := range [...]string{"src0", "src1", "src2"} {
		d.compareOperand(name, &d.x.Src[n], &d.y.Src[n])
	}
}

func (d *edit) compareOperand(name string, x, y *decode.Operand) {
	switch {
	case *x == *y:
	case x.Kind == decode.Immediate && y.Kind == decode.Immediate:
		if x.Type != y.Type && (x.Imm == y.Imm || x.Type.IsFloat() || y.Type.IsFloat()) {
			d.say(ClassType, "")
		} else {
			d.say(ClassConstant, "")
		}
	case y.Kind == decode.Immediate:
		d.say(ClassConstant, name+" is now a constant")
	case x.Kind == decode.Immediate:
		d.say(ClassConstant, name+" is no longer a constant")
	case x.Type != y.Type:
		d.say(ClassType, name+" "+arrow(x.Type.String(), y.Type.String()))
	case x.Modifier&decode.Negate != y.Modifier&decode.Negate:
		d.say(ClassOperation, "negation of "+name+" "+addedOrRemoved(y.Modifier&decode.Negate != 0))
	case x.Modifier != y.Modifier:
		d.say(ClassOperation, "(abs) of "+name+" "+addedOrRemoved(y.Modifier&decode.Abs != 0))
	case x.Region != y.Region && x.File == y.File:
		d.say(ClassDataflow, name+" has another region")
	case y.Kind == decode.Direct && y.File == decode.FileNull:
		d.say(ClassDataflow, name+" is now null")
	case x.Kind == decode.Direct && x.File == decode.FileNull:
		d.say(ClassDataflow, name+" is no longer null")
	default:
		d.say(ClassDataflow, name+" is another kind of register")
	}
}

// maxFields is how many of a message's changed fields a reason names.
const maxFields = 3

func (d *edit) compareMessages(e *explainer, a, b int32) {
	if d.x.Send == d.y.Send {
		return
	}
	ours, theirs := e.A.Code[a].Message().Fields(), e.B.Code[b].Message().Fields()
	named := 0
	for n, field := range ours {
		if field != theirs[n] && named < maxFields {
			d.say(ClassMemory, field.Name+" "+arrow(field.Value, theirs[n].Value))
			named++
		}
	}
	if named == 0 {
		d.say(ClassMemory, "other descriptor bits")
	}
}
