// Package form is what the matcher and the proof share: the outline of a
// kernel, and a pairing of two outlines. The proof trusts the outlines.
package form

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Outline is a kernel without its filler and waits. What remains are its
// operations, and the blocks that have any.
type Outline struct {
	*flow.Graph
	Ops    []int32
	Blocks []Block // in place of the graph's
	// BlockOf gives, for each of the graph's blocks, the first of the outline's
	// that running it leads to. That is len(Blocks) where the code runs out.
	BlockOf []int32

	leftOut []bool // by instruction, or nil
}

// Block is a block of the graph that has operations.
type Block struct {
	Ops          []int32
	Succs, Preds []int32 // without repeats, and Preds in ascending order
	Origin       int32   // among the graph's blocks
	// Start and End take in the instructions before it that belong to no other.
	Start, End int32
}

// Last returns the block's last operation, which is its branch if it has one.
func (p *Block) Last() int32 { return p.Ops[len(p.Ops)-1] }

// NewOutline finds the operations and blocks of g.
func NewOutline(g *flow.Graph) *Outline { return newOutline(g, nil) }

func newOutline(g *flow.Graph, leftOut []bool) *Outline {
	var start int32
	o := &Outline{Graph: g, leftOut: leftOut, Ops: make([]int32, 0, len(g.Code)), Blocks: make([]Block, 0, len(g.Blocks)), BlockOf: make([]int32, len(g.Blocks))}
	for b, block := range g.Blocks {
		o.BlockOf[b] = int32(len(o.Blocks))
		first := len(o.Ops)
		for i := block.Start; i < block.End; i++ {
			if o.IsOp(i) {
				o.Ops = append(o.Ops, i)
			}
		}
		if len(o.Ops) > first {
			o.Blocks = append(o.Blocks, Block{Ops: o.Ops[first:], Origin: int32(b), Start: start, End: block.End})
			start = block.End
		}
	}
	o.connect()
	return o
}

func (o *Outline) connect() {
	for n := range int32(len(o.Blocks)) {
		for _, succ := range o.Graph.Blocks[o.Blocks[n].Origin].Succs {
			next := o.BlockOf[succ]
			if int(next) == len(o.Blocks) {
				continue
			}
			if preds := o.Blocks[next].Preds; len(preds) == 0 || preds[len(preds)-1] != n {
				o.Blocks[n].Succs, o.Blocks[next].Preds = append(o.Blocks[n].Succs, next), append(preds, n)
			}
		}
	}
}

// IsOp reports whether instruction i is neither filler nor a mere wait.
func (o *Outline) IsOp(i int32) bool {
	facts := &o.Facts[i]
	return (o.leftOut == nil || !o.leftOut[i]) && !facts.Filler && (facts.Effect != flow.Wait || o.Code[i].Options.Has(decode.Breakpoint))
}

// BlockAt gives the block that running instruction i, or the end of the code, leads to.
func (o *Outline) BlockAt(i int32) int32 {
	if int(i) >= len(o.Code) {
		return int32(len(o.Blocks))
	}
	return o.BlockOf[o.Facts[i].Block]
}

// EdgesToCode numbers the edges out of one of the graph's blocks that lead to some operation.
func (o *Outline) EdgesToCode(b int32) (edges []int) {
	for n, next := range o.Graph.Blocks[b].Succs {
		if int(o.BlockOf[next]) < len(o.Blocks) {
			edges = append(edges, n)
		}
	}
	return edges
}

// Landing gives the block where source src of instruction i lands, if it is a label.
func (o *Outline) Landing(i int32, src int) (int32, bool) {
	if o.Code[i].Src[src].Kind != decode.Label {
		return 0, false
	}
	target, ok := o.Target(i, src)
	return o.BlockAt(target), ok
}

// RelocationsOf returns the relocations of instruction i, without their PC.
func (o *Outline) RelocationsOf(i int32) []decode.Relocation {
	all, in := o.Kernel.Relocations, &o.Code[i]
	first, _ := slices.BinarySearchFunc(all, in.PC, func(r decode.Relocation, pc uint32) int { return int(int64(r.PC) - int64(pc)) })
	var own []decode.Relocation
	for _, r := range all[first:] {
		if r.PC >= in.PC+uint32(in.Size) {
			break
		}
		r.PC -= in.PC
		own = append(own, r)
	}
	return own
}

// TableOf returns the entries of the jump table that instruction i jumps into, if any.
func (o *Outline) TableOf(i int32) []int32 {
	if n, ok := slices.BinarySearchFunc(o.Tables, i, func(t flow.JumpTable, i int32) int { return int(t.Jump - i) }); ok {
		return o.Tables[n].Entries
	}
	return nil
}
