package form

import (
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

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
	none := []int32{None}
	return &Pairing{
		A: a, B: b, ToB: slices.Repeat(none, len(a.Code)), ToA: slices.Repeat(none, len(b.Code)),
		Orders: slices.Repeat([]Order{Straight}, len(a.Code)),
	}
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

// Disturbed returns the cells that the kernels do not use alike: those of
// unpaired steps, and of accesses that differ from their counterparts. If the
// pairs keep their order in one control flow, the data flow through any other
// cell is the same. Accesses with any of the given traits do not count.
func (p *Pairing) Disturbed(without flow.Traits) *flow.CellSet {
	cells := new(flow.CellSet)
	add := func(accesses ...flow.Access) {
		for n := range accesses {
			if accesses[n].Traits&without == 0 {
				cells.Add(&accesses[n])
			}
		}
	}
	for _, b := range p.B.Steps {
		if p.ToA[b] == None {
			add(p.B.Accesses(b)...)
		}
	}
	for _, a := range p.A.Steps {
		ours, theirs := p.A.Accesses(a), []flow.Access(nil)
		if b := p.ToB[a]; b != None {
			theirs = p.B.Accesses(b)
		}
		switch {
		case len(ours) != len(theirs) || p.Orders[a] != Straight:
			add(ours...)
			add(theirs...)
		case !flow.SameAccesses(ours, theirs):
			for n := range ours {
				if ours[n] != theirs[n] {
					add(ours[n], theirs[n])
				}
			}
		}
	}
	return cells
}

// Mirror returns the same pairing, seen from B. The two share their pairs.
func (p *Pairing) Mirror() *Pairing {
	m := &Pairing{A: p.B, B: p.A, ToB: p.ToA, ToA: p.ToB, Orders: slices.Repeat([]Order{Straight}, len(p.ToA))}
	for a, order := range p.Orders {
		if b := p.ToB[a]; order != Straight && b != None {
			m.Orders[b] = order.Inverse()
		}
	}
	return m
}
