package terms

import (
	"slices"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

// The emulator runs threads in one order, and completes each store at once. Its
// terms stand for any order only if threads share nothing but through barriers,
// and each has fenced what it hands over. The check of races is not enough for
// that: it pardons a store of the value that is there, which may be chance, and
// does not look at fences.

// Unfenced is the obstacle on which hardware may give other results than the emulator, even for these contents.
const Unfenced = "another thread has stored here, with no fence before its barrier"

type sharing struct {
	races    *observe.RaceDetector
	findings observe.Findings
	unfenced [][]write // by thread
	// owners has, for a byte that was still unfenced at a barrier, the number of its thread plus one.
	owners observe.Shadow[uint8]
}

type write struct {
	memory       *machine.Memory
	offset, size int
}

func (s *sharing) begin(g *machine.Group) {
	s.races.Begin(g)
	s.owners.Begin(g)
	s.unfenced = make([][]write, len(g.Threads))
}

func (o *Observer) checkSharing() error {
	s, owner := &o.sharing, uint8(o.Thread.Number+1)
	unfenced := &s.unfenced[o.Thread.Number]
	switch {
	case o.Barrier.Produces:
		for _, w := range *unfenced {
			observe.Fill(s.owners.Memory(o.Thread, w.memory)[w.offset:][:w.size], owner)
		}
		*unfenced = nil
	case o.Message != nil && o.Message.Op == message.OpFence:
		*unfenced = slices.DeleteFunc(*unfenced, func(w write) bool { return w.memory.Global() == (o.Message.Space == message.SpaceGlobal) })
	}
	for i := range o.Transfers {
		t := &o.Transfers[i]
		if t.Reach != machine.Inside || !o.hasShadow(t.Memory) || t.Memory.Kind > machine.Shared {
			continue
		}
		owners := s.owners.Memory(o.Thread, t.Memory)[t.Offset:][:t.Size]
		if slices.ContainsFunc(owners, func(other uint8) bool { return other != 0 && other != owner }) {
			o.obstruct(Unfenced)
		}
		if o.Message.Kind == message.KindStore {
			clear(owners)
			*unfenced = append(*unfenced, write{t.Memory, int(t.Offset), int(t.Size)})
		}
	}
	err := s.races.Step(o.Step)
	if len(s.findings.List) > 0 {
		o.obstruct("threads race, and only these contents hide it")
	}
	return err
}
