package catalog

import (
	"bytes"
	"debug/elf"
	"unicode/utf8"
)

// sniffSize is how much of a file decides what it is.
const sniffSize = 4096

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
		return 0, notCode("empty", "check that the run which writes it has finished")
	case starts(elf.ELFMAG):
		return kindELF, sniffELF(head)
	case starts(patchTokensMagic):
		return kindPatchTokens, nil
	case starts(archiveMagic):
		return kindArchive, nil
	case starts("\x03\x02\x23\x07"), starts("\x07\x23\x02\x03"):
		return 0, notCode("SPIR-V, which holds no machine code", "compile it: ocloc -spirv_input -device NAME -file FILE")
	case starts("BC\xc0\xde"), starts("CISA"):
		return 0, notCode("a compiler's intermediate code, not machine code", cureNotCode)
	case isPortableExecutable(head), starts("\xcf\xfa\xed\xfe"), starts("\xca\xfe\xba\xbe"):
		return 0, errHostProgram()
	case starts("\x1f\x8b\x08"), starts("PK\x03\x04"), starts("\x28\xb5\x2f\xfd"), starts("\xfd7zXZ\x00"):
		return 0, notCode("a compressed archive", "unpack it and give the folder")
	case isText(head):
		return kindText, nil
	}
	return kindRaw, nil
}

func errHostProgram() error {
	return notCode("a program or library for the host, not a GPU kernel", "run it with ONEDNN_JIT_DUMP=1 or IGC_ShaderDumpEnable=1 and give the dumps")
}

func sniffELF(head []byte) error {
	if len(head) < 64 {
		return damaged("the ELF header is cut short")
	}
	kind, machine := le.Uint16(head[16:]), le.Uint16(head[18:])
	switch {
	case machine == machineIntelDebug:
		return notCode("debug data without the kernel's code", "give the binary that was built with it")
	case machine != machineIntelGT && kind>>8 != 0xff:
		return errHostProgram()
	case elf.Class(head[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(head[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return &refusal{cause: "not a 64-bit little-endian ELF file", cure: "build it with ocloc -64"}
	}
	return nil
}

func isPortableExecutable(head []byte) bool {
	if len(head) < 64 || !bytes.HasPrefix(head, []byte("MZ")) {
		return false
	}
	signature, _ := region{data: head}.sub(uint64(le.Uint32(head[60:])), 4)
	return string(signature.data) == "PE\x00\x00"
}

// isText allows for the stray bytes of a real log, but only in a head long
// enough that random bytes would not pass.
func isText(head []byte) bool {
	if order := utf16Order(head); order >= 0 {
		var narrow []byte
		for i := 2; i+1 < len(head); i += 2 {
			narrow = append(narrow, head[i+order])
		}
		head = narrow
	}
	controls, high := 0, 0
	for _, b := range head {
		switch {
		case b >= utf8.RuneSelf:
			high++
		case b < ' ' && (b < '\a' || b > '\r') && b != 0x1b:
			if controls++; controls > len(head)/64 {
				return false
			}
		}
	}
	return high <= len(head)/64*16 || controls == 0 && utf8.Valid(head[:len(head)-partialRune(head)])
}

// partialRune is the length of a character that the end of a full head cuts.
func partialRune(head []byte) int {
	for n := 1; len(head) == sniffSize && n < utf8.UTFMax; n++ {
		if tail := head[len(head)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	return 0
}

// utf16Order returns where a code unit's low byte is, or -1 if head is not UTF-16.
func utf16Order(head []byte) int {
	switch {
	case len(head) < 16:
		return -1
	case head[0] == 0xff && head[1] == 0xfe:
		return 0
	case head[0] == 0xfe && head[1] == 0xff:
		return 1
	}
	for low := range 2 {
		ascii := 0
		for i := 0; i < 16; i += 2 {
			if head[i+low] >= '\t' && head[i+low] < utf8.RuneSelf && head[i+1-low] == 0 {
				ascii++
			}
		}
		if ascii == 8 {
			return low
		}
	}
	return -1
}

// refuseText says what a text file is and what to give instead.
func refuseText(head []byte) error {
	head = bytes.ReplaceAll(head, []byte{0}, nil)
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	switch {
	case has(logMarker):
		return notCode("a oneDNN verbose log, not a kernel", "give the dumps, and the log with --log")
	case has("|M0)"), has("//.kernel"), has(".kernel "):
		return notCode("assembly text, not machine code", "give the .dat or .bin file that it lists, or assemble it with iga64 -a")
	}
	return notCode("text, not machine code", cureNotCode)
}

// looksLikeX86 recognises the start of a function that saves registers.
func looksLikeX86(code []byte) bool {
	code = bytes.TrimPrefix(code, []byte("\xf3\x0f\x1e\xfa"))
	for _, prologue := range [...]string{"\x53\x55\x41", "\x55\x48\x89", "\x41\x57\x41", "\x48\x83\xec", "\x48\x81\xec"} {
		if bytes.HasPrefix(code, []byte(prologue)) {
			return true
		}
	}
	return false
}
