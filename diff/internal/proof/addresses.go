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
// and any other claim that ends at a call needs that call at one offset.

func (v *prover) isReturnAddress(write *flow.Write) bool {
	return v.A.Facts[write.Instr].Effect == flow.Branch && write.Traits&flow.Anywhere == 0
}

// passAddress takes a claim past a write, where one or the other is of a return
// address. It reports whether that settles the claim, and whether it holds.
func (v *prover) passAddress(c claim, write *flow.Write) (settled, holds bool) {
	ours, theirs := &v.A.Code[write.Instr], &v.B.Code[v.ToB[write.Instr]]
	reads, _ := v.A.ReadsAndWrites(write.Instr)
	switch {
	case c.ret == form.None:
		return false, ours.PC == theirs.PC && ours.Size == theirs.Size
	case v.isReturnAddress(write):
		// The ret runs only if the call was taken, and so did write.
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
