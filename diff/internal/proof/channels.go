package proof

import (
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// A masked write leaves the bytes of disabled channels as they were. Those old
// bytes do not matter to a masked read by the same channel, if the channel was
// enabled at the write. So a claim about a byte may be limited to the runs in
// which the byte's channel is enabled here, or waits for a certain block.

// when limits a claim to some runs. The zero value is every run.
type when struct {
	lanes lanes
	// waitsFor is the block where the channel will be enabled again, or enabled.
	waitsFor int32
}

const enabled = -1

func (w when) always() bool  { return w.lanes.size == 0 }
func (w when) waiting() bool { return !w.always() && w.waitsFor != enabled }

// lanes assigns the addresses of A to channels: (address - origin) / size.
type lanes struct{ origin, size int32 }

// lanesOf gives the lanes of an access that lies shift addresses after A's.
func lanesOf(access *flow.Access, shift int) lanes {
	if access.LaneSize == 0 || access.Traits&flow.Masked == 0 {
		return lanes{}
	}
	start, size := int32(access.Start), int32(access.LaneSize)
	return lanes{origin: start - start%size - int32(access.FirstLane)*size - int32(shift), size: size}
}

// agree gives the addresses among mask, in A's cell, that l and m assign to one channel.
func (l lanes) agree(m lanes, cell int, mask uint64) uint64 {
	if l.size == 0 || m.size == 0 {
		return 0
	}
	for rest := mask; rest != 0 && l != m; rest &= rest - 1 {
		address := int32(cell*flow.CellSize + bits.TrailingZeros64(rest))
		if (address-l.origin)/l.size != (address-m.origin)/m.size {
			mask &^= rest & -rest
		}
	}
	return mask
}

// channels says where channels can be disabled, and for how long.
type channels struct {
	// parks lists, for each block, the blocks that its branch can leave channels waiting for.
	parks [][]int32
	// waiting lists, for each block, the blocks that channels can be waiting for while it runs.
	waiting [][]int32
	// parksAll is set for each block whose branch leaves no channel enabled.
	parksAll []bool
	// tampered is set when the kernel writes its masks itself.
	tampered bool
}

func traceChannels(o *form.Outline, work *budget) channels {
	c := channels{parks: make([][]int32, len(o.Blocks)), waiting: make([][]int32, len(o.Blocks)), parksAll: make([]bool, len(o.Blocks))}
	var width uint8
	for _, i := range o.Ops {
		in := &o.Code[i]
		c.tampered = c.tampered || writesState(in)
		if !in.Options.Has(decode.NoMask) {
			width = max(width, in.FirstChannel+in.ExecSize)
		}
	}
	var pending []int32
	for n := range o.Blocks {
		c.parks[n], c.parksAll[n] = parkingPlaces(o, int32(n)), takesAll(&o.Code[o.Blocks[n].Last()], width)
		for _, place := range c.parks[n] {
			for pending = append(pending[:0], o.Blocks[n].Succs...); len(pending) > 0 && work.spend(); {
				next := pending[len(pending)-1]
				pending = pending[:len(pending)-1]
				if next != place && !slices.Contains(c.waiting[next], place) {
					c.waiting[next] = append(c.waiting[next], place)
					pending = append(pending, o.Blocks[next].Succs...)
				}
			}
		}
	}
	return c
}

// parkingPlaces lists where the channels that a block's branch disables can be
// enabled again. Listing too many places can only make a proof fail.
func parkingPlaces(o *form.Outline, block int32) []int32 {
	branch := o.Blocks[block].Last()
	if o.Facts[branch].Effect != flow.Branch {
		return nil
	}
	jip, _ := o.Landing(branch, 0)
	uip, _ := o.Landing(branch, 1)
	next := block + 1
	switch o.Code[branch].Op {
	case decode.Jmpi, decode.Join, decode.Endif:
		return nil
	case decode.Goto:
		if uip > block && jip > block {
			return []int32{uip}
		}
		return []int32{uip, next}
	case decode.If, decode.Else:
		return []int32{jip, uip}
	case decode.While, decode.Call, decode.Calla:
		return []int32{next}
	case decode.Break:
		return []int32{uip, uip + 1}
	case decode.Cont, decode.Halt:
		return []int32{uip}
	}
	return append([]int32{jip, uip, next}, o.Blocks[block].Succs...)
}

// takesAll reports whether in is a forward branch that each of width channels takes.
func takesAll(in *decode.Instruction, width uint8) bool {
	return (in.Op == decode.Goto || in.Op == decode.Else) && in.Predicate.Control == decode.PredicateNone &&
		!in.Options.Has(decode.NoMask|decode.BranchControl) && in.FirstChannel == 0 && in.ExecSize >= width &&
		int64(in.Src[0].Imm) > 0 && int64(in.Src[1].Imm) > 0
}

// before appends what w, holding at the start of block, can have been just
// before the branch that ends pred.
func (c *channels) before(earlier []when, w when, pred, block int32) []when {
	if w.always() {
		return append(earlier, w)
	}
	place := w.waitsFor
	if place == enabled {
		place = block
	}
	if w.waitsFor == enabled && !c.parksAll[pred] || slices.Contains(c.parks[pred], place) {
		earlier = append(earlier, when{w.lanes, enabled})
	}
	if slices.Contains(c.waiting[pred], place) {
		earlier = append(earlier, when{w.lanes, place})
	}
	return earlier
}
