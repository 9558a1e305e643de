package hazard

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// IsFromNgen reports whether a kernel ends in the nops that ngen leaves.
func IsFromNgen(g *flow.Graph) bool {
	const tail = 8
	nops := 0
	for i := len(g.Code) - 1; i >= 0 && isPadding(&g.Code[i]); i-- {
		if g.Code[i].Op == decode.Nop {
			nops++
		}
	}
	return nops >= tail
}

func isPadding(in *decode.Instruction) bool { return in.Op == decode.Nop || in.Op == decode.Illegal }

// isFromIGC reports whether a kernel that is not ngen's is compacted or has a container.
func isFromIGC(g *flow.Graph) bool {
	return !IsFromNgen(g) && (g.Kernel.Resources.Known || slices.ContainsFunc(g.Code, isCompacted))
}

// IsAllNgen reports whether no part of a kernel is IGC's. It has nothing compacted,
// and either ngen's tail or, as a cutting from a dump, no container and no prologue.
func IsAllNgen(g *flow.Graph) bool {
	return !slices.ContainsFunc(g.Code, isCompacted) && (IsFromNgen(g) || !g.Kernel.Resources.Known && len(payloadLoads(g)) == 0)
}

func isCompacted(in decode.Instruction) bool { return in.Size == 8 && !isPadding(&in) }

// payloadLoads lists the loads with which both generators fetch a thread's local ids and
// arguments: blocks of stateless memory, at addresses that come from r0 alone, before cr0 is first set.
func payloadLoads(g *flow.Graph) (loads []int32) {
	const stateless, longestPrologue = 255, 64
	size := g.Kernel.Platform.RegisterSize()
	fromR0 := map[int]uint64{0: 1<<size - 1} // by cell
	isForeign := func(a flow.Access) bool {
		for cell, mask := range a.Cells() {
			if !a.IsWrite() && mask&^fromR0[cell] != 0 {
				return true
			}
		}
		return false
	}
	for i := range int32(min(len(g.Code), longestPrologue)) {
		reads, writes := g.ReadsAndWrites(i)
		isOurs := !slices.ContainsFunc(reads, isForeign)
		switch m := g.Message(i); {
		case g.Code[i].Dst.File == decode.FileCR:
			return loads
		case g.Facts[i].Effect != flow.Load || !m.Transposed || m.AddrBytes == 8 || !isOurs:
		case m.Unit == message.UnitDC0 && m.Model == message.ModelFlat && m.Space == message.SpaceGlobal, m.Model == message.ModelBTI && m.Surface == stateless:
			loads = append(loads, i)
		}
		for _, write := range writes {
			for cell, mask := range write.Cells() {
				if fromR0[cell] &^= mask; isOurs && g.Facts[i].Effect == flow.Pure {
					fromR0[cell] |= mask
				}
			}
		}
	}
	return nil
}

// isAsIGCLeftIt reports whether a kernel is IGC's, by its container or its
// prologue, and has every in-order wait that IGC gives it.
//
// IGC counts distances in layout order, as
// if no branch were taken, and puts no wait for a taken one. Nearly every kernel
// that it ships has such dependencies, and two builds seldom have the same.
func (s *Scoreboard) isAsIGCLeftIt() bool {
	if !s.countsOnJumps || !s.g.Kernel.Resources.Known && len(payloadLoads(s.g)) == 0 {
		return false
	}
	work := s.Work()
	for producer := range int32(len(s.code)) {
		f := s.Issue(producer)
		for i := producer + 1; int(i) < len(s.code) && f.Airborne && s.code[producer].pipe.InOrder(); i++ {
			race, kinds := s.passRegisters(&f, i)
			if work--; kinds != 0 && race.Doubt == None || work < 0 {
				return false
			}
		}
	}
	return true
}

// isSystolicOnDG2 reports whether a kernel may be one of oneDNN's that are scheduled by hand.
func isSystolicOnDG2(g *flow.Graph) bool {
	return g.Kernel.Platform == decode.XeHPG && !isFromIGC(g) &&
		slices.ContainsFunc(g.Code, func(in decode.Instruction) bool { return in.Op == decode.Dpas || in.Op == decode.Dpasw })
}
