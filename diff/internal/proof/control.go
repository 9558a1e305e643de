package proof

import (
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// checkFlow confirms that the kernels have one control flow. It returns B's
// part for each of A's, and for the end of the code.
func checkFlow(p *form.Pairing) ([]int32, *Gap) {
	if len(p.A.Opaque) > 0 {
		return nil, &Gap{Kind: UnknownFlow, A: p.A.Opaque[0].At, B: p.ToB[p.A.Opaque[0].At], Why: p.A.Opaque[0].Why}
	}
	if len(p.B.Opaque) > 0 {
		return nil, &Gap{Kind: UnknownFlow, A: p.ToA[p.B.Opaque[0].At], B: p.B.Opaque[0].At, Why: p.B.Opaque[0].Why}
	}
	parts, gap := pairParts(p)
	if gap != nil {
		return nil, gap
	}
	fixedOrder, fixedPlaces := layoutMatters(p.A)
	for n, part := range p.A.Parts {
		a, other := part.Last(), &p.B.Parts[parts[n]]
		moved := fixedOrder && parts[n] != int32(n) || fixedPlaces && !samePlace(p, &part, other)
		if moved || !sameSuccessors(parts, part.Succs, other.Succs) || !sameLandings(p, parts, a) {
			return nil, gapAt(p, OtherFlow, a)
		}
	}
	if !slices.EqualFunc(p.A.Roots, p.B.Roots, func(a, b int32) bool { return parts[p.A.PartOf[a]] == p.B.PartOf[b] }) {
		return nil, &Gap{Kind: OtherFlow, A: form.None, B: form.None}
	}
	return parts, nil
}

// pairParts confirms that no step has left its part.
func pairParts(p *form.Pairing) ([]int32, *Gap) {
	parts := make([]int32, len(p.A.Parts)+1)
	parts[len(p.A.Parts)] = int32(len(p.B.Parts))
	for n, part := range p.A.Parts {
		parts[n] = p.B.PartAt(p.ToB[part.Last()])
		for _, a := range part.Steps {
			if p.B.PartAt(p.ToB[a]) != parts[n] {
				return nil, gapAt(p, OtherFlow, a)
			}
		}
		if len(part.Steps) != len(p.B.Parts[parts[n]].Steps) {
			return nil, gapAt(p, OtherFlow, part.Last())
		}
	}
	return parts, nil
}

// layoutMatters reports whether the order of the parts has a meaning, as it has
// for waiting channels, return addresses and code that nothing seems to reach,
// and whether even their offsets have, as for a call by a computed distance or an
// address within the code that the loader fills in.
func layoutMatters(o *form.Outline) (order, places bool) {
	places = slices.ContainsFunc(o.Kernel.Relocations, func(r decode.Relocation) bool { return strings.HasPrefix(r.Symbol, ".text") })
	for n, part := range o.Parts {
		in := &o.Code[part.Last()]
		order = order || o.Facts[part.Last()].Effect == flow.Branch && in.Op != decode.Jmpi || n > 0 && len(part.Preds) == 0
		places = places || in.Op == decode.Call && in.Src[0].Kind != decode.Label
	}
	return order, places
}

func samePlace(p *form.Pairing, a, b *form.Part) bool {
	start := func(o *form.Outline, part *form.Part) uint32 { return o.Code[o.Blocks[part.Block].Start].PC }
	isBranch := p.A.Facts[a.Last()].Effect == flow.Branch
	return start(p.A, a) == start(p.B, b) && (!isBranch || p.A.Code[a.Last()].PC == p.B.Code[b.Last()].PC)
}

func sameSuccessors(parts, ours, theirs []int32) bool {
	if len(ours) != len(theirs) {
		return false
	}
	for n, next := range ours {
		if parts[next] != theirs[n] && !slices.Contains(theirs, parts[next]) {
			return false
		}
	}
	return true
}

// sameLandings confirms that each label, and each distance into a jump table,
// leads to corresponding parts.
func sameLandings(p *form.Pairing, parts []int32, a int32) bool {
	b := p.ToB[a]
	for src := range p.A.Code[a].Src {
		ours, known := p.A.Landing(a, src)
		theirs, alsoKnown := p.B.Landing(b, src)
		if known != alsoKnown || known && parts[ours] != theirs || !known && p.A.Code[a].Src[src].Kind == decode.Label && p.A.Code[a].Src[src] != p.B.Code[b].Src[src] {
			return false
		}
	}
	return slices.EqualFunc(p.A.TableOf(a), p.B.TableOf(b), func(ours, theirs int32) bool {
		return p.A.Code[ours].PC-p.A.Code[a].PC == p.B.Code[theirs].PC-p.B.Code[b].PC && parts[p.A.PartAt(ours)] == p.B.PartAt(theirs)
	})
}
