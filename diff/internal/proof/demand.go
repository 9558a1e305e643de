package proof

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// A channelSet has a bit for each of an instruction's channels, by their number in the thread.
type channelSet uint64

const allChannels = ^channelSet(0)

// A demand is an operation with the runs for which it has claimed operands: all,
// or those in which the channel so many after each of its own is enabled.
type demand struct {
	op, offset int32
	limited    bool
}

// demandFor has an operation claim what it needs for the bytes of a claim that
// it writes. Arithmetic computes each channel from that channel's elements. So
// the bytes in the other channels may be anything, and so may those of a
// disabled channel, if only enabled ones are asked about.
func (v *prover) demandFor(c *claim, write *flow.Write) {
	if v.demandBits(c, write) {
		return
	}
	d, own := demand{op: write.Instr}, lanesOf(write.Access, 0)
	if own.size == 0 || !isChannelwise(v.A, write.Instr) {
		v.demand(d, allChannels)
		return
	}
	var asked channelSet
	for address := range c.addresses {
		asked |= 1 << own.channel(address)
	}
	if ours := c.when.lanes; !c.when.waiting && write.Traits&flow.Masked == 0 && ours.size == own.size && (own.origin-ours.origin)%own.size == 0 {
		d.limited, d.offset = true, (own.origin-ours.origin)/own.size
	}
	v.demand(d, asked)
}

// isChannelwise reports whether each channel of operation a reads only its own elements and the scalars.
func isChannelwise(o *form.Outline, a int32) bool {
	in, accesses := &o.Code[a], o.Accesses(a)
	return o.Facts[a].Effect == flow.Pure && in.Op != decode.Dpas && in.Op != decode.Dpasw && in.Op != decode.Movi &&
		!slices.ContainsFunc(accesses, func(read flow.Access) bool { return !read.IsWrite() && selfOverlap(in, accesses, read) != 0 })
}

// demand has an operation and its counterpart claim their operands for some channels.
func (v *prover) demand(d demand, asked channelSet) {
	a, isFirst := d.op, !v.hasClaimedWhole[d.op]
	asked &^= v.demanded[d]
	v.isRead[a], v.hasClaimedWhole[a], v.demanded[d] = true, true, v.demanded[d]|asked
	reads, _ := v.A.ReadsAndWrites(a)
	for n := range reads {
		read := &reads[n]
		c, own := v.claimOf(a, n), lanesOf(read, 0)
		if own.size != 0 && !v.channels.tampered && (read.Traits&flow.Masked != 0 || d.limited) {
			c.when.lanes = lanes{own.origin - d.offset*own.size, own.size}
		}
		for cell, mask := range read.Cells() {
			if c.cellA, c.mask = uint16(cell), mask; own.size == 0 && !isFirst {
				continue
			}
			for address := range c.addresses {
				if own.size != 0 && asked>>own.channel(address)&1 == 0 {
					c.mask &^= 1 << (address % flow.CellSize)
				}
			}
			v.claim(c)
		}
	}
}

// claimOf prepares a claim about the nth read of operation a.
func (v *prover) claimOf(a int32, n int) claim {
	ours := v.A.Accesses(a)
	other, _ := counterpart(ours, v.B.Accesses(v.ToB[a]), n, v.Orders[a])
	c := claim{block: v.A.BlockAt(a), reader: a, role: ours[n].Role}
	c.shift, c.ret = int32(other.Start)-int32(ours[n].Start), form.None
	c.unwritten, c.local = c.shift != 0 && v.isFirstUse(a, &ours[n]), true
	if v.A.Code[a].Op == decode.Ret && c.role == flow.Src0 {
		c.ret, c.origin = a, int32(ours[n].Start)
	}
	return c
}

// isFirstUse reports whether operation a reads, whatever its predicate, an operand of which nothing is written earlier in the code.
func (v *prover) isFirstUse(a int32, read *flow.Access) bool {
	for cell, mask := range read.Cells() {
		if v.writesA.Last(cell, mask, 0, v.writesA.Seek(cell, a)) >= 0 {
			return false
		}
	}
	return v.A.Code[a].Predicate.Control == decode.PredicateNone
}

// claim starts to carry a claim about one cell of A, from just before its reader. The counterpart of one cell may lie across two.
func (v *prover) claim(c claim) {
	mask, first := c.mask, (int32(c.cellA)*flow.CellSize+c.shift+flow.CellSize)/flow.CellSize
	for cell := max(first-1, 0); cell <= first; cell++ {
		if c.cellB = uint16(cell); c.toB(mask) != 0 {
			c.mask = c.toA(c.toB(mask))
			c.endA, c.endB = v.writesA.Seek(int(c.cellA), c.reader), v.writesB.Seek(int(c.cellB), v.ToB[c.reader])
			v.push(c)
		}
	}
}
