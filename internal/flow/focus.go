package flow

import "slices"

// A CellSet is a set of cells.
type CellSet [Cells]bool

// AllCells returns the set that lacks none.
func AllCells() *CellSet { return (*CellSet)(slices.Repeat([]bool{true}, Cells)) }

// across returns the part of the set from an access's first cell to its last.
func (s *CellSet) across(a *Access) []bool {
	return s[a.Start/CellSize : uint(a.End()+CellSize-1)/CellSize]
}

// Add adds the cells across an access.
func (s *CellSet) Add(a *Access) {
	cells := s.across(a)
	for n := range cells {
		cells[n] = true
	}
}

// Meets reports whether the set has any cell across an access.
func (s *CellSet) Meets(a *Access) bool { return slices.Contains(s.across(a), true) }

// Holds reports whether the set has every cell across an access.
func (s *CellSet) Holds(a *Access) bool { return !slices.Contains(s.across(a), false) }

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
