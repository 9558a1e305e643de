package trial

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// usage observes what a run touches.
type usage struct {
	numbers map[int]int // of the buffer that each memory is
	reached []bool      // by instruction: it ran with a channel enabled

	// By buffer.
	loaded, stored []bool
	below, above   []int64 // how far outside it an access went

	data map[string]*machine.Memory // the program's own memory that was stored to, by name
	// isOrdered says that the order of the threads' atomics may show in the results.
	isOrdered bool
}

func newUsage(d *driver.Dispatch, numbers map[int]int, buffers int) *usage {
	return &usage{
		numbers: numbers, reached: make([]bool, len(d.Program.Code)), data: map[string]*machine.Memory{},
		loaded: make([]bool, buffers), stored: make([]bool, buffers), below: make([]int64, buffers), above: make([]int64, buffers),
	}
}

func (u *usage) Begin(*machine.Group) {}

func (u *usage) Step(s *machine.Step) error {
	u.reached[s.Index] = u.reached[s.Index] || s.Enabled != 0 || s.Op.IsBranch() || s.Op == decode.Sync
	if s.Message == nil {
		return nil
	}
	kind, op := s.Message.Kind, s.Message.Op
	if kind == message.KindAtomic && (len(s.Writes) > 0 || op == message.OpAtomicStore || op == message.OpAtomicICAS || op == message.OpAtomicFCAS) {
		u.isOrdered = true
	}
	for i := range s.Transfers {
		switch t := &s.Transfers[i]; {
		case t.Memory == nil:
		case t.Memory.Kind == machine.Data && kind != message.KindLoad:
			u.data[t.Memory.Name] = t.Memory
		case t.Memory.Kind == machine.Buffer:
			n := u.numbers[t.Memory.Number]
			u.loaded[n], u.stored[n] = u.loaded[n] || kind != message.KindStore, u.stored[n] || kind != message.KindLoad
			u.below[n], u.above[n] = max(u.below[n], -t.Offset), max(u.above[n], t.Offset+int64(t.Size)-int64(t.Memory.Size))
		}
	}
	return nil
}
