// Package debugline reads a program's DWARF line tables, and the source lines
// that they point at.
package debugline

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

// Position is a line of source. File is as the compiler wrote it.
type Position struct {
	File string
	Line int
}

// Lines is one kernel's line table. A nil table has no positions.
type Lines struct {
	rows []lineRow // in order of pc; each holds until the next
}

type lineRow struct {
	pc uint64
	Position
	end bool // of a sequence
}

// At returns the source line of the instruction at pc, if it has one.
func (l *Lines) At(pc uint32) (Position, bool) {
	if l == nil {
		return Position{}, false
	}
	after := sort.Search(len(l.rows), func(i int) bool { return l.rows[i].pc > uint64(pc) })
	if after == 0 || l.rows[after-1].Line <= 0 {
		return Position{}, false
	}
	return l.rows[after-1].Position, true
}

// Tables holds a program's tables by kernel name.
type Tables map[string]*Lines

// OfZebin reads the tables of a whole zebin.
func OfZebin(file []byte) (Tables, error) {
	return readTables(func(t Tables) error { return t.addELF(container.Region{Data: file}, "") })
}

// OfPatchTokens reads the tables of the debug section that goes with patch tokens.
func OfPatchTokens(section []byte) (Tables, error) {
	return readTables(func(t Tables) error { return t.addLegacy(section) })
}

func readTables(fill func(Tables) error) (tables Tables, err error) {
	// debug/dwarf is not hardened against damaged data.
	defer func() {
		if trouble := recover(); trouble != nil {
			tables, err = nil, fmt.Errorf("%v", trouble)
		}
	}()
	tables = Tables{}
	if err := fill(tables); err != nil {
		return nil, err
	}
	// ngen writes a table without lines unless it was built for debugging.
	maps.DeleteFunc(tables, func(_ string, l *Lines) bool {
		return !slices.ContainsFunc(l.rows, func(r lineRow) bool { return r.Line > 0 })
	})
	for _, l := range tables {
		slices.SortStableFunc(l.rows, func(a, b lineRow) int {
			if a.pc == b.pc && a.end != b.end { // one sequence starts where another ends, and an end has no line
				return cmp.Compare(a.Line, b.Line)
			}
			return cmp.Compare(a.pc, b.pc)
		})
	}
	return tables, nil
}

// addLegacy reads one ELF file for each kernel.
func (t Tables) addLegacy(data []byte) error {
	c := container.Cursor{Rest: container.Region{Data: data}}
	for range container.Words(c.Take(28).Data).At(6) {
		sizes := container.Words(c.Take(12).Data)
		name, file := container.CString(c.Take(sizes.At(0)).Data), c.Take(sizes.At(1))
		if c.Take(sizes.At(2)); c.Short {
			return io.ErrUnexpectedEOF
		}
		if len(file.Data) > 0 {
			if err := t.addELF(file, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// addELF adds each compilation unit to the table of the named kernel, or without a name to that of
// the kernel which its line program is relocated against, or else which it has as a function.
func (t Tables) addELF(file container.Region, kernel string) error {
	f, err := elffile.Parse(file)
	if err != nil {
		return err
	}
	data, owners, err := openDWARF(f)
	if err != nil || data == nil {
		return err
	}
	isKernel := map[string]bool{}
	for _, s := range f.Sections {
		if name, isCode := elffile.KernelOfSection(s.Name); isCode {
			isKernel[name] = true
		}
	}
	read := map[int64]bool{}
	for units, last := data.Reader(), dwarf.Offset(0); ; units.SkipChildren() {
		unit, err := units.Next()
		if err != nil || unit == nil || unit.Offset <= last {
			return err
		}
		last = unit.Offset
		program, ok := unit.Val(dwarf.AttrStmtList).(int64)
		if !ok || read[program] {
			continue
		}
		read[program] = true
		owner := cmp.Or(kernel, owners.after(uint64(program)))
		if owner == "" {
			owner = kernelIn(data, unit, isKernel)
		}
		if err := t.addUnit(data, unit, owner); err != nil {
			return err
		}
	}
}

// kernelIn returns the first kernel that a unit has code for. One that was only inlined there has no address.
func kernelIn(data *dwarf.Data, unit *dwarf.Entry, isKernel map[string]bool) string {
	entries := data.Reader()
	entries.Seek(unit.Offset)
	entries.Next()
	for last := unit.Offset; ; {
		e, err := entries.Next()
		if err != nil || e == nil || e.Tag == dwarf.TagCompileUnit || e.Tag != 0 && e.Offset <= last {
			return ""
		}
		if last = max(last, e.Offset); e.Tag != dwarf.TagSubprogram || e.Val(dwarf.AttrLowpc) == nil {
			continue
		}
		for _, attribute := range [...]dwarf.Attr{dwarf.AttrLinkageName, dwarf.AttrName} {
			if name, _ := e.Val(attribute).(string); isKernel[name] {
				return name
			}
		}
	}
}

func (t Tables) addUnit(data *dwarf.Data, unit *dwarf.Entry, kernel string) error {
	rows, err := data.LineReader(unit)
	if err != nil || rows == nil {
		return err
	}
	if t[kernel] == nil {
		t[kernel] = new(Lines)
	}
	for table := t[kernel]; ; {
		var entry dwarf.LineEntry
		switch err := rows.Next(&entry); {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
		row := lineRow{pc: entry.Address, end: entry.EndSequence}
		if !entry.EndSequence && entry.File != nil {
			row.Position = Position{entry.File.Name, entry.Line}
		}
		table.rows = append(table.rows, row)
	}
}

// lineOwners are the places in .debug_line that hold a kernel's address, in order.
type lineOwners []lineOwner

type lineOwner struct {
	offset uint64
	kernel string // empty if the symbol does not tell
}

func (owners lineOwners) after(offset uint64) string {
	if i := sort.Search(len(owners), func(i int) bool { return owners[i].offset >= offset }); i < len(owners) {
		return owners[i].kernel
	}
	return ""
}

// openDWARF applies the relocations, which debug/elf cannot do for this machine.
func openDWARF(f *elffile.File) (*dwarf.Data, lineOwners, error) {
	relocations, err := f.Relocations()
	if err != nil {
		return nil, nil, err
	}
	sections := map[string][]byte{}
	var owners lineOwners
	for i, s := range f.Sections {
		name, ok := strings.CutPrefix(s.Name, ".debug_")
		if !ok {
			continue
		}
		if sections[name], err = relocated(s, relocations[i]); err != nil {
			return nil, nil, err
		}
		if name == "line" {
			owners = ownersOf(f, relocations[i])
		}
	}
	if sections["info"] == nil || sections["line"] == nil {
		return nil, nil, nil
	}
	data, err := dwarf.New(sections["abbrev"], nil, nil, sections["info"], sections["line"], nil, sections["ranges"], sections["str"])
	for _, name := range [...]string{"line_str", "str_offsets", "addr"} {
		if err == nil {
			err = data.AddSection(".debug_"+name, sections[name])
		}
	}
	return data, owners, err
}

// ownersOf goes by the symbol's name where it can, because IGC gives these
// symbols a wrong section.
func ownersOf(f *elffile.File, relocations []elffile.Relocation) lineOwners {
	var owners lineOwners
	for _, r := range relocations {
		kernel, ok := elffile.KernelOfSection(r.Symbol.Name)
		if !ok && r.Symbol.Section < len(f.Sections) {
			kernel, ok = elffile.KernelOfSection(f.Sections[r.Symbol.Section].Name)
		}
		if ok {
			owners = append(owners, lineOwner{r.Offset, kernel})
		} else if r.Kind == container.RelocateAddress64 {
			owners = append(owners, lineOwner{offset: r.Offset})
		}
	}
	slices.SortStableFunc(owners, func(a, b lineOwner) int { return cmp.Compare(a.offset, b.offset) })
	return owners
}

func relocated(s elffile.Section, relocations []elffile.Relocation) ([]byte, error) {
	data := slices.Clone(s.Data)
	for _, r := range relocations {
		var value []byte
		switch address := r.Symbol.Value + uint64(r.Addend); r.Kind {
		case container.RelocateAddress64:
			value = binary.LittleEndian.AppendUint64(nil, address)
		case container.RelocateLow32:
			value = binary.LittleEndian.AppendUint32(nil, uint32(address))
		}
		target, ok := container.Region{Data: data}.Sub(r.Offset, uint64(len(value)))
		if !ok {
			return nil, fmt.Errorf("a relocation lies past the end of %s", s.Name)
		}
		copy(target.Data, value)
	}
	return data, nil
}
