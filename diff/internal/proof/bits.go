package proof

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// Compilers combine, spill and fill whole flag registers with scalar logic, in
// which each bit belongs to a channel of some other instruction. The bits of
// disabled channels are leftovers, so a claim must keep its channels on the way
// through: one to a bit in a flag register, and eight to a byte elsewhere.

// demandBits is demandFor such logic. It reports false for any other operation.
func (v *prover) demandBits(c *claim, write *flow.Write) bool {
	in := &v.A.Code[write.Instr]
	isLogic := in.Op == decode.Not || in.Op == decode.And || in.Op == decode.Or || in.Op == decode.Xor || flow.IsCopy(in)
	if !isLogic || in.ExecSize != 1 || in.Options.Has(decode.Saturate) || write.Role != flow.Dst || !holdsBits(write.Access) ||
		!isFlag(write.Start) && c.when.lanes.size != packed {
		return false
	}
	v.isRead[write.Instr] = true
	reads, _ := v.A.ReadsAndWrites(write.Instr)
	for n := range reads {
		read := &reads[n]
		if read.Role <= flow.Src2 && holdsBits(read) && bitsIn(read) == bitsIn(write.Access) && !in.Src[read.Role].Type.IsFloat() && in.Src[read.Role].Modifier&decode.Abs == 0 {
			v.claimCopied(c, write, n)
			continue
		}
		whole := v.claimOf(write.Instr, n)
		for cell, mask := range read.Cells() {
			whole.cellA, whole.mask = uint16(cell), mask
			v.claim(whole)
		}
	}
	return true
}

func isFlag(address flow.Address) bool { return address >= flow.FlagBase && address < flow.A0Base }

func holdsBits(a *flow.Access) bool {
	return a.IsNamed() && a.Count == 1 && (a.Start < flow.AccBase || isFlag(a.Start))
}

func bitsPerAddress(a *flow.Access) int32 {
	if isFlag(a.Start) {
		return 1
	}
	return 8
}

func bitsIn(a *flow.Access) int32 { return int32(a.Size) * bitsPerAddress(a) }

// claimCopied claims the bits of an operation's nth read that lie where those of c do in its write.
func (v *prover) claimCopied(c *claim, write *flow.Write, n int) {
	read, copied := &v.A.Accesses(write.Instr)[n], v.claimOf(write.Instr, n)
	from, to := bitsPerAddress(write.Access), bitsPerAddress(read)
	if c.ret != form.None {
		copied.ret, copied.origin = c.ret, c.origin+int32(read.Start)-int32(write.Start)
	}
	if ours := c.when.lanes; !c.when.waiting && (ours.size == packed || ours.size == 1 && from == 1) {
		first := int32(write.Start)*from - ours.origin // the channel of the operands' first bit
		if copied.when.lanes = (lanes{int32(read.Start)*to - first, packed}); to == 1 {
			copied.when.lanes.size = 1
		}
	}
	var masks [2]uint64
	firstCell := int32(read.Start) / flow.CellSize
	for address := range c.addresses {
		for bit := range from {
			at := int32(read.Start) + ((address-int32(write.Start))*from+bit)/to
			masks[at/flow.CellSize-firstCell] |= 1 << (at % flow.CellSize)
		}
	}
	for n, mask := range masks {
		copied.cellA, copied.mask = uint16(firstCell)+uint16(n), mask
		v.claim(copied)
	}
}
