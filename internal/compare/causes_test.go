package compare

import (
	"fmt"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/stats"
)

// said is a change of an instruction with the given operation, or with none of the whole kernel.
type said struct {
	op      decode.Op
	classes diff.Classes
	reasons reason.List
}

func grouped(changes ...said) *Result {
	g := new(flow.Graph)
	r := &Result{Before: Side{Graph: g}, After: Side{Graph: g}, Diff: new(diff.Result)}
	for _, c := range changes {
		at := int32(diff.None)
		if c.op != wholeKernel {
			at, g.Code = int32(len(g.Code)), append(g.Code, decode.Instruction{Op: c.op})
		}
		r.Diff.Changes, r.Reasons = append(r.Diff.Changes, diff.Change{A: at, B: at, Classes: c.classes}), append(r.Reasons, c.reasons)
	}
	r.groupChanges()
	return r
}

const wholeKernel = decode.Invalid

func fromLoadAt(pc uint32) reason.Reason {
	return reason.Reason{Kind: reason.NewDefinition, Operand: reason.Src1, Other: reason.Instruction{Name: "load", PC: pc}}
}

func layout(argument string) said {
	return said{wholeKernel, diff.ClassResources, reason.List{{Kind: reason.ArgumentLayout}, {Kind: reason.Setting, Subject: argument}}}
}

func TestCauses(t *testing.T) {
	r := grouped(
		said{decode.Add, diff.ClassDataflow, reason.List{fromLoadAt(0x10)}},
		said{decode.Add, diff.ClassDataflow, reason.List{fromLoadAt(0x20)}},
		said{decode.Mul, diff.ClassDataflow, reason.List{fromLoadAt(0x10), {Kind: reason.MovedIntoLoop}}},
		said{decode.Mul, diff.ClassDataflow | diff.ClassNumerics, reason.List{fromLoadAt(0x10)}},
		said{decode.Shl, diff.ClassConstant, nil},
		said{decode.Mov, diff.ClassConstant, nil},
		said{decode.Mov, diff.ClassConstant, nil},
		layout("a"), layout("b"),
		said{decode.Add, diff.ClassHazard, reason.List{{Kind: reason.NoLongerWaits}}},
	)
	var got []string
	for _, c := range r.Causes {
		got = append(got, fmt.Sprint(c.Changes, c.Varied))
	}
	want := []string{"[9] false", "[7] false", "[8] false", "[3] false", "[5 6] false", "[4] false", "[0 1 2] true"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if like := r.Likeness; like[0] != like[1] || like[0] == like[2] || like[2] == like[3] || like[4] == like[5] || like[5] != like[6] {
		t.Errorf("the wrong changes can stand for each other: %v", like)
	}
}

func TestAlarmingPutsTheWorstFirst(t *testing.T) {
	spills := func(more float64) *stats.Move { return &stats.Move{After: more} }
	want := Outcomes{
		{Hazard: &Evidence{}},
		{Classes: diff.ClassNumerics, Spilling: spills(1)},
		{Classes: diff.ClassNumerics},
		{Spilling: spills(64)},
		{Spilling: spills(8)},
		{Narrowing: &stats.Move{}},
		{LoopGrowth: &LoopGrowth{10, 15, 1}},
		{LoopGrowth: &LoopGrowth{10, 24, 2}},
	}
	all := append(slices.Clone(want), &Outcome{Status: Changed})
	slices.Reverse(all)
	if got := all.Alarming(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
