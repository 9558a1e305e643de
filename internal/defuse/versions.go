package defuse

import (
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// A version is the content of a cell at some point: the position of the last
// write to it, or phi(b) for whatever reaches the start of block b.
type version = int32

func phi(block int32) version { return ^block }

// versions has the version of every cell at the start and end of every block. A block
// writes few cells, so blocks share the pages in which they are alike.
type versions struct {
	blocks        []flow.Block
	starts, exits [][pageCount]int32 // by block: its pages
	pages         []page
	allPhis       []bool // by block: it is a root, or a loop may come back to it
}

const (
	pageSize  = 16
	pageCount = (flow.Cells + pageSize - 1) / pageSize
)

type page [pageSize]version

func findVersions(g *flow.Graph, w *flow.Writes) *versions {
	v := &versions{
		blocks: g.Blocks, starts: make([][pageCount]int32, len(g.Blocks)), exits: make([][pageCount]int32, len(g.Blocks)),
		pages: make([]page, 0, 6*len(g.Blocks)), allPhis: make([]bool, len(g.Blocks)),
	}
	for _, root := range g.Roots {
		v.allPhis[root] = true
	}
	written := make([][]int32, len(g.Blocks))
	for position := range int32(w.Len()) {
		b := g.Facts[w.At(position).Instr].Block
		written[b] = append(written[b], position)
	}
	done := make([]bool, len(g.Blocks))
	for _, b := range predecessorsFirst(g) {
		preds := g.Blocks[b].Preds
		v.allPhis[b] = v.allPhis[b] || len(preds) == 0 || slices.ContainsFunc(preds, func(p int32) bool { return !done[p] })
		v.merge(b)
		v.starts[b] = v.exits[b]
		own := int32(len(v.pages))
		for _, position := range written[b] {
			cell := w.At(position).Cell
			v.ownPage(b, int(cell/pageSize), own)[cell%pageSize] = position
		}
		done[b] = true
	}
	return v
}

// merge gives block b the versions that it starts with.
func (v *versions) merge(b int32) {
	own := int32(len(v.pages))
	if v.allPhis[b] {
		v.pages = append(v.pages, page(slices.Repeat([]version{phi(b)}, pageSize)))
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
					ours[cell] = phi(b)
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
func predecessorsFirst(g *flow.Graph) []int32 {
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
