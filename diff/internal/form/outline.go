package form

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Outline is a kernel without its filler and waits. What remains are its
// steps, and the blocks that have any are its parts.
type Outline struct {
	*flow.Graph
	Steps []int32
	Parts []Part
	// PartOf gives, for each block, the first part that running it leads to.
	// That is len(Parts) where the code runs out.
	PartOf []int32
}

// Part is a block that has steps.
type Part struct {
	Steps        []int32
	Succs, Preds []int32 // parts, without repeats
	Block        int32
}

// Last returns the part's last step, which is its branch if it has one.
func (p *Part) Last() int32 { return p.Steps[len(p.Steps)-1] }

// NewOutline finds the steps and parts of g.
func NewOutline(g *flow.Graph) *Outline {
	o := &Outline{Graph: g, Steps: make([]int32, 0, len(g.Code)), Parts: make([]Part, 0, len(g.Blocks)), PartOf: make([]int32, len(g.Blocks))}
	for b, block := range g.Blocks {
		o.PartOf[b] = int32(len(o.Parts))
		first := len(o.Steps)
		for i := block.Start; i < block.End; i++ {
			if o.IsStep(i) {
				o.Steps = append(o.Steps, i)
			}
		}
		if len(o.Steps) > first {
			o.Parts = append(o.Parts, Part{Steps: o.Steps[first:], Block: int32(b)})
		}
	}
	o.connect()
	return o
}

func (o *Outline) connect() {
	succs := make([]int32, 0, 2*len(o.Parts))
	lastPred, predCount := make([]int32, len(o.Parts)), make([]int32, len(o.Parts))
	for p := range o.Parts {
		first := len(succs)
		for _, block := range o.Blocks[o.Parts[p].Block].Succs {
			if next := o.PartOf[block]; int(next) < len(o.Parts) && lastPred[next] != int32(p)+1 {
				lastPred[next], succs = int32(p)+1, append(succs, next)
				predCount[next]++
			}
		}
		o.Parts[p].Succs = slices.Clip(succs[first:])
	}
	preds := make([]int32, len(succs))
	for p, n := range predCount {
		o.Parts[p].Preds, preds = preds[:0:n], preds[n:]
	}
	for p := range o.Parts {
		for _, next := range o.Parts[p].Succs {
			o.Parts[next].Preds = append(o.Parts[next].Preds, int32(p))
		}
	}
}

// IsStep reports whether instruction i is neither filler nor a mere wait.
func (o *Outline) IsStep(i int32) bool {
	facts := &o.Facts[i]
	return !facts.Filler && (facts.Effect != flow.Wait || o.Code[i].Options.Has(decode.Breakpoint))
}

// PartAt gives the part that running instruction i, or the end of the code, leads to.
func (o *Outline) PartAt(i int32) int32 {
	if int(i) >= len(o.Code) {
		return int32(len(o.Parts))
	}
	return o.PartOf[o.Facts[i].Block]
}

// Landing gives the part where source src of instruction i lands, if it is a label.
func (o *Outline) Landing(i int32, src int) (int32, bool) {
	if o.Code[i].Src[src].Kind != decode.Label {
		return 0, false
	}
	target, ok := o.Target(i, src)
	return o.PartAt(target), ok
}

// RelocationsOf returns the relocations of instruction i, without their PC.
func (o *Outline) RelocationsOf(i int32) []decode.Relocation {
	if len(o.Kernel.Relocations) == 0 {
		return nil
	}
	return o.findRelocations(i)
}

func (o *Outline) findRelocations(i int32) []decode.Relocation {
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
