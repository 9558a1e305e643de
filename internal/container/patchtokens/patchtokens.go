// Package patchtokens reads the programs of older drivers.
package patchtokens

import (
	"debug/elf"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

const (
	Magic = "CTNI"

	nameSize = 1024 // in a table

	deviceBinarySection elf.SectionType = 0xff000005
	deviceDebugSection  elf.SectionType = 0xff000008
)

// The patch tokens that are read.
const (
	tokenSamplerStates   = 5
	tokenBindingTable    = 8
	tokenImage           = 12
	tokenLocalMemory     = 15
	tokenSampler         = 16
	tokenParameter       = 17
	tokenScratch         = 18
	tokenDescriptorLoad  = 19
	tokenDescriptor      = 21
	tokenThreadPayload   = 22
	tokenEnvironment     = 23
	tokenPayloadSize     = 25
	tokenArgumentNames   = 26
	tokenAttributes      = 27
	tokenString          = 28
	tokenGlobalPointer   = 30
	tokenConstantPointer = 31
	tokenPrintfBuffer    = 33
	tokenPrivateMemory   = 38
	tokenGlobalData      = 41
	tokenConstantData    = 42
	tokenGlobalBase      = 43
	tokenConstantBase    = 44
	tokenFreeRegisters   = 51
	tokenGTPin           = 52
	tokenSymbols         = 53
	tokenRelocations     = 54
	tokenHostNames       = 57
)

// ParseWrapper reads the ELF file that older drivers put around patch tokens.
func ParseWrapper(f *elffile.File) (*container.Program, error) {
	device := f.SectionOfKind(deviceBinarySection)
	if device == nil {
		return nil, container.Unread("an OpenCL program without machine code", "build it for a device with ocloc")
	}
	p, err := Parse(device.Region)
	if err != nil {
		return nil, err
	}
	if debug := f.SectionOfKind(deviceDebugSection); debug != nil {
		p.Debug = debug.Region
	}
	for i, s := range f.Sections {
		if &f.Sections[i] != device && !isHarmlessSection(s) {
			p.Settings = append(p.Settings, s.Setting())
		}
	}
	return p, nil
}

// Parse reads a bare program.
func Parse(file container.Region) (*container.Program, error) {
	c := container.Cursor{Rest: file}
	header := container.Words(c.Take(28).Data)
	version, core, pointerSize, count, listSize := header.At(1), header.At(2), header.At(3), header.At(4), header.At(6)
	switch {
	case c.Short || string(header[:4]) != Magic:
		return nil, container.Damaged("no program header of patch tokens")
	case pointerSize != 4 && pointerSize != 8 && isLegacyDebug(file.Data):
		return nil, container.NotCode("debug data without the kernel's code", "give the binary that was built with it")
	}
	platform, err := arch.OfFamily(0, core)
	if err != nil {
		return nil, err
	}
	p := &container.Program{Platform: platform, Format: "patch tokens", FormatSpecific: []decode.Setting{
		{Name: "format version", Value: number(version)}, {Name: "core", Value: number(core)},
		{Name: "pointer size", Value: number(pointerSize)}, {Name: "stepping", Value: number(header.At(5))},
	}}
	list, ok := splitTokens(c.Take(listSize))
	if !ok || c.Short {
		return nil, container.Damaged("the program's patch tokens are cut short")
	}
	if err := addProgramTokens(p, list); err != nil {
		return nil, container.Damaged("the program's patch tokens: %v", err)
	}
	for i := range count {
		if err := addPatchedKernel(p, &c, version); err != nil {
			return nil, container.Damaged("kernel %d of %d: %v", i+1, count, err)
		}
	}
	if !container.AllZero(c.Rest.Data) {
		return nil, container.Damaged("%d bytes follow the last of its %d kernels", len(c.Rest.Data), count)
	}
	return p, nil
}

// isLegacyDebug tells a .dbg file, which has the same magic, by the ELF file
// that follows its first kernel's name.
func isLegacyDebug(file []byte) bool {
	c := container.Cursor{Rest: container.Region{Data: file}}
	c.Take(28)
	c.Take(container.Words(c.Take(12).Data).At(0))
	return string(c.Take(4).Data) == elf.ELFMAG
}

func addProgramTokens(p *container.Program, list []*token) error {
	var global, constant []byte
	var blocks []*token
	for _, t := range list {
		switch t.id {
		case tokenGlobalData:
			global, blocks = append(global, t.data...), append(blocks, t)
		case tokenConstantData:
			constant, blocks = append(constant, t.data...), append(blocks, t)
		case tokenHostNames:
			if err := addHostNames(p, t.body); err != nil {
				return err
			}
		default:
			p.Settings = append(p.Settings, t.verbatim())
		}
	}
	p.AddData(container.ConstantData, constant, uint64(len(constant)))
	p.AddData(container.GlobalData, global, uint64(len(global)))
	p.FormatSpecific = append(p.FormatSpecific, unreadFields(blocks)...)
	return nil
}

func addHostNames(p *container.Program, table container.Words) error {
	return eachEntry(table, nameSize/4, func(symbol container.Words, name string) {
		p.NameForHost(name, container.CString(symbol[:nameSize]))
	})
}

func addPatchedKernel(p *container.Program, c *container.Cursor, version uint32) error {
	header := container.Words(c.Take(40).Data)
	k := container.Kernel{Name: container.CString(c.Take(header.At(3)).Data), Code: c.Take(header.At(5))}
	t := translator{version: version, platform: p.Platform}
	t.generalState, t.dynamicState, t.surfaceState = c.Take(header.At(6)).Data, c.Take(header.At(7)).Data, c.Take(header.At(8)).Data
	list, ok := splitTokens(c.Take(header.At(4)))
	if !ok || c.Short {
		return fmt.Errorf("its header states more than the file holds")
	}
	if code, ok := k.Code.Sub(0, uint64(header.At(9))); ok && len(code.Data) > 0 && container.AllZero(k.Code.Data[len(code.Data):]) {
		k.Code = code
	}
	for _, token := range list {
		var err error
		switch token.id {
		case tokenSymbols:
			err = addSymbols(p, &k, token.body)
		case tokenHostNames:
			err = addHostNames(p, token.body)
		case tokenRelocations:
			err = eachEntry(token.body, 2, func(fields container.Words, name string) {
				k.Relocations = append(k.Relocations, decode.Relocation{Type: fields.At(0), PC: fields.At(1), Symbol: name})
			})
		}
		if err != nil {
			return err
		}
	}
	k.Description = t.translate(list)
	p.Kernels = append(p.Kernels, k)
	return nil
}

func addSymbols(p *container.Program, k *container.Kernel, table container.Words) error {
	const undefined, function, global, constant, kernel = 1, 2, 3, 4, 6
	return eachEntry(table, 3, func(fields container.Words, name string) {
		switch fields.At(0) {
		case function:
			k.Functions = append(k.Functions, decode.Entry{Name: name, PC: fields.At(1), Function: true})
		case global:
			p.PlaceSymbol(name, container.GlobalData, uint64(fields.At(1)))
		case constant:
			p.PlaceSymbol(name, container.ConstantData, uint64(fields.At(1)))
		case undefined, kernel: // relocations and the kernel's header say as much
		default:
			p.Settings = append(p.Settings, container.Opaque("symbol "+name, fields[:12]))
		}
	})
}

// eachEntry walks a counted table whose entries are some fields and a name.
func eachEntry(table container.Words, fields int, visit func(fields container.Words, name string)) error {
	size := 4*fields + nameSize
	if len(table) < 4 || uint64(table.At(0))*uint64(size) != uint64(len(table)-4) {
		return fmt.Errorf("a table of %d bytes cannot hold %d entries", len(table), table.At(0))
	}
	for entry := range slices.Chunk(table[4:], size) {
		visit(entry, container.CString(entry[4*fields:]))
	}
	return nil
}
