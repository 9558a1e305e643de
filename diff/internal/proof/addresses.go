package proof

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// The graph leads each ret back to after the calls of its function, and two
// kernels that are laid out differently leave different return addresses. Both
// are right only while an address goes from a call to its ret untouched. So a
// ret's claim must end at one of its calls, having passed nothing but copies,
// and any other claim that ends at a call needs all code at the same offsets.

func (v *prover) isReturnAddress(write *flow.Write) bool {
	return v.A.Facts[write.Instr].Effect == flow.Branch && write.Traits&flow.Anywhere == 0
}

// passAddress takes a claim past a write, where one or the other is of a return
// address. It reports whether that settles the claim, and whether it holds.
func (v *prover) passAddress(c claim, write *flow.Write) (settled, holds bool) {
	ours := &v.A.Code[write.Instr]
	reads, _ := v.A.ReadsAndWrites(write.Instr)
	switch {
	case c.ret == form.None:
		return false, v.sameLayout
	case v.isReturnAddress(write):
		// This is the path on which the call was taken: see claimIfUntaken.
		return true, c.origin == int32(write.Start) && v.returnsTo(c.ret, write.Instr)
	case v.A.Facts[write.Instr].Effect == flow.Branch: // unknown code is the same for both
		return false, true
	case flow.IsCopy(ours) && write.Role == flow.Dst && write.Traits == 0 && write.Count == 1 && write.Size <= flow.CellSize && len(reads) == 1 &&
		write.Start < flow.AccBase && reads[0].Start < flow.AccBase &&
		reads[0].Traits == 0 && reads[0].Count == 1 && reads[0].Size == write.Size && flow.SourceStep(ours.Src[0].Region, ours.ExecSize) == 1:
		v.isRead[write.Instr] = true
		v.claimCopied(&c, write, 0)
		return true, true
	}
	return false, false
}

// hasSameLayout reports whether every address in the code leads to a pair of operations, or to filler and waits in both kernels.
func (p *proof) hasSameLayout() bool {
	return !slices.ContainsFunc(p.A.Ops, func(a int32) bool {
		ours, theirs := &p.A.Code[a], &p.B.Code[p.ToB[a]]
		return ours.PC != theirs.PC || ours.Size != theirs.Size
	})
}

// claimIfUntaken follows a ret's claim back over a call that it has not come through, and that has left no address.
func (v *prover) claimIfUntaken(c claim, pred int32) {
	call := v.A.Blocks[pred].Last()
	_, writes := v.A.ReadsAndWrites(call)
	if c.ret != form.None && c.block == pred+1 && v.A.Facts[call].Effect == flow.Branch && len(writes) > 0 && writes[0].Traits&flow.Conditional != 0 {
		c.block, c.local = pred, false
		c.endA, c.endB = v.writesA.Seek(int(c.cellA), call), v.writesB.Seek(int(c.cellB), v.ToB[call])
		v.push(c)
	}
}

// returnsTo reports whether the graph lets a ret go back to after a call.
func (v *prover) returnsTo(ret, call int32) bool {
	if _, known := v.A.TargetBlock(call, 0); !known {
		return true // then every ret is taken to lead to unknown code
	}
	after := int(v.A.Facts[call].Block) + 1
	if after == len(v.A.Graph.Blocks) {
		return false
	}
	_, found := slices.BinarySearch(v.A.Graph.Blocks[after].Preds, v.A.Facts[ret].Block)
	return found
}
