package observe

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// Values makes the checks of bounds and of uninitialised values.
//
// Kernels copy undefined bits around all the time, and load past the end of a
// buffer on purpose, to discard what they get. So neither is a finding. As in
// Valgrind's Memcheck, each bit has a shadow that says whether it is undefined,
// and the finding comes when such a bit is stored to a buffer, or decides an
// address to store to, a branch or a message. A second shadow has, for each byte
// that is not wholly defined, the origin of that: a load outside its buffer, or none.
type Values struct {
	checks   Check
	findings *Findings

	undefined Shadow[byte]
	origin    Shadow[origin]
	strays    []stray        // of the current group, by origin; the first stands for none
	lastStray map[int]origin // of each instruction

	// Of the current step's thread.
	bits    *[machine.RegisterBytes]byte
	origins *[machine.RegisterBytes]origin

	masks    [4]alu.Vector
	channels alu.Channels
}

var le = binary.LittleEndian

type origin uint16

// A stray is a load outside its memory.
type stray struct {
	Site
	memory *machine.Memory
	offset int64
}

// A doubt says whether some bits are undefined, and why.
type doubt struct {
	undefined bool
	origin    origin
}

func (d doubt) or(other doubt) doubt {
	if d.undefined {
		return d
	}
	return other
}

func (d doubt) mask() uint64 {
	if d.undefined {
		return math.MaxUint64
	}
	return 0
}

// NewValues returns an observer that makes those of the two checks that are among checks.
func NewValues(checks Check, findings *Findings) *Values {
	v := &Values{checks: checks, findings: findings, lastStray: map[int]origin{}}
	v.undefined.Fresh = func(cells []byte, _ *machine.Memory, _ int) { Fill(cells, v.unwritten()) }
	return v
}

// unwritten returns the shadow of a byte that nothing has written.
func (v *Values) unwritten() byte {
	if v.checks&Uninitialised != 0 {
		return 0xFF
	}
	return 0
}

// Begin implements machine.Observer.
func (v *Values) Begin(g *machine.Group) {
	v.undefined.Begin(g)
	v.origin.Begin(g)
	for _, t := range g.Threads {
		bits := v.undefined.Registers(t)
		Fill(bits[t.Payload.End:machine.State.Start], v.unwritten())
		clear(bits[:t.Payload.End])
		clear(bits[machine.State.Start:])
		clear(v.origin.Registers(t)[:])
	}
	v.strays = append(v.strays[:0], stray{})
	clear(v.lastStray)
}

// Step implements machine.Observer.
func (v *Values) Step(s *machine.Step) error {
	v.bits, v.origins = v.undefined.Registers(s.Thread), v.origin.Registers(s.Thread)
	switch {
	case s.Operation != nil:
		v.compute(s)
	case s.Product != nil:
		v.multiply(s)
	case s.Message != nil && s.Message.Kind == message.KindLoad:
		v.load(s)
	case s.Message != nil && s.Message.Kind == message.KindPrefetch:
	default:
		v.act(s)
	}
	return nil
}

// defined reports whether every bit of some bytes is.
func defined(bits []byte) bool {
	var some uint64
	for ; len(bits) >= 32; bits = bits[32:] {
		some |= le.Uint64(bits) | le.Uint64(bits[8:16]) | le.Uint64(bits[16:24]) | le.Uint64(bits[24:32])
	}
	for ; len(bits) >= 4; bits = bits[4:] {
		some |= uint64(le.Uint32(bits))
	}
	for _, b := range bits {
		some |= uint64(b)
	}
	return some == 0
}

// allDefined reports whether some channels of some operands are.
func (v *Values) allDefined(operands []machine.Operand, channels uint32) bool {
	for i := range operands {
		o := &operands[i]
		if defined(v.bits[o.Span.Start:o.Span.End]) {
			continue
		}
		var some uint64
		for n := range machine.Channels(channels) {
			some |= le.Uint64(v.bits[o.At[n]:])
		}
		if some<<(64-8*o.Size) != 0 {
			return false
		}
	}
	return true
}

func (v *Values) doubtOf(span machine.Span) doubt {
	for at := span.Start; at < span.End; at++ {
		if v.bits[at] != 0 {
			return doubt{true, v.origins[at]}
		}
	}
	return doubt{}
}

// set gives some bytes of the registers the low bits of a mask.
func (v *Values) set(span machine.Span, mask uint64, o origin) {
	for at := span.Start; at < span.End; at, mask = at+1, mask>>8 {
		v.bits[at], v.origins[at] = byte(mask), o
	}
}

func (v *Values) spoil(span machine.Span, o origin) {
	Fill(v.bits[span.Start:span.End], 0xFF)
	Fill(v.origins[span.Start:span.End], o)
}

// steering returns the channels for which undefined bits decide whether, or where, the step acts.
func (v *Values) steering(s *machine.Step) (channels uint32, why doubt) {
	for _, span := range s.Deciders {
		if why = v.doubtOf(span); why.undefined && (s.Enabled != 0 || s.Barrier.Waits) {
			return s.Active | 1, why
		}
	}
	channels, why = v.predicate(s)
	if !v.allDefined(s.Pointers, s.Enabled) {
		for n := range machine.Channels(s.Enabled) {
			for i := range s.Pointers {
				if d := v.doubtOf(s.Pointers[i].Element(n)); d.undefined {
					channels, why = channels|1<<n, why.or(d)
				}
			}
		}
	}
	return channels, why
}

func (v *Values) predicate(s *machine.Step) (channels uint32, why doubt) {
	if !s.Predicated() {
		return 0, doubt{}
	}
	var undefined machine.FlagSet
	for i := range undefined {
		undefined[i] = le.Uint32(v.bits[machine.FlagBase+4*i:])
	}
	channels, bit := s.DependsOn(undefined)
	return channels, doubt{channels != 0, v.origins[machine.FlagBase+bit/8]}
}

// act checks a step whose effect is not on registers alone: a branch, a barrier, a store or an atomic.
func (v *Values) act(s *machine.Step) {
	if s.Message == nil && !s.Op.IsBranch() && !s.Barrier.Waits {
		return
	}
	if channels, why := v.steering(s); channels != 0 {
		what := "the address or the predicate of a message"
		if s.Op.IsBranch() {
			what = "a branch"
		}
		v.report(s, first(channels), why, func() string { return what + " depends on" })
	} else if len(s.Transfers) > 0 {
		v.store(s)
	}
	if s.Op.IsBranch() {
		v.define(s)
	}
}

func first(channels uint32) int { return bits.TrailingZeros32(channels) }

// report notes the use of undefined bits. What it did with them ends with a preposition.
func (v *Values) report(s *machine.Step, channel int, why doubt, what func() string) {
	if why.origin == 0 {
		v.findings.report(Uninitialised, siteOf(s, channel), nil, func() string { return what() + " an uninitialised value" })
		return
	}
	stray := v.strays[why.origin]
	v.findings.report(Bounds, siteOf(s, channel), &stray.Site, func() string {
		return what() + " a load from " + where(stray.memory, stray.offset)
	})
}
