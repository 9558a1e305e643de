package form

import "github.com/xeisa/xeisa/internal/flow"

// None stands for an instruction that has no counterpart.
const None = -1

// Pairing is a proposed correspondence between the steps of two kernels.
type Pairing struct {
	A, B     *Outline
	ToB, ToA []int32 // by instruction
	Orders   []Order // by instruction of A
}

// NewPairing returns the pairing in which nothing is paired.
func NewPairing(a, b *Outline) *Pairing {
	p := &Pairing{A: a, B: b, ToB: make([]int32, len(a.Code)), ToA: make([]int32, len(b.Code)), Orders: make([]Order, len(a.Code))}
	for i := range p.ToB {
		p.ToB[i], p.Orders[i] = None, Straight
	}
	for i := range p.ToA {
		p.ToA[i] = None
	}
	return p
}

// Pair makes a and b each other's counterpart.
func (p *Pairing) Pair(a, b int32) { p.ToB[a], p.ToA[b] = b, a }

// SameLinks reports whether the links of A and those of B correspond, one by one and in order.
func (p *Pairing) SameLinks(ours, theirs []flow.Link) bool {
	if len(ours) != len(theirs) {
		return false
	}
	for n := range ours {
		x, y := &ours[n], &theirs[n]
		if x.Instr == flow.Entry || y.Instr == flow.Entry {
			if *x != *y {
				return false
			}
		} else if p.ToB[x.Instr] != y.Instr || x.Route != y.Route {
			return false
		}
	}
	return true
}

// Mirror returns the same pairing, seen from B.
func (p *Pairing) Mirror() *Pairing {
	m := NewPairing(p.B, p.A)
	for a, b := range p.ToB {
		if b != None {
			m.Pair(b, int32(a))
			m.Orders[b] = p.Orders[a].Inverse()
		}
	}
	return m
}
