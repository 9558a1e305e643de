package observe

import (
	"slices"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// A Shadow keeps a T beside each byte of the registers and the memory that a run reaches.
type Shadow[T any] struct {
	// Fresh fills in the shadow of bytes that are reached for the first time,
	// from some offset of a memory on. Without it they start as zero.
	Fresh func(cells []T, memory *machine.Memory, offset int)

	threads         []threadShadow[T]
	shared, payload []T
	global          [][]T
}

type threadShadow[T any] struct {
	registers *[machine.RegisterBytes]T
	scratch   [2][]T
	private   []T
}

// Begin forgets all but Global memory. The shadow of the registers is then the caller's to fill in.
func (s *Shadow[T]) Begin(g *machine.Group) {
	for len(s.threads) < len(g.Threads) {
		s.threads = append(s.threads, threadShadow[T]{registers: new([machine.RegisterBytes]T)})
	}
	for i := range s.threads {
		t := &s.threads[i]
		t.scratch[0], t.scratch[1], t.private = t.scratch[0][:0], t.scratch[1][:0], t.private[:0]
	}
	s.shared, s.payload = s.shared[:0], s.payload[:0]
}

// Registers returns the shadow of a thread's Registers.
func (s *Shadow[T]) Registers(t *machine.Thread) *[machine.RegisterBytes]T {
	return s.threads[t.Number].registers
}

// Memory returns the shadow of the Bytes of a memory that t reaches.
func (s *Shadow[T]) Memory(t *machine.Thread, m *machine.Memory) []T {
	if m.Kind == machine.Shared && len(s.shared) == len(m.Bytes) {
		return s.shared
	}
	return s.grown(s.cellsOf(t, m), m)
}

func (s *Shadow[T]) grown(cells *[]T, m *machine.Memory) []T {
	if had := len(*cells); had < len(m.Bytes) {
		*cells = slices.Grow(*cells, len(m.Bytes)-had)[:len(m.Bytes)]
		if clear((*cells)[had:]); s.Fresh != nil {
			s.Fresh((*cells)[had:], m, had)
		}
	}
	return *cells
}

func (s *Shadow[T]) cellsOf(t *machine.Thread, m *machine.Memory) *[]T {
	switch own := &s.threads[t.Number]; {
	case m.Kind == machine.Shared:
		return &s.shared
	case m.Kind == machine.Payload:
		return &s.payload
	case m.Kind == machine.Private:
		return &own.private
	case m == &t.Scratch[0]:
		return &own.scratch[0]
	case m == &t.Scratch[1]:
		return &own.scratch[1]
	}
	for len(s.global) <= m.Number {
		s.global = append(s.global, nil)
	}
	return &s.global[m.Number]
}

// Move does to the shadow what a load or a store does to the bytes of a
// Transfer that is Inside, and returns the cells of its memory.
func (s *Shadow[T]) Move(step *machine.Step, t *machine.Transfer) []T {
	memory := s.Memory(step.Thread, t.Memory)[t.Offset:][:t.Size]
	if step.Message.Kind == message.KindStore {
		machine.Store(t, s.Registers(step.Thread), memory)
	} else {
		machine.Load(t, s.Registers(step.Thread), memory)
	}
	return memory
}

// Fill sets every cell.
func Fill[T any](cells []T, value T) {
	if len(cells) > 0 {
		cells[0] = value
		for done := 1; done < len(cells); done *= 2 {
			copy(cells[done:], cells[:done])
		}
	}
}
