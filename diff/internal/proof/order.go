package proof

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// sameOrder confirms that effects keep their order within each block. Effects
// conflict if one writes a resource that the other uses. Going through A in
// order, an effect has crossed another if the counterpart of one that it
// conflicts with, and that came before it, comes after its own.
func (p *proof) sameOrder() Outcome {
	for _, block := range p.A.Blocks {
		if crossed := Crossings(p.Pairing, block.Ops); len(crossed) > 0 {
			return p.failAt(OtherOrder, crossed[0].Late)
		}
	}
	return passed
}

// Crossing is two operations of A that must keep their order, and do not in B.
type Crossing struct{ Early, Late int32 }

// Operations are ordered as if they read and wrote these resources: the three kinds
// of memory; the thread's own state, which every operation reads; and the way that
// the execution mask works, which those without (W) read.
const (
	resourceCount = 5
	threadState   = flow.AllSpaces + 1
	maskMode      = threadState << 1
)

// Crossings finds the effects among the given operations of A whose counterparts
// come in another order. Unpaired operations are passed over.
func Crossings(p *form.Pairing, ops []int32) []Crossing {
	var crossings []Crossing
	// For each resource, the counterpart that comes last in B among its writers and its users so far.
	lastWriter := [resourceCount]int32{form.None, form.None, form.None, form.None, form.None}
	lastUser := lastWriter
	for _, a := range ops {
		b := p.ToB[a]
		if b == form.None {
			continue
		}
		reads, writes := resources(p.A, a)
		passed := int32(form.None)
		for used := uint8(reads | writes); used != 0; used &= used - 1 {
			r := bits.TrailingZeros8(used)
			if writes>>r&1 != 0 {
				passed = max(passed, lastUser[r])
				lastWriter[r] = max(lastWriter[r], b)
			}
			passed = max(passed, lastWriter[r])
			lastUser[r] = max(lastUser[r], b)
		}
		if passed > b {
			crossings = append(crossings, Crossing{Early: p.ToA[passed], Late: a})
		}
	}
	return crossings
}

func resources(o *form.Outline, i int32) (reads, writes flow.Spaces) {
	facts := &o.Facts[i]
	switch facts.Effect {
	case flow.Load, flow.Prefetch:
		reads = facts.Spaces
	case flow.Store, flow.Atomic:
		writes = facts.Spaces
	case flow.Fence, flow.Barrier, flow.Volatile:
		writes = flow.AllSpaces
	case flow.Branch, flow.End:
		writes = flow.AllSpaces | threadState
	}
	in := &o.Code[i]
	if writesState(in) || in.Options.Has(decode.Breakpoint) || in.Src[0].File == decode.FileTM || in.Src[1].File == decode.FileTM {
		writes = flow.AllSpaces | threadState
	}
	if flow.MaySwitchMasking(in) {
		writes |= maskMode
	}
	if !in.Options.Has(decode.NoMask) {
		reads |= maskMode
	}
	return reads | threadState, writes
}

// writesState reports whether in writes a register that may alter how any
// later instruction runs. The float modes in cr0.0 are in the footprints.
func writesState(in *decode.Instruction) bool {
	switch in.Dst.File {
	case decode.FileNull, decode.FileGRF, decode.FileA, decode.FileAcc, decode.FileMME, decode.FileFlag:
		return false
	case decode.FileCR:
		return in.Dst.Offset != 0
	}
	return true
}
