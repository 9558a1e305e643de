package flow

import "github.com/xeisa/xeisa/decode"

// connect gives the blocks their edges.
func (c *control) connect() {
	c.local = make([][]int32, len(c.Blocks))
	edges, tables := make([]int32, 0, 3*len(c.Blocks)), c.Tables
	for b := range int32(len(c.Blocks)) {
		first, last := len(edges), c.Blocks[b].End-1
		hasNext := int(b)+1 < len(c.Blocks)
		if hasNext && c.fallsThrough(last) {
			edges = append(edges, b+1)
		}
		if len(tables) > 0 && tables[0].Jump == last {
			for _, entry := range tables[0].Entries {
				edges = append(edges, c.Facts[entry].Block)
			}
			tables = tables[1:]
		}
		for src := range c.Code[last].Src {
			if target, ok := c.TargetBlock(last, src); ok {
				edges = append(edges, target)
			}
		}
		c.Blocks[b].Succs = edges[first:len(edges):len(edges)]
		c.local[b] = c.Blocks[b].Succs
		if isCall(c.Code[last].Op) {
			c.calls, c.local[b] = append(c.calls, b), nil
			if hasNext {
				c.local[b] = []int32{b + 1}
			}
		}
	}
	c.connectCalls()
	c.invertEdges()
}

// TargetBlock returns the block where a label operand lands.
func (g *Graph) TargetBlock(i int32, src int) (int32, bool) {
	target, ok := g.Target(i, src)
	if !ok || int(target) == len(g.Code) {
		return 0, false
	}
	return g.Facts[target].Block, true
}

// fallsThrough reports whether the instruction after i may be the next to run.
// After a branch that masks channels it may: both sides run. A call that finds
// no channel enabled is not taken.
func (c *control) fallsThrough(i int32) bool {
	switch in := &c.Code[i]; {
	case isPredicated(in):
		return true
	case isCall(in.Op):
		_, known := c.TargetBlock(i, 0)
		return !known || !in.Options.Has(decode.NoMask)
	case in.Op == decode.Ret:
		// Some channel has made the call. Unless it waits, a ret that covers it is taken.
		return c.marks[i]&passed != 0 || !in.Options.Has(decode.NoMask) && (c.callsUnmasked || !c.Covers(in))
	default:
		return in.Op != decode.Jmpi && !in.Options.Has(decode.EOT)
	}
}

// Covers reports whether in runs on every channel that the kernel's masked instructions use.
func (g *Graph) Covers(in *decode.Instruction) bool {
	return in.FirstChannel == 0 && in.ExecSize >= g.width
}

// invertEdges derives the predecessors, in code order, from the successors.
func (g *Graph) invertEdges() {
	counts, total := make([]int32, len(g.Blocks)), 0
	for b := range g.Blocks {
		total += len(g.Blocks[b].Succs)
		for _, succ := range g.Blocks[b].Succs {
			counts[succ]++
		}
	}
	room := make([]int32, total)
	for b, n := range counts {
		g.Blocks[b].Preds, room = room[:0:n], room[n:]
	}
	for b := range int32(len(g.Blocks)) {
		for _, succ := range g.Blocks[b].Succs {
			if preds := g.Blocks[succ].Preds; len(preds) == 0 || preds[len(preds)-1] != b {
				g.Blocks[succ].Preds = append(preds, b)
			}
		}
	}
}
