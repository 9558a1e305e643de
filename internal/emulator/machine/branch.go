package machine

import (
	"errors"
	"slices"

	"github.com/xeisa/xeisa/decode"
)

// flow is the state of a thread's channels.
//
// A thread has one instruction pointer. A channel that branches elsewhere is
// parked at its target, and is active again when the thread gets there. If a
// branch leaves no channel active, the thread jumps to its JIP, the next place
// at which one may be waiting. Only the channels of the current call rejoin, so
// that a recursive call does not wake those that its caller has parked.
type flow struct {
	active, called uint32
	parked         []parking
}

type parking struct {
	at       int // the index of an instruction
	channels uint32
}

func (f *flow) park(channels uint32, at int) {
	if channels != 0 {
		f.active &^= channels
		f.parked = append(f.parked, parking{at, channels})
	}
}

func (f *flow) rejoin(at int) {
	for i := len(f.parked) - 1; i >= 0; i-- {
		if p := &f.parked[i]; p.at == at {
			f.active |= p.channels & f.called
			if p.channels &^= f.called; p.channels == 0 {
				f.parked = slices.Delete(f.parked, i, i+1)
			}
		}
	}
}

// dispatch gives the thread another set of channels.
func (f *flow) dispatch(channels uint32) {
	f.active = channels
	for _, p := range f.parked {
		f.active &^= p.channels
	}
}

func (m *Machine) prepareBranch(in *Instruction) (err error) {
	in.execute = (*Machine).branch
	for i, target := range []*int{&in.jip, &in.uip} {
		switch o := &in.Src[i]; {
		case o.Kind == decode.Absent:
		case in.Op == decode.Ret:
			link, err := m.scalar(o, decode.UQ)
			in.deciders = []Span{link}
			return err
		case o.Kind == decode.Label || o.Kind == decode.Immediate:
			// A target that is no instruction is a fault only if it is taken.
			if *target, err = m.indexOf(in.base() + uint32(o.Imm)); err != nil {
				*target = noTarget
			}
		case in.Op == decode.Jmpi || in.Op == decode.Call || in.Op == decode.Calla:
			target, err := m.scalar(o, decode.UD)
			if in.deciders = []Span{target}; err != nil {
				return err
			}
		default:
			return notModelled("%s to a register", in.Op)
		}
	}
	switch {
	case in.Op == decode.Break && in.uip != noTarget && m.Code[in.uip].Op == decode.While:
		in.uip++
	case (in.Op == decode.Call || in.Op == decode.Calla) && in.Dst.File != decode.FileNull:
		link, err := m.direct(&in.Dst, decode.UQ, strided(0), int(in.ExecSize), true)
		link.Role, link.values = Link, &m.channels.Result
		in.writes = []Operand{link}
		return err
	}
	return nil
}

const noTarget = -1

var errNoTarget = errors.New("no instruction starts at the target of the branch")

// base returns the address that a branch's targets count from.
func (in *Instruction) base() uint32 {
	if in.Op == decode.Calla {
		return 0
	}
	return in.PC
}

func (m *Machine) branch(t *Thread, in *Instruction) error {
	s := &m.step
	// NoMask does not make a branch move channels that are parked. A branch of
	// one channel is uniform, and takes all of them along.
	own, taken := in.channels<<in.FirstChannel, s.Predicate<<in.FirstChannel
	uniform := in.ExecSize <= 1 || in.Op == decode.Jmpi
	if uniform {
		own, taken = ^uint32(0), -(s.Predicate & 1)
		s.Active = 1
	} else {
		s.Active = own & t.active >> in.FirstChannel
	}
	s.Enabled = s.Active & s.Predicate
	taken &= t.active
	if len(in.writes) > 0 {
		for n := range Channels(in.channels) {
			m.channels.Result[n] = uint64(t.called)<<32 | uint64(in.PC+uint32(in.Size))
		}
	}
	if err := m.announce(); err != nil {
		return err
	}
	others := t.active & own &^ taken
	switch in.Op {
	case decode.Jmpi:
		if s.Enabled != 0 {
			return m.jumpToTarget(t, in)
		}
	case decode.Call, decode.Calla:
		if s.Enabled != 0 {
			return m.call(t, in, taken, uniform)
		}
	case decode.Ret:
		return m.ret(t, in, taken, uniform)
	case decode.If:
		return t.leave(others, in.jip, own, in.jip)
	case decode.Else:
		t.park(taken, in.uip)
		t.rejoin(t.next)
		return t.leave(0, in.uip, own, in.jip)
	case decode.Endif, decode.Join:
		return t.leave(0, in.jip, own, in.jip)
	case decode.While, decode.Brd:
		return t.follow(taken, others, in.jip)
	case decode.Goto:
		if in.uip > in.Index {
			return t.leave(taken, in.uip, own, in.jip)
		} else if taken|others == 0 {
			return t.jump(in.jip)
		}
		return t.follow(taken, others, in.uip)
	default: // break, cont, halt and brc
		return t.leave(taken, in.uip, own, in.jip)
	}
	return nil
}

func (t *Thread) jump(to int) error {
	if to == noTarget {
		return errNoTarget
	}
	t.next = to
	return nil
}

// leave parks some channels, and jumps to jip if none of the branch's own is left.
func (t *Thread) leave(channels uint32, at int, own uint32, jip int) error {
	if channels != 0 && at == noTarget {
		return errNoTarget
	}
	if t.park(channels, at); t.active&own == 0 {
		return t.jump(jip)
	}
	return nil
}

// follow jumps with the channels that take a branch, if any do. The others wait after it.
func (t *Thread) follow(taken, others uint32, to int) error {
	if taken == 0 {
		return nil
	}
	t.park(others, t.next)
	return t.jump(to)
}

func (m *Machine) jumpToTarget(t *Thread, in *Instruction) (err error) {
	if len(in.deciders) == 0 {
		return t.jump(in.jip)
	}
	t.next, err = m.indexOf(in.base() + t.dword(in.deciders[0].Start))
	return err
}

func (m *Machine) call(t *Thread, in *Instruction, taken uint32, uniform bool) error {
	if !uniform {
		t.park(t.active&^taken, t.next)
		t.called = taken
	}
	err := m.jumpToTarget(t, in)
	for i := range in.writes {
		in.writes[i].write(t, m.step.Enabled)
	}
	return err
}

// ret goes back once every channel of the call has returned.
func (m *Machine) ret(t *Thread, in *Instruction, taken uint32, uniform bool) error {
	if m.step.Enabled == 0 {
		return nil
	}
	link := in.deciders[0].Start
	back, err := m.indexOf(t.dword(link))
	if err != nil {
		return err
	}
	t.park(taken, back)
	if t.called &^= taken; t.called == 0 || uniform {
		t.next, t.called = back, t.dword(link+4)
	}
	return nil
}
