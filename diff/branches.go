package diff

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/flow"
)

// explainBranches compares paired branches by where they land.
func (e *explainer) explainBranches() {
	firstA, firstB := firstPaired(e.A, e.ToB), firstPaired(e.B, e.ToA)
	// Two parts correspond if the first paired step of either is in the other.
	correspond := func(ours, theirs int32) bool {
		a, b := firstA[ours], firstB[theirs]
		if a == None || b == None {
			return a == b
		}
		return e.B.PartAt(e.ToB[a]) == e.B.PartAt(b) || e.A.PartAt(e.ToA[b]) == e.A.PartAt(a)
	}
	for _, part := range e.A.Parts {
		a := part.Last()
		b := e.ToB[a]
		if b == None {
			continue
		}
		for src := range e.A.Code[a].Src {
			ours, known := e.A.Landing(a, src)
			if theirs, alsoKnown := e.B.Landing(b, src); known && alsoKnown && !correspond(ours, theirs) {
				target, _ := e.B.Target(b, src)
				e.noteControl(a, b, "now goes to "+placeName(e.B, target))
			}
		}
		ours, theirs := e.A.TableOf(a), e.B.TableOf(b)
		if len(ours) == len(theirs) && !slices.EqualFunc(ours, theirs, func(x, y int32) bool {
			return e.A.Code[x].PC-e.A.Code[a].PC == e.B.Code[y].PC-e.B.Code[b].PC
		}) {
			e.noteControl(a, b, "the entries of its jump table lie at other distances")
		}
	}
}

func (e *explainer) noteControl(a, b int32, reason string) {
	e.rewired = true
	e.note(a, b, ClassControl, reason)
}

func placeName(o *form.Outline, i int32) string {
	if int(i) == len(o.Code) {
		return "the end of the code"
	}
	return fmt.Sprintf("%#x", o.Code[i].PC)
}

// firstPaired gives, for each part and the end of the code, the first paired step from there on.
func firstPaired(o *form.Outline, partner []int32) []int32 {
	first := make([]int32, len(o.Parts)+1)
	first[len(o.Parts)] = None
	for n, part := range slices.Backward(o.Parts) {
		first[n] = first[n+1]
		if at := slices.IndexFunc(part.Steps, func(i int32) bool { return partner[i] != None }); at >= 0 {
			first[n] = part.Steps[at]
		}
	}
	return first
}

// explainOrder reports effects that changed places, each by the one that moved.
func (e *explainer) explainOrder() {
	stayed := make([]bool, len(e.ToB))
	for _, p := range e.backbone {
		stayed[p.A] = true
	}
	blamed := make([]bool, len(e.ToB))
	for _, part := range e.A.Parts {
		for _, c := range proof.Crossings(e.Pairing, part.Steps) {
			if blamed[c.Early] || blamed[c.Late] {
				continue
			}
			mover, passed, way := c.Late, c.Early, "moved before "
			if stayed[c.Late] && !stayed[c.Early] || stayed[c.Late] == stayed[c.Early] && e.A.Facts[c.Late].Effect > e.A.Facts[c.Early].Effect {
				mover, passed, way = c.Early, c.Late, "moved after "
			}
			class := ClassMemory
			if e.A.Facts[mover].Effect >= flow.Volatile || e.A.Facts[passed].Effect >= flow.Volatile {
				class = ClassControl
			}
			blamed[mover] = true
			e.note(mover, e.ToB[mover], class, way+mention(e.B, e.ToB[passed]))
		}
	}
}
