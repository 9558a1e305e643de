package shape

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Order says that source i of one instruction is source Order[i] of another.
type Order [3]uint8

// Straight is the order that moves nothing.
var Straight = Order{0, 1, 2}

var allOrders = [...]Order{{1, 0, 2}, {0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// Inverse is the order that leads back.
func (o Order) Inverse() Order {
	var back Order
	for from, to := range o {
		back[to] = uint8(from)
	}
	return back
}

// Role gives the other instruction's role for an access of this one.
func (o Order) Role(role flow.Role) flow.Role {
	if role <= flow.Src2 {
		return flow.Role(o[role])
	}
	return role
}

// Commuting gives the range of sources, from first up to end, that may trade
// places without changing the result, once Traded has adjusted the rest. It is
// empty when none may.
func Commuting(in *decode.Instruction) (first, end int) {
	a, b, c := &in.Src[0], &in.Src[1], &in.Src[2]
	if a.Kind == decode.Indirect || b.Kind == decode.Indirect {
		return 0, 0
	}
	switch in.Op {
	case decode.Add, decode.And, decode.Or, decode.Xor, decode.Avg, decode.Addc:
		return 0, 2
	case decode.Add3:
		return 0, 3
	case decode.Cmp:
		if mirrored[in.Condition] != decode.ConditionNone {
			return 0, 2
		}
	case decode.Sel:
		isMinOrMax := in.Predicate.Control == decode.PredicateNone && (in.Condition == decode.ConditionLT || in.Condition == decode.ConditionGE)
		isChoice := in.Predicate.Control == decode.PredicateSeq && in.Condition == decode.ConditionNone
		// Of floats, min and max tell their sources apart by a zero's sign.
		if a.Type == b.Type && (isChoice || isMinOrMax && !a.Type.IsFloat()) {
			return 0, 2
		}
	case decode.Mul:
		if factorsCommute(in, a, b) {
			return 0, 2
		}
	case decode.Mad:
		if factorsCommute(in, b, c) {
			return 1, 3
		}
	}
	return 0, 0
}

// mirrored has the condition that says the same of traded sources.
var mirrored = [256]decode.Condition{
	decode.ConditionEQ: decode.ConditionEQ, decode.ConditionNE: decode.ConditionNE,
	decode.ConditionLT: decode.ConditionGT, decode.ConditionGT: decode.ConditionLT,
	decode.ConditionLE: decode.ConditionGE, decode.ConditionGE: decode.ConditionLE,
}

// Traded adjusts in for sources that have traded places: a comparison is mirrored, and a choice inverted.
func Traded(in *decode.Instruction) {
	if in.Op == decode.Cmp {
		in.Condition = mirrored[in.Condition]
	} else if in.Op == decode.Sel && in.Predicate.Control != decode.PredicateNone {
		in.Predicate.Invert = !in.Predicate.Invert
	}
}

// factorsCommute allows for the integer multiplier, which may read only 16 bits
// of its second factor.
func factorsCommute(in *decode.Instruction, x, y *decode.Operand) bool {
	if x.Type.IsFloat() || y.Type.IsFloat() {
		return x.Type == y.Type
	}
	whole := in.Op == decode.Mul && in.Platform != decode.XeHPG && in.Dst.Type.Bits() == 64 && in.Dst.File == decode.FileGRF && !in.Options.Has(decode.AccWrEn)
	return x.Type.Bits() == y.Type.Bits() && (x.Type.Bits() <= 16 || x.Type.Bits() == 32 && whole)
}

// Orders lists the orders that leave the result of in as it is, Straight among them.
func Orders(in *decode.Instruction) []Order {
	switch first, end := Commuting(in); {
	case end-first == 3:
		return allOrders[:]
	case end == 2:
		return allOrders[0:2]
	case end == 3:
		return allOrders[1:3]
	}
	return allOrders[1:2]
}

// Same reports whether a and b have one shape once a's sources are put in order.
func Same(a, b *decode.Instruction, order Order) bool {
	x, y := OfBoth(a, b)
	if order != Straight {
		first, end := Commuting(a)
		otherFirst, otherEnd := Commuting(b)
		for from, to := range order {
			if int(to) != from && (from < max(first, otherFirst) || from >= min(end, otherEnd)) {
				return false
			}
		}
		y.Src = [3]decode.Operand{y.Src[order[0]], y.Src[order[1]], y.Src[order[2]]}
		Traded(&y)
	}
	return x == y
}
