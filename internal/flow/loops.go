package flow

import (
	"cmp"
	"slices"
	"sort"

	"github.com/xeisa/xeisa/decode"
)

// nesting finds loops by Havlak's method, as Ramalingam made it near-linear.
//
// In a depth-first search, a loop's header is the first of its blocks to be
// visited, and the rest are the blocks below it in the search tree that lead
// back to it. So on leaving a block we walk backwards from it, along edges within
// its subtree, and what we meet is its loop. Inner loops are complete by then, and
// union-find has made one block of each, so no edge is walked twice. An edge
// joins the walks only when the search leaves the lowest block that has both its
// ends below it. That keeps a walk inside the subtree even where a loop has
// several ways in, and so no dominators are needed.
type nesting struct {
	succs [][]int32
	nodes []node // by block
	path  []cursor
	clock int32
}

type node struct {
	visited int32   // when, counting from 1
	below   []edge  // the edges that join the walks when the search leaves this block
	preds   []int32 // the sources of the edges into it, or into its loop, that are yet to be walked

	leader   int32 // union-find's way to the header of the outermost loop so far
	within   int32 // the header of the innermost loop that it is in but does not head, or -1
	isHeader bool
}

type edge struct{ from, to int32 }

type cursor struct{ block, next int32 }

// findLoops fills in Loops, given the successors of each block within its function.
func (g *Graph) findLoops(succs [][]int32) {
	backwards := false
	for b := range int32(len(succs)) {
		// A join's label only says where to look next for waiting channels.
		if op := g.Code[g.Blocks[b].End-1].Op; op == decode.Join || op == decode.Endif {
			for len(succs[b]) > 0 && succs[b][len(succs[b])-1] <= b {
				succs[b] = succs[b][:len(succs[b])-1]
			}
		}
		backwards = backwards || len(succs[b]) > 0 && slices.Min(succs[b]) <= b
	}
	if !backwards {
		return
	}
	n := nesting{succs: succs, nodes: make([]node, len(succs))}
	for b := range int32(len(succs)) {
		if n.nodes[b].visited == 0 {
			n.search(b)
		}
	}
	g.listLoops(n.nodes)
}

func (n *nesting) search(root int32) {
	for n.enter(root); len(n.path) > 0; {
		top := &n.path[len(n.path)-1]
		if int(top.next) == len(n.succs[top.block]) {
			n.leave(top.block)
			continue
		}
		e := edge{top.block, n.succs[top.block][top.next]}
		top.next++
		if n.nodes[e.to].visited == 0 {
			n.enter(e.to)
			n.nodes[e.from].below = append(n.nodes[e.from].below, e)
		} else if ancestor := n.lowestAbove(e.to); ancestor != nil {
			ancestor.below = append(ancestor.below, e)
		}
	}
}

func (n *nesting) enter(b int32) {
	n.clock++
	n.nodes[b] = node{visited: n.clock, leader: b, within: -1}
	n.path = append(n.path, cursor{block: b})
}

// lowestAbove returns the last block of the path that is b or has b below it. There is none if an earlier search visited b.
func (n *nesting) lowestAbove(b int32) *node {
	after := sort.Search(len(n.path), func(i int) bool { return n.nodes[n.path[i].block].visited > n.nodes[b].visited })
	if after == 0 {
		return nil
	}
	return &n.nodes[n.path[after-1].block]
}

// leave finds the loop that block b heads, if any.
func (n *nesting) leave(b int32) {
	n.path = n.path[:len(n.path)-1]
	header := &n.nodes[b]
	for _, e := range header.below {
		to := &n.nodes[n.find(e.to)]
		to.preds = append(to.preds, e.from)
	}
	walk := header.preds
	header.isHeader, header.below, header.preds = len(walk) > 0, nil, nil
	for i := 0; i < len(walk); i++ {
		if met := n.find(walk[i]); met != b {
			member := &n.nodes[met]
			walk = append(walk, member.preds...)
			member.leader, member.within, member.preds = b, b, nil
		}
	}
}

// find returns the block that stands for b, and halves the way to it.
func (n *nesting) find(b int32) int32 {
	for n.nodes[b].leader != b {
		n.nodes[b].leader = n.nodes[n.nodes[b].leader].leader
		b = n.nodes[b].leader
	}
	return b
}

// listLoops puts each loop before those inside it, and loops of one parent in code order.
func (g *Graph) listLoops(nodes []node) {
	members := make([][]int32, len(nodes)+1) // by header + 1, after those of no loop
	for b, n := range nodes {
		members[n.within+1] = append(members[n.within+1], int32(b))
	}
	first, last := extents(nodes)
	var add func(header, parent, depth int32)
	add = func(header, parent, depth int32) {
		loop := int32(-1)
		if header >= 0 {
			loop = int32(len(g.Loops))
			g.Loops = append(g.Loops, Loop{Header: header, First: first[header], Last: last[header], Parent: parent, Depth: depth})
			g.Blocks[header].Loop = loop
		}
		slices.SortFunc(members[header+1], func(a, b int32) int { return cmp.Compare(first[a], first[b]) })
		for _, b := range members[header+1] {
			if g.Blocks[b].Loop = loop; nodes[b].isHeader {
				add(b, loop, depth+1)
			}
		}
	}
	add(-1, -1, 0)
	for b, block := range g.Blocks {
		if block.Loop >= 0 {
			g.Loops[block.Loop].Own = append(g.Loops[block.Loop].Own, int32(b))
		}
	}
}

// extents returns, by block, the first and last block of the loop that it heads, or else itself.
func extents(nodes []node) (first, last []int32) {
	first, last = make([]int32, len(nodes)), make([]int32, len(nodes))
	inOrder := make([]int32, len(nodes))
	for b := range int32(len(nodes)) {
		first[b], last[b], inOrder[nodes[b].visited-1] = b, b, b
	}
	for _, b := range slices.Backward(inOrder) {
		if header := nodes[b].within; header >= 0 {
			first[header], last[header] = min(first[header], first[b]), max(last[header], last[b])
		}
	}
	return first, last
}
