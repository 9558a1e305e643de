// Package driver does what the GPU's driver does to launch a kernel: it links
// the program, lays out memory, and builds each thread's payload from .ze_info.
package driver

import (
	"errors"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// A Launch is one call of a kernel; see emulate.Launch.
type Launch struct {
	Global, Local, Offset []int
	Arguments             []Argument
}

// An Argument is one of a Value, a Buffer or a Local size; see emulate.Argument.
type Argument struct {
	Value  []byte
	Buffer []byte
	Offset int
	Local  int
}

// The limits of a launch.
const (
	MaxMemory = 1 << 30 // bytes of buffers and data together

	maxGroupItems  = 1024
	maxThreads     = 128 // of a group
	maxItems       = 1 << 40
	maxShared      = 1 << 20
	maxGroupMemory = 256 << 20 // of scratch and private memory, over a group's threads
	maxPayload     = 64 << 10
)

// A Dispatch is a launch, ready to run. It does not change, so that several
// machines can each take some of its work-groups.
type Dispatch struct {
	*Kernel
	Program machine.Program
	// Linked is the kernel with Program's code: its own, then the functions that it may call.
	Linked *decode.Kernel
	// Arguments has the memory of each argument. Its Number is negative for any but a buffer.
	Arguments []machine.Surface
	Grid

	space     machine.Space
	segments  map[*zebin.Segment]uint64 // the address of each that is loaded
	blocks    map[string]machine.Surface
	bytes     int // of all Global memory
	arguments []byte
	shared    int
	scratch   [2]int
	private   int
	// implicit is the size of the implicit arguments, which then come before the others.
	implicit int
}

// A Kernel is one whose program has been read, for any number of launches.
type Kernel struct {
	Code *decode.Kernel
	Info *zebin.Launching

	executable *zebin.Executable
}

// New is Load and then Dispatch.
func New(k *decode.Kernel, launch Launch) (*Dispatch, error) {
	loaded, err := Load(k)
	if err != nil {
		return nil, err
	}
	return loaded.Dispatch(launch)
}

// Load reads how to launch a kernel.
func Load(k *decode.Kernel) (*Kernel, error) {
	if k.Zebin == nil {
		return nil, errors.New("only a kernel from a zebin says how to launch it")
	}
	e, err := zebin.Load(k.Zebin, k.Name)
	if err != nil {
		return nil, err
	}
	if why := e.Attributes.Invalid; why != "" {
		return nil, fmt.Errorf("the compiler marked the kernel as invalid: %s", why)
	}
	return &Kernel{k, e.Launching, e}, nil
}

// Dispatch checks a launch against the kernel, and prepares it. Neither is changed, then or by a run.
func (k *Kernel) Dispatch(launch Launch) (_ *Dispatch, err error) {
	d := &Dispatch{Kernel: k, segments: map[*zebin.Segment]uint64{}, blocks: map[string]machine.Surface{}}
	if d.Grid, err = newGrid(launch, k); err != nil {
		return nil, err
	}
	for _, step := range []func() error{
		d.sizeThreadMemory,
		func() error { return d.addBuffers(launch.Arguments) },
		func() error { return d.link(k.Code, k.executable) },
		func() error { return d.setArguments(launch.Arguments) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Bytes returns the size of all buffers and data.
func (d *Dispatch) Bytes() int { return d.bytes }

// GroupBytes returns the size of a work-group's scratch and private memory.
func (d *Dispatch) GroupBytes() int { return (d.scratch[0] + d.scratch[1] + d.private) * d.Threads() }

// NewSpace returns the launch's memory as it is before the run.
func (d *Dispatch) NewSpace() *machine.Space {
	space := d.space
	space.Global, space.Payload = nil, machine.Memory{Name: "the payload", Kind: machine.Payload}
	for _, m := range d.space.Global {
		space.Global = append(space.Global, new(*m))
	}
	return &space
}

// add puts a memory into the address space.
func (d *Dispatch) add(name string, kind machine.MemoryKind, bytes []byte) (machine.Surface, error) {
	number := len(d.space.Global)
	if d.bytes += len(bytes); d.bytes > MaxMemory || number == machine.MaxGlobal {
		return machine.Surface{}, errMemory
	}
	d.space.Global = append(d.space.Global, &machine.Memory{Name: name, Kind: kind, Number: number, Size: len(bytes), Bytes: bytes, Borrowed: true})
	return machine.Surface{Number: number}, nil
}

var errMemory = fmt.Errorf("over the limit of %d MiB of buffers and data, in %d blocks", MaxMemory>>20, machine.MaxGlobal)

var null = machine.Surface{Number: -1}

// triples has the size of what a pointer to vectors of three points to.
var triples = map[string]machine.Triple{"char3*": 4, "short3*": 8, "half3*": 8, "int3*": 16, "float3*": 16, "long3*": 32, "double3*": 32}

// Triple returns what an argument is declared to point to, if that is vectors of three.
func (k *Kernel) Triple(argument int) machine.Triple {
	declared, _ := k.Info.Parameter(argument).Type()
	return triples[strings.TrimPrefix(declared, "u")]
}

func (d *Dispatch) addBuffers(arguments []Argument) (err error) {
	type identity struct {
		first *byte
		size  int
	}
	known := map[identity]machine.Surface{}
	for i, a := range arguments {
		surface := null
		if len(a.Buffer) > 0 {
			id, found := identity{&a.Buffer[0], len(a.Buffer)}, false
			if surface, found = known[id]; !found {
				if surface, err = d.add(d.Name(i), machine.Buffer, a.Buffer); err != nil {
					return err
				}
				known[id] = surface
				d.space.Global[surface.Number].Triple = d.Triple(i)
			}
			if surface.Offset = a.Offset; a.Offset < 0 || a.Offset > len(a.Buffer) {
				return fmt.Errorf("%s points %d bytes into a buffer of %d", d.Name(i), a.Offset, len(a.Buffer))
			}
		}
		d.Arguments = append(d.Arguments, surface)
	}
	return nil
}

// Name names an argument in a message.
func (k *Kernel) Name(argument int) string {
	if name := k.Info.Parameter(argument).Name; name != "" {
		return fmt.Sprintf("argument %d (%s)", argument, name)
	}
	return fmt.Sprintf("argument %d", argument)
}

func (d *Dispatch) sizeThreadMemory() error {
	for _, b := range d.Info.Buffers {
		size := min(max(b.Size, 0), maxGroupMemory+1)
		if b.PerItem {
			size *= d.simd
		}
		switch {
		case b.Type == "scratch" && (b.Slot == 0 || b.Slot == 1):
			d.scratch[b.Slot] += size
		case b.Type == "global" && b.Usage == "private_space":
			d.private += size
		default:
			return fmt.Errorf("%w: a thread's %s buffer for %s", machine.ErrNotModelled, b.Type, b.Usage)
		}
	}
	if d.GroupBytes() > maxGroupMemory {
		return fmt.Errorf("over the limit of %d MiB of scratch and private memory a work-group", maxGroupMemory>>20)
	}
	return nil
}
