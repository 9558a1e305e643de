// Package onednn reads what a run of oneDNN leaves: the names of its dumps, and
// its verbose log, which tells the primitive that each dump belongs to.
package onednn

import (
	"path"
	"strconv"
	"strings"
)

const (
	gpuDumpPrefix = "dnnl_dump_gpu_"
	cpuDumpPrefix = "dnnl_dump_cpu_"

	// NoCounter is the counter of a file whose name has none.
	NoCounter = -1
)

// IsGPUDump reports whether a file is named as oneDNN names a GPU kernel.
func IsGPUDump(file string) bool {
	return strings.HasPrefix(file, gpuDumpPrefix) && path.Ext(file) == ".bin"
}

// IsCPUDump reports whether a file is named as oneDNN names a CPU kernel.
func IsCPUDump(file string) bool { return strings.HasPrefix(file, cpuDumpPrefix) }

// ParseDumpName splits a name such as dnnl_dump_gpu_gen_conv.3.bin.
func ParseDumpName(file string) (kernel string, counter int, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(file, path.Ext(file)), gpuDumpPrefix)
	if !ok || rest == "" {
		return "", NoCounter, false
	}
	suffix := path.Ext(rest)
	if n, err := strconv.ParseUint(strings.TrimPrefix(suffix, "."), 10, 31); err == nil && suffix != rest {
		return strings.TrimSuffix(rest, suffix), int(n), true
	}
	return rest, NoCounter, true
}
