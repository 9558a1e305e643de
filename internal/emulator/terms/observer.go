package terms

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

// An Observer follows the terms of one run.
type Observer struct {
	// Obstacle is the first thing in the run that rules a proof out. The observer stops there.
	Obstacle *Obstacle

	buffers  map[int]int // the number that both runs give each memory that is a buffer
	consumed map[int]decode.Type
	written  map[int][]term // by buffer
	room     int            // in terms

	shadow  observe.Shadow[term]
	flags   [][flagBits]term // by thread. These hold the flags, and the registers' shadow does not
	sharing sharing

	// Of the current step.
	*machine.Step
	registers *[machine.RegisterBytes]term
	formula   formula
	operands  [4]formula
	results   [32]result
}

// An Obstacle is an instruction, and what of it is in the way.
type Obstacle struct {
	Index int
	What  string
}

// MaxBytes is the most that a run may write of buffers, or reach of any other memory.
const MaxBytes = 16 << 20

// New returns an observer. buffers has, by the Number of each memory that is a
// buffer, its number in both runs. item gives the work-item of a channel.
func New(buffers map[int]int, item func(group, thread, channel int) [3]int) *Observer {
	o := &Observer{buffers: buffers, consumed: map[int]decode.Type{}, written: map[int][]term{}, room: MaxBytes}
	o.shadow.Fresh = func(cells []term, m *machine.Memory, offset int) {
		for n := range cells {
			cells[n] = o.initial(m, offset+n)
		}
	}
	o.sharing.races = observe.NewRaceDetector(item, 1, &o.sharing.findings)
	o.sharing.races.ChangesNothing = o.changesNothing
	return o
}

// Observer returns what a machine is given.
func (o *Observer) Observer() machine.Observer { return hook{o} }

type hook struct{ *Observer }

func (h hook) Begin(g *machine.Group) {
	h.shadow.Begin(g)
	h.sharing.begin(g)
	h.flags = make([][flagBits]term, len(g.Threads))
	for _, t := range g.Threads {
		registers := h.shadow.Registers(t)
		clear(registers[:])
		observe.Fill(registers[t.Payload.End:machine.State.Start], unwritten)
		observe.Fill(registers[machine.Exceptions.Start:machine.Exceptions.End], unwritten)
		observe.Fill(h.flags[t.Number][:], unwritten)
	}
}

func (h hook) Step(s *machine.Step) error {
	o := h.Observer
	if o.Obstacle != nil {
		return nil
	}
	o.Step, o.registers = s, o.shadow.Registers(s.Thread)
	if s.Message != nil && s.Message.Kind == message.KindPrefetch {
		for _, descriptor := range s.Deciders { // it may go anywhere, if it is a prefetch in every run
			o.requireAll(descriptor, "a descriptor")
		}
		return nil
	}
	if o.checkSteering(); s.Operation != nil {
		o.compute()
		return nil
	}
	if s.Product != nil {
		o.multiply()
		return nil
	}
	return o.communicate()
}

func (o *Observer) obstruct(what string) {
	if o.Obstacle == nil {
		o.Obstacle = &Obstacle{o.Index, what}
	}
}

// require rules a proof out unless a term is the same in every run.
func (o *Observer) require(t term, what string) {
	if t.kind != constant && o.Obstacle == nil {
		o.obstruct(what + " depends on " + [...]string{modelled: "approximate math", leaf: "a buffer", computed: "a buffer", undefined: "undefined bits"}[t.kind])
	}
}

func (o *Observer) requireAll(span machine.Span, what string) {
	for at := span.Start; at < span.End; at++ {
		o.require(o.read(at), what)
	}
}

// checkSteering confirms that every run takes this step alike. Only arithmetic
// may have a predicate that differs between runs, and then one flag to a channel.
func (o *Observer) checkSteering() {
	what := "an address"
	if o.Op.IsBranch() {
		what = "a branch"
	}
	channels := o.Enabled
	if o.Predicated() {
		for n := range machine.Channels(o.Active) {
			if o.Operation != nil && o.Instruction.Predicate.Control == decode.PredicateSeq {
				if o.flag(o.Flag(n)).kind != constant {
					channels |= 1 << n
				}
				continue
			}
			for register, bits := range o.PredicateFlags(n) {
				for bit := range machine.Channels(bits) {
					o.require(o.flag(32*register+bit), "a branch or a predicate")
				}
			}
		}
	}
	for n := range machine.Channels(channels) {
		for i := range o.Pointers {
			o.requireAll(o.Pointers[i].Element(n), what)
		}
	}
	for _, span := range o.Deciders {
		if channels != 0 || o.Barrier != (machine.BarrierUse{}) {
			o.requireAll(span, what)
		}
	}
}

// Consumed returns the type in which arithmetic took the bytes of a buffer, or none.
func (o *Observer) Consumed(buffer int) decode.Type { return o.consumed[buffer] }

// Produced returns the type of the first computed value in a buffer, or none.
func (o *Observer) Produced(buffer int) decode.Type {
	for i := range o.written[buffer] {
		if t := &o.written[buffer][i]; t.of != decode.TypeNone {
			return t.of
		}
	}
	return decode.TypeNone
}

func (o *Observer) consume(t term, as decode.Type) {
	if t.kind == leaf && !o.consumed[t.buffer()].IsFloat() {
		o.consumed[t.buffer()] = as
	}
}

// Same reports whether two runs are proved to leave the same in a byte of a
// buffer, for all contents. x and y are what they left this time.
func Same(a, b *Observer, buffer, offset int, x, y uint8) bool {
	ours, theirs := a.final(buffer, offset).holding(x), b.final(buffer, offset).holding(y)
	return a.Obstacle == nil && b.Obstacle == nil && ours.equals(theirs) && x == y
}

func (t term) equals(other term) bool {
	t.of, other.of = decode.TypeNone, decode.TypeNone
	return t == other && t.kind != undefined
}

func (o *Observer) final(buffer, offset int) term {
	if terms := o.written[buffer]; terms != nil {
		return terms[offset]
	}
	return leafOf(buffer, offset)
}
