package container

import (
	"cmp"
	"maps"

	"github.com/xeisa/xeisa/decode"
)

const bindingTable = "binding table"

// addArguments describes the payload and the binding table, a line an argument.
func (d *Description) addArguments(r *decode.Resources) {
	bind := func(index, name string) {
		r.Arguments = append(r.Arguments, decode.Setting{Name: bindingTable, Value: cmp.Or(index, "0") + ": " + name})
	}
	for _, b := range d.Bindings {
		b = maps.Clone(b)
		bind(b.take("bti_value"), "argument "+cmp.Or(b.take("arg_index"), "0"))
		r.Settings = append(r.Settings, b.Settings(bindingTable+" ")...)
	}
	for _, argument := range d.Payload {
		argument = maps.Clone(argument)
		addRestrictions(r, argument)
		index := argument.take("bti_value")
		s := describeArgument(argument)
		if index != "" {
			bind(index, s.Name)
		}
		if s.Value != "" {
			r.Arguments = append(r.Arguments, s)
		}
	}
	for _, argument := range d.PerThread {
		s := describeArgument(maps.Clone(argument))
		r.Arguments = append(r.Arguments, decode.Setting{Name: "per-thread " + s.Name, Value: s.Value})
	}
	r.Arguments = merged(r.Arguments)
}

// addRestrictions records what the driver may assume of an argument. It
// chooses caching, compression and residency by that.
func addRestrictions(r *decode.Resources, a Record) {
	if a["arg_index"] == "" {
		if value := a.take("is_ptr"); value != "" {
			r.FormatSpecific = append(r.FormatSpecific, decode.Setting{Name: "is_ptr of " + a["arg_type"], Value: value})
		}
		return
	}
	restrict := func(how string) {
		r.Arguments = append(r.Arguments, decode.Setting{Name: "restriction on argument " + a["arg_index"], Value: how})
	}
	if access := a.take("access_type"); access != "" && access != "readwrite" {
		restrict(access)
	}
	if a["addrspace"] == "constant" {
		restrict("constant")
	}
	if a["arg_type"] == "buffer_address" {
		restrict("no stateless access")
	}
}

// describeArgument gives no value for an entry that only announces a line of
// the binding table.
func describeArgument(a Record) decode.Setting {
	kind, index, size := a.take("arg_type"), a.take("arg_index"), cmp.Or(a.take("size"), "0")
	place, placed := size+" bytes at "+cmp.Or(a["offset"], "no offset"), size != "0"
	if placed || index == "" || a["offset"] == "0" {
		delete(a, "offset")
	}
	if index == "" {
		return decode.Setting{Name: kind, Value: place + a.rest()}
	}
	switch kind {
	case "arg_byvalue":
		kind = "value"
	case "buffer_address":
		kind = "pointer"
	case "arg_bypointer":
		kind = pointerKind(a, placed)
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

// pointerKind names what a pointer argument points at, and how if that is not the usual way.
func pointerKind(a Record, placed bool) string {
	mode, space := a.take("addrmode"), a.take("addrspace")
	kind, usualMode := space, "stateful"
	switch space {
	case "global", "constant":
		if kind = "pointer"; placed {
			usualMode = "stateless"
		}
	case "local":
		kind, usualMode = "local pointer", "slm"
	case "image":
		kind = cmp.Or(a.take("image_type"), space)
	case "":
		kind = "pointer to no address space"
	}
	if mode != usualMode {
		kind = cmp.Or(mode, "unaddressed") + " " + kind
	}
	return kind
}
