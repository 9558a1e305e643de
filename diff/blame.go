package diff

import (
	"iter"
	"slices"

	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/reason"
)

// manyReaders is how many rewired operands make their common definition the cause.
const manyReaders = 3

// A shift is what became of a definition's link to an operand.
type shift uint8

const (
	linkLost shift = iota
	linkGained
	linkMoved // to other bytes of the same definition
)

var shiftKinds = [...]reason.Kind{linkLost: reason.UsesLost, linkGained: reason.UsesGained, linkMoved: reason.UsesShifted}

// blameDefinitions reports a definition in place of the many readers that it
// gained or lost, as when its destination has changed.
func (e *explainer) blameDefinitions(found []rewiring) {
	if len(found) < manyReaders {
		return
	}
	counts := make([][len(shiftKinds)]int32, len(e.ToB)) // by instruction of A
	for _, r := range found {
		for def, how := range e.shifts(r) {
			counts[def][how]++
		}
	}
	for _, r := range found {
		blamed, most, kind := int32(None), int32(manyReaders-1), reason.Kind{}
		for def, how := range e.shifts(r) {
			if counts[def][how] > most {
				blamed, most, kind = def, counts[def][how], shiftKinds[how]
			}
		}
		if blamed != None && !e.isConsequence(r) {
			e.note(blamed, e.ToB[blamed], ClassDataflow, reason.Reason{Kind: kind, Count: int(most), Operand: operandOf(&e.B.Code[r.b], r.role), Other: mention(e.B, r.b)})
		}
	}
}

// shifts yields the paired definitions of r, as instructions of A.
func (e *explainer) shifts(r rewiring) iter.Seq2[int32, shift] {
	return func(yield func(int32, shift) bool) {
		for _, link := range r.lost {
			if link.Instr == defuse.Entry || e.ToB[link.Instr] == None {
				continue
			}
			how := linkLost
			if slices.ContainsFunc(r.gained, func(other defuse.Link) bool { return other.Instr == e.ToB[link.Instr] }) {
				how = linkMoved
			}
			if !yield(link.Instr, how) {
				return
			}
		}
		for _, link := range r.gained {
			if link.Instr != defuse.Entry && e.ToA[link.Instr] != None && !yield(e.ToA[link.Instr], linkGained) {
				return
			}
		}
	}
}
