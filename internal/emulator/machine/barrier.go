package machine

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
)

const maxBarriers = 32

// A barrier counts signals until its producers and its consumers have all sent
// theirs. That completes a round, and wakes the consumers. Signalling does not
// block; sync.bar does. The plain barrier is number 0, with every thread as both.
type barrier struct {
	round                int
	producers, consumers int // that have signalled in this round
	wanted               [2]int
	liveOnly             bool // threads that have ended count as having signalled
}

// A notice says which round of a barrier a thread has signalled as a consumer, and has yet to wait for.
type notice struct {
	pending bool
	round   int
}

// A BarrierUse is what a step does with a barrier.
type BarrierUse struct {
	Produces, Waits bool
	Number, Round   int
}

// The values of the type field in a barrier's header.
const producerOnly, consumerOnly = 1, 2

// signal executes a barrier message.
func (m *Machine) signal(t *Thread, send *Send) error {
	const liveOnlyBit = 1 << 11
	header := t.dword(send.src0 + 8)
	number, role := int(header&0xFF), header>>14&3
	if number >= maxBarriers {
		return fmt.Errorf("there is no barrier %d", number)
	}
	b := &m.group.barriers[number]
	m.step.Barrier = BarrierUse{Produces: role != consumerOnly, Number: number, Round: b.round}
	if err := m.announce(); err != nil {
		return err
	}
	if role != consumerOnly {
		b.producers++
	}
	if role != producerOnly {
		b.consumers++
		t.notices[number] = notice{true, b.round}
	}
	b.wanted = [2]int{int(header >> 16 & 0xFF), int(header >> 24)}
	b.liveOnly = m.Platform >= decode.Xe2 && send.desc&liveOnlyBit != 0
	m.group.settle(b)
	return nil
}

// settle completes the barrier's round if no signal is missing.
func (g *Group) settle(b *barrier) {
	excused := 0
	for i := 0; b.liveOnly && i < len(g.Threads); i++ {
		if g.Threads[i].Ended() {
			excused++
		}
	}
	if b.producers+excused >= b.wanted[0] && b.consumers+excused >= b.wanted[1] {
		*b = barrier{round: b.round + 1}
	}
}

func (m *Machine) endThread(t *Thread) {
	t.state = ended
	if b := &m.group.barriers[0]; b.liveOnly {
		m.group.settle(b)
	}
}

func (m *Machine) prepareSync(in *Instruction) error {
	in.execute = (*Machine).doNothing
	if in.Sync == decode.SyncHost {
		return notModelled("sync.host")
	}
	if in.Sync == decode.SyncBar {
		in.execute = (*Machine).wait
	}
	if o := &in.Src[0]; o.Kind == decode.Direct && o.File != decode.FileNull {
		if in.Sync != decode.SyncBar {
			return notModelled("sync.%s of a register", in.Sync)
		}
		number, err := m.scalar(o, decode.UB)
		in.deciders = []Span{number}
		return err
	}
	return nil
}

// wait executes sync.bar, or leaves the thread to try again.
func (m *Machine) wait(t *Thread, in *Instruction) error {
	number := int(in.Src[0].Imm % maxBarriers)
	if len(in.deciders) > 0 {
		number = int(t.Registers[in.deciders[0].Start] % maxBarriers)
	}
	n := &t.notices[number]
	if !n.pending || n.round == m.group.barriers[number].round {
		t.state = atBarrier
		return nil
	}
	n.pending = false
	m.step.Barrier = BarrierUse{Waits: true, Number: number, Round: n.round}
	return m.announce()
}

// poll executes arithmetic on n0, which has a bit for each barrier that is complete
// and not yet waited for. Code spins on it, so the thread is held until those that
// it has signalled are complete: that is one of the timings that hardware may have.
func (m *Machine) poll(t *Thread, in *Instruction) error {
	var complete uint32
	for number, n := range t.notices {
		if n.pending && n.round == m.group.barriers[number].round {
			t.state = atBarrier
			return nil
		} else if n.pending {
			complete |= 1 << number
		}
	}
	le.PutUint32(t.Registers[noticeBase:], complete)
	return m.compute(t, in)
}
