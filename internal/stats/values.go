package stats

import "github.com/xeisa/xeisa/internal/flow"

// byteSet has a bit for each byte of the general registers.
type byteSet [flow.AccBase / flow.CellSize]uint64

func (s *byteSet) add(a *flow.Access) {
	for cell, mask := range a.Cells() {
		s[cell] |= mask
	}
}

func (s *byteSet) remove(a *flow.Access) {
	for cell, mask := range a.Cells() {
		s[cell] &^= mask
	}
}

func (s *byteSet) meets(a *flow.Access) bool {
	for cell, mask := range a.Cells() {
		if s[cell]&mask != 0 {
			return true
		}
	}
	return false
}

// values lists where a kernel's values are defined and used: the accesses to
// general registers, in whole dwords, less the writes that only add to a value.
type values struct {
	accesses []flow.Access
	ends     []int32 // 0, then where the accesses of each instruction end
	firsts   []firstWrite

	registerSize int
	unread, seen byteSet
}

// A firstWrite is the first access, in code order, to some registers.
type firstWrite struct {
	flow.Access
	at int32
}

const dword = 4

// widened is the access to the addresses from start up to end, in whole units.
func widened(role flow.Role, start, end, unit int) flow.Access {
	start, end = start/unit*unit, (end+unit-1)/unit*unit
	return flow.Access{Start: flow.Address(start), Size: uint16(end - start), Count: 1, Role: role}
}

func (v *values) read(a *flow.Access) {
	use := widened(a.Role, int(a.Start), a.End(), dword)
	v.unread.remove(&use)
	v.seen.add(&use)
	v.accesses = append(v.accesses, use)
}

// piece is the most bytes that are judged to be one value.
const piece = 256

// write lists the definitions that a write makes. Whether a partial one covers
// all that is read later cannot be known, and taking it never to would keep most
// registers live from the top. So it starts a value unless an unread one is there already.
func (v *values) write(i int32, a *flow.Access) {
	start, end := int(a.Start), a.End()
	partial := a.Traits&(flow.Conditional|flow.Masked) != 0 || a.Count > 1 || a.Size < dword
	if a.Count > 1 { // the gaps belong to the same value
		start -= int(a.Start % a.Stride)
		end = min(start+int(a.Count)*int(a.Stride), int(flow.AccBase))
	}
	for ; start < end; start = start/piece*piece + piece {
		def := widened(flow.Dst, start, min(end, start/piece*piece+piece), dword)
		whole := widened(flow.Dst, int(def.Start), def.End(), v.registerSize)
		switch {
		case start >= flow.PayloadRegisters*v.registerSize && !v.seen.meets(&whole):
			// The register's other bytes are undefined, even if they are read.
			v.accesses, v.firsts = append(v.accesses, whole), append(v.firsts, firstWrite{whole, i})
		case !partial || !v.unread.meets(&def):
			v.accesses = append(v.accesses, def)
		}
		v.unread.add(&def)
		v.seen.add(&def)
	}
}

// endInstruction follows the accesses of each instruction.
func (v *values) endInstruction() { v.ends = append(v.ends, int32(len(v.accesses))) }
