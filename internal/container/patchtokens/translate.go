package patchtokens

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
)

// versionWithSample put a field in the middle of the execution environment.
const versionWithSample = 1082

// translator turns one kernel's patch tokens into a description.
type translator struct {
	version                                  uint32
	platform                                 decode.Platform
	generalState, dynamicState, surfaceState []byte

	d        container.Description
	surfaces map[uint32]string     // binding table index by offset of surface state
	stateful map[uint32]bool       // arguments that are reached only through the table
	sources  map[uint32]qualifiers // by argument
	samplers uint32                // offset of the sampler states
}

// qualifiers are what the source says of an argument.
type qualifiers struct{ access, ofType string }

func number(n uint32) string { return strconv.FormatUint(uint64(n), 10) }

func (t *translator) translate(list []*token) *container.Description {
	t.d.Env, t.surfaces, t.stateful = container.Record{}, map[uint32]string{}, map[uint32]bool{}
	t.d.Attributes, t.sources = container.Record{}, map[uint32]qualifiers{}
	for _, token := range list {
		t.addLayout(token)
	}
	var ofFields []*token
	for _, token := range list {
		if t.addFields(token) {
			ofFields = append(ofFields, token)
		} else {
			t.addOther(token)
		}
	}
	t.d.FormatSpecific = append(append(t.d.FormatSpecific, unreadFields(ofFields)...),
		container.Opaque("general state", t.generalState), container.Opaque("dynamic state", t.dynamicState), container.Opaque("surface state", t.surfaceState))
	return &t.d
}

// addLayout reads the tokens that others refer to.
func (t *translator) addLayout(w *token) {
	const bufferStateful = 43
	switch w.id {
	case tokenEnvironment:
		t.addEnvironment(w)
	case tokenBindingTable:
		table, _ := container.Region{Data: t.surfaceState}.Sub(uint64(w.At(0)), 4*uint64(min(w.At(1), 256)))
		for i := range len(table.Data) / 4 {
			t.surfaces[container.Words(table.Data).At(i)] = strconv.Itoa(i)
		}
	case tokenArgumentNames:
		texts := w.texts(1, 5) // address space, access, name, type, qualifiers of the type
		t.sources[w.At(0)] = qualifiers{texts[1], texts[4]}
	case tokenSamplerStates:
		t.samplers = w.At(0)
	case tokenParameter:
		if w.At(0) == bufferStateful {
			t.stateful[w.At(1)] = true
		}
	}
}

// addFields translates a token that is a row of numbers, and reports whether it is one that it knows.
func (t *translator) addFields(w *token) bool {
	d := &t.d
	switch w.id {
	case tokenThreadPayload:
		t.addThreadPayload(w)
	case tokenLocalMemory:
		d.Env["slm_size"] = number(w.At(1))
	case tokenScratch:
		d.Buffers = append(d.Buffers, container.Record{"type": "scratch", "size": number(w.At(1))})
	case tokenPrivateMemory:
		t.addArgument("private_base_stateless", w.At(1), w.At(2))
		buffer := container.Record{"type": "global", "usage": "private_space", "size": number(w.At(3))}
		buffer.Set("is_simt_thread", w.At(4))
		d.Buffers = append(d.Buffers, buffer)
	case tokenParameter:
		t.addParameter(w)
	case tokenGlobalPointer, tokenConstantPointer:
		t.addPointer(w)
	case tokenImage:
		t.addImage(w)
	case tokenSampler:
		t.addSampler(w)
	case tokenSamplerStates:
		const stateSize = 16
		states, _ := container.Region{Data: t.dynamicState}.Sub(uint64(w.At(0)), stateSize*uint64(min(w.At(1), 256)))
		d.Other = append(d.Other, container.Opaque("sampler states", states.Data))
	case tokenPrintfBuffer:
		t.addArgument("printf_buffer", w.At(2), w.At(3))
	case tokenGlobalBase:
		t.addArgument("global_base", w.At(2), w.At(3))["bti_value"] = t.surfaces[w.At(1)]
	case tokenConstantBase:
		t.addArgument("const_base", w.At(2), w.At(3))["bti_value"] = t.surfaces[w.At(1)]
	case tokenEnvironment, tokenBindingTable: // read before
	case tokenDescriptorLoad, tokenDescriptor, tokenPayloadSize: // for a zebin, the driver works these out
	default:
		return false
	}
	return true
}

func (t *translator) addOther(w *token) {
	switch w.id {
	case tokenString:
		t.d.Other = append(t.d.Other, decode.Setting{Name: "printf string " + number(w.At(0)), Value: strconv.Quote(container.CString(w.body[min(8, len(w.body)):]))})
	case tokenAttributes:
		t.addAttributes(w.texts(0, 1)[0])
	case tokenArgumentNames, tokenSymbols, tokenRelocations, tokenHostNames: // read elsewhere
	default:
		if !isHarmlessToken(w.id) {
			t.d.Other = append(t.d.Other, w.verbatim())
		}
	}
}

// attribute matches "reqd_work_group_size(8,8,1)", or any other word.
var attribute = regexp.MustCompile(`([^\s(]+)\(([^)]+)\)|\S+`)

func (t *translator) addAttributes(text string) {
	for _, match := range attribute.FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			t.d.Attributes[match[0]] = "true"
		} else {
			t.d.Attributes[match[1]] = strings.ReplaceAll(strings.ReplaceAll(match[2], ", ", ","), ",", ", ")
		}
	}
}

func (t *translator) addEnvironment(w *token) {
	const hasSample = 6
	env, at := t.d.Env, w.At // numbered as in the older version
	if t.version >= versionWithSample {
		env.Set("has_sample", w.At(hasSample))
		at = func(i int) uint32 {
			if i >= hasSample {
				i++
			}
			return w.At(i)
		}
	}
	env["required_work_group_size"] = fmt.Sprintf("%d, %d, %d", at(0), at(1), at(2))
	if order := at(21); order != 0 { // a zebin has an attribute even for an order that the compiler chose
		text := fmt.Sprintf("%d, %d, %d", order&3, order>>2&3, order>>4)
		env["work_group_walk_order_dimensions"], t.d.Attributes["intel_reqd_workgroup_walk_order"] = text, text
	}
	for field, key := range map[int]string{
		3: "simd_size", 4: "compiled_sub_groups", 5: "barrier_count", 20: "grf_count", 25: "eu_thread_count", 27: "indirect_stateless_count",
	} {
		env.SetNumber(key, at(field))
	}
	for field, key := range map[int]string{
		6: "disable_mid_thread_preemption", 10: "has_device_enqueue", 11: "may_access_undeclared_resource",
		12: "has_fence_for_image_access", 14: "has_multi_scratch_spaces", 15: "is_coherent", 16: "is_initializer", 17: "is_finalizer",
		18: "subgroup_independent_forward_progress", 19: "has_4gb_buffers", 22: "has_global_atomics", 23: "has_dpas",
		24: "has_rtcalls", 28: "use_bindless_mode", 29: "has_stack_calls", 32: "require_disable_eufusion",
	} {
		env.Set(key, at(field))
	}
	if statelessWrites := at(26); statelessWrites == 0 {
		env["has_no_stateless_write"] = "true"
	}
}

func (t *translator) addThreadPayload(w *token) {
	env, registerSize := t.d.Env, t.platform.RegisterSize()
	simd, _ := strconv.Atoi(env["simd_size"])
	if ids := int(min(w.At(1), 1) + min(w.At(2), 1) + min(w.At(3), 1)); ids > 0 {
		t.d.PerThread = append(t.d.PerThread, container.Record{"arg_type": "local_id", "offset": "0", "size": strconv.Itoa(ids * max(2*simd, registerSize))})
	}
	env["offset_to_skip_per_thread_data_load"] = number(w.At(12))
	env["offset_to_skip_set_ffid_gp"] = number(w.At(13))
	if w.At(14) != 0 {
		env["inline_data_payload_size"] = strconv.Itoa(registerSize)
	}
	for field, key := range map[int]string{
		0: "has_payload_header", 4: "has_flat_local_id", 6: "has_unused_per_thread_constant", 15: "has_rt_stack_id", 16: "generate_local_id", 19: "tile_y",
	} {
		env.Set(key, w.At(field))
	}
	env.SetNumber("emit_local_mask", w.At(17))
	env.SetNumber("local_id_walk_order", w.At(18))
}

func (t *translator) addArgument(kind string, offset, size uint32) container.Record {
	a := container.Record{"arg_type": kind, "offset": number(offset), "size": number(size)}
	t.d.Payload = append(t.d.Payload, a)
	return a
}

func (t *translator) addPointer(w *token) {
	argument := w.At(0)
	a := t.addArgument("arg_bypointer", w.At(2), w.At(3))
	a["arg_index"], a["addrmode"], a["addrspace"] = number(argument), "stateless", "global"
	if w.id == tokenConstantPointer {
		a["addrspace"] = "constant"
	}
	// A zebin says readonly of a plain const alone, but of patch tokens the driver heeds every const and pipe.
	if ofType := t.sources[argument].ofType; w.id == tokenConstantPointer || ofType == "const" {
		a["access_type"] = "readonly"
	} else if strings.Contains(ofType, "const") || strings.Contains(ofType, "pipe") {
		t.d.FormatSpecific = append(t.d.FormatSpecific, container.Verbatim("qualifiers of argument "+number(argument), ofType))
	}
	if t.stateful[argument] { // a zebin has one entry for the surface, and one for the address
		t.addArgument("buffer_address", w.At(2), w.At(3))["arg_index"] = number(argument)
		a["addrmode"], a["offset"], a["size"] = "stateful", "0", "0"
	}
	// From this version on, a zebin of the same kernel has no line for such a buffer.
	if t.version < versionWithSample || t.d.Env["has_4gb_buffers"] == "" || t.stateful[argument] {
		t.bind(argument, w.At(1))
	}
}

func (t *translator) bind(argument, surface uint32) {
	if index, ok := t.surfaces[surface]; ok {
		t.d.Bindings = append(t.d.Bindings, container.Record{"bti_value": index, "arg_index": number(argument)})
	}
}

// parameterKind names the kinds of data parameter, and tells those that belong
// to one of the kernel's arguments.
func parameterKind(kind uint32) (name string, ofArgument bool) {
	implicit := [...]string{2: "local_size", 3: "global_size", 4: "group_count", 5: "work_dimensions", 16: "global_id_offset", 28: "enqueued_local_size", 49: "implicit_arg_buffer"}
	explicit := [...]string{
		1: "arg_byvalue", 8: "arg_bypointer", 9: "image_width", 10: "image_height", 11: "image_depth", 12: "image_channel_data_type",
		13: "image_channel_order", 14: "sampler_address", 15: "sampler_normalized", 18: "image_array_size", 20: "image_num_samples",
		21: "sampler_snap_wa", 27: "image_num_mip_levels", 42: "buffer_offset", 43: "buffer_stateful",
	}
	switch {
	case kind < uint32(len(implicit)) && implicit[kind] != "":
		return implicit[kind], false
	case kind < uint32(len(explicit)) && explicit[kind] != "":
		return explicit[kind], true
	}
	return "parameter " + number(kind), true
}

func (t *translator) addParameter(w *token) {
	kind, ofArgument := parameterKind(w.At(0))
	offset, size, source := w.At(2), w.At(3), w.At(4)
	if kind == "buffer_stateful" {
		return
	}
	// A vector comes as one token for each of x, y and z.
	if n := len(t.d.Payload); n > 0 && !ofArgument {
		last := t.d.Payload[n-1]
		if last["arg_type"] == kind && last["source_offset"] == "" && last["size"] == number(source) && last["offset"] == number(offset-source) {
			last["size"] = number(source + size)
			return
		}
	}
	a := t.addArgument(kind, offset, size)
	if ofArgument {
		a["arg_index"] = number(w.At(1))
	}
	if kind == "arg_bypointer" {
		a["addrmode"], a["addrspace"], a["slm_alignment"] = "slm", "local", number(source)
		return
	}
	a.SetNumber("source_offset", source)
	a.Set("is_ptr", w.At(8))
}

func (t *translator) addImage(w *token) {
	kinds := [...]string{1: "image_buffer", "image_1d", "image_1d_array", "image_2d", "image_2d_array", "image_3d"}
	a := container.Record{"arg_type": "arg_bypointer", "addrmode": "stateful", "addrspace": "image", "arg_index": number(w.At(0)), "image_type": "image of kind " + number(w.At(1))}
	if kind := w.At(1); kind > 0 && kind < uint32(len(kinds)) {
		a["image_type"] = kinds[kind]
	}
	if writable := w.At(5); writable == 0 {
		a["access_type"] = "readonly"
	} else if t.sources[w.At(0)].access == "__write_only" {
		a["access_type"] = "writeonly"
	}
	a.Set("image_transformable", w.At(6))
	if bindless := w.At(7); bindless != 0 {
		a["addrmode"], a["offset"], a["size"] = "bindless", number(w.At(2)), "4"
	} else {
		t.bind(w.At(0), w.At(2))
	}
	t.d.Payload = append(t.d.Payload, a)
}

func (t *translator) addSampler(w *token) {
	const texture, stateSize = 1, 16
	a := container.Record{
		"arg_type": "arg_bypointer", "addrmode": "stateful", "addrspace": "sampler", "arg_index": number(w.At(0)),
		"sampler_type": number(w.At(1)), "sampler_index": number((w.At(2) - t.samplers) / stateSize),
	}
	if w.At(1) == texture {
		a["sampler_type"] = "texture"
	}
	if bindless := w.At(5); bindless != 0 {
		a["addrmode"], a["offset"], a["size"] = "bindless", number(w.At(2)), "4"
	}
	t.d.Payload = append(t.d.Payload, a)
}
