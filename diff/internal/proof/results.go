package proof

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/shape"
)

// SameResults is Equivalent but for what touches no value: cache policy,
// prefetches, moves to null, and operations whose results nothing reads.
//
// It leaves out every operation without an effect that has no like in the other
// kernel, and those of A that are named as moved. Nothing need show that they are
// dead: a claim that comes to a write by one of them fails.
func SameResults(pairing *form.Pairing, moved []int32) Outcome {
	whole := &proof{Pairing: pairing, anyCachePolicy: true}
	// Where execution runs off the end, as in a fragment, any register may be a result.
	whole.unreadIsFree = endsItself(pairing.A) && endsItself(pairing.B)
	outA, outB := make([]bool, len(pairing.ToB)), make([]bool, len(pairing.ToA))
	for _, a := range moved {
		outA[a] = whole.isDispensable(pairing.A, a)
	}
	for _, b := range pairing.B.Ops {
		outB[b] = pairing.ToA[b] == form.None && whole.isDispensable(pairing.B, b)
	}
	for _, a := range pairing.A.Ops {
		b := pairing.ToB[a]
		unlike := outA[a] || b == form.None || touchesNoValue(pairing.A, a) || !whole.sameOperation(a, b)
		if outA[a] = unlike && whole.isDispensable(pairing.A, a); b != form.None {
			outB[b] = unlike && whole.isDispensable(pairing.B, b)
		}
	}
	whole.Pairing = pairing.Without(outA, outB)
	return whole.run()
}

func touchesNoValue(o *form.Outline, i int32) bool {
	return o.Facts[i].Effect == flow.Prefetch && !shape.Invalidates(o.Message(i)) || o.Facts[i].Effect == flow.Pure && shape.Discards(&o.Code[i])
}

func (p *proof) isDispensable(o *form.Outline, i int32) bool {
	return !o.Code[i].Options.Has(decode.Breakpoint) && (touchesNoValue(o, i) || p.unreadIsFree && o.Facts[i].Effect == flow.Pure)
}

// endsItself reports whether a kernel's last operation ends the thread or goes elsewhere, and no branch leads past it.
func endsItself(o *form.Outline) bool {
	if len(o.Ops) == 0 {
		return false
	}
	for _, block := range o.Blocks {
		for src, operand := range o.Code[block.Last()].Src {
			if to, known := o.Landing(block.Last(), src); operand.Kind == decode.Label && (!known || int(to) == len(o.Blocks)) {
				return false
			}
		}
	}
	last := o.Ops[len(o.Ops)-1]
	in := &o.Code[last]
	return (o.Facts[last].Effect == flow.End || in.Op == decode.Ret || in.Op == decode.Jmpi) && in.Predicate.Control == decode.PredicateNone
}
