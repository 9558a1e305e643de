package observe

import (
	"fmt"
	"math"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// How Values follows loads, stores and atomics.

// tracked reports whether a memory has a shadow. The others are defined from the start, and must stay so.
func tracked(m *machine.Memory) bool { return m.Kind >= machine.Shared }

func (v *Values) load(s *machine.Step) {
	doubtful, why := v.steering(s)
	for i := range s.Transfers {
		switch t := &s.Transfers[i]; {
		case t.Reach == machine.Outside && v.checks&Bounds != 0:
			o := v.addStray(s, t)
			for _, piece := range t.Pieces() {
				v.spoil(piece, o)
			}
		case t.Reach == machine.Inside && tracked(t.Memory):
			v.move(s, t)
		default:
			for _, piece := range t.Pieces() {
				clear(v.bits[piece.Start:piece.End])
			}
		}
	}
	for i := 0; doubtful != 0 && i < len(s.Transfers); i++ {
		t := &s.Transfers[i]
		for n := range int(t.Size) {
			if at := t.Register(n); doubtful>>t.Channel(n)&1 != 0 {
				v.bits[at], v.origins[at] = 0xFF, why.origin
			}
		}
	}
}

func (v *Values) move(s *machine.Step, t *machine.Transfer) {
	if !defined(v.undefined.Move(s, t)) {
		v.origin.Move(s, t)
	}
}

// addStray returns the origin of a transfer's bytes. When origins run short, each instruction keeps its last.
func (v *Values) addStray(s *machine.Step, t *machine.Transfer) origin {
	last, known := v.lastStray[s.Index]
	if known && len(v.strays) > math.MaxUint16/2 {
		return last
	}
	if len(v.strays) <= math.MaxUint16 {
		v.strays = append(v.strays, stray{siteOf(s, t.Channel(0)), t.Memory, t.Offset})
	}
	v.lastStray[s.Index] = origin(len(v.strays) - 1)
	return v.lastStray[s.Index]
}

// store follows a store or an atomic, and reports at most one failure of it.
func (v *Values) store(s *machine.Step) {
	atomic, reported := s.Message.Kind == message.KindAtomic, false
	for i := range s.Transfers {
		t, why, at := &s.Transfers[i], doubt{}, 0
		switch {
		case t.Reach == machine.Inside && tracked(t.Memory) && !atomic:
			v.move(s, t)
		case atomic:
			why = v.update(s, t)
		default:
			at, why = v.firstUndefined(t)
		}
		switch {
		case reported:
		case t.Reach == machine.Outside && v.checks&Bounds != 0:
			reported = true
			v.findings.report(Bounds, siteOf(s, t.Channel(0)), nil, func() string { return "writes " + where(t.Memory, t.Offset) })
		case t.Reach == machine.Inside && why.undefined:
			reported = true
			v.report(s, t.Channel(at), why, func() string {
				return fmt.Sprintf("what it stores to byte %d of %s comes from", t.Offset+int64(at), t.Memory.Name)
			})
		}
	}
}

// firstUndefined returns the first byte of a store that is not wholly defined, and is not padding.
func (v *Values) firstUndefined(t *machine.Transfer) (n int, why doubt) {
	if cover := t.Cover(); defined(v.bits[cover.Start:cover.End]) {
		return 0, doubt{}
	}
	for n := range int(t.Size) {
		if at := t.Register(n); v.bits[at] != 0 && (t.Reach != machine.Inside || !t.Memory.IsPadding(int(t.Offset)+n)) {
			return n, doubt{true, v.origins[at]}
		}
	}
	return 0, doubt{}
}

// update follows one channel of an atomic, and returns the doubt of what it writes to memory that has no shadow.
func (v *Values) update(s *machine.Step, t *machine.Transfer) (why doubt) {
	for i := range s.Reads {
		why = why.or(v.doubtOf(s.Reads[i].Element(t.Channel(0))))
	}
	var old doubt
	if t.Reach == machine.Inside && tracked(t.Memory) {
		bits, origins := v.undefined.Memory(s.Thread, t.Memory)[t.Offset:][:t.Size], v.origin.Memory(s.Thread, t.Memory)[t.Offset:][:t.Size]
		if old = (doubt{!defined(bits), origins[0]}); s.Message.Op != message.OpAtomicStore {
			why = why.or(old)
		}
		Fill(bits, byte(why.mask()))
		Fill(origins, why.origin)
		why = doubt{}
	}
	for i := range s.Writes {
		v.set(s.Writes[i].Element(t.Channel(0)), old.mask(), old.origin)
	}
	return why
}
