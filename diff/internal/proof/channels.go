package proof

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// A masked write leaves the bytes of disabled channels as they were. Those old
// bytes do not matter to a masked read by the same channel, if the channel was
// enabled at the write. So a claim about a byte may be limited to the runs in
// which the byte's channel is enabled.
//
// A channel that is enabled at the start of a block either came along an edge,
// or was parked by some branch to wait for this block. The claim then goes
// straight to that branch. While the channel waited, its bytes were safe from
// its own masked writes, and only the other writes on the way need to agree.

// channels says where channels can be disabled, and for how long.
type channels struct {
	*form.Outline
	// parkers lists, for each block, the blocks whose branch can leave channels waiting for it.
	parkers [][]int32
	// meanwhile has, for each block, the blocks that can run while a channel waits for it.
	meanwhile [][]span
	// switches are the operations that may turn single program flow on or off, in code order.
	switches []int32
	// tampered is set when the kernel writes its masks itself.
	tampered bool
}

func newChannels(o *form.Outline, work *budget) *channels {
	c := &channels{Outline: o, parkers: make([][]int32, len(o.Blocks)+2), meanwhile: make([][]span, len(o.Blocks))}
	for _, i := range o.Ops {
		if c.tampered = c.tampered || writesState(&o.Code[i]); flow.MaySwitchMasking(&o.Code[i]) {
			c.switches = append(c.switches, i)
		}
	}
	for b := range int32(len(o.Blocks)) {
		for _, place := range c.parkingPlaces(b) {
			c.parkers[place] = append(c.parkers[place], b)
		}
	}
	reach := newReach(o, work)
	for place := range int32(len(o.Blocks)) {
		c.meanwhile[place] = reach.between(c.parkers[place], place)
	}
	return c
}

// parkingPlaces lists where the channels that a block's branch disables can be
// enabled again. Listing too many places can only make a proof fail.
func (c *channels) parkingPlaces(b int32) []int32 {
	branch := c.Blocks[b].Last()
	if c.Facts[branch].Effect != flow.Branch {
		return nil
	}
	jip, _ := c.Landing(branch, 0)
	uip, _ := c.Landing(branch, 1)
	next := b + 1
	switch in := &c.Code[branch]; in.Op {
	case decode.Jmpi, decode.Join, decode.Endif:
		return nil
	case decode.Goto:
		if uip > b && jip > b && !in.Options.Has(decode.BranchControl) {
			return []int32{uip}
		}
		return []int32{uip, next}
	case decode.If, decode.Else:
		return []int32{jip, uip}
	case decode.Call, decode.Calla:
		if c.takesAll(in) {
			return nil
		}
		return []int32{next}
	case decode.While:
		return []int32{next}
	case decode.Break:
		return []int32{uip, uip + 1}
	case decode.Cont, decode.Halt:
		return []int32{uip}
	case decode.Ret:
		return c.Blocks[b].Succs
	}
	return append([]int32{jip, uip, next}, c.Blocks[b].Succs...)
}

// takesAll reports whether each enabled channel takes a branch.
func (c *channels) takesAll(in *decode.Instruction) bool {
	return in.Predicate.Control == decode.PredicateNone && !in.Options.Has(decode.NoMask|decode.BranchControl) && c.Covers(in) && len(c.switches) == 0
}

// leavesEnabled reports whether a channel can stay enabled along an edge.
func (c *channels) leavesEnabled(from, to int32) bool {
	branch := c.Blocks[from].Last()
	switch in := &c.Code[branch]; in.Op {
	case decode.Goto, decode.Else:
		return !c.takesAll(in) || int64(in.Src[0].Imm) <= 0 || int64(in.Src[1].Imm) <= 0
	case decode.Call:
		// A ret's edge leads here from the function.
		callee, known := c.Landing(branch, 0)
		return !c.takesAll(in) || !known || to == callee
	}
	return true
}

// switchedSince reports whether the meaning of the mask may change in a block after the write at a position, or for -1 anywhere in it.
func (c *channels) switchedSince(b int32, writes *flow.Writes, position int32) bool {
	start := c.Blocks[b].Start
	if position >= 0 {
		start = writes.At(position).Instr
	}
	return c.switchesIn(start, c.Blocks[b].End)
}

func (c *channels) switchedWhileWaiting(place int32) bool {
	return slices.ContainsFunc(c.meanwhile[place], func(s span) bool { return c.switchesIn(c.Blocks[s.first].Start, c.Blocks[s.last].End) })
}

func (c *channels) switchesIn(start, end int32) bool {
	n, _ := slices.BinarySearch(c.switches, start)
	return n < len(c.switches) && c.switches[n] < end
}

// A waiter is the bytes of a claim, whatever its block.
type waiter struct {
	subject
	mask uint64
}

// claimWhileWaiting follows the channels of a claim that were parked to wait for its block.
func (v *prover) claimWhileWaiting(c claim) {
	place := c.block
	for _, parker := range v.channels.parkers[place] {
		v.claimAtExit(c, parker)
	}
	c.when.waiting, c.unwritten, c.local = true, false, false
	for _, s := range v.channels.meanwhile[place] {
		who := waiter{c.subject, c.mask}
		blocks, listed := v.unspared[who]
		if !listed {
			blocks = v.blocksThatOverwrite(&c)
		}
		first, _ := slices.BinarySearch(blocks, s.first)
		end, _ := slices.BinarySearch(blocks, s.last+1)
		for _, b := range blocks[first:end] {
			v.claimAtExit(c, b)
		}
		v.unspared[who] = slices.Delete(blocks, first, end) // what is claimed once holds for every wait
	}
}

// blocksThatOverwrite lists the blocks of A in which either kernel writes the bytes of a waiting channel.
func (v *prover) blocksThatOverwrite(c *claim) (blocks []int32) {
	for _, write := range v.writesA.To(int(c.cellA)) {
		if c.mask&write.Mask&^c.spared(write.Access, 0) != 0 {
			blocks = append(blocks, v.A.BlockAt(write.Instr))
		}
	}
	for _, write := range v.writesB.To(int(c.cellB)) {
		if c.mask&c.toA(write.Mask)&^c.spared(write.Access, c.shift) != 0 {
			blocks = append(blocks, v.blocksOfB[v.B.BlockAt(write.Instr)])
		}
	}
	v.work.spend(len(v.writesA.To(int(c.cellA))) + len(v.writesB.To(int(c.cellB))))
	slices.Sort(blocks)
	return slices.Compact(blocks)
}
