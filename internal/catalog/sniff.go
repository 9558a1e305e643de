package catalog

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/archive"
	"github.com/xeisa/xeisa/internal/container/elffile"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/container/patchtokens"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/textfile"
)

// fileKind is what a file's first bytes say that it is.
type fileKind uint8

const (
	kindRaw fileKind = iota
	kindELF
	kindPatchTokens
	kindArchive
	kindText
)

// sniff tells a file's kind from its head, and refuses those that plainly hold no kernel.
func sniff(head []byte) (fileKind, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case len(head) == 0:
		return 0, container.NotCode("empty", "check that the run which writes it has finished")
	case starts(elf.ELFMAG):
		return kindELF, sniffELF(head)
	case starts(patchtokens.Magic):
		return kindPatchTokens, nil
	case starts(archive.Magic):
		return kindArchive, nil
	case starts("\x03\x02\x23\x07"), starts("\x07\x23\x02\x03"):
		return 0, container.NotCode("SPIR-V, which holds no machine code", "compile it: ocloc -spirv_input -device NAME -file FILE")
	case starts("BC\xc0\xde"), starts("CISA"):
		return 0, container.NotCode("a compiler's intermediate code, not machine code", container.CureNotCode)
	case isPortableExecutable(head), starts("\xcf\xfa\xed\xfe"), starts("\xca\xfe\xba\xbe"):
		return 0, errHostProgram()
	case starts("\x1f\x8b\x08"), starts("PK\x03\x04"), starts("\x28\xb5\x2f\xfd"), starts("\xfd7zXZ\x00"):
		return 0, container.NotCode("a compressed archive", "unpack it and give the folder")
	case textfile.IsText(head):
		return kindText, nil
	}
	return kindRaw, nil
}

func errHostProgram() error {
	return container.NotCode("a program or library for the host, not a GPU kernel", "run it with ONEDNN_JIT_DUMP=1 or IGC_ShaderDumpEnable=1 and give the dumps")
}

func sniffELF(head []byte) error {
	if len(head) < 64 {
		return container.Damaged("the ELF header is cut short")
	}
	kind, machine := binary.LittleEndian.Uint16(head[16:]), binary.LittleEndian.Uint16(head[18:])
	switch {
	case machine == elffile.MachineIntelDebug:
		return container.NotCode("debug data without the kernel's code", "give the binary that was built with it")
	case machine != elffile.MachineIntelGT && kind>>8 != 0xff:
		return errHostProgram()
	case elf.Class(head[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(head[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return &container.Refusal{Cause: "not a 64-bit little-endian ELF file", Cure: "build it with ocloc -64"}
	}
	return nil
}

func isPortableExecutable(head []byte) bool {
	if len(head) < 64 || !bytes.HasPrefix(head, []byte("MZ")) {
		return false
	}
	signature, _ := container.Region{Data: head}.Sub(uint64(binary.LittleEndian.Uint32(head[60:])), 4)
	return string(signature.Data) == "PE\x00\x00"
}

// refuseText says what a text file is and what to give instead.
func refuseText(head string) error {
	switch {
	case strings.Contains(head, onednn.LogMarker):
		return container.NotCode("a oneDNN verbose log, not a kernel", "give the dumps, and the log with --log")
	case listing.IsVirtualISA(head):
		return container.NotCode("Virtual ISA (vISA), the compiler's intermediate language", "give the .asm or .dat file that IGC wrote beside it")
	}
	return container.NotCode("text, not machine code", container.CureNotCode)
}
