// Package zebin reads the ELF programs of current drivers, and their .ze_info.
package zebin

import (
	"debug/elf"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

const zeInfoSection elf.SectionType = 0xff000011

// Parse reads a program from IGC or ngen. With codeOnly it leaves out
// .ze_info, which costs more to read than the code does to list.
func Parse(file container.Region, f *elffile.File, codeOnly bool) (*container.Program, error) {
	notes, err := readNotes(f)
	if err != nil {
		return nil, err
	}
	platform, err := zebinPlatform(f, notes)
	if err != nil {
		return nil, err
	}
	p := &container.Program{Platform: platform, Format: "zebin"}
	addNotes(p, notes)
	if f.SectionNamed(".debug_line") != nil {
		p.Debug = file
	}
	relocations, err := f.Relocations()
	if err != nil {
		return nil, err
	}
	var descriptions map[string]*container.Description
	if s := f.SectionOfKind(zeInfoSection); s != nil && !codeOnly {
		if descriptions, err = parseZeInfo(p, s.Data); err != nil {
			return nil, container.Damaged(".ze_info: %v", err)
		}
	}
	functions := zebinFunctions(f, relocations)
	for i, s := range f.Sections {
		name, isCode := elffile.KernelOfSection(s.Name)
		if !isCode {
			continue
		}
		k := container.Kernel{Name: name, Code: s.Region, Functions: functions[i], Description: descriptions[name]}
		for _, r := range relocations[i] {
			k.Relocations = append(k.Relocations, decode.Relocation{PC: offset32(r.Offset), Type: r.Kind, Symbol: r.Symbol.Name, Addend: r.Addend})
		}
		p.Kernels = append(p.Kernels, k)
	}
	addZebinData(p, f, relocations)
	addOtherSections(p, f, relocations)
	return p, checkDescribed(p.Kernels, descriptions)
}

// checkDescribed finds a kernel that a damaged section name would hide.
func checkDescribed(kernels []container.Kernel, descriptions map[string]*container.Description) error {
	described := 0
	for _, k := range kernels {
		if k.Description != nil {
			described++
		}
	}
	if described < len(descriptions) {
		return container.Damaged(".ze_info describes %d kernels, and only %d have code", len(descriptions), described)
	}
	return nil
}

// offset32 narrows an offset so that one out of range stays so.
func offset32(offset uint64) uint32 { return uint32(min(offset, math.MaxUint32)) }

// addOtherSections records the header, and the sections that are neither read nor harmless.
func addOtherSections(p *container.Program, f *elffile.File, relocations map[int][]elffile.Relocation) {
	header := fmt.Sprintf("ABI %d.%d, type %#x, machine %d, flags %#x", f.Ident[elf.EI_OSABI], f.Ident[elf.EI_ABIVERSION], f.Type, f.Machine, f.Flags)
	p.FormatSpecific = append(p.FormatSpecific, decode.Setting{Name: "ELF header", Value: header})
	read := []*elffile.Section{f.SectionOfKind(zeInfoSection), f.SectionOfKind(elf.SHT_SYMTAB), f.SectionNamed(notesSection)}
	for i, s := range f.Sections {
		_, isCode := elffile.KernelOfSection(s.Name)
		block, isData := dataBlock(s)
		isTable := s.Kind == elf.SHT_STRTAB || s.Kind == elf.SHT_REL || s.Kind == elf.SHT_RELA
		if isCode || isData && block != s.Name || isTable || slices.Contains(read, &f.Sections[i]) || isHarmlessSection(s) {
			continue
		}
		p.Settings = append(p.Settings, s.Setting())
		for _, r := range relocations[i] {
			p.Settings = append(p.Settings, pointer(p, s.Name, r))
		}
	}
}

// zebinFunctions returns, by section, the functions that can be reached by
// name. The name of one that is only called directly is not part of the program.
func zebinFunctions(f *elffile.File, relocations map[int][]elffile.Relocation) map[int][]decode.Entry {
	named := map[elffile.Symbol]bool{}
	for section, list := range relocations {
		if !strings.HasPrefix(f.Sections[section].Name, ".debug") {
			for _, r := range list {
				named[r.Symbol] = true
			}
		}
	}
	functions := map[int][]decode.Entry{}
	for _, s := range f.Symbols {
		if s.Section >= len(f.Sections) || !named[s] && !(s.Global && s.Kind == elf.STT_FUNC) {
			continue
		}
		if kernel, isCode := elffile.KernelOfSection(f.Sections[s.Section].Name); isCode && s.Name != kernel {
			functions[s.Section] = append(functions[s.Section], decode.Entry{Name: s.Name, PC: offset32(s.Value), Function: true})
		}
	}
	return functions
}

// dataBlock returns the name of the block that a section is part of, if any.
func dataBlock(s elffile.Section) (name string, ok bool) {
	switch s.Name {
	case ".data.const", ".bss.const":
		return container.ConstantData, true
	case ".data.global", ".bss.global":
		return container.GlobalData, true
	case ".data.const.string":
		return container.StringData, true
	}
	_, isCode := elffile.KernelOfSection(s.Name)
	return s.Name, !isCode && (s.Flags&elf.SHF_ALLOC != 0 || strings.HasPrefix(s.Name, ".data"))
}

// addZebinData records the data as the driver lays it out: in each block, the
// zeros of .bss follow the bytes of .data.
func addZebinData(p *container.Program, f *elffile.File, relocations map[int][]elffile.Relocation) {
	data, zeros := map[string][]byte{}, map[string]uint64{}
	var names []string
	for _, s := range f.Sections {
		if name, ok := dataBlock(s); ok {
			names = append(names, name)
			data[name] = append(data[name], s.Data...)
			zeros[name] += s.Size - uint64(len(s.Data))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		p.AddData(name, data[name], uint64(len(data[name]))+zeros[name])
	}
	for _, s := range f.Symbols {
		if s.Section == 0 || s.Section >= len(f.Sections) {
			continue
		}
		if name, ok := dataBlock(f.Sections[s.Section]); ok {
			if f.Sections[s.Section].Kind == elf.SHT_NOBITS {
				s.Value += uint64(len(data[name]))
			}
			p.PlaceSymbol(s.Name, name, s.Value)
		}
	}
	for i, s := range f.Sections {
		if name, ok := dataBlock(s); ok {
			for _, r := range relocations[i] {
				p.DataSettings = append(p.DataSettings, pointer(p, name, r))
			}
		}
	}
}

// pointer describes an address that the loader writes into a block of data.
func pointer(p *container.Program, block string, r elffile.Relocation) decode.Setting {
	target, ok := p.Places[r.Symbol.Name]
	if !ok {
		target = r.Symbol.Name
	}
	if r.Addend != 0 {
		target += fmt.Sprintf("%+#x", r.Addend)
	}
	if r.Kind != container.RelocateAddress64 {
		target += fmt.Sprintf(" (relocation type %d)", r.Kind)
	}
	return decode.Setting{Name: fmt.Sprintf("pointer at %s+%#x", block, r.Offset), Value: target}
}
