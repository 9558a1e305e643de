package catalog

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/xeisa/xeisa/decode"
)

// versionWithSample put a field in the middle of the execution environment.
const versionWithSample = 1082

// translator turns one kernel's patch tokens into a description.
type translator struct {
	version                    uint32
	platform                   decode.Platform
	dynamicState, surfaceState []byte

	d        description
	surfaces map[uint32]string // binding table index by offset of surface state
	stateful map[uint32]bool   // arguments that are reached only through the table
	samplers uint32            // offset of the sampler states
}

func number(n uint32) string { return strconv.FormatUint(uint64(n), 10) }

func (t *translator) translate(list []token) *description {
	t.d.env, t.surfaces, t.stateful = record{}, map[uint32]string{}, map[uint32]bool{}
	for _, token := range list {
		t.addLayout(token)
	}
	for _, token := range list {
		t.add(token)
	}
	return &t.d
}

// addLayout reads the tokens that others refer to.
func (t *translator) addLayout(token token) {
	const bufferStateful = 43
	w := token.body
	switch token.id {
	case tokenEnvironment:
		t.addEnvironment(w)
	case tokenBindingTable:
		table, _ := region{data: t.surfaceState}.sub(uint64(w.at(0)), 4*uint64(min(w.at(1), 256)))
		for i := range len(table.data) / 4 {
			t.surfaces[words(table.data).at(i)] = strconv.Itoa(i)
		}
	case tokenSamplerStates:
		t.samplers = w.at(0)
	case tokenParameter:
		if w.at(0) == bufferStateful {
			t.stateful[w.at(1)] = true
		}
	}
}

func (t *translator) add(token token) {
	w, d := token.body, &t.d
	switch token.id {
	case tokenThreadPayload:
		t.addThreadPayload(w)
	case tokenLocalMemory:
		d.env["slm_size"] = number(w.at(1))
	case tokenScratch:
		d.buffers = append(d.buffers, record{"type": "scratch", "size": number(w.at(1))})
	case tokenPrivateMemory:
		t.addArgument("private_base_stateless", w.at(1), w.at(2))
		buffer := record{"type": "global", "usage": "private_space", "size": number(w.at(3))}
		buffer.set("is_simt_thread", w.at(4))
		d.buffers = append(d.buffers, buffer)
	case tokenParameter:
		t.addParameter(w)
	case tokenGlobalPointer, tokenConstantPointer:
		t.addArgument("buffer_address", w.at(2), w.at(3))["arg_index"] = number(w.at(0))
		// From this version on, a zebin of the same kernel has no line for such a buffer.
		if t.version < versionWithSample || d.env["has_4gb_buffers"] == "" || t.stateful[w.at(0)] {
			t.bind(w.at(0), w.at(1))
		}
	case tokenImage:
		t.addImage(w)
	case tokenSampler:
		t.addSampler(w)
	case tokenSamplerStates:
		const stateSize = 16
		states, _ := region{data: t.dynamicState}.sub(uint64(w.at(0)), stateSize*uint64(min(w.at(1), 256)))
		d.other = append(d.other, decode.Setting{Name: "sampler states", Value: hex.EncodeToString(states.data)})
	case tokenPrintfBuffer:
		t.addArgument("printf_buffer", w.at(2), w.at(3))
	case tokenGlobalBase:
		t.addArgument("global_base", w.at(2), w.at(3))["bti_value"] = t.surfaces[w.at(1)]
	case tokenConstantBase:
		t.addArgument("const_base", w.at(2), w.at(3))["bti_value"] = t.surfaces[w.at(1)]
	case tokenString:
		d.other = append(d.other, decode.Setting{Name: "printf string " + number(w.at(0)), Value: strconv.Quote(cString(w[min(8, len(w)):]))})
	case tokenEnvironment, tokenBindingTable, tokenSymbols, tokenRelocations: // read elsewhere
	case tokenDescriptorLoad, tokenDescriptor, tokenPayloadSize: // follow from the others
	case tokenArgumentNames, tokenAttributes, tokenFreeRegisters, tokenGTPin, tokenHostNames: // names and aids to tools
	default:
		d.other = append(d.other, token.verbatim())
	}
}

// set records a switch the way .ze_info does.
func (r record) set(key string, on uint32) {
	if on != 0 {
		r[key] = "true"
	}
}

func (t *translator) addEnvironment(w words) {
	if t.version >= versionWithSample && len(w) >= 28 {
		w = slices.Concat(w[:24], w[28:])
	}
	env := t.d.env
	env["required_work_group_size"] = fmt.Sprintf("%d, %d, %d", w.at(0), w.at(1), w.at(2))
	env["work_group_walk_order_dimensions"] = fmt.Sprintf("%d, %d, %d", w.at(21)&3, w.at(21)>>2&3, w.at(21)>>4&3)
	for field, key := range map[int]string{
		3: "simd_size", 4: "compiled_sub_groups", 5: "barrier_count", 20: "grf_count", 25: "eu_thread_count", 27: "indirect_stateless_count",
	} {
		env[key] = number(w.at(field))
	}
	for field, key := range map[int]string{
		6: "disable_mid_thread_preemption", 10: "has_device_enqueue", 11: "may_access_undeclared_resource",
		12: "has_fence_for_image_access", 14: "has_multi_scratch_spaces", 15: "is_coherent", 16: "is_initializer", 17: "is_finalizer",
		18: "subgroup_independent_forward_progress", 19: "has_4gb_buffers", 22: "has_global_atomics", 23: "has_dpas",
		24: "has_rtcalls", 28: "use_bindless_mode", 29: "has_stack_calls", 32: "require_disable_eufusion",
	} {
		env.set(key, w.at(field))
	}
	if statelessWrites := w.at(26); statelessWrites == 0 {
		env["has_no_stateless_write"] = "true"
	}
}

func (t *translator) addThreadPayload(w words) {
	env, registerSize := t.d.env, t.platform.RegisterSize()
	simd, _ := strconv.Atoi(env["simd_size"])
	if ids := int(min(w.at(1), 1) + min(w.at(2), 1) + min(w.at(3), 1)); ids > 0 {
		t.d.perThread = append(t.d.perThread, record{"arg_type": "local_id", "size": strconv.Itoa(ids * max(2*simd, registerSize))})
	}
	env["offset_to_skip_per_thread_data_load"] = number(w.at(12))
	env["offset_to_skip_set_ffid_gp"] = number(w.at(13))
	if w.at(14) != 0 {
		env["inline_data_payload_size"] = strconv.Itoa(registerSize)
	}
	for field, key := range map[int]string{
		0: "has_payload_header", 4: "has_flat_local_id", 6: "has_unused_per_thread_constant", 15: "has_rt_stack_id", 16: "generate_local_id", 19: "tile_y",
	} {
		env.set(key, w.at(field))
	}
	env["emit_local_mask"], env["local_id_walk_order"] = number(w.at(17)), number(w.at(18))
}

func (t *translator) addArgument(kind string, offset, size uint32) record {
	a := record{"arg_type": kind, "offset": number(offset), "size": number(size)}
	t.d.payload = append(t.d.payload, a)
	return a
}

func (t *translator) bind(argument, surface uint32) {
	if index, ok := t.surfaces[surface]; ok {
		t.d.bindings = append(t.d.bindings, record{"bti_value": index, "arg_index": number(argument)})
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

func (t *translator) addParameter(w words) {
	kind, ofArgument := parameterKind(w.at(0))
	offset, size, source := w.at(2), w.at(3), w.at(4)
	if kind == "buffer_stateful" {
		return
	}
	// A vector comes as one token for each of x, y and z.
	if n := len(t.d.payload); n > 0 && !ofArgument {
		last := t.d.payload[n-1]
		if last["arg_type"] == kind && last["source_offset"] == "0" && last["size"] == number(source) && last["offset"] == number(offset-source) {
			last["size"] = number(source + size)
			return
		}
	}
	a := t.addArgument(kind, offset, size)
	if ofArgument {
		a["arg_index"] = number(w.at(1))
	}
	if kind == "arg_bypointer" {
		a["addrspace"], a["slm_alignment"] = "local", number(source)
		return
	}
	a["source_offset"] = number(source)
	a.set("is_ptr", w.at(8))
}

func (t *translator) addImage(w words) {
	kinds := [...]string{1: "image_buffer", "image_1d", "image_1d_array", "image_2d", "image_2d_array", "image_3d"}
	a := record{"arg_type": "arg_bypointer", "addrspace": "image", "arg_index": number(w.at(0)), "image_type": "image of kind " + number(w.at(1))}
	if kind := w.at(1); kind > 0 && kind < uint32(len(kinds)) {
		a["image_type"] = kinds[kind]
	}
	if writable := w.at(5); writable == 0 {
		a["access_type"] = "readonly"
	}
	a.set("image_transformable", w.at(6))
	if bindless := w.at(7); bindless != 0 {
		a["addrmode"], a["offset"], a["size"] = "bindless", number(w.at(2)), "4"
	} else {
		t.bind(w.at(0), w.at(2))
	}
	t.d.payload = append(t.d.payload, a)
}

func (t *translator) addSampler(w words) {
	const texture, stateSize = 1, 16
	a := record{
		"arg_type": "arg_bypointer", "addrspace": "sampler", "arg_index": number(w.at(0)),
		"sampler_type": number(w.at(1)), "sampler_index": number((w.at(2) - t.samplers) / stateSize),
	}
	if w.at(1) == texture {
		a["sampler_type"] = "texture"
	}
	if bindless := w.at(5); bindless != 0 {
		a["addrmode"], a["offset"], a["size"] = "bindless", number(w.at(2)), "4"
	}
	t.d.payload = append(t.d.payload, a)
}
