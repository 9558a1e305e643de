package container

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// Description is a kernel's metadata in the vocabulary of .ze_info. Patch
// tokens are translated into it, so that there is one way to a canonical form.
type Description struct {
	Env                                   Record
	Payload, PerThread, Bindings, Buffers []Record
	Other                                 []decode.Setting
	StatesSpill                           bool
}

const bindingTable = "binding table"

// Record is one flat mapping. What is false or empty is absent.
type Record map[string]string

// take removes a key and returns its value.
func (r Record) take(key string) string {
	value := r[key]
	delete(r, key)
	return value
}

// rest lists what has not been taken.
func (r Record) rest() string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(r)) {
		text.WriteString(", " + key + "=" + r[key])
	}
	return text.String()
}

// numbers takes numbers from records and remembers the first that is none.
type numbers struct{ err error }

func (n *numbers) take(r Record, key string) int {
	text := cmp.Or(r.take(key), "0")
	value, err := strconv.ParseUint(text, 0, 31)
	if err != nil && n.err == nil {
		n.err = fmt.Errorf("%s is %q", key, text)
	}
	return int(value)
}

// Canonical returns the entry points and resources in a form that does not
// depend on the format or its version.
func (d *Description) Canonical() ([]decode.Entry, decode.Resources, error) {
	var n numbers
	env := maps.Clone(d.Env)
	r := decode.Resources{
		Known:     true,
		Registers: n.take(env, "grf_count"), SIMD: n.take(env, "simd_size"), Barriers: n.take(env, "barrier_count"),
		SLM: n.take(env, "slm_size"), Spill: n.take(env, "spill_size"), Private: n.take(env, "private_size"),
		Arguments: d.arguments(), Settings: slices.Clone(d.Other),
	}
	d.addBuffers(&r, &n)
	r.SpillKnown = d.StatesSpill || r.Spill > 0 || r.Scratch == 0

	var entries []decode.Entry
	for _, name := range [...]string{"skip_per_thread_data_load", "skip_set_ffid_gp"} {
		if pc := n.take(env, "offset_to_"+name); pc != 0 {
			entries = append(entries, decode.Entry{Name: name, PC: uint32(pc)})
		}
	}
	for key, value := range env {
		if !RestatesCode(key) && !isDefault(key, value, &r) {
			r.Settings = append(r.Settings, decode.Setting{Name: key, Value: value})
		}
	}
	return entries, r, n.err
}

// RestatesCode reports whether a key only sums up the instructions, and is
// missing from older versions of the format.
func RestatesCode(key string) bool {
	return key == "has_sample" || key == "has_printf_calls" || key == "actual_kernel_start_offset"
}

// isDefault reports whether leaving a key out would say the same.
func isDefault(key, value string, r *decode.Resources) bool {
	const registersPerEU = 1024
	switch key {
	case "required_sub_group_size":
		return value == strconv.Itoa(r.SIMD)
	case "eu_thread_count":
		return value == "0" || value == strconv.Itoa(registersPerEU/max(r.Registers, 1))
	case "work_group_walk_order_dimensions":
		return value == "0, 1, 2" || value == "0, 0, 0"
	}
	return value == "0" || value == "0, 0, 0"
}

func (d *Description) addBuffers(r *decode.Resources, n *numbers) {
	private := 0
	for _, buffer := range d.Buffers {
		buffer = maps.Clone(buffer)
		kind, usage, size := buffer.take("type"), buffer.take("usage"), n.take(buffer, "size")
		if buffer.take("is_simt_thread") != "" {
			size *= r.SIMD
		}
		if usage == "private_space" {
			private += size
		}
		if kind == "scratch" {
			r.Scratch += size
		}
		if buffer["slot"] == "0" {
			delete(buffer, "slot")
		}
		// Scratch and Private do not tell all of an unusual buffer.
		if usual := kind == "scratch" || kind == "global" && usage == "private_space"; !usual || len(buffer) > 0 {
			r.Settings = append(r.Settings, decode.Setting{Name: kind + " buffer for " + usage, Value: fmt.Sprint(size, " bytes", buffer.rest())})
		}
	}
	if r.Private != 0 && private != 0 && r.Private != private {
		r.Settings = append(r.Settings, decode.Setting{Name: "private memory allocated", Value: strconv.Itoa(private)})
	}
	r.Private = cmp.Or(r.Private, private)
}

// arguments describes the payload and the binding table, a line an argument.
func (d *Description) arguments() []decode.Setting {
	var settings []decode.Setting
	bind := func(index, name string) {
		settings = append(settings, decode.Setting{Name: bindingTable, Value: cmp.Or(index, "0") + ": " + name})
	}
	for _, b := range d.Bindings {
		bind(b["bti_value"], "argument "+cmp.Or(b["arg_index"], "0"))
	}
	for _, argument := range d.Payload {
		argument = maps.Clone(argument)
		index := argument.take("bti_value")
		s := describeArgument(argument)
		if index != "" {
			bind(index, s.Name)
		}
		if s.Value != "" {
			settings = append(settings, s)
		}
	}
	for _, argument := range d.PerThread {
		s := describeArgument(maps.Clone(argument))
		settings = append(settings, decode.Setting{Name: "per-thread " + s.Name, Value: s.Value})
	}
	return merged(settings)
}

// describeArgument gives no value for an entry that only announces a line of
// the binding table.
func describeArgument(a Record) decode.Setting {
	kind, index := a.take("arg_type"), a.take("arg_index")
	place := cmp.Or(a["size"], "0") + " bytes at " + cmp.Or(a["offset"], "0")
	placed := cmp.Or(a.take("size"), "0") != "0"
	delete(a, "offset")
	if a["source_offset"] == "0" {
		delete(a, "source_offset")
	}
	if index == "" {
		delete(a, "is_ptr") // an implicit argument's kind says that
		return decode.Setting{Name: kind, Value: place + a.rest()}
	}
	switch kind {
	case "arg_byvalue":
		kind = "value"
	case "buffer_address":
		kind = "pointer"
	case "arg_bypointer":
		kind = pointerKind(a)
	}
	s := decode.Setting{Name: "argument " + index}
	switch {
	case placed:
		s.Value = kind + ", " + place + a.rest()
	case kind != "pointer" || len(a) > 0:
		s.Value = kind + a.rest()
	}
	return s
}

// pointerKind names what a pointer argument points at. Access qualifiers and
// the constant address space only bind the source, and patch tokens lack them.
func pointerKind(a Record) string {
	mode, space, access := a.take("addrmode"), a.take("addrspace"), a.take("access_type")
	kind := space
	switch space {
	case "global", "constant", "":
		kind = "pointer"
	case "local":
		kind = "local pointer"
	case "image":
		kind = cmp.Or(a.take("image_type"), space)
		if access != "readonly" {
			kind = "writable " + kind
		}
	}
	if mode != "stateless" && mode != "stateful" && mode != "slm" && mode != "" {
		kind = mode + " " + kind
	}
	return kind
}

// reachesData reports whether the kernel is handed the program's data, or
// calls functions that may be.
func (d *Description) reachesData() bool {
	return d.Env["has_stack_calls"] != "" || slices.ContainsFunc(d.Payload, func(a Record) bool {
		return slices.Contains([]string{"const_base", "global_base", "printf_buffer", "assert_buffer", "implicit_arg_buffer"}, a["arg_type"])
	})
}

// Set records a switch the way .ze_info does.
func (r Record) Set(key string, on uint32) {
	if on != 0 {
		r[key] = "true"
	}
}
