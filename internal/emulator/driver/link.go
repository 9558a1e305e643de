package driver

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

var le = binary.LittleEndian

// The types of relocation.
const address64, low32, high32, perThreadOffset = 1, 2, 3, 4

// crossThreadOffset ends the name of the symbol for where the arguments start in the payload's memory.
const crossThreadOffset = "INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0"

const entryName = "skip_per_thread_data_load"

// link puts the kernel at address 0, loads the program's data and the code that
// relocations lead to, and writes their addresses.
func (d *Dispatch) link(k *decode.Kernel, e *zebin.Executable) error {
	env := &e.Env
	switch {
	case e.Kernel == nil || len(k.Instructions) == 0 || !arch.All.Has(k.Platform):
		return errors.New("the kernel has no code")
	case env.Registers < 1 || env.Registers > arch.Of(k.Platform).Registers || env.Inline < 0 || env.Inline > k.Platform.RegisterSize():
		return fmt.Errorf(".ze_info gives %d registers and %d bytes of inline data", env.Registers, env.Inline)
	}
	linked := *k
	linked.Instructions, linked.Entries = slices.Clone(k.Instructions), slices.Clone(k.Entries)
	d.Linked, d.segments[e.Kernel] = &linked, 0
	// The kernel may be an edited copy, which knows where its relocations are now.
	var own []zebin.Relocation
	for _, r := range k.Relocations {
		i := slices.IndexFunc(e.Kernel.Relocations, func(in zebin.Relocation) bool { return in.Symbol == r.Symbol })
		if i < 0 {
			return fmt.Errorf("the program has no relocation for %s", r.Symbol)
		}
		moved := e.Kernel.Relocations[i]
		moved.Offset, moved.Type, moved.Addend = uint64(r.PC), r.Type, r.Addend
		own = append(own, moved)
		if strings.HasSuffix(r.Symbol, crossThreadOffset) && (env.StackCalls || env.ImplicitArgs) {
			d.implicit = implicitBytes
		}
	}
	for _, s := range e.Segments {
		if !s.Code {
			if _, err := d.load(s); err != nil {
				return err
			}
		}
	}
	err := d.relocateCode(0, own)
	d.Program = machine.Program{Platform: k.Platform, Code: linked.Instructions, Entry: uint32(env.Entry), Registers: env.Registers}
	if i := slices.IndexFunc(k.Entries, func(e decode.Entry) bool { return e.Name == entryName }); i >= 0 {
		d.Program.Entry = k.Entries[i].PC // likewise
	}
	return err
}

// load returns the address of a segment, and loads it if it is new.
func (d *Dispatch) load(s *zebin.Segment) (uint64, error) {
	if address, loaded := d.segments[s]; loaded {
		return address, nil
	}
	if s.Code {
		return d.loadCode(s)
	}
	if s.Size > uint64(MaxMemory-d.bytes) {
		return 0, errMemory
	}
	bytes := make([]byte, s.Size)
	copy(bytes, s.Bytes)
	surface, err := d.add("the program's "+s.Name, machine.Data, bytes)
	if err != nil {
		return 0, err
	}
	d.segments[s], d.blocks[s.Name] = surface.Address(), surface
	for _, r := range s.Relocations {
		value, size, err := d.resolve(r)
		if err != nil {
			return 0, err
		}
		if r.Offset > s.Size || s.Size-r.Offset < uint64(size) {
			return 0, fmt.Errorf("a relocation lies beyond the program's %s", s.Name)
		}
		copy(bytes[r.Offset:], le.AppendUint64(nil, value)[:size])
	}
	return surface.Address(), nil
}

func (d *Dispatch) loadCode(s *zebin.Segment) (uint64, error) {
	k := d.Linked
	functions, err := arch.Decoder(k.Platform).Decode(container.WithoutOddPadding(container.Region{Data: s.Bytes}).Data)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", s.Name, err)
	}
	last := &k.Instructions[len(k.Instructions)-1]
	base := last.PC + uint32(last.Size)
	for _, in := range functions.Instructions {
		in.PC += base
		k.Instructions = append(k.Instructions, in)
	}
	d.segments[s] = uint64(base)
	return uint64(base), d.relocateCode(uint64(base), s.Relocations)
}

func (d *Dispatch) relocateCode(base uint64, relocations []zebin.Relocation) error {
	for _, r := range relocations {
		value, _, err := d.resolve(r)
		if err != nil {
			return err
		}
		code := d.Linked.Instructions
		i := sort.Search(len(code), func(i int) bool { return uint64(code[i].PC)+uint64(code[i].Size) > base+r.Offset })
		switch {
		case i < len(code) && Immediate(&code[i]) != nil:
			Immediate(&code[i]).Imm = value
		case i < len(code) && value == 0 && code[i].Raw[1]>>32 == 0:
			// On PVC, oneDNN 3.12 aims one at the wrong instruction, which it does not change.
		default:
			return fmt.Errorf("the relocation of %s at %#x has no immediate to go into", r.Symbol, r.Offset)
		}
	}
	return nil
}

// Immediate returns the operand that a relocation of in goes into, or nil.
func Immediate(in *decode.Instruction) *decode.Operand {
	for i := range in.Src {
		if kind := in.Src[i].Kind; kind == decode.Immediate || kind == decode.Label {
			return &in.Src[i]
		}
	}
	return nil
}

// resolve returns the value of a relocation, and its size.
func (d *Dispatch) resolve(r zebin.Relocation) (value uint64, size int, err error) {
	switch {
	case r.Target != nil:
		if value, err = d.load(r.Target); r.Target.Code {
			d.noteFunction(r.Symbol, uint32(value+r.Value))
		}
		value += r.Value
	case strings.HasSuffix(r.Symbol, crossThreadOffset):
		value = uint64(d.implicit)
	case r.Type == perThreadOffset || r.Symbol == "__INTEL_PER_THREAD_OFF":
		return uint64(d.loadedBytes()), 4, nil
	case r.Symbol != "__SubDeviceID":
		return 0, 0, fmt.Errorf("the program does not define %s, and is not linked with others", r.Symbol)
	}
	switch value += uint64(r.Addend); r.Type {
	case address64:
		return value, 8, err
	case low32:
		return uint64(uint32(value)), 4, err
	case high32:
		return value >> 32, 4, err
	}
	return 0, 0, fmt.Errorf("%w: a relocation of type %d", machine.ErrNotModelled, r.Type)
}

func (d *Dispatch) noteFunction(name string, pc uint32) {
	i, known := slices.BinarySearchFunc(d.Linked.Entries, pc, func(e decode.Entry, pc uint32) int { return cmp.Compare(e.PC, pc) })
	if !known {
		d.Linked.Entries = slices.Insert(d.Linked.Entries, i, decode.Entry{Name: name, PC: pc, Function: true})
	}
}
