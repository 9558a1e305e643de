package container

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// All that a description says counts, but for what this file lists. The reasons
// are from the zebin decoder of intel/compute-runtime and from IGC's zeinfo.md.

// IsUnset reports whether a key has the value that the driver takes when it is
// left out. The default of a key that is not listed may be anything.
func IsUnset(key, value string) bool {
	return (value == "false" || value == "0" || value == "0, 0, 0") && slices.Contains(zeroByDefault, key)
}

var zeroByDefault = strings.Fields(`
	barrier_count disable_mid_thread_preemption eu_thread_count has_4gb_buffers has_bindless_image_read has_dpas
	has_fence_for_image_access has_global_atomics has_indirect_calls has_lsc_stores_with_non_default_l1_cache_controls
	has_multi_scratch_spaces has_no_stateless_write has_printf_calls has_rtcalls has_sample has_stack_calls
	indirect_stateless_count inline_data_payload_size require_assert_buffer require_disable_eufusion require_iab
	require_sync_buffer required_sub_group_size required_work_group_size slm_alloc_mode subgroup_independent_forward_progress
	intel_reqd_sub_group_size intel_reqd_thread_group_dispatch_size reqd_work_group_size
	image_transformable is_pipe is_ptr is_simt_thread normalized slot source_offset
	has_non_kernel_arg_atomic has_non_kernel_arg_load has_non_kernel_arg_store`)

// isHarmlessInEnv reports whether leaving a key out of execution_env would say the same.
func isHarmlessInEnv(key, value string, r *decode.Resources) bool {
	const registersPerEU = 1024
	switch key {
	case "actual_kernel_start_offset": // withdrawn from the format; the driver passes over it
		return true
	case "required_sub_group_size": // the driver goes by simd_size
		return value == strconv.Itoa(r.SIMD) || value == "0"
	case "eu_thread_count": // as many as have room for their registers is the default
		return value == strconv.Itoa(registersPerEU/max(r.Registers, 1)) || value == "0"
	case "work_group_walk_order_dimensions": // the default order, and what compilers write for none
		return value == "0, 1, 2" || value == "0, 0, 0"
	}
	return IsUnset(key, value)
}

// isHarmlessAttribute is the same for user_attributes. The driver only repeats these to a program that asks.
func isHarmlessAttribute(key, value string, env Record) bool {
	switch key {
	case "vec_type_hint", "work_group_size_hint":
		return true
	case "intel_reqd_sub_group_size":
		return value == env["simd_size"]
	case "reqd_work_group_size":
		return value == env["required_work_group_size"]
	}
	return false
}
