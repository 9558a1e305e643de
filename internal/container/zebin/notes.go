package zebin

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

const notesSection = ".note.intelgt.compat"

// The compatibility notes.
const (
	noteProduct = 1 + iota
	noteCore
	noteFlags
	noteVersion
	noteCallingConvention
	noteIPVersion
	noteIndirectAccess
	noteImplicitArguments
)

type note struct {
	owner string
	kind  uint32
	body  container.Words
}

func (n note) isIntels() bool { return n.owner == "IntelGT" }

func readNotes(f *elffile.File) (notes []note, err error) {
	s := f.SectionNamed(notesSection)
	if s == nil {
		return nil, nil
	}
	for c := (container.Cursor{Rest: s.Region}); !container.AllZero(c.Rest.Data); {
		header := container.Words(c.Take(12).Data)
		owner := takePadded(&c, header.At(0))
		notes = append(notes, note{container.CString(owner), header.At(2), takePadded(&c, header.At(1))})
		if c.Short {
			return nil, container.Damaged("a note of %s is cut short", notesSection)
		}
	}
	return notes, nil
}

func takePadded(c *container.Cursor, size uint32) []byte {
	data := c.Take(size).Data
	c.Take(-size % 4)
	return data
}

// zebinPlatform goes by the notes. IGC states the product and ngen the core.
// Before there were notes, one of the two stood in the header's machine field.
func zebinPlatform(f *elffile.File, notes []note) (decode.Platform, error) {
	const machineIsCore = 1 << 15
	var product, core uint32
	switch {
	case f.Machine == elffile.MachineIntelGT:
	case f.Flags&machineIsCore != 0:
		core = uint32(f.Machine)
	default:
		product = uint32(f.Machine)
	}
	for _, n := range notes {
		switch {
		case len(n.body) == 4 && n.kind == noteProduct:
			product = n.body.At(0)
		case len(n.body) == 4 && n.kind == noteCore:
			core = n.body.At(0)
		}
	}
	return arch.OfFamily(product, core)
}

// addNotes records the notes. As for the driver, the last of a kind holds, and 0 is as good as none.
func addNotes(p *container.Program, notes []note) {
	numbers, version := map[uint32]uint32{}, ""
	for _, n := range notes {
		switch {
		case n.isIntels() && n.kind == noteVersion:
			version = container.CString(n.body)
		case n.isIntels() && n.kind >= noteProduct && n.kind <= noteImplicitArguments && len(n.body) == 4:
			numbers[n.kind] = binary.LittleEndian.Uint32(n.body)
		default:
			p.Settings = append(p.Settings, container.Opaque(fmt.Sprintf("note %d of %s", n.kind, n.owner), n.body))
		}
	}
	if version != "" {
		p.FormatSpecific = append(p.FormatSpecific, container.Verbatim("note 4 (format version)", era(version)))
	}
	for kind, value := range numbers {
		text := strconv.FormatUint(uint64(value), 10)
		switch {
		case value == 0 || isHarmlessNote(kind):
			continue
		case kind == noteFlags:
			text = fmt.Sprintf("%#x", value)
		case kind == noteIPVersion && value>>6&0xff == 0:
			text = fmt.Sprintf("%d.%d.%d", value>>22, value>>14&0xff, value&0x3f)
		}
		s := decode.Setting{Name: fmt.Sprintf("note %d (%s)", kind, noteNames[kind]), Value: text}
		if kind == noteImplicitArguments { // patch tokens have layout 0
			p.Settings = append(p.Settings, s)
		} else {
			p.FormatSpecific = append(p.FormatSpecific, s)
		}
	}
}

var noteNames = [...]string{
	noteProduct: "product", noteCore: "core", noteFlags: "steppings and generator", noteIPVersion: "IP version",
	noteIndirectAccess: "indirect access detection", noteImplicitArguments: "layout of implicit arguments",
}
