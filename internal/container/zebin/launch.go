package zebin

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

// Launching is what .ze_info says of how to launch a kernel.
type Launching struct {
	Name string
	Env  struct {
		Registers    int   `yaml:"grf_count"`
		SIMD         int   `yaml:"simd_size"`
		SLM          int   `yaml:"slm_size"`
		Inline       int   `yaml:"inline_data_payload_size"`
		Entry        int   `yaml:"offset_to_skip_per_thread_data_load"`
		GroupSize    []int `yaml:"required_work_group_size"`
		WalkOrder    []int `yaml:"work_group_walk_order_dimensions"`
		StackCalls   bool  `yaml:"has_stack_calls"`
		ImplicitArgs bool  `yaml:"require_iab"`
	} `yaml:"execution_env"`
	Attributes struct {
		Invalid string `yaml:"invalid_kernel"`
	} `yaml:"user_attributes"`
	Payload   []PayloadArgument `yaml:"payload_arguments"`
	PerThread []PayloadArgument `yaml:"per_thread_payload_arguments"`
	Bindings  []struct {
		Index    int `yaml:"bti_value"`
		Argument int `yaml:"arg_index"`
	} `yaml:"binding_table_indices"`
	Buffers []struct {
		Type, Usage string
		Size, Slot  int
		PerItem     bool `yaml:"is_simt_thread"`
	} `yaml:"per_thread_memory_buffers"`

	Parameters []Parameter `yaml:"-"` // IGC lists them, and ngen does not
}

// A PayloadArgument is one value that the driver puts into a thread's payload.
type PayloadArgument struct {
	Kind         string `yaml:"arg_type"`
	Offset, Size int
	Argument     int    `yaml:"arg_index"`
	Mode         string `yaml:"addrmode"`
	Space        string `yaml:"addrspace"`
	SourceOffset int    `yaml:"source_offset"`
	Alignment    int    `yaml:"slm_alignment"`
	Binding      *int   `yaml:"bti_value"`
}

// A Parameter is an argument as the source declares it.
type Parameter struct {
	Index int
	Name  string
	Sized string `yaml:"type_name"` // such as "float4*;8"
}

// Type returns the parameter's type, and its size in bytes or else 0.
func (p Parameter) Type() (name string, size int) {
	name, bytes, _ := strings.Cut(p.Sized, ";")
	size, _ = strconv.Atoi(bytes)
	return name, size
}

// Parameter returns the declaration of an argument, which is empty if there is none.
func (l *Launching) Parameter(index int) Parameter {
	if i := slices.IndexFunc(l.Parameters, func(p Parameter) bool { return p.Index == index }); i >= 0 {
		return l.Parameters[i]
	}
	return Parameter{}
}

func launchingOf(f *elffile.File, kernel string) (*Launching, error) {
	s := f.SectionOfKind(zeInfoSection)
	if s == nil || len(s.Data) > maxZeInfo {
		return nil, fmt.Errorf("the program has no .ze_info of at most %d MiB", maxZeInfo>>20)
	}
	var info struct {
		Kernels []Launching
		Misc    []struct {
			Name       string
			Parameters []Parameter `yaml:"args_info"`
		} `yaml:"kernels_misc_info"`
	}
	if err := yaml.Unmarshal(bytes.TrimRight(s.Data, "\x00"), &info); err != nil {
		return nil, container.Damaged(".ze_info: %v", err)
	}
	i := slices.IndexFunc(info.Kernels, func(k Launching) bool { return k.Name == kernel })
	if i < 0 {
		return nil, fmt.Errorf(".ze_info does not describe %s", kernel)
	}
	for _, misc := range info.Misc {
		if misc.Name == kernel {
			info.Kernels[i].Parameters = misc.Parameters
		}
	}
	return &info.Kernels[i], nil
}
