// Package container is the one form that all formats of GPU program are
// brought to, so that a kernel compares the same whichever holds it. Each
// package below it reads one format.
package container

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
)

const (
	// LibraryName is the kernel that IGC adds to hold a program's functions.
	LibraryName = "Intel_Symbol_Table_Void_Program"
	// TextSection is the code that belongs to no kernel, in an ELF file.
	TextSection = ".text"

	ConstantData = "constant data"
	GlobalData   = "global data"
	StringData   = "printf strings"

	RelocateAddress64 = 1
	RelocateLow32     = 2
)

// Program is the content of a container, whatever its format.
type Program struct {
	Platform decode.Platform // none if the container does not say
	Kernels  []Kernel
	Debug    Region // what holds the line tables; empty without a line table

	Format                   string
	Settings, FormatSpecific []decode.Setting // of every kernel
	FunctionSettings         []decode.Setting // of the kernel that holds the functions, or else of every kernel

	data         []decode.Data
	DataSettings []decode.Setting  // of the kernels that can reach the data
	Places       map[string]string // of the symbols that name data
	hostNames    []decode.Setting  // the symbol that each stands for
}

// Kernel is one kernel of a program.
type Kernel struct {
	Name        string
	Code        Region
	Functions   []decode.Entry
	Relocations []decode.Relocation // PC is the offset of the patched bytes
	Description *Description        // nil when the container has none

	// Set by Resolve.
	Facts   Facts
	Stub    bool // a compiler's placeholder that holds no code of the user's
	Library int  // the kernel that holds the functions which this one may call, or -1
}

// Resolve works out what the program as a whole says of each kernel.
func (p *Program) Resolve() (err error) {
	slices.SortStableFunc(p.data, func(a, b decode.Data) int { return cmp.Compare(a.Name, b.Name) })
	for _, s := range p.hostNames {
		p.DataSettings = append(p.DataSettings, decode.Setting{Name: s.Name, Value: cmp.Or(p.Places[s.Value], s.Value)})
	}
	library := slices.IndexFunc(p.Kernels, isLibrary)
	for i := range p.Kernels {
		k := &p.Kernels[i]
		k.Code, k.Stub, k.Library = WithoutOddPadding(k.Code), k.Name == LibraryName && len(k.Functions) == 0, -1
		if k.Facts, err = p.factsOf(*k); err != nil {
			return err
		}
		if r := &k.Facts.Resources; library < 0 || i == library {
			r.Settings = merged(append(r.Settings, p.FunctionSettings...))
		}
		if library >= 0 && i != library && k.callsOut(p.Kernels[library]) {
			k.Library = library
		}
	}
	return nil
}

func isLibrary(k Kernel) bool {
	return (k.Name == LibraryName || k.Name == TextSection) && len(k.Functions) > 0
}

// HasLibrary reports whether a kernel holds functions for the others to call.
func (p *Program) HasLibrary() bool { return slices.ContainsFunc(p.Kernels, isLibrary) }

// AddData records a block of which the last zeros may be left out of data,
// since one format stores them and another states only how many there are.
func (p *Program) AddData(name string, data []byte, size uint64) {
	if size > 0 {
		p.data = append(p.data, decode.Data{Name: name, Bytes: bytes.Clone(bytes.TrimRight(data, "\x00"))})
		p.DataSettings = append(p.DataSettings, decode.Setting{Name: name + " size", Value: fmt.Sprint(size)})
	}
}

// PlaceSymbol records where in a block of data a symbol lies.
func (p *Program) PlaceSymbol(name, block string, offset uint64) {
	if p.Places == nil {
		p.Places = map[string]string{}
	}
	p.Places[name] = fmt.Sprintf("%s+%#x", block, offset)
}

// NameForHost records the name by which the host finds a variable.
func (p *Program) NameForHost(name, symbol string) {
	p.hostNames = append(p.hostNames, decode.Setting{Name: "host's variable " + name, Value: symbol})
}

// factsOf gathers all that the program says of one kernel.
func (p *Program) factsOf(k Kernel) (Facts, error) {
	f := Facts{Entries: k.Functions, Relocations: k.Relocations}
	if k.Description != nil {
		entries, resources, err := k.Description.Canonical()
		if err != nil {
			return Facts{}, Damaged("kernel %s: %v", k.Name, err)
		}
		f.Entries, f.Resources = append(entries, k.Functions...), resources
	}
	if err := f.checkOffsets(k.Name, len(k.Code.Data)); err != nil {
		return Facts{}, err
	}
	slices.SortStableFunc(f.Entries, func(a, b decode.Entry) int { return cmp.Compare(a.PC, b.PC) })
	slices.SortStableFunc(f.Relocations, func(a, b decode.Relocation) int { return cmp.Compare(a.PC, b.PC) })

	r := &f.Resources
	if k.Name == LibraryName && len(k.Functions) > 0 {
		r.SpillKnown = false // its functions spill to their caller's stack
	}
	reachesData := k.Description == nil || k.Description.reachesData() || len(k.Functions) > 0
	for _, relocation := range f.Relocations {
		if place, ok := p.Places[relocation.Symbol]; ok {
			reachesData = true
			r.Settings = append(r.Settings, decode.Setting{Name: "address of " + relocation.Symbol, Value: place})
		}
	}
	if reachesData {
		r.Data = p.data
		r.Settings = append(r.Settings, p.DataSettings...)
	}
	r.Settings = merged(append(r.Settings, p.Settings...))
	r.Format, r.FormatSpecific = p.Format, merged(append(r.FormatSpecific, p.FormatSpecific...))
	return f, nil
}

func (f *Facts) checkOffsets(name string, size int) error {
	for _, e := range f.Entries {
		if int64(e.PC) >= int64(size) || e.PC%8 != 0 {
			return Damaged("kernel %s has no instruction at %#x for its entry %s", name, e.PC, e.Name)
		}
	}
	for _, r := range f.Relocations {
		if int64(r.PC) >= int64(size) {
			return Damaged("kernel %s has a relocation at %#x, past its code", name, r.PC)
		}
	}
	return nil
}

// callsOut reports whether k may call a function that lies in library.
func (k Kernel) callsOut(library Kernel) bool {
	if k.Description != nil && k.Description.Env["has_stack_calls"] != "" {
		return true
	}
	return slices.ContainsFunc(k.Relocations, func(r decode.Relocation) bool {
		return slices.ContainsFunc(library.Functions, func(f decode.Entry) bool { return f.Name == r.Symbol })
	})
}
