package diff

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
)

// explainOrder reports effects that changed places, each by the one that moved.
func (e *explainer) explainOrder() {
	stayed := make([]bool, len(e.ToB))
	for _, p := range e.backbone {
		stayed[p.A] = true
	}
	blamed := make([]bool, len(e.ToB))
	for _, a := range e.Strays {
		blamed[a] = true
	}
	for _, block := range e.A.Blocks {
		for _, c := range proof.Crossings(e.Pairing, block.Ops) {
			if blamed[c.Early] || blamed[c.Late] {
				continue
			}
			mover, passed, way := c.Late, c.Early, reason.MovedBefore
			if stayed[c.Late] && !stayed[c.Early] || stayed[c.Late] == stayed[c.Early] && e.A.Facts[c.Late].Effect > e.A.Facts[c.Early].Effect {
				mover, passed, way = c.Early, c.Late, reason.MovedAfter
			}
			class := ClassMemory
			if e.A.Facts[mover].Effect >= flow.Volatile || e.A.Facts[passed].Effect >= flow.Volatile {
				class = ClassControl
			}
			blamed[mover] = true
			e.note(mover, e.ToB[mover], class, reason.Reason{Kind: way, Other: mention(e.B, e.ToB[e.barrierOr(passed, mover, block.Ops)])})
		}
	}
}

// barrierOr gives a barrier among operations that mover has passed, which says the
// most about the move, or else the operation that it is known to have passed.
func (e *explainer) barrierOr(passed, mover int32, ops []int32) int32 {
	const nearby = 64
	at, _ := slices.BinarySearch(ops, mover)
	for _, a := range ops[max(at-nearby, 0):min(at+nearby, len(ops))] {
		if b := e.ToB[a]; b != None && e.A.Facts[a].Effect == flow.Barrier && (a < mover) != (b < e.ToB[mover]) {
			return a
		}
	}
	return passed
}
