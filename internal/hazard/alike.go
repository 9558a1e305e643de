package hazard

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Alike reports whether two kernels are sure to have the same report, as after
// a patch to a constant. That takes a fraction of the time of a search.
func Alike(a, b *flow.Graph) bool {
	sameEdges := func(x, y flow.Block) bool { return slices.Equal(x.Succs, y.Succs) }
	if !slices.EqualFunc(a.Facts, b.Facts, flow.Facts.Like) || !slices.EqualFunc(a.Blocks, b.Blocks, sameEdges) {
		return false
	}
	for i := range int32(len(a.Code)) {
		x, y := &a.Code[i], &b.Code[i]
		if !flow.Repeats(x, y) && !sameButConstants(*x, y) || !flow.SameAccesses(a.Accesses(i), b.Accesses(i)) {
			return false
		}
	}
	return true
}

// sameButConstants reports whether two instructions differ only in immediates
// that bear neither on their pipes nor on what they wait for.
func sameButConstants(x decode.Instruction, y *decode.Instruction) bool {
	x.Raw = y.Raw
	for n, theirs := range y.Src {
		ours := &x.Src[n]
		if ours.Kind == decode.Immediate && theirs.Kind == decode.Immediate &&
			ours.Type.IsFloat() == theirs.Type.IsFloat() && ours.Type.Bits() < 64 && theirs.Type.Bits() < 64 {
			*ours = theirs
		}
	}
	return x == *y && x.Op != decode.Sync
}
