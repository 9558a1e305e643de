package machine

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
)

// A gather send has its payload in any registers, whose numbers are in s0. It is
// laid out as if they were r0, r1 and so on, and each place is then moved to the
// register that the list has there.

func isGather(in *Instruction) bool { return in.Src[0].File == decode.FileS }

// registerList returns the bytes of s0 that a gather send uses, given its descriptor.
func registerList(in *Instruction, desc uint32) Span {
	start := scalarBase + int(in.Src[0].Offset)
	return Span{start, start + int(desc>>25&0xF)}
}

// gather moves what a laid-out message reads to the registers that a thread lists.
func (m *Machine) gather(t *Thread, in *Instruction, send *Send) error {
	list := registerList(in, send.desc)
	send.list = slices.Clone(t.Registers[list.Start:list.End])
	if list.End > scalarBase+cell || len(send.list) == 0 || int(slices.Max(send.list)) >= m.Registers {
		return fmt.Errorf("s0 does not list %d of the thread's registers", len(send.list))
	}
	for _, operands := range [][]Operand{send.pointers, send.reads} {
		for i := range operands {
			o := &operands[i]
			if o.Span.End > len(send.list)*cell {
				return errPayload
			}
			for n, at := range o.At[:in.ExecSize] {
				o.At[n] = uint16(send.gathered(int(at)))
			}
			o.measure(int(in.ExecSize))
		}
	}
	move := func(s *Span) { *s = Span{send.gathered(s.Start), send.gathered(s.Start) + s.End - s.Start} }
	for i := len(in.deciders); i < len(send.deciders); i++ {
		move(&send.deciders[i])
	}
	move(&send.address)
	send.src0, send.deciders = send.gathered(0), append(send.deciders, list)
	return nil
}

func (s *Send) gathered(at int) int { return int(s.list[at/cell])*cell + at%cell }

// gatherData cuts a store's transfers at the ends of registers, and moves each part.
func (s *Step) gatherData() error {
	whole := len(s.Transfers)
	for i := range whole {
		t := s.Transfers[i]
		if t.Cover().End > len(s.Message.list)*cell {
			return errPayload
		}
		for n, piece := range t.Pieces() {
			for at := piece.Start; at < piece.End; at = at - at%cell + cell {
				part, first := t, n+at-piece.Start
				part.Offset, part.Size = t.Offset+int64(first), uint16(min(piece.End-at, cell-at%cell))
				part.channel, part.register, part.pitch = uint8(t.Channel(first)), uint16(s.Message.gathered(at)), 0
				s.Transfers = append(s.Transfers, part)
			}
		}
	}
	s.Transfers = slices.Delete(s.Transfers, 0, whole)
	return nil
}
