// Package proof decides whether a pairing shows two kernels to compute the
// same. It trusts the footprints and edges of package flow and the shapes of
// package form, and nothing that the matcher did. docs/equivalence.md states
// what it assumes.
//
// The proof has four parts: paired steps have one shape; parts and branches
// correspond; effects keep their order; and each byte that is read comes, on
// every path, from paired writes.
package proof

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// Gap is the place where a proof fails.
type Gap struct {
	Kind GapKind
	A, B int32     // the instruction in each kernel, or form.None
	Role flow.Role // of A's read, for OtherValue
	// Why explains an UnknownFlow.
	Why string
}

// GapKind is the way in which a proof fails.
type GapKind uint8

// The kinds of gap.
const (
	OtherShape GapKind = iota
	OtherFlow
	UnknownFlow
	OtherOrder
	OtherValue
	OutOfWork
)

// Check returns nil if the pairing proves its kernels equivalent, given that
// each waits for its own dependencies, and otherwise the first gap.
func Check(p *form.Pairing) *Gap {
	if gap := checkShapes(p); gap != nil {
		return gap
	}
	parts, gap := checkFlow(p)
	if gap != nil {
		return gap
	}
	for _, part := range p.A.Parts {
		if crossed := Crossings(p, part.Steps); len(crossed) > 0 {
			return gapAt(p, OtherOrder, crossed[0].Late)
		}
	}
	return checkValues(p, parts)
}

func gapAt(p *form.Pairing, kind GapKind, a int32) *Gap { return &Gap{Kind: kind, A: a, B: p.ToB[a]} }

// checkShapes confirms that steps are paired one to one, with their like.
func checkShapes(p *form.Pairing) *Gap {
	for _, b := range p.B.Steps {
		if a := p.ToA[b]; a == form.None || p.ToB[a] != b || !p.A.IsStep(a) {
			return &Gap{Kind: OtherShape, A: form.None, B: b}
		}
	}
	for _, a := range p.A.Steps {
		if b := p.ToB[a]; b == form.None || p.ToA[b] != a || !p.B.IsStep(b) || !sameStep(p, a, b) {
			return gapAt(p, OtherShape, a)
		}
	}
	return nil
}

func sameStep(p *form.Pairing, a, b int32) bool {
	x, y := &p.A.Code[a], &p.B.Code[b]
	relocations := p.A.RelocationsOf(a)
	if x.Platform != y.Platform || !form.Same(x, y, p.Orders[a]) || !slices.Equal(relocations, p.B.RelocationsOf(b)) {
		return false
	}
	// A patched immediate has another value than the one that its shape was taken from.
	for i := range x.Src {
		if len(relocations) > 0 && x.Src[i].Kind == decode.Immediate && x.Src[i] != y.Src[i] {
			return false
		}
	}
	ours, theirs := p.A.Accesses(a), p.B.Accesses(b)
	if len(ours) != len(theirs) || p.A.Facts[a].Effect != p.B.Facts[b].Effect || p.A.Facts[a].Spaces != p.B.Facts[b].Spaces {
		return false
	}
	if p.Orders[a] == form.Straight && flow.SameAccesses(ours, theirs) {
		return true
	}
	// What a step writes in unknown places may depend on where its result is, as a callee's return does.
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
func counterpart(ours, theirs []flow.Access, n int, order form.Order) (flow.Access, bool) {
	role := order.Role(ours[n].Role)
	if order != form.Straight {
		n -= slices.IndexFunc(ours, func(a flow.Access) bool { return a.Role == ours[n].Role })
		first := slices.IndexFunc(theirs, func(a flow.Access) bool { return a.Role == role })
		if n += first; first < 0 || n >= len(theirs) {
			return flow.Access{}, false
		}
	}
	return theirs[n], theirs[n].Role == role
}
