package flow

import "slices"

// A version is the content of a cell at some point: the position of the last
// write to it, or merged(b) for whatever reaches the start of block b.
type version = int32

func merged(block int32) version { return ^block }

// versions has the version of every cell at the start and end of every block. A block
// writes few cells, so blocks share the pages in which they are alike.
type versions struct {
	blocks        []Block
	starts, exits [][pageCount]int32 // by block: its pages
	pages         []page
	opaque        []bool // by block: every cell starts as merged
}

const (
	pageSize  = 16
	pageCount = (Cells + pageSize - 1) / pageSize
)

type page [pageSize]version

func findVersions(g *Graph, w *Writes) *versions {
	v := &versions{
		blocks: g.Blocks, starts: make([][pageCount]int32, len(g.Blocks)), exits: make([][pageCount]int32, len(g.Blocks)),
		pages: make([]page, 0, 6*len(g.Blocks)), opaque: make([]bool, len(g.Blocks)),
	}
	for _, root := range g.Roots {
		v.opaque[root] = true
	}
	done := make([]bool, len(g.Blocks))
	for _, b := range g.predecessorsFirst() {
		preds := g.Blocks[b].Preds
		v.opaque[b] = v.opaque[b] || len(preds) == 0 || slices.ContainsFunc(preds, func(p int32) bool { return !done[p] })
		v.merge(b)
		v.starts[b] = v.exits[b]
		own := int32(len(v.pages))
		for _, position := range w.between(g.Blocks[b].Start, g.Blocks[b].End) {
			cell := w.list[position].cell
			v.ownPage(b, int(cell/pageSize), own)[cell%pageSize] = position
		}
		done[b] = true
	}
	return v
}

// merge gives block b the versions that it starts with.
func (v *versions) merge(b int32) {
	own := int32(len(v.pages))
	if v.opaque[b] {
		v.pages = append(v.pages, page(slices.Repeat([]version{merged(b)}, pageSize)))
		for n := range v.exits[b] {
			v.exits[b][n] = own
		}
		return
	}
	preds := v.blocks[b].Preds
	v.exits[b] = v.exits[preds[0]]
	for _, pred := range preds[1:] {
		for n, theirs := range &v.exits[pred] {
			if theirs == v.exits[b][n] {
				continue
			}
			ours := v.ownPage(b, n, own)
			for cell, other := range &v.pages[theirs] {
				if ours[cell] != other {
					ours[cell] = merged(b)
				}
			}
		}
	}
}

// ownPage returns page n of block b, after copying it if it is older than page own.
func (v *versions) ownPage(b int32, n int, own int32) *page {
	if v.exits[b][n] < own {
		v.pages = append(v.pages, v.pages[v.exits[b][n]])
		v.exits[b][n] = int32(len(v.pages) - 1)
	}
	return &v.pages[v.exits[b][n]]
}

func (v *versions) atStart(b int32, cell int) version { return v.in(&v.starts[b], uint(cell)) }
func (v *versions) atExit(b int32, cell int) version  { return v.in(&v.exits[b], uint(cell)) }

func (v *versions) in(pages *[pageCount]int32, cell uint) version {
	return v.pages[pages[cell/pageSize]][cell%pageSize]
}

// predecessorsFirst orders the blocks so that only a loop's back edges lead backwards.
func (g *Graph) predecessorsFirst() []int32 {
	type frame struct{ block, next int32 }
	order := make([]int32, 0, len(g.Blocks))
	seen := make([]bool, len(g.Blocks))
	var stack []frame
	for root := range g.Blocks {
		if !seen[root] {
			seen[root], stack = true, append(stack, frame{block: int32(root)})
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			succs := g.Blocks[top.block].Succs
			if int(top.next) == len(succs) {
				order, stack = append(order, top.block), stack[:len(stack)-1]
				continue
			}
			succ := succs[top.next]
			top.next++
			if !seen[succ] {
				seen[succ], stack = true, append(stack, frame{block: succ})
			}
		}
	}
	slices.Reverse(order)
	return order
}
