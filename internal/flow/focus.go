package flow

import "slices"

// A CellSet is a set of cells.
type CellSet [Cells]bool

// AllCells returns the set that lacks none.
func AllCells() *CellSet { return (*CellSet)(slices.Repeat([]bool{true}, Cells)) }

// Add adds the cells from an access's first to its last.
func (s *CellSet) Add(a *Access) {
	for cell, end := uint(a.Start)/CellSize, uint(a.End()); cell*CellSize < end; cell++ {
		s[cell] = true
	}
}

// Meets reports whether the set has any cell from an access's first to its last.
func (s *CellSet) Meets(a *Access) bool {
	for cell, end := uint(a.Start)/CellSize, uint(a.End()); cell*CellSize < end; cell++ {
		if s[cell] {
			return true
		}
	}
	return false
}

// Holds reports whether the set has every cell from an access's first to its last.
func (s *CellSet) Holds(a *Access) bool {
	return !slices.Contains(s[a.Start/CellSize:(a.End()+CellSize-1)/CellSize], false)
}

// A focus limits work to some cells, and to the accesses without certain traits.
type focus struct {
	cells   CellSet
	without Traits
	apart   []bool // by instruction: it has no such access
}

func focusOn(g *Graph, cells *CellSet, without Traits) focus {
	f := focus{*cells, without, make([]bool, len(g.Code))}
	if len(g.Code) == 0 || !slices.Contains(cells[:], false) {
		return f
	}
	accesses, n := g.accesses, int32(0)
	for i, end := range g.firstAccess[1:] {
		for n < end && (!cells.Meets(&accesses[n]) || accesses[n].Traits&without != 0) {
			n++
		}
		f.apart[i], n = n == end, end
	}
	return f
}

func (f *focus) involves(i int32) bool { return !f.apart[i] }
