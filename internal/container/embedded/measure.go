package embedded

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/archive"
	"github.com/xeisa/xeisa/internal/container/elffile"
	"github.com/xeisa/xeisa/internal/container/patchtokens"
)

// The first bytes of formats that have no package of their own.
const (
	SPIRVMagic   = "\x03\x02\x23\x07"
	BitcodeMagic = "BC\xc0\xde"
	ZstdMagic    = "\x28\xb5\x2f\xfd"
)

var le = binary.LittleEndian

func hasPrefix(data []byte, prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }

// measure returns the image that file starts with, if it does start with one.
func measure(file *io.SectionReader) (image Image, ok bool) {
	switch start := head(file); {
	case startsProgram(start):
		image.Kind = Program
		if image.Size, ok = programSize(file); !ok {
			image.Err = container.Damaged("its headers reach past the end of the file")
		}
		return image, true
	case startsSPIRV(start):
		return measureSPIRV(file), true
	case hasPrefix(start, ZstdMagic):
		return measureFrame(file)
	}
	return image, false
}

// startsProgram asks for more than a magic number, which a program that reads such files has as a constant.
func startsProgram(start []byte) bool {
	if hasPrefix(start, patchtokens.Magic) {
		version, pointerSize := container.Words(start).At(1), container.Words(start).At(3)
		return version >= 1000 && version < 2000 && (pointerSize == 4 || pointerSize == 8)
	}
	return hasPrefix(start, elf.ELFMAG) && len(start) >= 64 && start[elf.EI_VERSION] == 1 && le.Uint32(start[20:]) <= 1 &&
		elffile.IsForDevice(le.Uint16(start[16:]), le.Uint16(start[18:]))
}

// startsImage reports whether start is that of device code that is not compressed.
func startsImage(start []byte) bool {
	return startsProgram(start) || startsSPIRV(start) || hasPrefix(start, archive.Magic)
}

func startsImageOrPadding(start []byte) bool {
	return len(start) == 0 || start[0] == 0 || startsImage(start) || hasPrefix(start, ZstdMagic)
}

// HasMoreThanProgram reports whether file starts with a whole program, and more than zeros follow it.
// Patch tokens have no table that marks their end, so what follows them is damage unless it is an image.
func HasMoreThanProgram(file *io.SectionReader) bool {
	size, ok := programSize(file)
	if !ok || size == file.Size() {
		return false
	}
	start, more := head(file), withoutZeros(file, stretch{size, file.Size() - size})
	return more.Size > 0 && startsProgram(start) && (hasPrefix(start, elf.ELFMAG) || startsImageOrPadding(head(more.In(file))))
}

// programSize returns the size of the zebin or the patch tokens that file starts with, if they fit in it.
func programSize(file *io.SectionReader) (size int64, ok bool) {
	start := head(file)
	if hasPrefix(start, patchtokens.Magic) {
		return sizeOfPatchTokens(file, start)
	}
	var h elf.Header64
	const sectionSize = 64
	if _, err := binary.Decode(start, le, &h); err != nil || h.Shentsize != sectionSize || h.Shnum == 0 {
		return 0, false
	}
	fits := func(at, n uint64) bool {
		size = max(size, int64(at+n))
		return at <= uint64(file.Size()) && n <= uint64(file.Size())-at
	}
	if !fits(0, 64) || !fits(h.Shoff, uint64(h.Shnum)*sectionSize) || h.Phnum > 0 && !fits(h.Phoff, uint64(h.Phnum)*uint64(h.Phentsize)) {
		return 0, false
	}
	table := make([]byte, int(h.Shnum)*sectionSize)
	if n, _ := file.ReadAt(table, int64(h.Shoff)); n < len(table) {
		return 0, false
	}
	for ; len(table) > 0; table = table[sectionSize:] {
		kind := elf.SectionType(le.Uint32(table[4:]))
		if kind != elf.SHT_NOBITS && kind != elf.SHT_NULL && !fits(le.Uint64(table[24:]), le.Uint64(table[32:])) {
			return 0, false
		}
	}
	return size, true
}

// sizeOfPatchTokens adds up the program's header and list, and each kernel's header and six parts.
func sizeOfPatchTokens(file *io.SectionReader, program container.Words) (size int64, ok bool) {
	size = 28 + int64(program.At(6))
	kernel := make(container.Words, 40)
	for range program.At(4) {
		if n, _ := file.ReadAt(kernel, size); n < len(kernel) {
			return 0, false
		}
		size += int64(len(kernel))
		for part := range 6 {
			size += int64(kernel.At(3 + part))
		}
	}
	if size > file.Size() {
		return 0, false
	}
	return size, true
}

// The instructions of SPIR-V that matter here.
const (
	opLine        = 8
	opExtInst     = 12
	opEntryPoint  = 15
	opCapability  = 17
	opFunction    = 54
	opFunctionEnd = 56
	opNoLine      = 317

	spirvHeaderSize = 20
)

func startsSPIRV(start container.Words) bool {
	return hasPrefix(start, SPIRVMagic) && start.At(1)&0xffff00ff == 1<<16 && start.At(5) == 2<<16|opCapability
}

// measureSPIRV walks a module, which does not state its size, to the end of its last function.
func measureSPIRV(file *io.SectionReader) Image {
	image := Image{stretch: stretch{Size: spirvHeaderSize}, Kind: SPIRV}
	words := bufio.NewReader(io.NewSectionReader(file, spirvHeaderSize, file.Size()))
	for betweenFunctions := false; ; {
		first, err := words.Peek(4)
		if err != nil || hasPrefix(first, SPIRVMagic) {
			return image
		}
		op, size := le.Uint16(first), 4*int(le.Uint16(first[2:]))
		mayFollow := !betweenFunctions || op == opFunction || op == opLine || op == opNoLine || op == opExtInst
		if size == 0 || int64(size) > file.Size()-image.Size || !mayFollow {
			return image
		}
		if op == opEntryPoint {
			operands := make([]byte, size)
			io.ReadFull(words, operands) // an error is met again at the next instruction
			image.Kernels = append(image.Kernels, container.CString(operands[min(12, size):]))
		} else {
			words.Discard(size)
		}
		image.Size += int64(size)
		betweenFunctions = op == opFunctionEnd || betweenFunctions && op != opFunction
	}
}
