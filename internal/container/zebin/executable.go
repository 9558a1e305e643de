package zebin

import (
	"debug/elf"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

// An Executable is a program as the driver sees it when it launches one kernel.
type Executable struct {
	*Launching
	Kernel   *Segment // its code; nil if the program has none
	Segments []*Segment
}

// A Segment is a section of code, or a block of data.
type Segment struct {
	Name        string
	Code        bool
	Bytes       []byte
	Size        uint64 // zeros follow Bytes up to here
	Relocations []Relocation
}

// A Relocation is an address that the driver writes into a segment.
type Relocation struct {
	Offset uint64
	Type   uint32
	Symbol string
	Target *Segment // nil if the program leaves the symbol to the driver
	Value  uint64   // of the symbol within Target
	Addend int64
}

// Load reads what it takes to launch a kernel of a zebin.
func Load(file []byte, kernel string) (*Executable, error) {
	f, err := elffile.Parse(container.Region{Data: file})
	if err != nil {
		return nil, err
	}
	relocations, err := f.Relocations()
	if err != nil {
		return nil, err
	}
	e := new(Executable)
	if e.Launching, err = launchingOf(f, kernel); err != nil {
		return nil, err
	}
	places := e.placeSections(f)
	for i := range f.Sections {
		for _, r := range relocations[i] {
			if from, to := places[i], places[r.Symbol.Section]; from.Segment != nil {
				from.Relocations = append(from.Relocations, Relocation{
					Offset: from.offset + r.Offset, Type: r.Kind, Symbol: r.Symbol.Name,
					Target: to.Segment, Value: to.offset + r.Symbol.Value, Addend: r.Addend,
				})
			}
		}
	}
	return e, nil
}

type place struct {
	*Segment
	offset uint64
}

// placeSections gathers sections into segments, and returns where each went.
func (e *Executable) placeSections(f *elffile.File) map[int]place {
	places, segments := map[int]place{}, map[string]*Segment{}
	for _, zeros := range [...]bool{false, true} {
		for i, s := range f.Sections {
			kernel, isCode := elffile.KernelOfSection(s.Name)
			name, isData := dataBlock(s)
			if zeros != (s.Kind == elf.SHT_NOBITS) || !isCode && !isData {
				continue
			}
			segment := segments[name]
			if segment == nil {
				segment = &Segment{Name: name, Code: isCode}
				segments[name], e.Segments = segment, append(e.Segments, segment)
			}
			places[i] = place{segment, segment.Size}
			// A size beyond any limit stays so, and does not wrap.
			segment.Bytes, segment.Size = append(segment.Bytes, s.Data...), segment.Size+min(s.Size, 1<<40)
			if isCode && kernel == e.Name {
				e.Kernel = segment
			}
		}
	}
	return places
}
