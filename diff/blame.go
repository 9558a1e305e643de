package diff

import (
	"iter"
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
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

// shiftKinds words each shift, for one reader and for more.
var shiftKinds = [...][2]reason.Kind{
	linkLost:   {reason.UseLost, reason.UsesLost},
	linkGained: {reason.UseGained, reason.UsesGained},
	linkMoved:  {reason.UseShifted, reason.UsesShifted},
}

// blameDefinitions reports a definition in place of the readers that it gained or
// lost, and returns the rewirings that are left. If the kernels have one register
// allocation, and only one end of a link names another register than before, that
// end was edited. Otherwise a definition stands for its readers if they are many.
func (e *explainer) blameDefinitions(found []rewiring) (left []rewiring) {
	if len(found) == 0 {
		return nil
	}
	sameAllocation := e.sameAllocation()
	counts := make([][len(shiftKinds)]int32, len(e.ToB)) // by instruction of A
	for _, r := range found {
		for link, how := range e.shifts(r) {
			counts[link.Instr][how]++
		}
	}
	for _, r := range found {
		readerMoved := placeOf(e.A, r.a, r.roleInA) != placeOf(e.B, r.b, r.role)
		blamed, most, kind := int32(None), int32(0), reason.Kind{}
		for link, how := range e.shifts(r) {
			def, readers := link.Instr, counts[link.Instr][how]
			guilty := placeOf(e.A, def, link.Writer) != placeOf(e.B, e.ToB[def], link.Writer)
			if guilty == readerMoved || !sameAllocation {
				guilty = readers >= manyReaders
			}
			if guilty && readers > most {
				blamed, most, kind = def, readers, shiftKinds[how][min(readers-1, 1)]
			}
		}
		if blamed == None {
			left = append(left, r)
			continue
		}
		if sameAllocation && e.ofA[blamed] == 0 || !e.isConsequence(r) {
			e.note(blamed, e.ToB[blamed], ClassDataflow, reason.Reason{Kind: kind, Count: int(most), Operand: operandOf(&e.B.Code[r.b], r.role), Other: mention(e.B, r.b)})
		}
		if sameAllocation && !e.keepsItsValue(r) {
			e.readers[blamed] = append(e.readers[blamed], r.b)
		}
	}
	return left
}

// sameAllocation reports whether the arguments, and all but a few results, are where they were.
func (e *explainer) sameAllocation() bool {
	const few = 4
	moved := 0
	for _, a := range e.A.Ops {
		if b := e.ToB[a]; b != None && !samePlace(&e.A.Code[a].Dst, &e.B.Code[b].Dst) {
			moved++
		}
	}
	return moved <= few && slices.Equal(e.A.Kernel.Resources.Arguments, e.B.Kernel.Resources.Arguments)
}

// placeOf gives the address at which an operand of instruction i starts, or -1.
func placeOf(o *form.Outline, i int32, role flow.Role) int {
	for _, a := range o.Accesses(i) {
		if a.Role == role {
			return int(a.Start)
		}
	}
	return -1
}

// shifts yields the links of r to paired definitions, as instructions of A.
func (e *explainer) shifts(r rewiring) iter.Seq2[defuse.Link, shift] {
	return func(yield func(defuse.Link, shift) bool) {
		for _, link := range r.lost {
			if link.Instr == defuse.Entry || e.ToB[link.Instr] == None {
				continue
			}
			how := linkLost
			if slices.ContainsFunc(r.gained, func(other defuse.Link) bool { return other.Instr == e.ToB[link.Instr] }) {
				how = linkMoved
			}
			if !yield(link, how) {
				return
			}
		}
		for _, link := range r.gained {
			if link.Instr != defuse.Entry && e.ToA[link.Instr] != None && !yield(defuse.Link{Instr: e.ToA[link.Instr], Route: link.Route}, linkGained) {
				return
			}
		}
	}
}
