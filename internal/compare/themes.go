package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/shape"
)

// A Theme is a cause as it is told of many kernels. It is coarser than a Cause, since
// one decision in a generator, such as to address buffers otherwise, shows as many
// kinds of edit. Each change has one theme, and a detail within it.
type Theme struct {
	Title   string
	Classes diff.Classes
	Count   int
	Details []Detail // the commonest first
}

// Detail counts the changes of one kind within a theme.
type Detail struct {
	Text  string
	Count int
	First int32 // in its result's Changes
}

// The titles that more than one rule gives, or that are asked after.
const (
	lostWaits   = "waits were lost"
	convention  = "calling convention: where arguments lie"
	addressing  = "addressing mode of loads and stores"
	regenerated = "generated anew, with another tile or strategy"
)

// themer finds the themes of one result.
type themer struct {
	*Result
	prologues      [2]int32
	modes          [2]map[addressMode]bool
	discards       [2]int
	argumentsMoved bool
}

// addressMode is how a message finds its memory.
type addressMode struct {
	unit  message.Unit
	model message.Model
	bytes uint8
}

func (m addressMode) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%v %v a%d", m.unit, m.model, 8*m.bytes), " a0")
}

func modeOf(g *flow.Graph, i int32) (addressMode, bool) {
	m, effect := g.Message(i), g.Facts[i].Effect
	return addressMode{m.Unit, m.Model, m.AddrBytes}, effect >= flow.Prefetch && effect <= flow.Atomic
}

func (r *Result) findThemes() {
	t := themer{Result: r}
	for n, side := range [...]Side{r.Before, r.After} {
		t.prologues[n], t.modes[n] = side.Stats.PrologueEnd(), map[addressMode]bool{}
		for i := range int32(len(side.Graph.Code)) {
			if mode, ok := modeOf(side.Graph, i); ok && i >= t.prologues[n] {
				t.modes[n][mode] = true
			}
			if isDiscard(side.Graph, i) {
				t.discards[n]++
			}
		}
	}
	t.argumentsMoved = slices.ContainsFunc(r.Reasons, func(l reason.List) bool { return len(l) > 0 && l[0].Kind == reason.ArgumentLayout })
	var all themeSet
	r.ThemeOf = make([]string, len(r.Diff.Changes))
	for n, change := range r.Diff.Changes {
		title, detail := t.decision(change, r.Reasons[n])
		if title == "" && r.Regenerated != nil {
			title = regenerated
		} else if title == "" {
			title, detail = t.edit(change, r.Reasons[n])
		}
		r.ThemeOf[n] = title
		all.add(Theme{title, change.Classes, 1, []Detail{{detail, 1, int32(n)}}})
	}
	r.Themes = all.sorted()
}

func isDiscard(g *flow.Graph, i int32) bool { return shape.Discards(&g.Code[i]) && !g.Facts[i].Filler }

// newer gives the side of a change's instruction in B, or else in A, as 1 or 0.
func (t *themer) newer(c diff.Change) (side int, g *flow.Graph, i int32) {
	if c.B == diff.None {
		return 0, t.Before.Graph, c.A
	}
	return 1, t.After.Graph, c.B
}

// decision recognises the changes that follow from a decision about all kernels.
// They are told even of one that was generated anew. It gives "" for the rest.
func (t *themer) decision(c diff.Change, why reason.List) (title, detail string) {
	if c.Classes&diff.ClassHazard != 0 {
		if t.NewHazard {
			return lostWaits, ""
		}
		return "missing waits were added", ""
	}
	if c.A == diff.None && c.B == diff.None {
		return settingTheme(why)
	}
	side, g, i := t.newer(c)
	in, lone := &g.Code[i], c.A == diff.None || c.B == diff.None
	switch {
	case len(why) > 0 && why[0].Kind == reason.ControlBit:
		return "cr0: " + why.Lead().String(), ""
	case lone && isDiscard(g, i) && (t.Regenerated == nil || t.discards[side] > t.discards[1-side]):
		return "workaround mov to null " + fateOf(c), surroundings(g, i)
	case i < t.prologues[side]:
		return "prologue, which loads local ids and arguments", t.generalText(c, why)
	case t.Regenerated != nil:
	case t.argumentsMoved && c.Classes&^diff.ClassNumerics == diff.ClassDataflow && len(why) > 0 && t.readsArgument(why[0]):
		return convention, "operand that follows them"
	case lone && in.Dst.File == decode.FileA && t.usesSurfaceRegisters(side) && !t.usesSurfaceRegisters(1-side):
		return addressing, "a0 setup " + fateOf(c)
	default:
		return t.addressingTheme(c)
	}
	return "", ""
}

func settingTheme(why reason.List) (title, detail string) {
	first := why[0]
	ofConvention := func(part string) bool { return strings.Contains(first.Subject, part) }
	switch {
	case first.Kind == reason.ArgumentLayout:
		return convention, "argument layout"
	case first.Kind == reason.Container && len(why) > 1:
		return "metadata of the container changed", why[1].Subject
	case first.Kind != reason.Setting:
		return why.Topic().String(), ""
	case slices.ContainsFunc([]string{"implicit arguments", "inline_data", "walk_order", "entry points", "local_id"}, ofConvention):
		return convention, ""
	}
	return first.Subject + " changed", first.Before.String() + " -> " + first.After.String()
}

func (t *themer) readsArgument(r reason.Reason) bool {
	switch r.Kind {
	case reason.NowInput, reason.NoLongerInput, reason.OtherInput:
		return true
	case reason.NewDefinition, reason.OtherBytes:
		def, _ := t.After.Graph.IndexAt(r.Other.PC)
		return def < t.prologues[1]
	}
	return false
}

func (t *themer) usesSurfaceRegisters(side int) bool {
	for mode := range t.modes[side] {
		if mode.model == message.ModelBSS || mode.model == message.ModelSS {
			return true
		}
	}
	return false
}

// addressingTheme takes in a message whose mode changed, and one that came or went with its whole mode.
func (t *themer) addressingTheme(c diff.Change) (title, detail string) {
	side, g, i := t.newer(c)
	mode, isAccess := modeOf(g, i)
	if !isAccess {
		return "", ""
	}
	if c.A != diff.None && c.B != diff.None {
		if before, was := modeOf(t.Before.Graph, c.A); was && before != mode {
			return addressing, before.String() + " -> " + mode.String()
		}
		return "", ""
	}
	for other := range t.modes[1-side] {
		if !t.modes[1-side][mode] && !t.modes[side][other] {
			return addressing, mode.String() + " " + fateOf(c)
		}
	}
	return "", ""
}

func surroundings(g *flow.Graph, i int32) string {
	const near = 16
	if slices.ContainsFunc(g.Code[max(i-near, 0):min(int(i)+near, len(g.Code))], func(in decode.Instruction) bool { return in.Op == decode.Send }) {
		return "around sends"
	}
	return "elsewhere"
}

func fateOf(c diff.Change) string {
	switch {
	case c.A == diff.None:
		return "added"
	case c.B == diff.None:
		return "removed"
	}
	return "modified"
}

// generalText words a change without its numbers: "mul added", "shr -> asr".
func (t *themer) generalText(c diff.Change, why reason.List) string {
	_, g, i := t.newer(c)
	if len(why) > 0 && why[0].Kind == reason.Operation {
		return why[0].String()
	}
	return cmp.Or(g.Facts[i].Effect.Name(), g.Code[i].Op.String()) + " " + fateOf(c)
}

// edit sorts any other change by what was done to the instruction.
func (t *themer) edit(c diff.Change, why reason.List) (title, detail string) {
	_, g, i := t.newer(c)
	in, effect, lone := &g.Code[i], g.Facts[i].Effect, c.A == diff.None || c.B == diff.None
	name := cmp.Or(effect.Name(), in.Op.String())
	var first reason.Reason
	if detail = t.generalText(c, why); len(why) > 0 {
		first = why[0]
	}
	switch isFloat := c.Classes&diff.ClassNumerics != 0; {
	case lone && in.Dst.File == decode.FileCR:
		return "write of cr0 " + fateOf(c), ""
	case isFloat && lone:
		return "float arithmetic added or removed", detail
	case isFloat && c.Classes&diff.ClassConstant != 0:
		return "constants in float arithmetic changed", detail
	case isFloat:
		return "float instructions or their inputs changed", detail
	case effect == flow.Branch || effect == flow.End && lone:
		return "control flow changed", detail
	case effect == flow.End:
		return "end-of-thread message changed", why.Lead().String()
	case lone && effect.Name() != "":
		return effect.Name() + " added or removed", fateOf(c)
	case lone && in.Op == decode.Mov:
		return "mov added or removed", fateOf(c)
	case lone:
		return "integer arithmetic added or removed", detail
	case first.Kind == reason.Operation:
		return "operations replaced", detail
	case first.Kind == reason.Type:
		return "operand types changed", first.Before.String() + " -> " + first.After.String()
	case first.Kind == reason.RetypedCopy:
		return "copies use another type for the same bits", first.After.String()
	case first.Kind == reason.Field && (first.Subject == "L1" || first.Subject == "L3"):
		return "cache policy changed", first.String()
	case slices.Contains([]reason.Kind{reason.MovedBefore, reason.MovedAfter, reason.MovedIntoLoop, reason.MovedOutOfLoop, reason.MovedToBlock}, first.Kind):
		return "instructions moved past others, or to another block", name
	case c.Classes&diff.ClassMemory != 0:
		return "messages changed", cmp.Or(first.Subject, "descriptor")
	case c.Classes&diff.ClassConstant != 0:
		return "integer constants changed", name
	case c.Classes == diff.ClassDataflow:
		return "operands come from elsewhere", name
	}
	return "widths, masks or modifiers changed", strings.TrimSuffix(name+" "+first.String(), " ")
}

// themeSet adds themes up by their titles.
type themeSet struct {
	themes  []*Theme
	byTitle map[string]*Theme
	details map[[2]string]int // by title and text: the index in Details
}

func (s *themeSet) add(more Theme) {
	if s.byTitle == nil {
		s.byTitle, s.details = map[string]*Theme{}, map[[2]string]int{}
	}
	t := s.byTitle[more.Title]
	if t == nil {
		t = &Theme{Title: more.Title}
		s.byTitle[t.Title], s.themes = t, append(s.themes, t)
	}
	t.Classes, t.Count = t.Classes|more.Classes, t.Count+more.Count
	for _, d := range more.Details {
		if n, known := s.details[[2]string{t.Title, d.Text}]; known {
			t.Details[n].Count += d.Count
		} else {
			s.details[[2]string{t.Title, d.Text}], t.Details = len(t.Details), append(t.Details, d)
		}
	}
}

// sorted ends the adding. It puts the largest theme, and the commonest detail, first.
func (s *themeSet) sorted() []*Theme {
	for _, t := range s.themes {
		slices.SortStableFunc(t.Details, func(a, b Detail) int {
			return cmp.Or(firstIf(a.Text != "", b.Text != ""), cmp.Compare(b.Count, a.Count))
		})
	}
	slices.SortStableFunc(s.themes, func(a, b *Theme) int { return cmp.Compare(b.Count, a.Count) })
	return s.themes
}
