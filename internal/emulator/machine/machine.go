// Package machine executes the threads of a work-group, and shows observers
// what each instruction reads and writes. It models results, never time.
//
// An instruction is prepared when a thread first reaches it, so that what is
// not modelled stops only a run that needs it. Executing it has three parts:
// find where its data comes from and goes to, which is a [Step]; show that to
// the observers; and carry the same Step out.
package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// An Observer follows a run, and cannot change it. The arguments of its
// methods are reused once they return.
type Observer interface {
	// Begin announces a work-group, whose threads have their payloads. Registers
	// and all memory that is not Global are new.
	Begin(*Group)
	// Step comes before an instruction takes effect: registers and memory hold
	// what it reads. An error stops the run.
	Step(*Step) error
}

// A Program is code, linked and ready to run.
type Program struct {
	Platform decode.Platform
	// Code is in order of PC, which is also an instruction's address.
	Code      []decode.Instruction
	Entry     uint32
	Registers int // of each thread
}

// A Group is a work-group.
type Group struct {
	ID      [3]int
	Number  int // in the order of dispatch
	Threads []*Thread
	Shared  Memory // SLM

	barriers [maxBarriers]barrier
}

// A Machine runs work-groups one after another.
type Machine struct {
	Program
	Space     *Space
	Observers []Observer
	// Steps counts the instructions executed, up to MaxSteps.
	Steps, MaxSteps int64

	prepared []*Instruction
	group    *Group
	step     Step
	channels alu.Channels
	sources  [4]alu.Vector
	indirect [2][]Operand // this step's reads and writes, where a0 places some
	product  Product
	target   target
}

// Errors that a Fault may wrap.
var (
	ErrNotModelled = errors.New("not modelled")
	ErrSteps       = errors.New("over the limit of steps")
)

// ErrStuck says that the threads of a group that have not ended all wait at barriers.
var ErrStuck = errors.New("a barrier never completes")

// A Fault is an instruction that could not be executed.
type Fault struct {
	Instruction *decode.Instruction
	Item        [3]int // the first work-item of its thread
	Err         error
}

func (f *Fault) Error() string { return fmt.Sprintf("at %#x: %v", f.Instruction.PC, f.Err) }
func (f *Fault) Unwrap() error { return f.Err }

func notModelled(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNotModelled, fmt.Sprintf(format, args...))
}

// turn is how many instructions a thread may execute before the next has its
// turn, so that one which spins cannot starve the one it waits for.
const turn = 1 << 14

// Run executes a group to its end. Its threads take turns in a fixed order.
func (m *Machine) Run(ctx context.Context, g *Group) error {
	if m.prepared == nil {
		m.prepared = make([]*Instruction, len(m.Code))
	}
	entry, err := m.indexOf(m.Entry)
	if err != nil {
		return fmt.Errorf("the kernel's entry: %w", err)
	}
	m.group, g.barriers = g, [maxBarriers]barrier{}
	g.Shared.renew()
	for _, t := range g.Threads {
		t.next = entry
	}
	for _, o := range m.Observers {
		o.Begin(g)
	}
	for {
		before := m.Steps
		for _, t := range g.Threads {
			if err := cmp.Or(m.takeTurn(t), ctx.Err()); err != nil {
				return err
			}
		}
		if m.Steps == before {
			return m.ending(g)
		}
	}
}

// ending tells why no thread of g can go on.
func (m *Machine) ending(g *Group) (err error) {
	for _, t := range g.Threads {
		switch t.state {
		case atBarrier:
			err = cmp.Or(err, m.fault(t, t.next, ErrStuck))
		case atDpasw:
			return m.fault(t, t.next, notModelled("a dpasw that the other thread of its pair does not reach"))
		}
	}
	return err
}

func (m *Machine) takeTurn(t *Thread) error {
	if t.state == atBarrier {
		t.state = running // to look again
	}
	for end := m.Steps + turn; t.state == running && m.Steps < end; {
		index := t.next
		if index == len(m.Code) {
			return m.fault(t, index-1, errors.New("the thread runs past the end of the code"))
		}
		if err := m.execute(t, index); err != nil {
			return m.fault(t, index, err)
		}
	}
	return nil
}

func (m *Machine) fault(t *Thread, index int, err error) error {
	return &Fault{Instruction: &m.Code[index], Item: t.Items[0], Err: err}
}

func (m *Machine) execute(t *Thread, index int) (err error) {
	in := m.prepared[index]
	if in == nil {
		if in, err = m.prepare(index); err != nil {
			return err
		}
		m.prepared[index] = in
	}
	if m.Steps >= m.MaxSteps {
		return ErrSteps
	}
	t.rejoin(index)
	m.begin(t, in)
	return in.execute(m, t, in)
}

// begin starts the Step of an instruction.
func (m *Machine) begin(t *Thread, in *Instruction) {
	s := &m.step
	s.Thread, s.Instruction = t, in
	s.Reads, s.Writes, s.Pointers, s.Deciders = in.reads, in.writes, in.pointers, in.deciders
	s.Transfers, s.Message, s.Product, s.Flags, s.Barrier = s.Transfers[:0], nil, nil, 0, BarrierUse{}
	s.Active = in.channels
	if !in.Options.Has(decode.NoMask) {
		s.Active &= t.active >> in.FirstChannel
	}
	s.Predicate = in.channels
	if in.Predicated() {
		s.Predicate &= in.predicate(t)
	}
	s.Enabled = s.Active & s.Predicate
}

// announce shows the Step to the observers, and moves its thread past the instruction.
func (m *Machine) announce() error {
	s := &m.step
	for _, o := range m.Observers {
		if err := o.Step(s); err != nil {
			return err
		}
	}
	m.Steps++
	s.Thread.next++
	return nil
}
