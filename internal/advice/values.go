package advice

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// byteSet has a bit for each byte of the general registers.
type byteSet [flow.AccBase / flow.CellSize]uint64

func (s *byteSet) add(a *flow.Access) {
	for cell, mask := range a.Cells() {
		if cell < len(s) {
			s[cell] |= mask
		}
	}
}

func (s *byteSet) remove(a *flow.Access) {
	for cell, mask := range a.Cells() {
		if cell < len(s) {
			s[cell] &^= mask
		}
	}
}

func (s *byteSet) meets(a *flow.Access) bool {
	for cell, mask := range a.Cells() {
		if cell >= len(s) || s[cell]&mask != 0 {
			return true
		}
	}
	return false
}

// registersOf lists the whole general registers that an access lies in.
func registersOf(g *flow.Graph, a *flow.Access) (registers []flow.Access) {
	size := g.Kernel.Platform.RegisterSize()
	for start := int(a.Start) / size * size; start < min(a.End(), int(flow.AccBase)); start += size {
		if register := (flow.Access{Start: flow.Address(start), Size: uint16(size), Count: 1}); a.Overlaps(&register) {
			registers = append(registers, register)
		}
	}
	return registers
}

func nameOf(g *flow.Graph, first, last flow.Access) string {
	return flow.Name(g.Kernel.Platform, first.Start, last.End()-int(first.Start))
}

// unwrittenReads finds the first read of each register that no instruction writes
// and dispatch does not fill. Code with several entries may be called with any.
func unwrittenReads(g *flow.Graph) (all []Advice) {
	if slices.ContainsFunc(g.Kernel.Entries, func(e decode.Entry) bool { return e.Function }) {
		return nil
	}
	var known byteSet
	known.add(&flow.Access{Size: uint16(flow.PayloadRegisters * g.Kernel.Platform.RegisterSize()), Count: 1})
	for _, a := range g.AllAccesses() {
		if a.IsWrite() {
			known.add(&a)
		}
	}
	for i := range int32(len(g.Code)) {
		reads, _ := g.ReadsAndWrites(i)
		for _, a := range reads {
			if !a.IsNamed() || !usesValue(g, i) {
				continue
			}
			unwritten := slices.DeleteFunc(registersOf(g, &a), func(register flow.Access) bool { return known.meets(&register) })
			for _, register := range unwritten {
				known.add(&register)
			}
			if len(unwritten) > 0 {
				all = append(all, Advice{UnwrittenRead, i, None, nameOf(g, unwritten[0], unwritten[len(unwritten)-1])})
			}
		}
	}
	return all
}

// usesValue leaves out the instructions that name a register only because they must name one.
func usesValue(g *flow.Graph, i int32) bool {
	_, writes := g.ReadsAndWrites(i)
	switch facts := &g.Facts[i]; facts.Effect {
	case flow.Pure:
		return !facts.Filler && len(writes) > 0 && !flow.IsDummyDpas(&g.Code[i])
	case flow.Load, flow.Store, flow.Atomic:
		return true
	}
	return false
}

// unreadResults finds the results that no path reads. This is liveness, with only
// the writes that surely happen to end it: a masked or predicated one does not.
func unreadResults(g *flow.Graph) (all []Advice) {
	entries := liveOnEntry(g)
	for b := range int32(len(g.Blocks)) {
		rewind(g, b, entries, func(i int32, live *byteSet) {
			if first, last, ok := unread(g, i, live); ok {
				all = append(all, Advice{UnreadResult, i, overwriter(g, i, &first), nameOf(g, first, last)})
			}
		})
	}
	return all
}

// liveOnEntry gives the bytes that may be read after the start of each block.
func liveOnEntry(g *flow.Graph) []byteSet {
	entries, settled := make([]byteSet, len(g.Blocks)), make([]bool, len(g.Blocks))
	for again := true; again; {
		again = false
		for b := int32(len(g.Blocks)) - 1; b >= 0; b-- {
			if settled[b] {
				continue
			}
			settled[b] = true
			if live := rewind(g, b, entries, func(int32, *byteSet) {}); live != entries[b] {
				entries[b] = live
				for _, pred := range g.Blocks[b].Preds {
					settled[pred], again = false, again || pred >= b
				}
			}
		}
	}
	return entries
}

// rewind goes backwards through block b, shows what is live after each instruction, and returns what is at the start.
func rewind(g *flow.Graph, b int32, entries []byteSet, visit func(i int32, live *byteSet)) (live byteSet) {
	block := &g.Blocks[b]
	for _, succ := range block.Succs {
		for cell, mask := range &entries[succ] {
			live[cell] |= mask
		}
	}
	if len(block.Succs) == 0 && g.Facts[block.End-1].Effect != flow.End { // the code is a cutting, or a function
		live.add(&flow.Access{Size: flow.AccBase, Count: 1})
	}
	for i := block.End - 1; i >= block.Start; i-- {
		visit(i, &live)
		for _, a := range slices.Backward(g.Accesses(i)) {
			if !a.IsWrite() {
				live.add(&a)
			} else if overwrites(g, i, &a) {
				live.remove(&a)
			}
		}
	}
	return live
}

// overwrites reports whether a write surely replaces its bytes. A 2D load fills
// the registers that it names, with zeros where its block has no element.
func overwrites(g *flow.Graph, i int32, a *flow.Access) bool {
	in, m := &g.Code[i], g.Message(i)
	if m.Op == message.OpLoadBlock2D && in.Predicate.Control == decode.PredicateNone && a.Traits&flow.Anywhere == 0 {
		start := int(in.Dst.Reg) * g.Kernel.Platform.RegisterSize()
		return a.Traits&flow.Masked == 0 && a.End() <= start+int(m.DstLen)*g.Kernel.Platform.RegisterSize()
	}
	return a.Traits&(flow.Masked|flow.Conditional|flow.Possible) == 0
}

// unread gives the first and last part of a result that is worth pointing out.
// A gather has a register for some channels, so each should be read. Any other
// instruction counts only if nothing that it writes is.
func unread(g *flow.Graph, i int32, live *byteSet) (first, last flow.Access, ok bool) {
	_, writes := g.ReadsAndWrites(i)
	facts, m := &g.Facts[i], g.Message(i)
	if len(writes) == 0 || facts.Filler || facts.Effect != flow.Pure && facts.Effect != flow.Load || writes[0].Start >= flow.AccBase {
		return first, last, false
	}
	if facts.Effect == flow.Load && m.Vector > 0 && !m.Transposed && len(writes) == 1 {
		dead := slices.DeleteFunc(registersOf(g, &writes[0]), func(register flow.Access) bool { return live.meets(&register) })
		if len(dead) > 0 {
			return dead[0], dead[len(dead)-1], true
		}
	}
	return writes[0], writes[0], !slices.ContainsFunc(writes, func(a flow.Access) bool { return live.meets(&a) }) && isWorthALook(g, i)
}

// isWorthALook leaves out what runs once and takes a cycle, which generators do not trouble to remove.
func isWorthALook(g *flow.Graph, i int32) bool {
	return g.Blocks[g.Facts[i].Block].Loop >= 0 && !flow.IsDummyDpas(&g.Code[i])
}

// overwriter looks a short way down the block of instruction i for what replaces some bytes.
func overwriter(g *flow.Graph, i int32, bytes *flow.Access) int32 {
	const farthest = 256
	for next := i + 1; next < min(g.Blocks[g.Facts[i].Block].End, i+farthest); next++ {
		if slices.ContainsFunc(g.Accesses(next), func(a flow.Access) bool { return a.IsWrite() && a.Overlaps(bytes) }) {
			return next
		}
	}
	return None
}
