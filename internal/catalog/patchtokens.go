package catalog

import (
	"debug/elf"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

const (
	patchTokensMagic = "CTNI"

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

// words is a run of 32-bit fields.
type words []byte

// at returns field i. Older versions have shorter tokens, whose missing fields are zero.
func (w words) at(i int) uint32 {
	if 4*i+4 > len(w) {
		return 0
	}
	return le.Uint32(w[4*i:])
}

type token struct {
	id   uint32
	body words
	data []byte // what follows a token of program data
}

// cursor takes successive parts of a region. Once it has run out it stays so.
type cursor struct {
	rest  region
	short bool
}

func (c *cursor) take(size uint32) region {
	part, ok := c.rest.sub(0, uint64(size))
	if c.short = c.short || !ok; c.short {
		return region{}
	}
	c.rest = region{c.rest.data[size:], c.rest.at + int64(size)}
	return part
}

// parseWrapper reads the ELF file that older drivers put around patch tokens.
func parseWrapper(f *elfFile) (*program, error) {
	binary := f.sectionOfKind(deviceBinarySection)
	if binary == nil {
		return nil, notCode("an OpenCL program without machine code", "build it for a device with ocloc")
	}
	p, err := parsePatchTokens(binary.region)
	if debug := f.sectionOfKind(deviceDebugSection); debug != nil && err == nil {
		p.debug = debug.region
	}
	return p, err
}

func parsePatchTokens(file region) (*program, error) {
	c := cursor{rest: file}
	header := words(c.take(28).data)
	version, core, pointerSize, count, listSize := header.at(1), header.at(2), header.at(3), header.at(4), header.at(6)
	switch {
	case c.short || string(header[:4]) != patchTokensMagic:
		return nil, damaged("no program header of patch tokens")
	case pointerSize != 4 && pointerSize != 8 && isLegacyDebug(file.data):
		return nil, notCode("debug data without the kernel's code", "give the binary that was built with it")
	}
	platform, err := arch.OfFamily(0, core)
	if err != nil {
		return nil, err
	}
	p := &program{format: PatchTokens, platform: platform}
	list, ok := splitTokens(c.take(listSize))
	if !ok || c.short {
		return nil, damaged("the program's patch tokens are cut short")
	}
	p.addProgramTokens(list)
	for i := range count {
		if err := p.addPatchedKernel(&c, version); err != nil {
			return nil, damaged("kernel %d of %d: %v", i+1, count, err)
		}
	}
	if !allZero(c.rest.data) {
		return nil, damaged("%d bytes follow the last of its %d kernels", len(c.rest.data), count)
	}
	return p, nil
}

// isLegacyDebug tells a .dbg file, which has the same magic, by the ELF file
// that follows its first kernel's name.
func isLegacyDebug(file []byte) bool {
	c := cursor{rest: region{data: file}}
	c.take(28)
	c.take(words(c.take(12).data).at(0))
	return string(c.take(4).data) == elf.ELFMAG
}

func splitTokens(list region) (tokens []token, ok bool) {
	c := cursor{rest: list}
	for len(c.rest.data) > 0 {
		header := words(c.take(8).data)
		if header.at(1) < 8 {
			return nil, false
		}
		t := token{id: header.at(0), body: c.take(header.at(1) - 8).data}
		switch t.id {
		case tokenGlobalData:
			t.data = c.take(t.body.at(2)).data
		case tokenConstantData:
			t.data = c.take(t.body.at(1)).data
		}
		if c.short {
			return nil, false
		}
		tokens = append(tokens, t)
	}
	return tokens, true
}

// verbatim keeps a token that is not understood, so that a difference in it is seen.
func (t token) verbatim() decode.Setting {
	return decode.Setting{Name: fmt.Sprint("patch token ", t.id), Value: hex.EncodeToString(t.body)}
}

func (p *program) addProgramTokens(list []token) {
	var global, constant []byte
	for _, t := range list {
		switch t.id {
		case tokenGlobalData:
			global = append(global, t.data...)
		case tokenConstantData:
			constant = append(constant, t.data...)
		case tokenHostNames:
		default:
			p.settings = append(p.settings, t.verbatim())
		}
	}
	p.addData(constantData, constant, uint64(len(constant)))
	p.addData(globalData, global, uint64(len(global)))
}

func (p *program) addPatchedKernel(c *cursor, version uint32) error {
	header := words(c.take(40).data)
	k := programKernel{name: cString(c.take(header.at(3)).data), code: c.take(header.at(5))}
	c.take(header.at(6)) // general state
	t := translator{version: version, platform: p.platform}
	t.dynamicState, t.surfaceState = c.take(header.at(7)).data, c.take(header.at(8)).data
	list, ok := splitTokens(c.take(header.at(4)))
	if !ok || c.short {
		return fmt.Errorf("its header states more than the file holds")
	}
	if code, ok := k.code.sub(0, uint64(header.at(9))); ok && len(code.data) > 0 && allZero(k.code.data[len(code.data):]) {
		k.code = code
	}
	for _, token := range list {
		var err error
		switch token.id {
		case tokenSymbols:
			err = p.addSymbols(&k, token.body)
		case tokenRelocations:
			err = eachEntry(token.body, 2, func(fields words, name string) {
				k.relocations = append(k.relocations, decode.Relocation{Type: fields.at(0), PC: fields.at(1), Symbol: name})
			})
		}
		if err != nil {
			return err
		}
	}
	k.description = t.translate(list)
	p.kernels = append(p.kernels, k)
	return nil
}

func (p *program) addSymbols(k *programKernel, table words) error {
	const function, global, constant = 2, 3, 4
	return eachEntry(table, 3, func(fields words, name string) {
		switch fields.at(0) {
		case function:
			k.functions = append(k.functions, decode.Entry{Name: name, PC: fields.at(1), Function: true})
		case global:
			p.placeSymbol(name, globalData, uint64(fields.at(1)))
		case constant:
			p.placeSymbol(name, constantData, uint64(fields.at(1)))
		}
	})
}

// eachEntry walks a counted table whose entries are some fields and a name.
func eachEntry(table words, fields int, visit func(fields words, name string)) error {
	const nameSize = 1024
	size := 4*fields + nameSize
	if len(table) < 4 || uint64(table.at(0))*uint64(size) != uint64(len(table)-4) {
		return fmt.Errorf("a table of %d bytes cannot hold %d entries", len(table), table.at(0))
	}
	for entry := range slices.Chunk(table[4:], size) {
		visit(entry, cString(entry[4*fields:]))
	}
	return nil
}

func allZero(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}
