package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// An Instruction is a decoded one, with all that is the same each time it executes.
type Instruction struct {
	*decode.Instruction
	Index     int            // in the program's Code
	Operation *alu.Operation // of arithmetic

	execute       func(*Machine, *Thread, *Instruction) error
	channels      uint32 // a bit for each
	reads, writes []Operand
	pointers      []Operand
	deciders      []Span
	indirect      bool  // some operand is
	readsState    bool  // ce0 or ip is a source
	message       *Send // the last one, if a0 holds the descriptor
	systolic      *alu.Systolic
	jip, uip      int // the indices of a branch's targets
}

func (m *Machine) prepare(index int) (*Instruction, error) {
	code := &m.Code[index]
	in := &Instruction{Instruction: code, Index: index, channels: 1<<max(code.ExecSize, 1) - 1}
	if err := in.checkFlag(); err != nil {
		return nil, err
	}
	var err error
	switch op := in.Op; {
	case op == decode.Invalid:
		err = code.Err()
	case op == decode.Illegal:
		err = errors.New("an illegal instruction")
	case op == decode.Nop:
		in.execute = (*Machine).doNothing
	case op == decode.Sync:
		err = m.prepareSync(in)
	case op == decode.Send || op == decode.Sendc:
		err = m.prepareSend(in)
	case op == decode.Dpas || op == decode.Dpasw:
		err = m.prepareProduct(in)
	case op.IsBranch():
		err = m.prepareBranch(in)
	default:
		err = m.prepareArithmetic(in)
	}
	return in, err
}

func (m *Machine) doNothing(*Thread, *Instruction) error { return m.announce() }

// indexOf finds the instruction at an address.
func (m *Machine) indexOf(pc uint32) (int, error) {
	low, high := int(pc/16), min(int(pc/8)+1, len(m.Code))
	if low < high {
		if i, ok := slices.BinarySearchFunc(m.Code[low:high], pc, func(in decode.Instruction, pc uint32) int { return cmp.Compare(in.PC, pc) }); ok {
			return low + i, nil
		}
	}
	return 0, fmt.Errorf("no instruction starts at %#x", pc)
}
