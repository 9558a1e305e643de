package zebin

import (
	"debug/elf"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/container/elffile"
)

// All of a zebin counts, but for what this file and its namesake in package container list.

// isHarmlessSection reports whether a section has no part in running the code as it stands.
func isHarmlessSection(s elffile.Section) bool {
	const spirv, gtpin, virtualISA, misc, pisa elf.SectionType = 0xff000009, 0xff000012, 0xff000013, 0xff000014, 0xff000015
	switch s.Kind {
	case elf.SHT_NULL:
		return true
	case spirv, pisa: // to compile the program anew
		return true
	case misc: // how it was compiled; what came of that is in the code and .ze_info
		return s.Name == ".misc.buildOptions" || s.Name == ".misc.specConstantsIds" || s.Name == ".misc.specConstantsValues"
	case gtpin, virtualISA: // for profilers and debuggers
		return true
	}
	// For a debugger; and the compiler's statistics, which the driver passes over.
	return strings.HasPrefix(s.Name, ".debug_") || strings.HasPrefix(s.Name, ".note.intelgt.metrics")
}

// isHarmlessNote reports whether only a debugger reads a note.
func isHarmlessNote(kind uint32) bool { return kind == noteCallingConvention }

// isHarmlessKey is for the top level of .ze_info. The compiler's estimate of the cost is for programs that ask.
func isHarmlessKey(key string) bool { return key == "kernels_cost_info" }

// sourceWords are the keys of args_info. The driver reads them only to answer
// clGetKernelArgInfo; what they mean for a launch is in payload_arguments.
var sourceWords = []string{"index", "name", "address_qualifier", "access_qualifier", "type_name", "type_qualifiers"}

// era names the versions of the format that the driver treats alike; the keys
// that each one added count by themselves. Of later versions nothing is known.
func era(version string) string {
	switch minor, ok := minorVersion(version); {
	case !ok || minor > 73:
		return version
	case minor > 60: // no longer compiled anew for its cache policy
		return "1.61 to 1.73"
	case minor >= 39: // the use of scratch is stated in execution_env
		return "1.39 to 1.60"
	}
	return "1.0 to 1.38"
}

func minorVersion(version string) (minor uint64, ok bool) {
	text, ok := strings.CutPrefix(version, "1.")
	minor, err := strconv.ParseUint(text, 10, 32)
	return minor, ok && err == nil
}
