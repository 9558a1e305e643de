package proof

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// A claim says that some addresses of A hold, at some point, the same as some
// of B's at the corresponding point. Each read makes a claim, which is then
// carried backwards along every path until paired writes, or the kernel's
// entry, settle it. A claim that comes round a loop to where it has been
// holds by induction.
type claim struct {
	place
	mask uint64 // within A's cell
	when when
	part int32 // of A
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
	*form.Pairing
	parts            []int32
	inDoubt          *flow.CellSet // no claim is made about any other
	writesA, writesB *flow.Writes
	exitsA, exitsB   exits
	channels         channels
	starts           []start // by part
	work             budget

	pending []claim // still to be carried within their part
	arrived []claim // at the start of their part
	atPart  memory
	atWrite memory
}

func checkValues(p *form.Pairing, parts []int32) *Gap {
	v := &prover{Pairing: p, parts: parts, inDoubt: cellsInDoubt(p)}
	v.writesA, v.writesB = flow.IndexWrites(p.A.Graph, v.inDoubt), flow.IndexWrites(p.B.Graph, v.inDoubt)
	v.work, v.starts = budgetFor(p.A), findStarts(p.A)
	v.channels = traceChannels(p.A, &v.work)
	v.exitsA, v.exitsB = newExits(p.A, v.writesA), newExits(p.B, v.writesB)
	v.atPart, v.atWrite = newMemory(len(p.A.Parts)), newMemory(v.writesA.Len())
	v.arrived = make([]claim, 0, 2*len(p.A.Steps))
	cursor := v.writesA.Cursor()
	for a := range int32(len(p.A.Code)) {
		if p.A.IsStep(a) && !form.Discards(&p.A.Code[a]) {
			v.claimReads(a, cursor)
		}
		v.writesA.Pass(cursor, a)
		if gap := v.carryPending(); gap != nil {
			return gap
		}
	}
	// Taking one place at a time keeps the memory of settled claims small.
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
			v.atPart.forget()
			v.exitsA.focus(int(c.cellA))
			v.exitsB.focus(int(c.cellB))
		}
		if gap := v.carryAcrossParts(c); gap != nil {
			return gap
		}
	}
	if v.work < 0 {
		return &Gap{Kind: OutOfWork, A: form.None, B: form.None}
	}
	return nil
}

// cellsInDoubt leaves out the cells that both kernels use alike and in the same
// order. Each claim about those would hold.
func cellsInDoubt(p *form.Pairing) *flow.CellSet {
	for n, a := range p.A.Steps {
		if p.ToB[a] != p.B.Steps[n] {
			return flow.AllCells()
		}
	}
	return p.Disturbed(0)
}

// claimReads makes the claims of instruction a and its counterpart.
func (v *prover) claimReads(a int32, cursor *flow.Cursor) {
	b := v.ToB[a]
	ours, theirs := v.A.Accesses(a), v.B.Accesses(b)
	for n, read := range ours {
		if read.IsWrite() || !v.inDoubt.Meets(&read) {
			continue
		}
		other, _ := counterpart(ours, theirs, n, v.Orders[a])
		c := claim{part: v.A.PartAt(a), reader: a, role: read.Role}
		c.shift = int32(other.Start) - int32(read.Start)
		if own := lanesOf(&read, 0); own.size != 0 && !v.channels.tampered {
			c.when = when{own, enabled}
		}
		for cell, mask := range read.Cells() {
			if !v.inDoubt[cell] {
				continue
			}
			// The counterpart of one cell may lie across two.
			first := (int32(cell)*flow.CellSize + c.shift + flow.CellSize) / flow.CellSize
			for c.cellA, c.cellB = int32(cell), first-1; c.cellB <= first; c.cellB++ {
				if c.mask = c.toA(c.toB(mask)); c.mask != 0 {
					c.endA, c.endB = cursor[cell], v.writesB.Seek(int(c.cellB), b)
					v.pending = append(v.pending, c)
				}
			}
		}
	}
}

// carryPending carries each pending claim back to the start of its part.
func (v *prover) carryPending() *Gap {
	for len(v.pending) > 0 && v.work.spend() {
		c := v.pending[len(v.pending)-1]
		v.pending = v.pending[:len(v.pending)-1]
		if !v.carry(&c) {
			return v.gap(c)
		}
	}
	return nil
}

func (v *prover) gap(c claim) *Gap {
	return &Gap{Kind: OtherValue, A: c.reader, B: v.ToB[c.reader], Role: c.role}
}

// carry takes a claim past the last write that touches it. It reports false if
// the claim cannot hold.
func (v *prover) carry(c *claim) bool {
	floorA, floorB := v.A.Parts[c.part].Steps[0], v.B.Parts[v.parts[c.part]].Steps[0]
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
	write, other := v.writesA.Access(lastA), v.writesB.Access(lastB)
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
	return c.when.lanes.agree(lanesOf(writes.Access(position), int(shift)), int(c.cellA), c.mask)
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

// carryAcrossParts settles a claim about the start of a part.
func (v *prover) carryAcrossParts(first claim) *Gap {
	for v.arrived = append(v.arrived[:0], first); len(v.arrived) > 0 && v.work.spend(); {
		c := v.arrived[len(v.arrived)-1]
		v.arrived = v.arrived[:len(v.arrived)-1]
		if c.mask &^= v.atPart.recall(c.part, &c); c.mask == 0 {
			continue
		}
		v.atPart.remember(c.part, &c)
		if !v.holdsOnEntry(&c) {
			return v.gap(c)
		}
		next := c
		for _, pred := range v.starts[c.part].preds {
			next.part = pred
			next.endA, next.endB = v.exitsA.ends[pred], v.exitsB.ends[v.parts[pred]]
			var room [2]when
			for _, next.when = range v.channels.before(room[:0], c.when, pred, c.part) {
				if next.endA == 0 && next.endB == 0 {
					v.arrived = append(v.arrived, next)
				} else {
					v.pending = append(v.pending, next)
				}
			}
		}
		if gap := v.carryPending(); gap != nil {
			return gap
		}
	}
	return nil
}
