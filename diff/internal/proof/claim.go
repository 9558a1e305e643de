package proof

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/flow"
)

// A claim says that some addresses of A hold, at some point, the same as some
// of B's at the corresponding point.
type claim struct {
	subject
	mask  uint64 // within A's cell
	block int32  // of A
	// endA and endB are the positions after the last writes to consider.
	endA, endB int32
	reader     int32
	role       flow.Role
}

// subject is all of a claim that carrying it within a block leaves as it is.
type subject struct {
	place
	when   when
	ret    int32 // the ret that takes these bytes as its address, or form.None
	origin int32 // where that address starts
	// unwritten is set while no write has been passed that may define the bytes.
	unwritten bool
	local     bool // it is still in its reader's block
}

// place is a cell of A, a cell of B, and the distance from an address of the one to its counterpart in the other.
type place struct {
	cellA, cellB uint16
	shift        int32
}

// toB turns a mask in A's cell into one in B's, and toA does the reverse.
func (p place) toB(mask uint64) uint64 { return shiftLeft(mask, p.offset()) }
func (p place) toA(mask uint64) uint64 { return shiftLeft(mask, -p.offset()) }
func (p place) offset() int32          { return p.shift - (int32(p.cellB)-int32(p.cellA))*flow.CellSize }

func shiftLeft(mask uint64, n int32) uint64 {
	if n < 0 {
		return mask >> -n
	}
	return mask << n
}

// addresses yields the addresses of A that a claim is about.
func (c *claim) addresses(yield func(int32) bool) {
	for rest := c.mask; rest != 0 && yield(int32(c.cellA)*flow.CellSize+int32(bits.TrailingZeros64(rest))); {
		rest &= rest - 1
	}
}

// when limits a claim about each byte to the runs in which the byte's channel
// is enabled, or else is waiting. The zero value is every run.
type when struct {
	lanes   lanes
	waiting bool
}

func (w when) always() bool { return w.lanes.size == 0 }

// lanes assigns the addresses of A to channels.
type lanes struct{ origin, size int32 }

// packed is the size of lanes that are single bits of general registers. Their origin is in bits.
const packed = -1

// channel counts from far below, so that lanes that start before channel 0 divide as the others do.
func (l lanes) channel(address int32) int32 {
	return (address-l.origin+flow.CellSize*l.size)/l.size - flow.CellSize
}

// lanesOf gives the lanes of an access that lies shift addresses after A's.
func lanesOf(access *flow.Access, shift int32) lanes {
	if access.LaneSize == 0 {
		return lanes{}
	}
	start, size := int32(access.Start), int32(access.LaneSize)
	return lanes{origin: start - start%size - int32(access.FirstLane)*size - shift, size: size}
}

// agreeing gives the addresses of a claim that its lanes and those of an access assign to one channel.
func (c *claim) agreeing(access *flow.Access, shift int32) (mask uint64) {
	ours, theirs := c.when.lanes, lanesOf(access, shift)
	if ours.size <= 0 || theirs.size == 0 {
		return 0
	}
	for address := range c.addresses {
		if ours.channel(address) == theirs.channel(address) {
			mask |= 1 << (address % flow.CellSize)
		}
	}
	return mask
}

// spared gives the addresses of a claim that a write leaves alone, because their channel is waiting.
func (c *claim) spared(write *flow.Access, shift int32) uint64 {
	if !c.when.waiting || write.Traits&flow.Masked == 0 {
		return 0
	}
	return c.agreeing(write, shift)
}

// replaced gives the addresses of a claim that a write is sure to replace.
func (c *claim) replaced(write *flow.Access, shift int32) uint64 {
	switch {
	case write.Traits&(flow.Conditional|flow.Anywhere) != 0:
		return 0
	case write.Traits&flow.Masked == 0:
		return c.mask
	case c.when.waiting:
		return 0
	}
	return c.agreeing(write, shift)
}
