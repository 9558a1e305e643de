package terms

import (
	"fmt"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// initial returns the term of a byte that the run has not written.
func (o *Observer) initial(m *machine.Memory, offset int) term {
	switch m.Kind {
	case machine.Buffer:
		return leafOf(o.buffers[m.Number], offset)
	case machine.Data, machine.Payload:
		return term{}
	}
	return unwritten
}

// hasShadow reports whether the run may have written a memory. Most buffers are only read, and need none.
func (o *Observer) hasShadow(m *machine.Memory) bool {
	return m.Kind > machine.Payload || m.Kind == machine.Buffer && o.written[o.buffers[m.Number]] != nil
}

func (o *Observer) stored(m *machine.Memory, offset int) term {
	if o.hasShadow(m) {
		return o.shadow.Memory(o.Thread, m)[offset]
	}
	return o.initial(m, offset)
}

// communicate follows any step that is not arithmetic.
func (o *Observer) communicate() error {
	if !o.hasRoom() {
		o.obstruct(fmt.Sprintf("more than %d MiB of memory would need terms", MaxBytes>>20))
		return nil
	}
	if err := o.checkSharing(); err != nil {
		return err
	}
	var kind message.Kind
	if o.Message != nil {
		kind = o.Message.Kind
	}
	switch kind {
	case message.KindLoad:
		o.load()
	case message.KindStore:
		o.store()
	case message.KindAtomic:
		o.obstruct("atomics take effect in no fixed order")
	}
	for i := range o.Writes { // an atomic's result, or a return address
		for n := range machine.Channels(o.Enabled) {
			for at := o.Writes[i].Element(n).Start; at < o.Writes[i].Element(n).End; at++ {
				o.write(at, term{})
			}
		}
	}
	return nil
}

// hasRoom gives a shadow to each buffer that the step stores to, and counts it against the limit.
func (o *Observer) hasRoom() bool {
	for i := range o.Transfers {
		switch m := o.Transfers[i].Memory; {
		case o.Transfers[i].Reach != machine.Inside:
		case m.Kind >= machine.Scratch && len(m.Bytes)*len(o.Thread.Group.Threads) > MaxBytes:
			o.room = -1
		case m.Kind == machine.Buffer && o.Message.Kind == message.KindStore && !o.hasShadow(m):
			if o.room -= m.Size; o.room >= 0 {
				o.written[o.buffers[m.Number]] = o.shadow.Memory(o.Thread, m)
			}
		}
	}
	return o.room >= 0
}

func (o *Observer) load() {
	for i := range o.Transfers {
		t := &o.Transfers[i]
		for n := range int(t.Size) {
			switch to := &o.registers[t.Register(n)]; t.Reach {
			case machine.Inside:
				*to = o.stored(t.Memory, int(t.Offset)+n)
			case machine.Zeros:
				*to = term{}
			default:
				*to = unwritten
			}
		}
	}
}

func (o *Observer) store() {
	for i := range o.Transfers {
		switch t := &o.Transfers[i]; {
		case t.Reach != machine.Inside:
			o.obstruct("a store is outside its memory")
			return
		case !o.hasShadow(t.Memory):
			o.obstruct("a store is to the program's own data")
			return
		default:
			o.shadow.Move(o.Step, t)
		}
	}
	o.checkChannels()
}

// changesNothing reports whether some bytes of a store are what memory holds already, in every run.
func (o *Observer) changesNothing(s *machine.Step, t *machine.Transfer, start, size int) bool {
	for at := start; at < start+size; at++ {
		if !o.stored(t.Memory, at).holding(t.Memory.Bytes[at]).equals(o.read(t.Register(at - int(t.Offset)))) {
			return false
		}
	}
	return true
}

// checkChannels confirms that the channels of a store agree wherever they meet. Their order is not defined.
func (o *Observer) checkChannels() {
	for i := range o.Transfers {
		t := &o.Transfers[i]
		for j := range o.Transfers[:i] {
			u := &o.Transfers[j]
			for at := max(t.Offset, u.Offset); t.Memory == u.Memory && at < min(t.Offset+int64(t.Size), u.Offset+int64(u.Size)); at++ {
				if !o.read(t.Register(int(at - t.Offset))).equals(o.read(u.Register(int(at - u.Offset)))) {
					o.obstruct("two channels store to one byte")
				}
			}
		}
	}
}
