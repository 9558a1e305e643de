package proof

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/shape"
)

// A claim says that some addresses of A hold, at some point, the same as some
// of B's at the corresponding point. Each read makes a claim, which is then
// carried backwards along every path until paired writes, or the kernel's
// entry, settle it. A claim that comes round a loop to where it has been
// holds by induction.
type claim struct {
	place
	mask  uint64 // within A's cell
	when  when
	block int32 // of A
	// endA and endB are the positions after the last writes to consider.
	endA, endB int32
	reader     int32
	role       flow.Role
}

// place is a cell of A, a cell of B, and the distance from an address of the
// one to its counterpart in the other. Carrying a claim never changes it.
type place struct{ cellA, cellB, shift int32 }

// key is a number that sorts like places together.
func (p place) key() uint64 {
	return uint64(p.cellA)<<20 | uint64(p.cellB)<<8 | uint64(p.offset()+flow.CellSize)
}

// toB turns a mask in A's cell into one in B's, and toA does the reverse.
func (p place) toB(mask uint64) uint64 { return shiftLeft(mask, p.offset()) }
func (p place) toA(mask uint64) uint64 { return shiftLeft(mask, -p.offset()) }
func (p place) offset() int32          { return p.shift - (p.cellB-p.cellA)*flow.CellSize }

func shiftLeft(mask uint64, n int32) uint64 {
	if n < 0 {
		return mask >> -n
	}
	return mask << n
}

type prover struct {
	*proof
	writesA, writesB *flow.Writes
	exitsA, exitsB   exits
	channels         channels
	starts           []start // by block
	work             budget

	pending []claim // still to be carried within their block
	arrived []claim // at the start of their block
	atBlock visited
	atWrite visited
}

// sameValues confirms that each byte that is read holds the same in both kernels.
func (p *proof) sameValues() Outcome {
	v := &prover{proof: p, writesA: flow.IndexWrites(p.A.Graph, 0), writesB: flow.IndexWrites(p.B.Graph, 0)}
	v.work, v.starts = budgetFor(p.A), findStarts(p.A)
	v.channels = traceChannels(p.A, &v.work)
	v.exitsA, v.exitsB = newExits(p.A, v.writesA), newExits(p.B, v.writesB)
	v.atBlock, v.atWrite = newVisited(len(p.A.Blocks)), newVisited(v.writesA.Len())
	v.arrived = make([]claim, 0, 2*len(p.A.Ops))
	for _, a := range p.A.Ops {
		if !shape.Discards(&p.A.Code[a]) {
			v.claimReads(a)
		}
		if outcome := v.carryPending(); !outcome.Passed {
			return outcome
		}
	}
	// Taking one place at a time keeps the record of settled claims small.
	claims := v.arrived
	order := make([]uint64, len(claims))
	for n, c := range claims {
		order[n] = c.key()<<32 | uint64(n)
	}
	slices.Sort(order)
	v.arrived = nil
	for n, entry := range order {
		c := claims[uint32(entry)]
		if n == 0 || c.place != claims[uint32(order[n-1])].place {
			v.atBlock.forget()
			v.exitsA.focus(int(c.cellA))
			v.exitsB.focus(int(c.cellB))
		}
		if outcome := v.carryAcrossBlocks(c); !outcome.Passed {
			return outcome
		}
	}
	if v.work < 0 {
		return Outcome{Kind: OutOfWork, A: form.None, B: form.None}
	}
	return passed
}

// claimReads makes the claims of instruction a and its counterpart.
func (v *prover) claimReads(a int32) {
	b := v.ToB[a]
	ours, theirs := v.A.Accesses(a), v.B.Accesses(b)
	for n, read := range ours {
		if read.IsWrite() {
			continue
		}
		other, _ := counterpart(ours, theirs, n, v.Orders[a])
		c := claim{block: v.A.BlockAt(a), reader: a, role: read.Role}
		c.shift = int32(other.Start) - int32(read.Start)
		if own := lanesOf(&read, 0); own.size != 0 && !v.channels.tampered {
			c.when = when{own, enabled}
		}
		for cell, mask := range read.Cells() {
			// The counterpart of one cell may lie across two.
			first := (int32(cell)*flow.CellSize + c.shift + flow.CellSize) / flow.CellSize
			for c.cellA, c.cellB = int32(cell), first-1; c.cellB <= first; c.cellB++ {
				if c.mask = c.toA(c.toB(mask)); c.mask != 0 {
					c.endA, c.endB = v.writesA.Seek(cell, a), v.writesB.Seek(int(c.cellB), b)
					v.pending = append(v.pending, c)
				}
			}
		}
	}
}

// carryPending carries each pending claim back to the start of its block.
func (v *prover) carryPending() Outcome {
	for len(v.pending) > 0 && v.work.spend() {
		c := v.pending[len(v.pending)-1]
		v.pending = v.pending[:len(v.pending)-1]
		if !v.carry(&c) {
			return v.fail(c)
		}
	}
	return passed
}

func (v *prover) fail(c claim) Outcome {
	return Outcome{Kind: OtherValue, A: c.reader, B: v.ToB[c.reader], Role: c.role}
}

// carry takes a claim past the last write that touches it. It reports false if
// the claim cannot hold.
func (v *prover) carry(c *claim) bool {
	floorA, floorB := v.A.Blocks[c.block].Ops[0], v.B.Blocks[v.blocks[c.block]].Ops[0]
	lastA := v.writesA.Last(int(c.cellA), c.mask, floorA, c.endA)
	if lastA >= 0 {
		// What the write does not touch goes on alone.
		if touched := c.mask & v.writesA.At(lastA).Mask &^ v.spared(c, v.writesA, lastA, 0); touched != c.mask {
			rest := *c
			rest.mask, rest.endA, c.mask = c.mask&^touched, lastA, touched
			v.pending = append(v.pending, rest)
		}
		if c.mask == 0 {
			return true
		}
	}
	lastB := v.writesB.Last(int(c.cellB), c.toB(c.mask), floorB, c.endB)
	if lastB >= 0 {
		if spared := v.spared(c, v.writesB, lastB, c.shift) & c.toA(v.writesB.At(lastB).Mask); spared != 0 {
			rest := *c
			rest.mask, rest.endB = spared, lastB
			v.pending = append(v.pending, rest)
			if c.mask &^= spared; c.mask != 0 {
				v.pending = append(v.pending, *c)
			}
			return true
		}
	}
	if lastA < 0 || lastB < 0 {
		v.arrived = append(v.arrived, *c)
		return lastA < 0 && lastB < 0
	}
	ours, theirs := v.writesA.At(lastA), v.writesB.At(lastB)
	write, other := ours.Access, theirs.Access
	if v.ToB[ours.Instr] != theirs.Instr || ours.Ordinal != theirs.Ordinal || int32(other.Start)-int32(write.Start) != c.shift {
		return false
	}
	// Where the write may not happen, the bytes before it must agree too.
	c.mask &^= replaced(c, write, 0)&replaced(c, other, c.shift) | v.atWrite.recall(lastA, c)
	if c.endA, c.endB = lastA, lastB; c.mask != 0 {
		v.atWrite.remember(lastA, c)
		v.pending = append(v.pending, *c)
	}
	return true
}

// spared gives the addresses of a claim that a write leaves alone, because
// their channel is waiting.
func (v *prover) spared(c *claim, writes *flow.Writes, position, shift int32) uint64 {
	if !c.when.waiting() {
		return 0
	}
	return c.when.lanes.agree(lanesOf(writes.At(position).Access, int(shift)), int(c.cellA), c.mask)
}

// replaced gives the addresses of a claim that a write is sure to replace.
func replaced(c *claim, write *flow.Access, shift int32) uint64 {
	switch {
	case write.Traits&(flow.Conditional|flow.Anywhere) != 0:
		return 0
	case write.Traits&flow.Masked == 0:
		return c.mask
	case c.when.waiting():
		return 0
	}
	return c.when.lanes.agree(lanesOf(write, int(shift)), int(c.cellA), c.mask)
}

// carryAcrossBlocks settles a claim about the start of a block.
func (v *prover) carryAcrossBlocks(first claim) Outcome {
	for v.arrived = append(v.arrived[:0], first); len(v.arrived) > 0 && v.work.spend(); {
		c := v.arrived[len(v.arrived)-1]
		v.arrived = v.arrived[:len(v.arrived)-1]
		if c.mask &^= v.atBlock.recall(c.block, &c); c.mask == 0 {
			continue
		}
		v.atBlock.remember(c.block, &c)
		if !v.holdsOnEntry(&c) {
			return v.fail(c)
		}
		next := c
		for _, pred := range v.starts[c.block].preds {
			next.block = pred
			next.endA, next.endB = v.exitsA.ends[pred], v.exitsB.ends[v.blocks[pred]]
			var room [2]when
			for _, next.when = range v.channels.before(room[:0], c.when, pred, c.block) {
				if next.endA == 0 && next.endB == 0 {
					v.arrived = append(v.arrived, next)
				} else {
					v.pending = append(v.pending, next)
				}
			}
		}
		if outcome := v.carryPending(); !outcome.Passed {
			return outcome
		}
	}
	return passed
}
