package proof

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/shape"
)

// A prover settles claims.
//
// Each effect claims that what it reads is the same in both kernels. A claim is
// carried backwards along every path, up to the last write of its bytes. That
// must be a pair of operations, which then claim their own operands, for just
// the channels that are asked about. Where the write may not happen, the claim
// goes on past it. A claim that comes to where it has been holds by induction,
// and one that comes to an entry is settled there.
type prover struct {
	*proof
	writesA, writesB *flow.Writes
	channels         *channels
	entries          []entry // by block
	sameLayout       bool
	work             budget

	pending  []claim
	made     map[point]uint64 // the addresses claimed so far
	demanded map[demand]channelSet
	// By instruction of A: a claim has come to it; it has claimed the operands that are not by channel.
	isRead, hasClaimedWhole []bool
	unspared                map[waiter][]int32
	atEntry                 []claim
}

// A point is the start of a block, or ^n for just after the write at position n, with what is claimed there.
type point struct {
	subject
	at int32
}

// sameValues confirms that each byte that can reach an effect holds the same in both kernels.
func (p *proof) sameValues() Outcome {
	v := &prover{
		proof: p, writesA: flow.IndexWrites(p.A.Graph, 0), writesB: flow.IndexWrites(p.B.Graph, 0),
		entries: findEntries(p.A), sameLayout: p.hasSameLayout(), work: budgetFor(p.A),
		made: map[point]uint64{}, demanded: map[demand]channelSet{},
		isRead: make([]bool, len(p.A.Code)), hasClaimedWhole: make([]bool, len(p.A.Code)), unspared: map[waiter][]int32{},
	}
	v.channels = newChannels(p.A, &v.work)
	for _, a := range p.A.Ops {
		if p.A.Facts[a].Effect == flow.Pure {
			continue
		}
		if outcome := v.settle(a); !outcome.Passed {
			return outcome
		}
	}
	// An operation that nothing reads is still part of the program.
	for _, a := range slices.Backward(p.A.Ops) {
		if v.isRead[a] || shape.Discards(&p.A.Code[a]) || p.unreadIsFree {
			continue
		}
		if outcome := v.settle(a); !outcome.Passed {
			return outcome
		}
	}
	return v.oneToOne()
}

// sameStaleValues confirms that what both kernels read too early, they would find alike.
func (p *proof) sameStaleValues() Outcome {
	if len(p.isLate) == 0 {
		return passed
	}
	return p.sameValues()
}

// settle claims all that operation a reads, and carries every claim that follows from that.
func (v *prover) settle(a int32) Outcome {
	v.demand(demand{op: a}, allChannels)
	for len(v.pending) > 0 && v.work.spend(1) {
		c := v.pending[len(v.pending)-1]
		v.pending = v.pending[:len(v.pending)-1]
		if failure, holds := v.carry(c); !holds {
			return v.failOn(failure, &c)
		}
	}
	return passIf(v.work >= 0, OutOfWork)
}

func (v *prover) failOn(failure Failure, c *claim) Outcome {
	return Outcome{Kind: failure, A: c.reader, B: v.ToB[c.reader], Role: c.role}
}

// carry takes a claim past the last write in its block that touches it, or else out of the block.
func (v *prover) carry(c claim) (Failure, bool) {
	lastA := v.writesA.Last(int(c.cellA), c.mask, v.A.Blocks[c.block].Start, c.endA)
	if v.channels.switchedSince(c.block, v.writesA, lastA) {
		c.when = when{}
	}
	if lastA >= 0 {
		// What the write does not touch goes on alone.
		ours, rest := v.writesA.At(lastA), c
		c.mask &= ours.Mask &^ c.spared(ours.Access, 0)
		rest.mask, rest.endA = rest.mask&^c.mask, lastA
		if v.push(rest); c.mask == 0 {
			return 0, true
		}
	}
	lastB := v.writesB.Last(int(c.cellB), c.toB(c.mask), v.B.Blocks[v.blocks[c.block]].Start, c.endB)
	if lastB >= 0 {
		theirs, rest := v.writesB.At(lastB), c
		if rest.mask, rest.endB = c.spared(theirs.Access, c.shift)&c.toA(theirs.Mask), lastB; rest.mask != 0 {
			c.mask &^= rest.mask
			v.push(rest)
			v.push(c)
			return 0, true
		}
	}
	switch {
	case lastA < 0 && lastB < 0:
		return v.leaveBlock(c)
	case lastA < 0 || lastB < 0:
		return OtherValue, false
	}
	return v.passWrites(c, lastA, lastB)
}

func (v *prover) push(c claim) {
	if c.mask != 0 {
		v.pending = append(v.pending, c)
	}
}

// isNew takes out of a claim what has been claimed at some point before, and reports whether anything is left.
func (v *prover) isNew(c *claim, at int32) bool {
	here := point{c.subject, at}
	made := v.made[here]
	if c.mask &^= made; c.mask != 0 {
		v.made[here] = made | c.mask
	}
	return c.mask != 0
}

// passWrites settles a claim with the last write in each kernel.
func (v *prover) passWrites(c claim, lastA, lastB int32) (Failure, bool) {
	ours, theirs := v.writesA.At(lastA), v.writesB.At(lastB)
	moved := *ours.Access
	moved.Start += flow.Address(c.shift)
	if v.ToB[ours.Instr] != theirs.Instr || ours.Ordinal != theirs.Ordinal || moved != *theirs.Access {
		return OtherValue, false
	}
	if !v.isNew(&c, ^lastA) {
		return 0, true
	}
	if c.ret != form.None || v.isReturnAddress(ours) {
		if settled, holds := v.passAddress(c, ours); settled || !holds {
			return OtherAddress, holds
		}
	} else {
		v.demandFor(&c, ours)
	}
	// Where the write may not happen, or not in time, the bytes before it must agree too.
	if !v.isLate[ours.Instr] {
		c.mask &^= c.replaced(ours.Access, 0) & c.replaced(theirs.Access, c.shift)
	}
	c.endA, c.endB, c.unwritten = lastA, lastB, false
	v.push(c)
	return 0, true
}

// leaveBlock carries a claim from the start of a block to wherever its bytes may have come from.
func (v *prover) leaveBlock(c claim) (Failure, bool) {
	if c.when.waiting { // each block that it may have waited through has a claim of its own
		return 0, true
	}
	if v.channels.switchedWhileWaiting(c.block) {
		c.when = when{}
	}
	preds := v.entries[c.block].preds
	if len(preds) > 0 && preds[len(preds)-1] >= c.block { // a later write may come round
		c.unwritten = false
	}
	if !v.isNew(&c, c.block) {
		return 0, true
	}
	if failure, holds := v.holdsOnEntry(&c); !holds {
		return failure, false
	}
	for _, pred := range preds {
		if c.when.always() || v.channels.leavesEnabled(pred, c.block) {
			v.claimAtExit(c, pred)
		}
		v.claimIfUntaken(c, pred)
	}
	if !c.when.always() {
		v.claimWhileWaiting(c)
	}
	return 0, true
}

func (v *prover) claimAtExit(c claim, block int32) {
	c.block, c.local = block, false
	c.endA, c.endB = v.writesA.Seek(int(c.cellA), v.A.Blocks[block].End), v.writesB.Seek(int(c.cellB), v.B.Blocks[v.blocks[block]].End)
	v.push(c)
}

// budget is the number of moves that a check may still make. It depends on the
// kernel alone, so that a result is the same on every machine.
type budget int

func budgetFor(o *form.Outline) budget { return budget(1<<20 + 2048*len(o.Ops)) }

func (b *budget) spend(moves int) bool {
	*b -= budget(moves)
	return *b >= 0
}
