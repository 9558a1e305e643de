package patchtokens

import (
	"debug/elf"

	"github.com/xeisa/xeisa/internal/container/elffile"
)

// All of a program counts, but for what this file lists, the checksum and hash in
// a kernel's header, and the names of arguments and of their types.

// isHarmlessToken reports whether a token is only for profilers.
func isHarmlessToken(id uint32) bool { return id == tokenFreeRegisters || id == tokenGTPin }

// isHarmlessSection reports whether a section of the wrapper has no part in running the code as it stands.
func isHarmlessSection(s elffile.Section) bool {
	const source, header, llvm, options, spirv, constantIDs, constantValues elf.SectionType = 0xff000000, 0xff000001, 0xff000003, 0xff000006, 0xff000009, 0xff00000b, 0xff00000c
	switch s.Kind {
	case elf.SHT_NULL, elf.SHT_STRTAB: // the names of sections
		return true
	case source, header, llvm, spirv, options, constantIDs, constantValues: // to compile the program anew
		return true
	}
	return s.Kind == deviceDebugSection
}
