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
	graph   *Graph
	cells   CellSet
	without Traits
	apart   []bool // by instruction: it has no such access
}

func focusOn(g *Graph, cells *CellSet, without Traits) focus {
	f := focus{g, *cells, without, make([]bool, len(g.Code))}
	if !slices.Contains(cells[:], false) {
		return f
	}
	for _, i := range g.Originals {
		accesses := g.Accesses(i)
		for len(accesses) > 0 && (!cells.Meets(&accesses[0]) || accesses[0].Traits&without != 0) {
			accesses = accesses[1:]
		}
		f.apart[i] = len(accesses) == 0
	}
	for i := range g.Facts {
		f.apart[i] = f.apart[g.Originals[g.Facts[i].Original]]
	}
	return f
}

func (f *focus) involves(i int32) bool { return !f.apart[i] }
