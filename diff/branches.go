package diff

import (
	"math"
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/reason"
)

// explainBranches compares paired branches by where they land.
func (e *explainer) explainBranches() {
	cutsA, cutsB := findCuts(e.A, e.ToB), findCuts(e.B, e.ToA)
	passed := make([]int32, len(e.B.Blocks)+2) // how many labels have moved over each block of B, as differences
	for _, block := range e.A.Blocks {
		a := block.Last()
		b := e.ToB[a]
		if b == None {
			continue
		}
		for src := range e.A.Code[a].Src {
			ours, known := e.A.Landing(a, src)
			if theirs, alsoKnown := e.B.Landing(b, src); known && alsoKnown && !e.sameCut(cutsA[ours], cutsB[theirs]) {
				target, _ := e.B.Target(b, src)
				e.noteControl(a, b, goesTo(e.B, target))
				before := e.blockOfPartner(cutsA[ours])
				passed[min(before, theirs)]++
				passed[max(before, theirs)+1]--
			}
		}
		ours, theirs := e.A.TableOf(a), e.B.TableOf(b)
		if len(ours) == len(theirs) && !slices.EqualFunc(ours, theirs, func(x, y int32) bool {
			return e.A.Code[x].PC-e.A.Code[a].PC == e.B.Code[y].PC-e.B.Code[b].PC
		}) {
			e.noteControl(a, b, reason.Reason{Kind: reason.JumpTable})
		}
	}
	for n := 1; n < len(passed); n++ {
		passed[n] += passed[n-1]
	}
	for _, a := range e.Strays {
		if b := e.ToB[a]; passed[e.B.BlockAt(b)] == 0 {
			e.note(a, b, ClassControl, reason.Reason{Kind: kindOfMove(loopDepth(e.A, a), loopDepth(e.B, b))})
		}
	}
}

func (e *explainer) noteControl(a, b int32, why reason.Reason) {
	e.rewired = true
	e.note(a, b, ClassControl, why)
}

func goesTo(o *form.Outline, i int32) reason.Reason {
	if int(i) == len(o.Code) {
		return reason.Reason{Kind: reason.TargetAtEnd}
	}
	return reason.Reason{Kind: reason.Target, Other: reason.Instruction{PC: o.Code[i].PC}}
}

func loopDepth(o *form.Outline, i int32) int32 {
	if loop := o.Graph.Blocks[o.Facts[i].Block].Loop; loop >= 0 {
		return o.Loops[loop].Depth
	}
	return 0
}

func kindOfMove(before, after int32) reason.Kind {
	switch {
	case after < before:
		return reason.MovedOutOfLoop
	case after > before:
		return reason.MovedIntoLoop
	}
	return reason.MovedToBlock
}

// A cut is the start of a block, told by the paired operations around it.
type cut struct {
	first int32 // the first one from here on, or None
	// The last counterpart of those before, and the first of those from here on.
	before, after int32
}

// findCuts gives the cut of each block, and of the end of the code.
func findCuts(o *form.Outline, partner []int32) []cut {
	cuts := make([]cut, len(o.Blocks)+1)
	before := int32(None)
	for n := range o.Blocks {
		own := cut{first: None, before: before, after: math.MaxInt32}
		for _, i := range o.Blocks[n].Ops {
			if other := partner[i]; other != None {
				if own.first == None {
					own.first = i
				}
				before, own.after = max(before, other), min(own.after, other)
			}
		}
		cuts[n] = own
	}
	cuts[len(o.Blocks)] = cut{first: None, before: before, after: math.MaxInt32}
	for n := len(o.Blocks) - 1; n >= 0; n-- {
		if cuts[n].after = min(cuts[n].after, cuts[n+1].after); cuts[n].first == None {
			cuts[n].first = cuts[n+1].first
		}
	}
	return cuts
}

// sameCut reports whether two cuts have the same paired operations on each side, or
// lead to blocks that begin alike.
func (e *explainer) sameCut(ours, theirs cut) bool {
	if ours.first == None || theirs.first == None {
		return ours.first == theirs.first
	}
	return ours.before < theirs.first && ours.after >= theirs.first ||
		e.blockOfPartner(ours) == e.B.BlockAt(theirs.first) && e.A.BlockAt(e.ToA[theirs.first]) == e.A.BlockAt(ours.first)
}

// blockOfPartner gives the block of B that has the first paired operation after a cut of A.
func (e *explainer) blockOfPartner(ours cut) int32 {
	if ours.first == None {
		return int32(len(e.B.Blocks))
	}
	return e.B.BlockAt(e.ToB[ours.first])
}
