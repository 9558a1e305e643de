package trial

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

// Two builds have no steps in common, but up to a fault they compute mostly the
// same values. So one run lists every value that it computes, and the other
// follows, beside each byte, the earliest result on the way to it that is not on
// that list. A result that is on the list starts afresh, which heals harmless
// detours such as a product by shifts. What stands beside the wrong byte at the
// end is where the runs part. A byte with no such result has its last maker.

// A Parting is an instruction as one work-item executed it.
type Parting struct {
	Index int // in the kernel's code, or beyond it in a function that the kernel calls
	Item  [3]int
	Value uint64
	Type  decode.Type // none for a message
}

// A lineage stands beside a byte.
type lineage struct {
	maker int32 // one more than its place in makers, which are in order of time
	isNew bool
}

// mostResults bounds the memory of the search. A longer run gets no parting.
const mostResults = 4 << 20

type result struct {
	bits uint64
	size int
}

// A tracer lists a run's results, and follows its bytes if it has the other run's list.
type tracer struct {
	results, others map[result]bool
	shadow          observe.Shadow[lineage]
	makers          []Parting
	isFull          bool

	// The wrong byte, and what stood beside it when it was last stored.
	numbers        map[int]int
	buffer, offset int
	last           lineage
}

func (s *scenario) findParting(d *Difference) {
	var lists [2]map[result]bool
	for _, side := range []int{before, after, before} {
		r, err := s.prepare(side, d.contents)
		if err != nil || r.dispatch.Bytes() > mostResults*8 {
			return
		}
		t := &tracer{results: map[result]bool{}, others: lists[1-side], numbers: r.usage.numbers, buffer: d.buffer, offset: d.offset}
		if s.execute(side, r, 0, t) != nil || t.isFull {
			return
		}
		if lists[side] = t.results; t.others != nil && t.last.maker > 0 {
			d.Parting[side] = new(t.makers[t.last.maker-1])
		}
	}
}

func (t *tracer) Begin(g *machine.Group) {
	t.shadow.Begin(g)
	for _, thread := range g.Threads {
		clear(t.shadow.Registers(thread)[:])
	}
}

func (t *tracer) Step(s *machine.Step) error {
	switch t.isFull = t.isFull || len(t.makers) > mostResults; {
	case t.isFull:
	case s.Operation != nil:
		t.compute(s)
	case s.Product != nil:
		t.multiply(s)
	case s.Message != nil:
		t.transfer(s)
	}
	return nil
}

// earliest returns the first new result behind some bytes, or else what it is given.
func earliest(found lineage, bytes []lineage) lineage {
	for _, l := range bytes {
		if l.isNew && (!found.isNew || l.maker < found.maker) {
			found = l
		}
	}
	return found
}

func (t *tracer) made(s *machine.Step, channel int, value uint64, typ decode.Type) lineage {
	t.makers = append(t.makers, Parting{s.Index, s.Thread.Item(int(s.FirstChannel) + channel), value, typ})
	return lineage{maker: int32(len(t.makers))}
}

// computed returns the lineage of a result, given that of its operands.
func (t *tracer) computed(s *machine.Step, channel int, value uint64, typ decode.Type, operands lineage) lineage {
	r := result{value, typ.Bits()}
	if t.results[r] = true; operands.isNew && !t.others[r] {
		return operands
	}
	l := t.made(s, channel, value, typ)
	l.isNew = !t.others[r]
	return l
}

func (t *tracer) compute(s *machine.Step) {
	registers := t.shadow.Registers(s.Thread)
	for i := range s.Writes {
		to := &s.Writes[i]
		var results [32]lineage
		for n := range machine.Channels(s.Enabled) {
			reads := s.Reads
			if chosen, chooses := s.Chosen(n); chooses {
				reads = reads[chosen : chosen+1]
			}
			for j := range reads {
				if span := reads[j].Element(n); !reads[j].Constant {
					results[n] = earliest(results[n], registers[span.Start:span.End])
				}
			}
			if from := &reads[0]; s.Operation.Copies && !from.Constant && from.Size == to.Size && !results[n].isNew {
				results[n], t.results[result{to.Value(n), 8 * to.Size}] = registers[from.At[n]], true
			} else {
				results[n] = t.computed(s, n, to.Value(n), to.Type, results[n])
			}
		}
		for n := range machine.Channels(s.Enabled) {
			observe.Fill(registers[to.At[n]:][:to.Size], results[n])
		}
	}
}

func (t *tracer) multiply(s *machine.Step) {
	p, registers := s.Product, t.shadow.Registers(s.Thread)
	factors := earliest(earliest(lineage{}, registers[p.Lefts.Start:p.Lefts.End]), registers[p.Rights.Start:p.Rights.End])
	for row := range p.Rows {
		for column := range machine.Channels(s.Enabled) {
			operands, to := factors, p.Result(row, column)
			if from := p.Addend(row, column); p.Addends != (machine.Span{}) {
				operands = earliest(operands, registers[from.Start:from.End])
			}
			observe.Fill(registers[to.Start:to.End], t.computed(s, 0, p.Value(row, column), p.D, operands))
		}
	}
}

func (t *tracer) transfer(s *machine.Step) {
	registers, kind := t.shadow.Registers(s.Thread), s.Message.Kind
	for i := range s.Transfers {
		x := &s.Transfers[i]
		if x.Reach == machine.Inside && kind != message.KindAtomic {
			t.shadow.Move(s, x)
		}
		for n, piece := range x.Pieces() {
			if kind == message.KindLoad && (x.Reach != machine.Inside || registers[piece.Start].maker == 0) {
				observe.Fill(registers[piece.Start:piece.End], t.made(s, x.Channel(n), 0, decode.TypeNone))
			}
		}
		n := t.offset - int(x.Offset)
		if kind == message.KindLoad || x.Reach != machine.Inside || x.Memory.Kind != machine.Buffer || t.numbers[x.Memory.Number] != t.buffer || n < 0 || n >= int(x.Size) {
			continue
		}
		var stored lineage
		if kind == message.KindStore {
			stored = registers[x.Register(n)]
		} else {
			stored = earliest(lineage{}, []lineage{t.last})
			for j := range s.Reads {
				stored = earliest(stored, registers[s.Reads[j].At[x.Channel(n)]:][:s.Reads[j].Size])
			}
		}
		if t.last = stored; stored.maker == 0 {
			t.last = t.made(s, x.Channel(n), 0, decode.TypeNone)
		}
	}
}
