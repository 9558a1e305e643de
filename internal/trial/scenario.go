package trial

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/launch"
)

// A scenario is a launch of each kernel, over the same buffers.
type scenario struct {
	name     string
	guessed  bool
	seed     uint64
	maxSteps int64

	kernels    [2]*driver.Kernel
	dispatches [2]*driver.Dispatch // the latest
	launches   [2]*launch.Launch
	buffers    []*buffer
}

// A buffer is one of a scenario's.
type buffer struct {
	name      string
	contents  []byte // the launch's own; of a guess, only the size counts
	arguments [2][]int
	margin    int // of a guess: the bytes before the pointers
	// unlike says that the two launches give it other contents, or that only one has it.
	unlike bool

	consumed, produced decode.Type
	machine.Triple
}

func newScenario(name string, kernels [2]*driver.Kernel, launches [2]*launch.Launch) *scenario {
	s := &scenario{name: name, kernels: kernels, launches: launches, maxSteps: emulator.DefaultMaxSteps}
	s.buffers = correspond(buffersOf(launches[before], before), buffersOf(launches[after], after))
	for _, b := range s.buffers {
		side := after
		if b.arguments[side] == nil {
			side = before
		}
		argument, k := b.arguments[side][0], kernels[side]
		b.name, b.Triple = k.Name(argument), k.Triple(argument)
		b.consumed = launches[side].ElementType(k.Info, argument)
		b.produced = b.consumed
	}
	return s
}

// buffersOf lists a launch's distinct buffers.
func buffersOf(l *launch.Launch, side int) (all []*buffer) {
	for argument, a := range l.Arguments {
		if len(a.Buffer) == 0 {
			continue
		}
		n := slices.IndexFunc(all, func(b *buffer) bool { return &b.contents[0] == &a.Buffer[0] })
		if n < 0 {
			n, all = len(all), append(all, &buffer{contents: a.Buffer, unlike: true})
		}
		all[n].arguments[side] = append(all[n].arguments[side], argument)
	}
	return all
}

// correspond joins the buffers of two launches. Arguments move between releases,
// so contents count first. What an output holds before the run may be anything,
// so the rest go by their size.
func correspond(old, new []*buffer) []*buffer {
	sameSize := func(a, b *buffer) bool { return len(a.contents) == len(b.contents) }
	sameContents := func(a, b *buffer) bool { return bytes.Equal(a.contents, b.contents) }
	for _, fits := range []func(a, b *buffer) bool{sameContents, sameSize} {
		for _, mayMove := range []bool{false, true} {
			for _, a := range old {
				n := slices.IndexFunc(new, func(b *buffer) bool {
					return a.arguments[after] == nil && (mayMove || a.arguments[before][0] == b.arguments[after][0]) && fits(a, b)
				})
				if n >= 0 {
					a.arguments[after], a.unlike = new[n].arguments[after], !sameContents(a, new[n])
					new = slices.Delete(new, n, n+1)
				}
			}
		}
	}
	return append(old, new...)
}

// launch returns a side's launch with other contents.
func (s *scenario) launch(side int, contents [][]byte) driver.Launch {
	l := s.launches[side].Launch
	l.Arguments = slices.Clone(l.Arguments)
	for n, b := range s.buffers {
		for _, argument := range b.arguments[side] {
			l.Arguments[argument].Buffer = contents[n]
			l.Arguments[argument].Offset += b.margin
		}
	}
	return l
}

// learnTypes goes by what the kernels did, where the declared type may stand for another: bf16 has none in OpenCL C, and ngen declares none at all.
func (s *scenario) learnTypes(p *pair) {
	choose := func(types ...decode.Type) decode.Type {
		if n := slices.IndexFunc(types, decode.Type.IsFloat); n >= 0 && types[0].Bits() < 32 {
			return types[n]
		}
		return cmp.Or(types...)
	}
	a, b := p.runs[before].terms, p.runs[after].terms
	for n, buffer := range s.buffers {
		buffer.consumed = choose(buffer.consumed, a.Consumed(n), b.Consumed(n))
		buffer.produced = choose(buffer.produced, a.Produced(n), b.Produced(n), buffer.consumed)
	}
}

// checkInputs says why two launches do not pose one problem. d is their difference, if any.
func (s *scenario) checkInputs(p *pair, d *Difference) error {
	a, b := p.runs[before].usage, p.runs[after].usage
	for n, buffer := range s.buffers {
		isOneSided := buffer.arguments[before] == nil || buffer.arguments[after] == nil
		if buffer.unlike && (a.loaded[n] || b.loaded[n]) || isOneSided && (a.stored[n] || b.stored[n]) {
			return fmt.Errorf("the launches have other inputs: nothing on one side is like %s on the other", buffer.name)
		}
	}
	// Scalars cannot be matched up once they move, nor told from those that describe a tiling.
	x, y := s.launches[before], s.launches[after]
	sameForm := func(a, b driver.Argument) bool { return len(a.Value) == len(b.Value) && len(a.Buffer) == len(b.Buffer) }
	sameScalar := func(a, b driver.Argument) bool {
		return a.Offset == b.Offset && (a.Buffer != nil || bytes.Equal(a.Value, b.Value))
	}
	if d != nil && !d.RoundingOnly && slices.EqualFunc(x.Arguments, y.Arguments, sameForm) && !slices.EqualFunc(x.Arguments, y.Arguments, sameScalar) {
		return errors.New("the launches have other inputs: the results differ, and so do their scalars")
	}
	return nil
}
