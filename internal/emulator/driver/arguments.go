package driver

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// argumentBytes returns the size of the arguments that all threads share. Kernels load them in units of 32.
func (d *Dispatch) argumentBytes() int {
	size := d.Info.Env.Inline
	for _, p := range d.Info.Payload {
		size = max(size, min(p.Offset, maxPayload)+min(p.Size, maxPayload))
	}
	return (size + 31) &^ 31
}

// loadedBytes returns how much of that is in memory. The rest comes inline, in a register.
func (d *Dispatch) loadedBytes() int { return d.argumentBytes() - d.Info.Env.Inline }

func (d *Dispatch) setArguments(arguments []Argument) error {
	d.arguments, d.shared = make([]byte, d.argumentBytes()), d.Info.Env.SLM
	for _, p := range d.Info.Payload {
		if p.Offset < 0 || p.Size < 0 || p.SourceOffset < 0 || max(p.Offset, p.Size, p.SourceOffset) > maxPayload {
			return fmt.Errorf(".ze_info puts %d bytes of %s at %d", p.Size, p.Kind, p.Offset)
		}
		value, err := d.implicitValue(p)
		if value == nil && err == nil {
			value, err = d.explicitValue(p, arguments)
		}
		if err != nil {
			return err
		}
		copy(d.arguments[p.Offset:][:p.Size], value)
	}
	for _, b := range d.Info.Bindings {
		if b.Argument >= 0 && b.Argument < len(arguments) {
			d.bind(b.Index, d.Arguments[b.Argument])
		}
	}
	for _, p := range d.Info.PerThread {
		if p.Kind != "local_id" && p.Kind != "packed_local_ids" || p.Offset != 0 || p.Size < 0 || p.Size > 3*64 {
			return fmt.Errorf("%w: the per-thread argument %s", machine.ErrNotModelled, p.Kind)
		}
	}
	if d.shared < 0 || d.shared > maxShared {
		return fmt.Errorf("over the limit of %d KiB of shared local memory", maxShared>>10)
	}
	return nil
}

func (d *Dispatch) bind(index int, s machine.Surface) {
	const entries = 240
	if index >= 0 && index < entries {
		for len(d.space.Bindings) <= index {
			d.space.Bindings = append(d.space.Bindings, null)
		}
		d.space.Bindings[index] = s
	}
}

func dwords(values ...int) (b []byte) {
	for _, v := range values {
		b = le.AppendUint32(b, uint32(v))
	}
	return b
}

func qword(value uint64) []byte { return le.AppendUint64(nil, value) }

// pointer returns what stands for a surface in the payload.
func (d *Dispatch) pointer(p zebin.PayloadArgument, s machine.Surface) []byte {
	if p.Binding != nil {
		d.bind(*p.Binding, s)
	}
	if p.Mode != "bindless" {
		return qword(s.Address())
	}
	d.space.Bindless = append(d.space.Bindless, s)
	return qword(uint64(machine.Handle(len(d.space.Bindless) - 1)))
}

// block returns a block of the program's data, or null.
func (d *Dispatch) block(name string) machine.Surface {
	if s, ok := d.blocks[name]; ok {
		return s
	}
	return null
}

// The buffers that the driver lends. What a kernel writes to them is not shown.
const printfBuffer, assertBuffer = "the printf buffer", "the assert buffer"

// lend returns a pointer to a new buffer that starts with a header.
func (d *Dispatch) lend(p zebin.PayloadArgument, name string, size int, header []byte) ([]byte, error) {
	s, err := d.add(name, machine.Data, append(header, make([]byte, size-len(header))...))
	d.blocks[name] = s
	return d.pointer(p, s), err
}

// implicitValue returns what the driver supplies by itself, or nil for anything else.
func (d *Dispatch) implicitValue(p zebin.PayloadArgument) ([]byte, error) {
	switch p.Kind {
	case "global_id_offset":
		return dwords(d.Offset[:]...), nil
	case "local_size", "enqueued_local_size": // Start mends the first in a partial group
		return dwords(d.Local[:]...), nil
	case "global_size":
		return dwords(d.Global[:]...), nil
	case "group_count":
		return dwords(d.Counts[:]...), nil
	case "work_dimensions":
		return dwords(d.Dimensions), nil
	case "private_base_stateless":
		return qword(machine.PrivateAddress), nil
	case "indirect_data_pointer":
		return qword(machine.PayloadAddress), nil
	case "implicit_arg_buffer":
		return qword(machine.PayloadAddress + uint64(d.implicitAt())), nil
	case "const_base":
		return d.pointer(p, d.block(container.ConstantData)), nil
	case "global_base":
		return d.pointer(p, d.block(container.GlobalData)), nil
	case "printf_buffer":
		const size, used = 4 << 20, 4 // compilers count on that size
		return d.lend(p, printfBuffer, size, dwords(used))
	case "assert_buffer":
		const size, flags, used = 64 << 10, 0, 12
		return d.lend(p, assertBuffer, size, dwords(size, flags, used))
	}
	return nil, nil
}

// explicitValue returns what stands for one of the launch's arguments.
func (d *Dispatch) explicitValue(p zebin.PayloadArgument, arguments []Argument) ([]byte, error) {
	switch {
	case !slices.Contains([]string{"arg_byvalue", "arg_bypointer", "buffer_address", "buffer_offset", "buffer_size"}, p.Kind):
		return nil, fmt.Errorf("%w: the implicit argument %s", machine.ErrNotModelled, p.Kind)
	case p.Space == "image" || p.Space == "sampler":
		return nil, fmt.Errorf("%w: %s is of the kind %s", machine.ErrNotModelled, d.Name(p.Argument), p.Space)
	case p.Argument < 0 || p.Argument >= len(arguments):
		return nil, fmt.Errorf("the launch lacks %s", d.Name(p.Argument))
	}
	a, surface, name := arguments[p.Argument], d.Arguments[p.Argument], d.Name(p.Argument)
	switch {
	case p.Mode == "slm":
		if a.Local < 0 || a.Value != nil || a.Buffer != nil {
			return nil, fmt.Errorf("%s is a local pointer, and needs a size", name)
		}
		alignment := min(max(p.Alignment, 1), maxShared)
		start := (d.shared + alignment - 1) / alignment * alignment
		d.shared = start + min(a.Local, maxShared+1)
		return qword(uint64(start)), nil
	case p.Kind == "arg_byvalue":
		declared, size := d.Info.Parameter(p.Argument).Type()
		if size > 0 && len(a.Value) != size {
			return nil, fmt.Errorf("%s is a %s of %d bytes, and the launch gives %d", name, declared, size, len(a.Value))
		}
		if size = p.SourceOffset + p.Size; len(a.Value) <= p.SourceOffset || (len(a.Value)+3)&^3 < size { // some compilers round it up
			return nil, fmt.Errorf("%s takes a value of %d bytes, and the launch gives %d", name, size, len(a.Value))
		}
		return a.Value[p.SourceOffset:], nil
	case surface == null && (a.Local != 0 || len(a.Value) != 8 || !container.AllZero(a.Value)):
		return nil, fmt.Errorf("%s is a pointer, and the launch has no buffer for it", name)
	case p.Kind == "buffer_offset": // each surface starts where its pointer does
		return qword(0), nil
	case p.Kind == "buffer_size":
		return qword(uint64(len(a.Buffer) - a.Offset)), nil
	}
	return d.pointer(p, surface), nil
}
