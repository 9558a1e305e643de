package proof

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/shape"
)

// sameShapes confirms that operations are paired one to one, with their like.
func (p *proof) sameShapes() Outcome {
	for _, b := range p.B.Ops {
		if a := p.ToA[b]; a == form.None || p.ToB[a] != b || !p.A.IsOp(a) {
			return Outcome{Kind: OtherShape, A: form.None, B: b}
		}
	}
	for _, a := range p.A.Ops {
		if b := p.ToB[a]; b == form.None || p.ToA[b] != a || !p.B.IsOp(b) || !p.sameOperation(a, b) {
			return p.failAt(OtherShape, a)
		}
	}
	return passed
}

func (p *proof) sameOperation(a, b int32) bool {
	x, y := &p.A.Code[a], &p.B.Code[b]
	if p.anyCachePolicy {
		x, y = shape.WithoutCachePolicy(x), shape.WithoutCachePolicy(y)
	}
	relocations := p.A.RelocationsOf(a)
	if x.Platform != y.Platform || !shape.Same(x, y, p.Orders[a]) || !slices.Equal(relocations, p.B.RelocationsOf(b)) {
		return false
	}
	if shape.ListsDiffer(p.A.Graph, p.B.Graph, a, b) {
		return false
	}
	// A patched immediate has another value than the one that its shape was taken from.
	for i := range x.Src {
		if len(relocations) > 0 && x.Src[i].Kind == decode.Immediate && x.Src[i] != y.Src[i] {
			return false
		}
	}
	ours, theirs := intended(p.A.Accesses(a)), intended(p.B.Accesses(b))
	if len(ours) != len(theirs) || p.A.Facts[a].Effect != p.B.Facts[b].Effect || p.A.Facts[a].Spaces != p.B.Facts[b].Spaces {
		return false
	}
	// What an operation writes in unknown places may depend on where its result is, as a callee's return does.
	pinned := slices.ContainsFunc(ours, func(a flow.Access) bool { return a.IsWrite() && a.Traits&flow.Anywhere != 0 })
	for n, access := range ours {
		other, ok := counterpart(ours, theirs, n, p.Orders[a])
		if !access.IsWrite() && selfOverlap(x, ours, access) != selfOverlap(y, theirs, other) {
			return false
		}
		if access.Traits&flow.Anywhere == 0 && !(pinned && access.Role == flow.Dst) {
			access.Start = other.Start
		}
		if access.Role = other.Role; !ok || access != other {
			return false
		}
	}
	return true
}

// intended leaves out the incidental writes. They need to agree only where a claim comes to them.
func intended(accesses []flow.Access) []flow.Access {
	if n := slices.IndexFunc(accesses, func(a flow.Access) bool { return a.Traits&flow.Incidental != 0 }); n >= 0 {
		return accesses[:n]
	}
	return accesses
}

// selfOverlap gives 1 + how far into the destination's first half a source's second
// half ends, or 0 if they are apart. An instruction that is wider than a register
// may run in two passes, of which the second then reads what the first wrote.
func selfOverlap(in *decode.Instruction, accesses []flow.Access, read flow.Access) int {
	at := slices.IndexFunc(accesses, func(a flow.Access) bool { return a.Role == flow.Dst })
	if at < 0 || in.Op == decode.Send || in.Op == decode.Sendc || read.Traits&flow.Anywhere != 0 {
		return 0
	}
	dst := accesses[at]
	written, span := dst.End()-int(dst.Start), read.End()-int(read.Start)
	if max(written, span) <= in.Platform.RegisterSize() || int(read.Start)+span/2 >= int(dst.Start)+written/2 || read.End() <= int(dst.Start) {
		return 0
	}
	return 1 + read.End() - int(dst.Start)
}

// counterpart gives the access among theirs that plays the part of ours[n].
func counterpart(ours, theirs []flow.Access, n int, order shape.Order) (flow.Access, bool) {
	role := order.Role(ours[n].Role)
	if order != shape.Straight {
		n -= slices.IndexFunc(ours, func(a flow.Access) bool { return a.Role == ours[n].Role })
		first := slices.IndexFunc(theirs, func(a flow.Access) bool { return a.Role == role })
		if n += first; first < 0 || n >= len(theirs) {
			return flow.Access{}, false
		}
	}
	return theirs[n], theirs[n].Role == role
}
