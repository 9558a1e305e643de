package loadtest

import (
	"debug/elf"
	"encoding/binary"
	"slices"
)

// Host returns a library for x86-64 with one section, which holds the parts.
func Host(section string, parts ...[]byte) []byte {
	const headerSize = 64
	data, names := slices.Concat(parts...), "\x00"+section+"\x00"
	namesAt := uint64(headerSize + len(data))
	header := elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: 1, Ehsize: headerSize,
		Shoff: namesAt + uint64(len(names)), Shentsize: headerSize, Shnum: 3, Shstrndx: 2,
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	file, _ = binary.Append(slices.Concat(file, data, []byte(names)), binary.LittleEndian, []elf.Section64{
		{},
		{Name: 1, Type: uint32(elf.SHT_PROGBITS), Off: headerSize, Size: uint64(len(data))},
		{Type: uint32(elf.SHT_STRTAB), Off: namesAt, Size: uint64(len(names))},
	})
	return file
}
