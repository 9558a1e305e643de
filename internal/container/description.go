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
	Env, Attributes                       Record
	Payload, PerThread, Bindings, Buffers []Record
	Other, FormatSpecific                 []decode.Setting
	StatesSpill                           bool
}

// Record is one flat mapping. No value is empty, and a switch that is off is absent.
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

// Settings returns a setting for each key, in no order.
func (r Record) Settings(prefix string) (settings []decode.Setting) {
	for key, value := range r {
		settings = append(settings, Verbatim(prefix+key, value))
	}
	return settings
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
		Settings: slices.Clone(d.Other), FormatSpecific: slices.Clone(d.FormatSpecific),
	}
	d.addArguments(&r)
	d.addBuffers(&r, &n)
	r.SpillKnown = d.StatesSpill || r.Spill > 0 || r.Scratch == 0

	var entries []decode.Entry
	for _, name := range [...]string{"skip_per_thread_data_load", "skip_set_ffid_gp"} {
		if pc := n.take(env, "offset_to_"+name); pc != 0 {
			entries = append(entries, decode.Entry{Name: name, PC: uint32(pc)})
		}
	}
	attributes := maps.Clone(d.Attributes)
	maps.DeleteFunc(attributes, func(key, value string) bool { return isHarmlessAttribute(key, value, d.Env) })
	maps.DeleteFunc(env, func(key, value string) bool { return isHarmlessInEnv(key, value, &r) })
	if value := env.take(CachePolicy); value != "" { // it is known only at the top level
		env["execution_env."+CachePolicy] = value
	}
	r.Settings = slices.Concat(r.Settings, env.Settings(""), attributes.Settings("attribute "))
	return entries, r, n.err
}

func (d *Description) addBuffers(r *decode.Resources, n *numbers) {
	private := 0
	for _, buffer := range d.Buffers {
		buffer = maps.Clone(buffer)
		kind, usage, size := buffer.take("type"), buffer.take("usage"), n.take(buffer, "size")
		if buffer["is_simt_thread"] == "true" {
			delete(buffer, "is_simt_thread")
			size *= r.SIMD
		}
		if usage == "private_space" {
			private += size
		}
		if kind == "scratch" {
			r.Scratch += size
		}
		// Scratch and Private do not tell all of an unusual buffer.
		// The driver does not ask what scratch is used for.
		if usual := kind == "scratch" || kind == "global" && usage == "private_space"; !usual || len(buffer) > 0 {
			r.Settings = append(r.Settings, decode.Setting{Name: kind + " buffer for " + usage, Value: fmt.Sprint(size, " bytes", buffer.rest())})
		}
	}
	if r.Private != 0 && private != 0 && r.Private != private {
		r.Settings = append(r.Settings, decode.Setting{Name: "private memory allocated", Value: strconv.Itoa(private)})
	}
	r.Private = cmp.Or(r.Private, private)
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

// SetNumber records a number that .ze_info would leave out if it were 0.
func (r Record) SetNumber(key string, n uint32) {
	if n != 0 {
		r[key] = strconv.FormatUint(uint64(n), 10)
	}
}
