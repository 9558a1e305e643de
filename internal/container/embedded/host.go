package embedded

import (
	"debug/elf"
	"debug/pe"
	"io"
	"slices"
	"strings"
)

// isDeviceSection knows the names that Clang's offloading gives to sections for
// Intel's GPUs. A Windows program keeps only eight letters of a name.
func isDeviceSection(name string) bool {
	if target, ok := strings.CutPrefix(name, "__CLANG_OFFLOAD_BUNDLE__"); ok {
		return strings.Contains(target, "spir") || strings.Contains(target, "intel")
	}
	return slices.Contains([]string{".llvm.offloading", "__CLANG_", ".llvm.of"}, name)
}

// addHostSections notes the sections for device code of the host's ELF file that rest starts with.
func (s *searcher) addHostSections(rest stretch) {
	for _, section := range shifted(sectionsOfELF(rest.In(s.file)), rest.At) {
		// An object that was built with -fno-sycl-rdc has another object there, which is met in its turn.
		if start := head(section.In(s.file)); !hasPrefix(start, elf.ELFMAG) || startsProgram(start) {
			s.devices = append(s.devices, section)
		}
	}
}

func sectionsOfELF(file *io.SectionReader) (sections []stretch) {
	defer func() { _ = recover() }() // debug/elf is not hardened against damaged files
	f, err := elf.NewFile(file)
	if err != nil {
		return nil
	}
	for _, s := range f.Sections {
		if isDeviceSection(s.Name) && s.Type != elf.SHT_NOBITS {
			sections = append(sections, clipped(s.Offset, s.FileSize, file))
		}
	}
	return sections
}

func sectionsOfPE(file *io.SectionReader) (sections []stretch) {
	const program, object = "MZ", "\x64\x86"
	if start := head(file); !hasPrefix(start, program) && !hasPrefix(start, object) {
		return nil
	}
	defer func() { _ = recover() }() // nor is debug/pe
	f, err := pe.NewFile(file)
	if err != nil {
		return nil
	}
	for _, s := range f.Sections {
		size := s.Size
		if s.VirtualSize != 0 {
			size = min(size, s.VirtualSize)
		}
		if isDeviceSection(s.Name) {
			sections = append(sections, clipped(uint64(s.Offset), uint64(size), file))
		}
	}
	return sections
}

func clipped(at, size uint64, file *io.SectionReader) stretch {
	at = min(at, uint64(file.Size()))
	return stretch{int64(at), int64(min(size, uint64(file.Size())-at))}
}

func shifted(stretches []stretch, by int64) []stretch {
	for i := range stretches {
		stretches[i].At += by
	}
	return stretches
}

// loaders are the calls that hand a program to OpenCL, Level Zero, SYCL or OpenMP.
var loaders = []string{"clCreateProgramWith", "zeModuleCreate", "__sycl_register_lib", "__tgt_register_lib"}

// LoadsPrograms reports whether a file of the host's names a call that loads device code.
// Such a file may hold that code as source, or in a form of its own, or generate it.
func LoadsPrograms(file *io.SectionReader) (loads bool) {
	scan(file, stretch{0, file.Size()}, loaders, func(int64, string) int64 {
		loads = true
		return file.Size()
	})
	return loads
}
