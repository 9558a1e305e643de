// Package elffile reads the sections, symbols and relocations of an ELF file.
package elffile

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
)

// debug/elf is used for its names only. It is not hardened against damaged
// files, copies every section it reads, and sizes some of that by the headers.

const (
	MachineIntelGT    = 205
	MachineIntelDebug = 182
	TypeZebinOld      = 0xff12

	maxName = 64 << 10 // SYCL's mangled names run to thousands of bytes
)

// IsForDevice reports whether a header's type and machine are those of a zebin, or of the wrapper around patch tokens.
func IsForDevice(fileType, machine uint16) bool {
	return machine == MachineIntelGT || fileType>>8 == 0xff
}

// File is an ELF file whose sections all lie within it.
type File struct {
	elf.Header64
	Sections []Section
	Symbols  []Symbol
}

type Section struct {
	container.Region
	Name       string
	Kind       elf.SectionType
	Flags      elf.SectionFlag
	Size       uint64 // a section of zeros has a size and no data
	link, info uint32
}

// Setting keeps a section that is not understood, so that a difference in it is seen.
func (s Section) Setting() decode.Setting {
	setting := container.Opaque(fmt.Sprintf("section %s (type %#x)", s.Name, uint32(s.Kind)), s.Data)
	if s.Kind == elf.SHT_NOBITS {
		setting.Value = fmt.Sprint(s.Size, " zeros")
	}
	return setting
}

type Symbol struct {
	Name    string
	Kind    elf.SymType
	Global  bool
	Section int
	Value   uint64
}

type Relocation struct {
	Offset uint64
	Kind   uint32
	Symbol Symbol
	Addend int64
}

// Parse reads the sections and symbols of a 64-bit little-endian file.
func Parse(file container.Region) (*File, error) {
	f := new(File)
	if _, err := binary.Decode(file.Data, binary.LittleEndian, &f.Header64); err != nil {
		return nil, container.Damaged("the ELF header is cut short")
	}
	const headerSize = 64
	table, ok := file.Sub(f.Shoff, uint64(f.Shnum)*headerSize)
	if !ok || f.Shentsize != headerSize || f.Shstrndx >= f.Shnum {
		return nil, container.Damaged("no table of %d ELF sections at offset %#x", f.Shnum, f.Shoff)
	}
	f.Sections = make([]Section, f.Shnum)
	for i := range f.Sections {
		h, s := table.Data[i*headerSize:], &f.Sections[i]
		*s = Section{
			Kind: elf.SectionType(binary.LittleEndian.Uint32(h[4:])), Flags: elf.SectionFlag(binary.LittleEndian.Uint64(h[8:])),
			Size: binary.LittleEndian.Uint64(h[32:]), link: binary.LittleEndian.Uint32(h[40:]), info: binary.LittleEndian.Uint32(h[44:]),
		}
		if s.Kind == elf.SHT_NOBITS || s.Kind == elf.SHT_NULL {
			continue
		}
		if s.Region, ok = file.Sub(binary.LittleEndian.Uint64(h[24:]), s.Size); !ok {
			return nil, container.Damaged("ELF section %d lies past the end of the file", i)
		}
	}
	names := string(f.Sections[f.Shstrndx].Data)
	for i := range f.Sections {
		if f.Sections[i].Name, ok = stringAt(names, binary.LittleEndian.Uint32(table.Data[i*headerSize:])); !ok {
			return nil, container.Damaged("ELF section %d has no name", i)
		}
	}
	if err := f.checkOverlap(len(file.Data)); err != nil {
		return nil, err
	}
	return f, f.readSymbols()
}

// checkOverlap keeps a small file from naming the same bytes many times over.
// Some overlap is real: ngen's two string tables are one.
func (f *File) checkOverlap(fileSize int) error {
	var total uint64
	for _, s := range f.Sections {
		total += uint64(len(s.Data))
	}
	if total > 2*uint64(fileSize) {
		return container.Damaged("its ELF sections overlap")
	}
	return nil
}

func (f *File) readSymbols() error {
	table := f.SectionOfKind(elf.SHT_SYMTAB)
	if table == nil {
		return nil
	}
	if uint64(table.link) >= uint64(len(f.Sections)) || len(table.Data)%elf.Sym64Size != 0 {
		return container.Damaged("the symbol table's header is wrong")
	}
	names := string(f.Sections[table.link].Data)
	for entry := table.Data; len(entry) > 0; entry = entry[elf.Sym64Size:] {
		name, ok := stringAt(names, binary.LittleEndian.Uint32(entry))
		if !ok {
			return container.Damaged("symbol %d has no name", len(f.Symbols))
		}
		s := Symbol{
			Name: name, Kind: elf.ST_TYPE(entry[4]), Global: elf.ST_BIND(entry[4]) != elf.STB_LOCAL,
			Section: int(binary.LittleEndian.Uint16(entry[6:])), Value: binary.LittleEndian.Uint64(entry[8:]),
		}
		if s.Name == "" && s.Section != 0 && s.Section < len(f.Sections) {
			// Relocations tell symbols apart by name.
			s.Name = fmt.Sprintf("%s+%#x", f.Sections[s.Section].Name, s.Value)
		}
		f.Symbols = append(f.Symbols, s)
	}
	return nil
}

// Relocations returns the relocations of each section, by its index.
func (f *File) Relocations() (map[int][]Relocation, error) {
	all := map[int][]Relocation{}
	for _, s := range f.Sections {
		if s.Kind != elf.SHT_REL && s.Kind != elf.SHT_RELA {
			continue
		}
		size := 16
		if s.Kind == elf.SHT_RELA {
			size = 24
		}
		if len(s.Data)%size != 0 || uint64(s.info) >= uint64(len(f.Sections)) {
			return nil, container.Damaged("the header of %s is wrong", s.Name)
		}
		for entry := s.Data; len(entry) > 0; entry = entry[size:] {
			index := binary.LittleEndian.Uint32(entry[12:])
			if uint64(index) >= uint64(len(f.Symbols)) {
				return nil, container.Damaged("%s names symbol %d of %d", s.Name, index, len(f.Symbols))
			}
			r := Relocation{Offset: binary.LittleEndian.Uint64(entry), Kind: binary.LittleEndian.Uint32(entry[8:]), Symbol: f.Symbols[index]}
			if s.Kind == elf.SHT_RELA {
				r.Addend = int64(binary.LittleEndian.Uint64(entry[16:]))
			}
			all[int(s.info)] = append(all[int(s.info)], r)
		}
	}
	return all, nil
}

func (f *File) SectionOfKind(kind elf.SectionType) *Section {
	for i := range f.Sections {
		if f.Sections[i].Kind == kind {
			return &f.Sections[i]
		}
	}
	return nil
}

func (f *File) SectionNamed(name string) *Section {
	for i := range f.Sections {
		if f.Sections[i].Name == name {
			return &f.Sections[i]
		}
	}
	return nil
}

func stringAt(table string, offset uint32) (string, bool) {
	if uint64(offset) >= uint64(len(table)) {
		return "", offset == 0
	}
	rest := table[offset:]
	name, _, ended := strings.Cut(rest[:min(len(rest), maxName)], "\x00")
	return name, ended
}

// KernelOfSection returns the name of the kernel whose code a section holds.
func KernelOfSection(name string) (kernel string, isCode bool) {
	if name == container.TextSection {
		return name, true
	}
	return strings.CutPrefix(name, container.TextSection+".")
}
