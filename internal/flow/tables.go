package flow

import "github.com/xeisa/xeisa/decode"

// markTable finds the table of computed jump i: the full-size jumps that follow
// it, and the code after them, which is the case that needs no further jump.
func (c *control) markTable(i int32) {
	end, jumps := i+1, 0
	for ; int(end) < len(c.Code); end++ {
		if in := &c.Code[end]; in.Op == decode.Jmpi && in.Src[0].Kind == decode.Label {
			jumps++
		} else if in.Op != decode.Nop {
			break
		}
	}
	if jumps == 0 {
		c.giveUp(i, "no table of jumps follows the computed jump")
		return
	}
	table := JumpTable{Jump: i, Entries: make([]int32, 0, end-i)}
	for entry := i + 1; entry <= end && int(entry) < len(c.Code); entry++ {
		c.marks[entry] |= leader | labelled | inTable
		table.Entries = append(table.Entries, entry)
		if c.Code[entry-1].Size != fullSize {
			c.giveUp(i, "the entries of the jump table are not all of full size")
		}
	}
	c.Tables = append(c.Tables, table)
}

// countsEntries reports whether computed jump i goes by an index times the size
// of an entry, with or without one more entry for the jump itself.
func (g *Graph) countsEntries(i int32) bool {
	def, ok := g.scalarDefinition(i, Src0)
	if !ok {
		return false
	}
	if in := &g.Code[def]; in.Op == decode.Add && isConstant(&in.Src[1], fullSize) && in.Src[0].Modifier == 0 {
		if def, ok = g.scalarDefinition(def, Src0); !ok {
			return false
		}
	}
	switch in := &g.Code[def]; in.Op {
	case decode.Shl:
		return in.Src[1].Kind == decode.Immediate && uint64(1)<<in.Src[1].Imm == fullSize
	case decode.Mul:
		return isConstant(&in.Src[1], fullSize)
	case decode.Mad:
		return isConstant(&in.Src[0], fullSize) && isConstant(&in.Src[2], fullSize)
	case decode.And:
		return in.Src[1].Kind == decode.Immediate && in.Src[1].Imm%(2*fullSize) == fullSize
	}
	return false
}

func isConstant(o *decode.Operand, value uint64) bool {
	return o.Kind == decode.Immediate && !o.Type.IsFloat() && o.Imm == value
}

// scalarDefinition returns the integer instruction, earlier in the same block,
// whose whole result is a source of instruction i.
func (g *Graph) scalarDefinition(i int32, role Role) (int32, bool) {
	read := g.Accesses(i)
	if len(read) == 0 || read[0].Role != role || read[0].Traits&Anywhere != 0 {
		return 0, false
	}
	start, end := read[0].Start, read[0].End()
	for def := i - 1; def >= g.Blocks[g.Facts[i].Block].Start; def-- {
		for _, write := range g.Accesses(def) {
			if write.IsWrite() && int(write.Start) < end && write.End() > int(start) {
				in := &g.Code[def]
				return def, write.Role == Dst && write.Start == start && write.End() == end && write.Traits&Conditional == 0 &&
					in.ExecSize == 1 && !in.Dst.Type.IsFloat() && !g.relocated(def)
			}
		}
	}
	return 0, false
}
