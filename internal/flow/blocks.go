package flow

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
)

// A mark is what is known of an instruction's place before there are blocks.
type mark uint8

const (
	leader   mark = 1 << iota // starts a block
	labelled                  // a label or an entry point lands here
	inTable                   // a computed jump may land here
	passed                    // channels may be waiting beyond this instruction
)

// control is the state of the search for a graph's blocks and edges.
type control struct {
	*Graph
	marks []mark // by instruction, and one for the end of the code
	// local has each block's successors within its function: a call leads to
	// the next block, and a ret nowhere.
	local         [][]int32
	calls         []int32 // the blocks that end in a call
	callsUnmasked bool    // some call has (W)
	openReturns   []bool  // by block: its ret may go back to unknown code
}

// cutBlocks divides the code into blocks, and finds the roots and jump tables.
// A block starts wherever execution can arrive from elsewhere, and after each
// instruction from which it can leave.
func cutBlocks(g *Graph) *control {
	c := &control{Graph: g, marks: make([]mark, len(g.Code)+1)}
	entries := c.markEntries()
	c.markLeaders()
	count, facts := int32(0), g.Facts
	for i, m := range c.marks[:len(facts)] {
		count += int32(m & leader)
		facts[i].Block = count - 1
	}
	g.Blocks = make([]Block, count)
	end := int32(len(facts))
	for b := range slices.Backward(g.Blocks) {
		start := end - 1
		for c.marks[start]&leader == 0 {
			start--
		}
		block := &g.Blocks[b]
		block.Start, block.End, block.Loop, end = start, end, -1, start
	}
	for _, i := range entries {
		g.Roots = append(g.Roots, g.Facts[i].Block)
	}
	return c
}

// markEntries returns the first instruction of each root.
func (c *control) markEntries() []int32 {
	entries := []int32{0}
	for _, entry := range c.Kernel.Entries {
		i, ok := c.IndexAt(entry.PC)
		if !ok {
			i = max(i-1, 0)
			c.giveUp(i, "an entry point is not at the start of an instruction")
		}
		entries = append(entries, i)
	}
	for _, i := range entries {
		c.marks[i] |= leader | labelled
	}
	return entries
}

func (c *control) markLeaders() {
	var farthest int32 // where the last of the waiting channels resume
	for i := range int32(len(c.Code)) {
		in := &c.Code[i]
		if in.Options.Has(decode.NoMask) {
			c.callsUnmasked = c.callsUnmasked || isCall(in.Op)
		} else {
			c.width = max(c.width, in.FirstChannel+in.ExecSize)
		}
		switch {
		case in.Op.IsBranch():
			if farthest > i {
				c.marks[i] |= passed
			}
			if reach := c.markTargets(i); IsMasking(in.Op) {
				farthest = max(farthest, reach)
			}
			c.marks[i+1] |= leader
		case in.Options.Has(decode.EOT):
			c.marks[i+1] |= leader
		case concernsAllCode(in):
			c.marks[i] |= leader
			c.marks[i+1] |= leader
		}
	}
}

// markTargets marks where branch i may land, and returns the farthest label.
func (c *control) markTargets(i int32) (farthest int32) {
	in := &c.Code[i]
	for src := range in.Src {
		if target, ok := c.Target(i, src); ok {
			c.marks[target] |= leader | labelled
			farthest = max(farthest, target)
		} else if in.Src[src].Kind == decode.Label && !(isCall(in.Op) && c.relocated(i)) {
			c.giveUp(i, "a label does not land on an instruction of this kernel")
		}
	}
	switch {
	case in.Src[0].Kind == decode.Label:
	case in.Op == decode.Jmpi:
		c.markTable(i)
	case IsMasking(in.Op):
		c.giveUp(i, "the branch's target is in a register")
	}
	return farthest
}

// concernsAllCode reports whether in touches state that other instructions use
// without naming it: the execution and dispatch masks, or the sticky record of
// float exceptions. It gets a block of its own, so that nothing moves across it.
func concernsAllCode(in *decode.Instruction) bool {
	const threadID = 4 // bytes at the start of sr0, which never change
	if in.Dst.Kind == decode.Direct {
		switch in.Dst.File {
		case decode.FileSR, decode.FileCE, decode.FileFC, decode.FileIP:
			return true
		}
	}
	src := &in.Src[0]
	return isRegister(src, decode.FileSR) && (int(src.Offset)+elementBytes(src) > threadID || in.ExecSize > 1)
}

// markFiller settles which instructions are filler, given the plain nops.
func (c *control) markFiller() {
	dead := false // since an EOT or a ret, there has been no label, and only filler and waits
	for i := range int32(len(c.Code)) {
		facts := &c.Facts[i]
		in := &c.Code[i]
		dead = dead && c.marks[i]&labelled == 0
		switch {
		case c.marks[i]&inTable != 0:
			facts.Filler = false
		case dead && (isZeros(in) || isHash(in)):
			facts.Filler, facts.Effect = true, Pure
		case !facts.Filler && facts.Effect != Wait:
			dead = (facts.Effect == End || facts.Effect == Branch && in.Op == decode.Ret) && !c.fallsThrough(i)
		}
	}
	for i := len(c.Code) - 1; i >= 0 && c.marks[i]&inTable == 0 && isZeros(&c.Code[i]); i-- {
		c.Facts[i].Filler, c.Facts[i].Effect = true, Pure
	}
}

func isZeros(in *decode.Instruction) bool { return in.Op == decode.Illegal && in.Raw == decode.Word{} }

// isHash recognises the moves to null in which IGC leaves a hash of the source.
func isHash(in *decode.Instruction) bool {
	return in.Op == decode.Mov && isRegister(&in.Dst, decode.FileNull) && in.Src[0].Kind == decode.Immediate &&
		in.Condition == decode.ConditionNone && !in.Options.Has(decode.AccWrEn)
}
