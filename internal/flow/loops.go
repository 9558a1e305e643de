package flow

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
)

// maxDepth is how deep loops are told apart, which keeps the search linear.
const maxDepth = 32

// nesting finds loops as strongly connected components, by Tarjan's method. A
// loop's inner loops are the components that remain without its header. This
// needs no dominators, so a loop may have several ways in.
type nesting struct {
	*Graph
	succs      [][]int32
	order, low []int32 // by block; order is 0 before the visit, and finished after
	clock      int32
	stack      []int32
	path       []cursor
}

type cursor struct{ block, next int32 }

const finished = 1<<31 - 1

// findLoops fills in Loops, given the successors of each block within its function.
func (g *Graph) findLoops(succs [][]int32) {
	for b := range int32(len(succs)) {
		// A join's label only says where to look next for waiting channels.
		if op := g.Code[g.Blocks[b].End-1].Op; op == decode.Join || op == decode.Endif {
			for len(succs[b]) > 0 && succs[b][len(succs[b])-1] <= b {
				succs[b] = succs[b][:len(succs[b])-1]
			}
		}
	}
	if blocks := underBackEdges(succs); len(blocks) > 0 {
		n := nesting{Graph: g, succs: succs, order: slices.Repeat([]int32{finished}, len(succs)), low: make([]int32, len(succs))}
		n.nest(blocks, -1, -1, 1)
	}
}

// underBackEdges lists the blocks that some backward edge spans. No other is in a cycle.
func underBackEdges(succs [][]int32) (blocks []int32) {
	lowest := int32(len(succs))
	for b := lowest - 1; b >= 0; b-- {
		for _, succ := range succs[b] {
			lowest = min(lowest, succ)
		}
		if lowest <= b {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// nest adds the loops among blocks that do not pass through header.
func (n *nesting) nest(blocks []int32, header, parent, depth int32) {
	for _, b := range blocks {
		if b != header {
			n.order[b] = 0
		}
	}
	var cycles [][]int32
	for _, b := range blocks {
		if n.order[b] == 0 {
			cycles = n.search(cycles, b)
		}
	}
	slices.SortFunc(cycles, func(a, b []int32) int { return cmp.Compare(a[0], b[0]) })
	for _, cycle := range cycles {
		loop := int32(len(n.Loops))
		for _, b := range cycle {
			n.Blocks[b].Loop = loop
		}
		n.Loops = append(n.Loops, Loop{Header: n.header(cycle, loop), Blocks: cycle, Parent: parent, Depth: depth})
		if depth < maxDepth {
			n.nest(cycle, n.Loops[loop].Header, loop, depth+1)
		}
	}
}

// header returns the first block by which a loop is entered.
func (n *nesting) header(cycle []int32, loop int32) int32 {
	for _, b := range cycle {
		if b == 0 || slices.ContainsFunc(n.Blocks[b].Preds, func(pred int32) bool {
			if n.Code[n.Blocks[pred].End-1].Op == decode.Ret {
				pred = b - 1 // the call
			}
			return n.Blocks[pred].Loop != loop
		}) {
			return b
		}
	}
	return cycle[0]
}

// search appends the cycles that can be reached from start.
func (n *nesting) search(cycles [][]int32, start int32) [][]int32 {
	n.enter(start)
	for len(n.path) > 0 {
		top := &n.path[len(n.path)-1]
		b := top.block
		if int(top.next) < len(n.succs[b]) {
			succ := n.succs[b][top.next]
			top.next++
			if n.order[succ] == 0 {
				n.enter(succ)
			} else {
				n.low[b] = min(n.low[b], n.order[succ])
			}
			continue
		}
		n.path = n.path[:len(n.path)-1]
		if n.low[b] < n.order[b] {
			caller := n.path[len(n.path)-1].block
			n.low[caller] = min(n.low[caller], n.low[b])
		} else if component := n.leave(b); len(component) > 1 || slices.Contains(n.succs[b], b) {
			cycles = append(cycles, slices.Sorted(slices.Values(component)))
		}
	}
	return cycles
}

func (n *nesting) enter(b int32) {
	n.clock++
	n.order[b], n.low[b] = n.clock, n.clock
	n.stack, n.path = append(n.stack, b), append(n.path, cursor{block: b})
}

// leave takes the component that starts with b off the stack.
func (n *nesting) leave(b int32) []int32 {
	at := len(n.stack)
	for n.order[b] != finished {
		at--
		n.order[n.stack[at]] = finished
	}
	component := n.stack[at:]
	n.stack = n.stack[:at]
	return component
}
