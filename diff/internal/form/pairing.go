package form

import (
	"slices"

	"github.com/xeisa/xeisa/internal/shape"
)

// None stands for an instruction that has no counterpart.
const None = -1

// Pairing is a proposed correspondence between the operations of two kernels.
type Pairing struct {
	A, B     *Outline
	ToB, ToA []int32       // by instruction
	Orders   []shape.Order // by instruction of A
}

// NewPairing returns the pairing in which nothing is paired.
func NewPairing(a, b *Outline) *Pairing {
	none := []int32{None}
	return &Pairing{
		A: a, B: b, ToB: slices.Repeat(none, len(a.Code)), ToA: slices.Repeat(none, len(b.Code)),
		Orders: slices.Repeat([]shape.Order{shape.Straight}, len(a.Code)),
	}
}

// InOrder pairs the operations of two kernels that have the same code.
func InOrder(a, b *Outline) *Pairing {
	p := NewPairing(a, b)
	for n, i := range a.Ops {
		p.Pair(i, b.Ops[n])
	}
	return p
}

// Pair makes a and b each other's counterpart.
func (p *Pairing) Pair(a, b int32) { p.ToB[a], p.ToA[b] = b, a }

// Without returns the pairing of the kernels less some of their operations.
func (p *Pairing) Without(outA, outB []bool) *Pairing {
	rest := NewPairing(newOutline(p.A.Graph, outA), newOutline(p.B.Graph, outB))
	for _, a := range rest.A.Ops {
		if b := p.ToB[a]; b != None && !outB[b] {
			rest.Pair(a, b)
			rest.Orders[a] = p.Orders[a]
		}
	}
	return rest
}

// Mirror returns the same pairing, seen from B. The two share their pairs.
func (p *Pairing) Mirror() *Pairing {
	m := &Pairing{A: p.B, B: p.A, ToB: p.ToA, ToA: p.ToB, Orders: slices.Repeat([]shape.Order{shape.Straight}, len(p.ToA))}
	for a, order := range p.Orders {
		if b := p.ToB[a]; order != shape.Straight && b != None {
			m.Orders[b] = order.Inverse()
		}
	}
	return m
}
