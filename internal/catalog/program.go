package catalog

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

const (
	// libraryName is the kernel that IGC adds to hold a program's functions.
	libraryName = "Intel_Symbol_Table_Void_Program"

	constantData = "constant data"
	globalData   = "global data"
	stringData   = "printf strings"

	relocateAddress64 = 1
	relocateLow32     = 2
)

// program is the content of a container, whatever its format.
type program struct {
	format   Format
	platform decode.Platform // none if the container does not say
	member   string
	kernels  []programKernel
	debug    region // what readLines takes; empty without a line table

	data     []decode.Data
	settings []decode.Setting  // of the data
	places   map[string]string // of the symbols that name data
}

type programKernel struct {
	name        string
	code        region
	functions   []decode.Entry
	relocations []decode.Relocation // PC is the offset of the patched bytes
	description *description        // nil when the container has none
}

// addData records a block of which the last zeros may be left out of data,
// since one format stores them and another states only how many there are.
func (p *program) addData(name string, data []byte, size uint64) {
	if size > 0 {
		p.data = append(p.data, decode.Data{Name: name, Bytes: bytes.Clone(bytes.TrimRight(data, "\x00"))})
		p.settings = append(p.settings, decode.Setting{Name: name + " size", Value: fmt.Sprint(size)})
	}
}

func (p *program) placeSymbol(name, block string, offset uint64) {
	if p.places == nil {
		p.places = map[string]string{}
	}
	p.places[name] = fmt.Sprintf("%s+%#x", block, offset)
}

// factsOf gathers all that the program says of one kernel.
func (p *program) factsOf(k programKernel) (facts, error) {
	f := facts{entries: k.functions, relocations: k.relocations}
	if k.description != nil {
		entries, resources, err := k.description.canonical()
		if err != nil {
			return facts{}, damaged("kernel %s: %v", k.name, err)
		}
		f.entries, f.resources = append(entries, k.functions...), resources
	}
	if err := f.checkOffsets(k.name, len(k.code.data)); err != nil {
		return facts{}, err
	}
	slices.SortStableFunc(f.entries, func(a, b decode.Entry) int { return cmp.Compare(a.PC, b.PC) })
	slices.SortStableFunc(f.relocations, func(a, b decode.Relocation) int { return cmp.Compare(a.PC, b.PC) })

	r := &f.resources
	if k.name == libraryName && len(k.functions) > 0 {
		r.SpillKnown = false // its functions spill to their caller's stack
	}
	reachesData := k.description == nil || k.description.reachesData() || len(k.functions) > 0
	for _, relocation := range f.relocations {
		if place, ok := p.places[relocation.Symbol]; ok {
			reachesData = true
			r.Settings = append(r.Settings, decode.Setting{Name: "address of " + relocation.Symbol, Value: place})
		}
	}
	if reachesData {
		r.Data = p.data
		r.Settings = append(r.Settings, p.settings...)
	}
	r.Settings = merged(r.Settings)
	return f, nil
}

func (f *facts) checkOffsets(name string, size int) error {
	for _, e := range f.entries {
		if int64(e.PC) >= int64(size) || e.PC%8 != 0 {
			return damaged("kernel %s has no instruction at %#x for its entry %s", name, e.PC, e.Name)
		}
	}
	for _, r := range f.relocations {
		if int64(r.PC) >= int64(size) {
			return damaged("kernel %s has a relocation at %#x, past its code", name, r.PC)
		}
	}
	return nil
}

// callsOut reports whether k may call a function that lies in library.
func (k programKernel) callsOut(library programKernel) bool {
	if k.description != nil && k.description.env["has_stack_calls"] != "" {
		return true
	}
	return slices.ContainsFunc(k.relocations, func(r decode.Relocation) bool {
		return slices.ContainsFunc(library.functions, func(f decode.Entry) bool { return f.Name == r.Symbol })
	})
}

// kernelsOf returns the program's kernels, whose code stays in file.
func (p *program) kernelsOf(file *file) ([]*Kernel, error) {
	slices.SortStableFunc(p.data, func(a, b decode.Data) int { return cmp.Compare(a.Name, b.Name) })
	tables := lazyLines(p.format, file.span(p.debug))
	kernels := make([]*Kernel, len(p.kernels))
	for i, k := range p.kernels {
		k.code = withoutOddPadding(k.code)
		f, err := p.factsOf(k)
		if err != nil {
			return nil, err
		}
		kernels[i] = &Kernel{
			Name: k.name, Member: p.member, Format: p.format, Size: len(k.code.data),
			Stub: k.name == libraryName && len(k.functions) == 0,
			code: file.span(k.code), facts: f, counter: noCounter,
			choice: choice{stated: arch.Only(p.platform)},
		}
		if p.platform == 0 {
			kernels[i].trial = try(k.code.data, 0)
		}
		if len(p.debug.data) > 0 {
			name := k.name
			kernels[i].lines = func() (*Lines, error) {
				all, err := tables()
				return all[name], err
			}
		}
	}
	library := slices.IndexFunc(p.kernels, func(k programKernel) bool {
		return (k.name == libraryName || k.name == textSection) && len(k.functions) > 0
	})
	for i, k := range p.kernels {
		if library >= 0 && i != library && k.callsOut(p.kernels[library]) {
			kernels[i].Library = kernels[library]
		}
	}
	return kernels, nil
}

// merged sorts settings by name and joins the values of each name.
func merged(settings []decode.Setting) []decode.Setting {
	slices.SortFunc(settings, func(a, b decode.Setting) int {
		return cmp.Or(compareNaturally(a.Name, b.Name), compareNaturally(a.Value, b.Value))
	})
	var out []decode.Setting
	for rest := slices.Compact(settings); len(rest) > 0; {
		name := rest[0].Name
		var value []byte
		for ; len(rest) > 0 && rest[0].Name == name; rest = rest[1:] {
			value = append(append(value, "; "...), rest[0].Value...)
		}
		out = append(out, decode.Setting{Name: name, Value: string(value[2:])})
	}
	return out
}
