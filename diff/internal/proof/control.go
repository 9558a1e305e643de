package proof

import (
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// sameFlow confirms that the kernels have one control flow: paired operations lie in
// corresponding blocks, whose edges and labels lead to corresponding blocks. Two
// runs that compute the same values then take corresponding paths.
func (p *proof) sameFlow() Outcome {
	if len(p.A.Opaque) > 0 {
		return Outcome{Kind: UnknownFlow, A: p.A.Opaque[0].At, B: p.ToB[p.A.Opaque[0].At], Why: p.A.Opaque[0].Why}
	}
	if len(p.B.Opaque) > 0 {
		return Outcome{Kind: UnknownFlow, A: p.ToA[p.B.Opaque[0].At], B: p.B.Opaque[0].At, Why: p.B.Opaque[0].Why}
	}
	if n := slices.IndexFunc(p.A.Ops, func(a int32) bool { return readsExceptions(&p.A.Code[a]) }); n >= 0 {
		return Outcome{Kind: UnknownFlow, A: p.A.Ops[n], B: p.ToB[p.A.Ops[n]], Why: "it reads the record of float exceptions, which is not followed"}
	}
	if outcome := p.pairBlocks(); !outcome.Passed {
		return outcome
	}
	blocks := p.blocks
	fixedOrder, fixedPlaces := layoutMatters(p.A)
	for n, block := range p.A.Blocks {
		a, other := block.Last(), &p.B.Blocks[blocks[n]]
		moved := fixedOrder && blocks[n] != int32(n) || fixedPlaces && !p.samePlace(&block, other)
		if moved || !sameSuccessors(blocks, block.Succs, other.Succs) || !p.sameLandings(a) {
			return p.failAt(OtherFlow, a)
		}
	}
	if !slices.EqualFunc(p.A.Roots, p.B.Roots, func(a, b int32) bool { return blocks[p.A.BlockOf[a]] == p.B.BlockOf[b] }) {
		return Outcome{Kind: OtherFlow, A: form.None, B: form.None}
	}
	return passed
}

// readsExceptions reports whether in may read sr0.1, to which every channel of every float operation adds.
func readsExceptions(in *decode.Instruction) bool {
	const start, end = 4, 8
	return slices.ContainsFunc(in.Src[:], func(src decode.Operand) bool {
		isScalar := in.ExecSize == 1 || flow.SourceStep(src.Region, in.ExecSize) == 0
		return src.Kind == decode.Direct && src.File == decode.FileSR && src.Offset < end && (int(src.Offset)+src.Type.Bits()/8 > start || !isScalar)
	})
}

// pairBlocks confirms that no operation has left its block.
func (p *proof) pairBlocks() Outcome {
	blocks := make([]int32, len(p.A.Blocks)+1)
	p.blocks, p.blocksOfB = blocks, make([]int32, len(p.B.Blocks)+1)
	p.blocksOfB[len(p.B.Blocks)] = int32(len(p.A.Blocks))
	blocks[len(p.A.Blocks)] = int32(len(p.B.Blocks))
	for n, block := range p.A.Blocks {
		blocks[n] = p.B.BlockAt(p.ToB[block.Last()])
		p.blocksOfB[blocks[n]] = int32(n)
		for _, a := range block.Ops {
			if p.B.BlockAt(p.ToB[a]) != blocks[n] {
				return p.failAt(OtherFlow, a)
			}
		}
		if len(block.Ops) != len(p.B.Blocks[blocks[n]].Ops) {
			return p.failAt(OtherFlow, block.Last())
		}
	}
	return passed
}

// layoutMatters reports whether the order of the blocks has a meaning, as it has
// for waiting channels, return addresses and code that nothing seems to reach,
// and whether even their offsets have, as for a call by a computed distance or an
// address within the code that the loader fills in.
func layoutMatters(o *form.Outline) (order, places bool) {
	places = slices.ContainsFunc(o.Kernel.Relocations, func(r decode.Relocation) bool { return strings.HasPrefix(r.Symbol, ".text") })
	for n, block := range o.Blocks {
		in := &o.Code[block.Last()]
		order = order || o.Facts[block.Last()].Effect == flow.Branch && in.Op != decode.Jmpi || n > 0 && len(block.Preds) == 0
		places = places || in.Op == decode.Call && in.Src[0].Kind != decode.Label
	}
	return order, places
}

func (p *proof) samePlace(a, b *form.Block) bool {
	start := func(o *form.Outline, block *form.Block) uint32 { return o.Code[o.Graph.Blocks[block.Origin].Start].PC }
	isBranch := p.A.Facts[a.Last()].Effect == flow.Branch
	return start(p.A, a) == start(p.B, b) && (!isBranch || p.A.Code[a.Last()].PC == p.B.Code[b.Last()].PC)
}

func sameSuccessors(blocks, ours, theirs []int32) bool {
	if len(ours) != len(theirs) {
		return false
	}
	for n, next := range ours {
		if blocks[next] != theirs[n] && !slices.Contains(theirs, blocks[next]) {
			return false
		}
	}
	return true
}

// sameLandings confirms that each label, and each distance into a jump table,
// leads to corresponding blocks.
func (p *proof) sameLandings(a int32) bool {
	b, blocks := p.ToB[a], p.blocks
	for src := range p.A.Code[a].Src {
		ours, known := p.A.Landing(a, src)
		theirs, alsoKnown := p.B.Landing(b, src)
		if known != alsoKnown || known && blocks[ours] != theirs || !known && p.A.Code[a].Src[src].Kind == decode.Label && p.A.Code[a].Src[src] != p.B.Code[b].Src[src] {
			return false
		}
	}
	return slices.EqualFunc(p.A.TableOf(a), p.B.TableOf(b), func(ours, theirs int32) bool {
		return p.A.Code[ours].PC-p.A.Code[a].PC == p.B.Code[theirs].PC-p.B.Code[b].PC && blocks[p.A.BlockAt(ours)] == p.B.BlockAt(theirs)
	})
}
