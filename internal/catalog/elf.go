package catalog

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"
)

// debug/elf is used for its names only. It is not hardened against damaged
// files, copies every section it reads, and sizes some of that by the headers.

var le = binary.LittleEndian

const (
	machineIntelGT    = 205
	machineIntelDebug = 182
	typePatchTokens   = 0xff04
	typeZebinOld      = 0xff12

	maxName = 64 << 10 // SYCL's mangled names run to thousands of bytes
)

// region is a part of a file that knows its place in it.
type region struct {
	data []byte
	at   int64
}

// sub returns size bytes from offset, if the region has them.
func (r region) sub(offset, size uint64) (region, bool) {
	if n := uint64(len(r.data)); offset > n || size > n-offset {
		return region{}, false
	}
	return region{r.data[offset : offset+size], r.at + int64(offset)}, true
}

type elfFile struct {
	elf.Header64
	sections []section
	symbols  []symbol
}

type section struct {
	region
	name       string
	kind       elf.SectionType
	flags      elf.SectionFlag
	size       uint64 // a section of zeros has a size and no data
	link, info uint32
}

type symbol struct {
	name    string
	kind    elf.SymType
	global  bool
	section int
	value   uint64
}

type elfRelocation struct {
	offset uint64
	kind   uint32
	symbol symbol
	addend int64
}

// parseELF reads the sections and symbols of a 64-bit little-endian file.
func parseELF(file region) (*elfFile, error) {
	f := new(elfFile)
	if _, err := binary.Decode(file.data, le, &f.Header64); err != nil {
		return nil, damaged("the ELF header is cut short")
	}
	const headerSize = 64
	table, ok := file.sub(f.Shoff, uint64(f.Shnum)*headerSize)
	if !ok || f.Shentsize != headerSize || f.Shstrndx >= f.Shnum {
		return nil, damaged("no table of %d ELF sections at offset %#x", f.Shnum, f.Shoff)
	}
	f.sections = make([]section, f.Shnum)
	for i := range f.sections {
		h, s := table.data[i*headerSize:], &f.sections[i]
		*s = section{
			kind: elf.SectionType(le.Uint32(h[4:])), flags: elf.SectionFlag(le.Uint64(h[8:])),
			size: le.Uint64(h[32:]), link: le.Uint32(h[40:]), info: le.Uint32(h[44:]),
		}
		if s.kind == elf.SHT_NOBITS || s.kind == elf.SHT_NULL {
			continue
		}
		if s.region, ok = file.sub(le.Uint64(h[24:]), s.size); !ok {
			return nil, damaged("ELF section %d lies past the end of the file", i)
		}
	}
	names := string(f.sections[f.Shstrndx].data)
	for i := range f.sections {
		if f.sections[i].name, ok = stringAt(names, le.Uint32(table.data[i*headerSize:])); !ok {
			return nil, damaged("ELF section %d has no name", i)
		}
	}
	if err := f.checkOverlap(len(file.data)); err != nil {
		return nil, err
	}
	return f, f.readSymbols()
}

// checkOverlap keeps a small file from naming the same bytes many times over.
// Some overlap is real: ngen's two string tables are one.
func (f *elfFile) checkOverlap(fileSize int) error {
	var total uint64
	for _, s := range f.sections {
		total += uint64(len(s.data))
	}
	if total > 2*uint64(fileSize) {
		return damaged("its ELF sections overlap")
	}
	return nil
}

func (f *elfFile) readSymbols() error {
	table := f.sectionOfKind(elf.SHT_SYMTAB)
	if table == nil {
		return nil
	}
	if uint64(table.link) >= uint64(len(f.sections)) || len(table.data)%elf.Sym64Size != 0 {
		return damaged("the symbol table's header is wrong")
	}
	names := string(f.sections[table.link].data)
	for entry := table.data; len(entry) > 0; entry = entry[elf.Sym64Size:] {
		name, ok := stringAt(names, le.Uint32(entry))
		if !ok {
			return damaged("symbol %d has no name", len(f.symbols))
		}
		s := symbol{
			name: name, kind: elf.ST_TYPE(entry[4]), global: elf.ST_BIND(entry[4]) != elf.STB_LOCAL,
			section: int(le.Uint16(entry[6:])), value: le.Uint64(entry[8:]),
		}
		if s.name == "" && s.section != 0 && s.section < len(f.sections) {
			// Relocations tell symbols apart by name.
			s.name = fmt.Sprintf("%s+%#x", f.sections[s.section].name, s.value)
		}
		f.symbols = append(f.symbols, s)
	}
	return nil
}

// relocations returns the relocations of each section, by its index.
func (f *elfFile) relocations() (map[int][]elfRelocation, error) {
	all := map[int][]elfRelocation{}
	for _, s := range f.sections {
		if s.kind != elf.SHT_REL && s.kind != elf.SHT_RELA {
			continue
		}
		size := 16
		if s.kind == elf.SHT_RELA {
			size = 24
		}
		if len(s.data)%size != 0 || uint64(s.info) >= uint64(len(f.sections)) {
			return nil, damaged("the header of %s is wrong", s.name)
		}
		for entry := s.data; len(entry) > 0; entry = entry[size:] {
			index := le.Uint32(entry[12:])
			if uint64(index) >= uint64(len(f.symbols)) {
				return nil, damaged("%s names symbol %d of %d", s.name, index, len(f.symbols))
			}
			r := elfRelocation{offset: le.Uint64(entry), kind: le.Uint32(entry[8:]), symbol: f.symbols[index]}
			if s.kind == elf.SHT_RELA {
				r.addend = int64(le.Uint64(entry[16:]))
			}
			all[int(s.info)] = append(all[int(s.info)], r)
		}
	}
	return all, nil
}

func (f *elfFile) sectionOfKind(kind elf.SectionType) *section {
	for i := range f.sections {
		if f.sections[i].kind == kind {
			return &f.sections[i]
		}
	}
	return nil
}

func (f *elfFile) sectionNamed(name string) *section {
	for i := range f.sections {
		if f.sections[i].name == name {
			return &f.sections[i]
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

// cString returns the text before the first NUL.
func cString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}
