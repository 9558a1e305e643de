package trial

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/plain"
)

// A pattern is one guess. Scalars are mostly sizes, so some patterns give all the
// global size, and others a remainder, or each its own value.
type pattern struct {
	groups, local []int
	scalar, step  int
}

var patterns = []pattern{
	{[]int{2}, []int{64}, 100, 0},
	{[]int{2}, []int{64}, 3, 2},
	{[]int{2, 2}, []int{16, 16}, 32, 0},
	{[]int{2, 2}, []int{16, 4}, 7, 6},
	{[]int{1}, []int{32}, 32, 0},
	{[]int{2, 2, 2}, []int{8, 2, 2}, 1, 1},
	{[]int{1}, []int{64}, 0, 0},
}

// The sizes of a guess.
const (
	firstBuffer, largestBuffer = 4 << 10, 4 << 20
	localBuffer                = 8 << 10
	guessSteps                 = 300_000
)

// A parameter is what a kernel takes as one argument.
type parameter struct {
	kind  parameterKind
	bytes int // of a value
	typ   decode.Type
}

type parameterKind uint8

const (
	unused parameterKind = iota
	value
	global
	local
)

func parametersOf(info *zebin.Launching) (all []parameter) {
	for _, a := range info.Payload {
		if a.Kind != "arg_byvalue" && a.Kind != "arg_bypointer" || a.Argument < 0 || a.Argument >= launch.MaxArguments {
			continue
		}
		all = append(all, make([]parameter, max(a.Argument+1-len(all), 0))...)
		declared, size := info.Parameter(a.Argument).Type()
		switch p := &all[a.Argument]; {
		case a.Kind == "arg_byvalue":
			*p = parameter{value, min(cmp.Or(size, max(p.bytes, a.SourceOffset+a.Size)), 64<<10), launch.Pointee(declared)}
		case a.Mode == "slm":
			p.kind = local
		default:
			p.kind = global
		}
	}
	return all
}

// sharedParameters returns what both kernels take. Either may leave out one that it does not use.
func sharedParameters(kernels [2]*driver.Kernel) ([]parameter, error) {
	all, others := parametersOf(kernels[before].Info), parametersOf(kernels[after].Info)
	all = append(all, make([]parameter, max(len(others)-len(all), 0))...)
	for n, other := range others {
		switch p := &all[n]; {
		case p.kind == unused:
			*p = other
		case other.kind != unused && (other.kind != p.kind || other.typ != p.typ && other.typ != 0 && p.typ != 0):
			return nil, fmt.Errorf("%s is not of one kind in both kernels; capture a launch of each", kernels[after].Name(n))
		default:
			p.bytes, p.typ = max(p.bytes, other.bytes), cmp.Or(p.typ, other.typ)
		}
	}
	return all, nil
}

func guess(kernels [2]*driver.Kernel) (all []*scenario, err error) {
	parameters, err := sharedParameters(kernels)
	if err != nil {
		return nil, err
	}
	required, other := kernels[before].RequiredSize(), kernels[after].RequiredSize()
	if required == nil {
		required = other
	} else if other != nil && !slices.Equal(required, other) {
		return nil, errors.New("the kernels require work-groups of other sizes; capture a launch of each")
	}
	for n, p := range patterns {
		l, name := p.launch(parameters, required)
		if !slices.ContainsFunc(all, func(s *scenario) bool { return s.name == name }) {
			s := newScenario(name, kernels, [2]*launch.Launch{l, l})
			s.guessed, s.seed, s.maxSteps = true, uint64(n), guessSteps
			all = append(all, s)
		}
	}
	return all, nil
}

// launch returns the pattern's launch, and says what that is.
func (p pattern) launch(parameters []parameter, required []int) (*launch.Launch, string) {
	l := &launch.Launch{Launch: driver.Launch{Local: p.local}}
	if required != nil {
		for l.Local = required; len(l.Local) > len(p.groups) && l.Local[len(l.Local)-1] == 1; {
			l.Local = l.Local[:len(l.Local)-1]
		}
	}
	for n, size := range l.Local {
		l.Global = append(l.Global, size*p.groups[min(n, len(p.groups)-1)])
	}
	var scalars []string
	for _, parameter := range parameters {
		var a driver.Argument
		switch parameter.kind {
		case global:
			a.Buffer = make([]byte, firstBuffer)
		case local:
			a.Local = localBuffer
		case value:
			for t := cmp.Or(parameter.typ, decode.UD); len(a.Value) < parameter.bytes; {
				bits := p.value(t, len(scalars))
				a.Value, scalars = launch.AppendElement(a.Value, bits, t), append(scalars, observe.Element(bits, t))
			}
			a.Value = a.Value[:parameter.bytes]
		}
		l.Arguments = append(l.Arguments, a)
	}
	name := fmt.Sprintf("%s work-items in groups of %s", plain.Numbers(l.Global, "x"), plain.Numbers(l.Local, "x"))
	if len(scalars) > 0 {
		const shown = 8
		name += ", scalars " + strings.Join(scalars[:min(len(scalars), shown)], " ") + strings.Repeat(" ...", min(len(scalars)/(shown+1), 1))
	}
	return l, name
}

// value returns the nth scalar. No float is a power of two, with which a fault may still round rightly.
func (p pattern) value(t decode.Type, n int) uint64 {
	if t.IsFloat() {
		return alu.FloatBits(0.75+float64(n+p.step)*0.625, t)
	}
	return uint64(p.scalar + n*p.step)
}

// grow enlarges the buffers of a guess that a run went a little outside of, and reports whether there were any.
func (s *scenario) grow(u *usage) (grew bool) {
	for n, buffer := range s.buffers {
		below, above := u.below[n], u.above[n]
		if below > 0 {
			below = max(int64(1)<<bits.Len64(uint64(below)), firstBuffer)
		}
		if needed := below + int64(len(buffer.contents)) + above; below+above > 0 && needed <= largestBuffer {
			buffer.contents, buffer.margin, grew = make([]byte, 1<<bits.Len64(uint64(needed-1))), buffer.margin+int(below), true
		}
	}
	return grew
}
