package catalog

import (
	"debug/elf"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

const (
	textSection                   = ".text"
	zeInfoSection elf.SectionType = 0xff000011
)

// parseZebin reads a program from IGC or ngen. With codeOnly it leaves out
// .ze_info, which costs more to read than the code does to list.
func parseZebin(file region, f *elfFile, codeOnly bool) (*program, error) {
	platform, err := zebinPlatform(f)
	if err != nil {
		return nil, err
	}
	p := &program{format: Zebin, platform: platform}
	if f.sectionNamed(".debug_line") != nil {
		p.debug = file
	}
	relocations, err := f.relocations()
	if err != nil {
		return nil, err
	}
	var descriptions map[string]*description
	if s := f.sectionOfKind(zeInfoSection); s != nil && !codeOnly {
		if descriptions, err = parseZeInfo(s.data); err != nil {
			return nil, damaged(".ze_info: %v", err)
		}
	}
	functions := zebinFunctions(f, relocations)
	for i, s := range f.sections {
		name, isCode := kernelOfSection(s.name)
		if !isCode {
			continue
		}
		k := programKernel{name: name, code: s.region, functions: functions[i], description: descriptions[name]}
		for _, r := range relocations[i] {
			k.relocations = append(k.relocations, decode.Relocation{PC: offset32(r.offset), Type: r.kind, Symbol: r.symbol.name, Addend: r.addend})
		}
		p.kernels = append(p.kernels, k)
	}
	p.addZebinData(f, relocations)
	return p, checkDescribed(p.kernels, descriptions)
}

func kernelOfSection(name string) (kernel string, isCode bool) {
	if name == textSection {
		return name, true
	}
	return strings.CutPrefix(name, textSection+".")
}

// checkDescribed finds a kernel that a damaged section name would hide.
func checkDescribed(kernels []programKernel, descriptions map[string]*description) error {
	described := 0
	for _, k := range kernels {
		if k.description != nil {
			described++
		}
	}
	if described < len(descriptions) {
		return damaged(".ze_info describes %d kernels, and only %d have code", len(descriptions), described)
	}
	return nil
}

// offset32 narrows an offset so that one out of range stays so.
func offset32(offset uint64) uint32 { return uint32(min(offset, math.MaxUint32)) }

// zebinPlatform reads the notes. IGC states the product and ngen the core.
// Before there were notes, one of the two stood in the header's machine field.
func zebinPlatform(f *elfFile) (decode.Platform, error) {
	const productNote, coreNote, machineIsCore = 1, 2, 1 << 15
	var product, core uint32
	switch {
	case f.Machine == machineIntelGT:
	case f.Flags&machineIsCore != 0:
		core = uint32(f.Machine)
	default:
		product = uint32(f.Machine)
	}
	var notes []byte
	if s := f.sectionNamed(".note.intelgt.compat"); s != nil {
		notes = s.data
	}
	for len(notes) >= 12 {
		ownerSize, size := padded(le.Uint32(notes)), padded(le.Uint32(notes[4:]))
		kind, body := le.Uint32(notes[8:]), notes[12:]
		if ownerSize+size > uint64(len(body)) {
			return 0, damaged("a note of .note.intelgt.compat is cut short")
		}
		switch {
		case size == 4 && kind == productNote:
			product = le.Uint32(body[ownerSize:])
		case size == 4 && kind == coreNote:
			core = le.Uint32(body[ownerSize:])
		}
		notes = body[ownerSize+size:]
	}
	return arch.OfFamily(product, core)
}

func padded(size uint32) uint64 { return (uint64(size) + 3) &^ 3 }

// zebinFunctions returns, by section, the functions that can be reached by
// name. The name of one that is only called directly is not part of the program.
func zebinFunctions(f *elfFile, relocations map[int][]elfRelocation) map[int][]decode.Entry {
	named := map[symbol]bool{}
	for section, list := range relocations {
		if !strings.HasPrefix(f.sections[section].name, ".debug") {
			for _, r := range list {
				named[r.symbol] = true
			}
		}
	}
	functions := map[int][]decode.Entry{}
	for _, s := range f.symbols {
		if s.section >= len(f.sections) || !named[s] && !(s.global && s.kind == elf.STT_FUNC) {
			continue
		}
		if kernel, isCode := kernelOfSection(f.sections[s.section].name); isCode && s.name != kernel {
			functions[s.section] = append(functions[s.section], decode.Entry{Name: s.name, PC: offset32(s.value), Function: true})
		}
	}
	return functions
}

// dataBlock returns the name of the block that a section is part of, if any.
func dataBlock(s section) (name string, ok bool) {
	switch s.name {
	case ".data.const", ".bss.const":
		return constantData, true
	case ".data.global", ".bss.global":
		return globalData, true
	case ".data.const.string":
		return stringData, true
	}
	_, isCode := kernelOfSection(s.name)
	return s.name, !isCode && (s.flags&elf.SHF_ALLOC != 0 || strings.HasPrefix(s.name, ".data"))
}

// addZebinData records the data as the driver lays it out: in each block, the
// zeros of .bss follow the bytes of .data.
func (p *program) addZebinData(f *elfFile, relocations map[int][]elfRelocation) {
	data, zeros := map[string][]byte{}, map[string]uint64{}
	var names []string
	for _, s := range f.sections {
		if name, ok := dataBlock(s); ok {
			names = append(names, name)
			data[name] = append(data[name], s.data...)
			zeros[name] += s.size - uint64(len(s.data))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		p.addData(name, data[name], uint64(len(data[name]))+zeros[name])
	}
	for _, s := range f.symbols {
		if s.section == 0 || s.section >= len(f.sections) {
			continue
		}
		if name, ok := dataBlock(f.sections[s.section]); ok {
			if f.sections[s.section].kind == elf.SHT_NOBITS {
				s.value += uint64(len(data[name]))
			}
			p.placeSymbol(s.name, name, s.value)
		}
	}
	for i, s := range f.sections {
		if name, ok := dataBlock(s); ok {
			for _, r := range relocations[i] {
				p.addPointer(name, r)
			}
		}
	}
}

// addPointer records an address that the loader writes into a block of data.
func (p *program) addPointer(block string, r elfRelocation) {
	target, ok := p.places[r.symbol.name]
	if !ok {
		target = r.symbol.name
	}
	if r.addend != 0 {
		target += fmt.Sprintf("%+#x", r.addend)
	}
	if r.kind != relocateAddress64 {
		target += fmt.Sprintf(" (relocation type %d)", r.kind)
	}
	p.settings = append(p.settings, decode.Setting{Name: fmt.Sprintf("pointer at %s+%#x", block, r.offset), Value: target})
}
