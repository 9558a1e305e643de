package catalog

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/archive"
	"github.com/xeisa/xeisa/internal/container/elffile"
	"github.com/xeisa/xeisa/internal/container/embedded"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/container/patchtokens"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/textfile"
)

// fileKind is what a file's first bytes say that it is.
type fileKind uint8

const (
	kindRaw     fileKind = iota
	kindProgram          // a zebin, or patch tokens
	kindHost             // a program, library or object of the host's, or an archive
	kindCompressed
	kindText
)

const cureDump = "run it with ONEDNN_JIT_DUMP=1 or IGC_ShaderDumpEnable=1 and give the dumps"

// The refusals that are told apart later.
var (
	errSPIRV     = container.Unread("SPIR-V, which holds no machine code", "compile it: ocloc -spirv_input -device NAME -file FILE")
	errArchive   = container.Unread("an archive", "unpack it first, and give the folder")
	errNoKernels = container.Unread("a program without kernels", "give one that has a kernel function")
	errHost      = container.NotCode("a program or library for the host, with no GPU code in it", cureDump)
	errLoader    = container.Unread("a program or library for the host that makes its GPU code when it runs", cureDump)
	errDebugData = container.NotCode("debug data without the kernel's code", "give the binary that was built with it")
	errNoImage   = errors.New("no image")
)

// sniff tells a file's kind from its head, and refuses those that plainly hold no kernel.
func sniff(name string, head []byte) (fileKind, error) {
	starts := func(magics ...string) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	}
	switch {
	case len(head) == 0:
		return 0, container.NotCode("empty", "check that the run which writes it has finished")
	case starts("\x10\xd0\xad\xde"):
		return 0, errDebugData
	case starts(elf.ELFMAG):
		kind, err := sniffELF(head)
		if kind == kindHost && strings.HasPrefix(name, igcDumpPrefix) && path.Ext(name) == ".elf" { // its header says x86
			err = errDebugData
		}
		return kind, err
	case starts(patchtokens.Magic):
		return kindProgram, nil
	case starts(embedded.SPIRVMagic, "\x07\x23\x02\x03"):
		return 0, errSPIRV
	case starts(embedded.BitcodeMagic, "CISA"):
		return 0, container.Unread("a compiler's intermediate code, not machine code", container.CureNotCode)
	case isPortableExecutable(head), starts(archive.Magic, "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"):
		return kindHost, nil
	case starts(embedded.GzipMagic, embedded.ZstdMagic):
		return kindCompressed, nil
	case isTar(head), starts(otherArchives...):
		return 0, errArchive
	case textfile.IsText(head), path.Ext(name) == ".log", bytes.Contains(head, []byte(onednn.LogMarker)): // a crash leaves zeros in a log
		return kindText, nil
	case path.Ext(name) == ".kernbin":
		return 0, container.Unread("one kernel's patch tokens without their program", "give the .progbin or .dat file beside it")
	}
	return kindRaw, nil
}

// otherArchives are how these start: zip, which wheels are too, xz, bzip2 at its usual level, 7z, LZ4, RAR and RPM.
var otherArchives = []string{"PK\x03\x04", "\xfd7zXZ\x00", "BZh91AY", "7z\xbc\xaf", "\x04\x22\x4d\x18", "Rar!\x1a", "\xed\xab\xee\xdb"}

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) >= 512 && slices.Contains([]string{"ustar\x00", "ustar "}, string(head[magicAt:magicAt+6]))
}

func sniffELF(head []byte) (fileKind, error) {
	if len(head) < 64 {
		return 0, checkELF(head)
	}
	switch kind, machine := binary.LittleEndian.Uint16(head[16:]), binary.LittleEndian.Uint16(head[18:]); {
	case machine == elffile.MachineIntelDebug:
		return 0, errDebugData
	case elffile.IsForDevice(kind, machine):
		return kindProgram, checkELF(head)
	}
	return kindHost, nil
}

func checkELF(head []byte) error {
	switch {
	case len(head) < 64:
		return container.Damaged("the ELF header is cut short")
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
