package hazard

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/flow"
)

// A footprint is a hash of what an instruction touches. It rules out most
// pairs of instructions without a look at their accesses.
type footprint struct{ reads, writes registers }

type registers struct {
	coarse uint64 // a bit for each 256 bytes
	fine   uint64 // a bit for each dword within 256 bytes
	held   uint64 // accumulators, flags and a0, whose reads the hardware holds back
}

func (f *footprint) add(a *flow.Access) {
	r := &f.reads
	if a.IsWrite() {
		r = &f.writes
	}
	first, last := int(a.Start), a.End()-1
	if first < int(flow.AccBase) || first >= int(flow.ControlBase) {
		r.coarse |= ring(first>>8, last>>8)
		r.fine |= ring(first>>2, last>>2)
	}
	if first < int(flow.ControlBase) && last >= int(flow.AccBase) {
		r.held |= ring(first>>5, last>>5)
	}
}

// ring has the bits from first to last set, modulo 64.
func ring(first, last int) uint64 { return bits.RotateLeft64(1<<uint(last-first+1)-1, first) }

func (r *registers) meets(other *registers) bool {
	return r.coarse&other.coarse != 0 && r.fine&other.fine != 0
}

func (r *registers) isEmpty() bool { return r.coarse|r.held == 0 }

// mayOverwrite reports whether f may write what early reads or writes.
func (f *footprint) mayOverwrite(early *footprint) bool {
	return f.writes.meets(&early.writes) || f.writes.meets(&early.reads) ||
		f.writes.held&(early.writes.held|early.reads.held) != 0
}
