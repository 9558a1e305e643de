package machine

import (
	"bytes"
	"errors"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// A Send is a message whose descriptors are known, laid out in registers.
type Send struct {
	message.Message

	desc, exDesc uint32
	list         []byte // the registers of a gather send
	// Where the operands start in a thread's registers. The data to store is at
	// src1, even if the message has it at the end of its first payload.
	dst, src0, src1 int
	onePayload      bool
	dstEnd          int
	address         Span  // of a block
	addressUnit     int64 // in bytes
	pitch           int   // from one component's data to the next
	atomic          alu.Atomic
	plan            func(*Machine, *Send) error // finds the Transfers of a load, a store or an atomic

	reads, writes, pointers []Operand
	deciders                []Span
}

func (m *Machine) prepareSend(in *Instruction) error {
	in.execute = (*Machine).send
	for _, o := range []*decode.Operand{&in.Dst, &in.Src[0], &in.Src[1]} {
		if (o.Kind == decode.Indirect || o.File != decode.FileGRF && o.File != decode.FileNull) && (o != &in.Src[0] || !isGather(in)) {
			return notModelled("a message outside the general registers")
		}
	}
	for _, d := range []decode.Descriptor{in.Send.Desc, in.Send.ExDesc} {
		if d.InRegister {
			in.deciders = append(in.deciders, Span{addressBase + int(d.Offset), addressBase + int(d.Offset) + 4})
		}
	}
	return nil
}

func (t *Thread) descriptor(d decode.Descriptor) uint32 {
	if d.InRegister {
		return t.dword(addressBase + int(d.Offset))
	}
	return d.Value
}

func (m *Machine) send(t *Thread, in *Instruction) (err error) {
	s := &m.step
	if s.Enabled != 0 || in.Options.Has(decode.EOT) {
		err = m.deliver(t, in)
	} else {
		err = m.announce() // even its descriptor may hold anything
	}
	if in.Options.Has(decode.EOT) {
		m.endThread(t)
	}
	return err
}

func (m *Machine) deliver(t *Thread, in *Instruction) (err error) {
	desc, exDesc := t.descriptor(in.Send.Desc), t.descriptor(in.Send.ExDesc)
	if last := in.message; last == nil || last.desc != desc || last.list != nil && !bytes.HasPrefix(t.Registers[registerList(in, desc).Start:], last.list) {
		if in.message, err = m.layOutMessage(in, desc); err == nil && isGather(in) {
			err = m.gather(t, in, in.message)
		}
		if err != nil {
			return err
		}
	}
	s, send := &m.step, in.message
	send.exDesc = exDesc
	s.Message, s.Reads, s.Writes, s.Pointers, s.Deciders = send, send.reads, send.writes, send.pointers, send.deciders
	if send.Op == message.OpBarrier {
		return m.signal(t, send)
	}
	if send.plan != nil {
		if err := m.findSurface(t, send); err != nil {
			return err
		}
		if err := send.plan(m, send); err != nil {
			return err
		}
	}
	if send.list != nil && send.Kind == message.KindStore {
		if err := s.gatherData(); err != nil {
			return err
		}
	}
	for i := range s.Reads {
		s.Reads[i].read(t, int(in.ExecSize))
	}
	if err := m.announce(); err != nil {
		return err
	}
	switch send.Kind {
	case message.KindLoad:
		s.load()
	case message.KindStore:
		s.store()
	case message.KindAtomic:
		m.update(send)
	}
	return nil
}

func (m *Machine) layOutMessage(in *Instruction, desc uint32) (*Send, error) {
	known, size := *in.Instruction, m.Platform.RegisterSize()
	known.Send.Desc = decode.Descriptor{Value: desc}
	send := &Send{
		Message: known.Message(), desc: desc, addressUnit: 1, deciders: slices.Clip(in.deciders),
		dst: int(in.Dst.Reg) * size, src0: int(in.Src[0].Reg) * size, src1: int(in.Src[1].Reg) * size,
	}
	if in.Src[1].File == decode.FileNull && (isGather(in) || send.isLegacy()) {
		send.src1, send.onePayload = send.src0+size, true
	}
	if in.Dst.File == decode.FileNull && send.Kind == message.KindLoad {
		send.Kind = message.KindPrefetch
	}
	switch {
	case !send.Understood:
	case send.Kind == message.KindPrefetch, send.Op == message.OpFence, send.Op == message.OpEndOfThread:
		// Each access is complete before the next starts, so a fence has nothing to do.
		return send, nil
	case send.Op == message.OpBarrier:
		send.decide(send.src0+8, 4)
		return send, nil
	case send.Space == message.SpaceGlobal, send.Space == message.SpaceSLM, send.Space == message.SpaceScratch:
		if err := m.layOutAccess(in, send); err != nil || send.plan != nil {
			return send, err
		}
	}
	return nil, notModelled("the %s message %#x (%s)", send.Unit, desc, send.AppendDescription(nil))
}

func (s *Send) decide(start, size int) { s.deciders = append(s.deciders, Span{start, start + size}) }

var errPayload = errors.New("a message's data runs past its registers")

func (s *Step) load() {
	for i := range s.Transfers {
		if t := &s.Transfers[i]; t.Reach == Inside {
			Load(t, &s.Thread.Registers, t.Bytes())
		} else {
			clear(s.Thread.Registers[t.register:][:t.Size])
		}
	}
}

func (s *Step) store() {
	for i := range s.Transfers {
		if t := &s.Transfers[i]; t.Reach == Inside {
			Store(t, &s.Thread.Registers, t.writable())
		}
	}
}

// update carries an atomic out. One that is not inside its memory returns zero.
func (m *Machine) update(send *Send) {
	s, size := &m.step, send.Data.MemoryBytes()
	low := uint64(1)<<(8*size) - 1
	for i := range s.Transfers {
		t := &s.Transfers[i]
		var returned uint64
		if t.Reach == Inside {
			element := t.writable()
			returned = number(element, size)
			updated := send.atomic.Apply(returned, m.sources[0][t.channel]&low, m.sources[1][t.channel]&low, 8*size) & low
			if putNumber(element, size, updated); send.atomic.ReturnsNew {
				returned = updated
			}
		}
		m.channels.Result[t.channel] = returned
	}
	for i := range s.Writes {
		s.Writes[i].write(s.Thread, s.Enabled)
	}
}
