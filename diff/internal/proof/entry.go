package proof

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
)

// holdsOnEntry checks a claim where execution may begin. Inputs compare by
// position, and any undefined byte matches any other.
func (v *prover) holdsOnEntry(c *claim) bool {
	switch kind := v.starts[c.block].kind; {
	case kind == noEntry || c.shift == 0:
		return true
	case kind == callEntry:
		return false
	}
	return c.mask&(v.writesA.Inputs(int(c.cellA))|c.toA(v.writesB.Inputs(int(c.cellB)))) == 0
}

// start says how execution can come to a block.
type start struct {
	kind  entryKind
	preds []int32
}

type entryKind uint8

const (
	noEntry     entryKind = iota
	threadEntry           // a thread may begin here
	callEntry             // unknown code may come here, so every register is an input
)

func findStarts(o *form.Outline) []start {
	starts := make([]start, len(o.Blocks)+1)
	for n, root := range o.Roots {
		kind := threadEntry
		if n > 0 && o.Kernel.Entries[n-1].Function {
			kind = callEntry
		}
		starts[o.BlockOf[root]].kind = max(starts[o.BlockOf[root]].kind, kind)
	}
	callsUnknown := slices.ContainsFunc(o.Blocks, func(block form.Block) bool {
		in := &o.Code[block.Last()]
		return in.Op == decode.Calla || in.Op == decode.Call && in.Src[0].Kind != decode.Label
	})
	for n, block := range o.Blocks {
		starts[n].preds = block.Preds
		if len(block.Preds) > 0 || starts[n].kind != noEntry {
			continue
		}
		// Code is not excused for looking unreachable.
		if starts[n].preds = []int32{int32(n) - 1}; callsUnknown {
			starts[n] = start{kind: callEntry}
		}
	}
	return starts
}
