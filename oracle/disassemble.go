package oracle

import (
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/xeisa/xeisa/decode"
)

// ListOptions selects a listing's form. The zero value gives IGA's default.
type ListOptions struct {
	NumericLabels bool // branch distances in bytes, and no label lines
	PC            bool // each instruction's offset
	Bits          bool // each instruction's encoding
	LoadStore     bool // load and store syntax for the sends that have it
	Dependencies  bool // the bytes that each instruction reads and writes, as comments
	JSON          bool // IGA's own JSON in place of assembly text
}

func (o ListOptions) flags() uint32 {
	return bitIf(o.NumericLabels, 0x1) | bitIf(o.PC, 0x8) | bitIf(o.Bits, 0x10) | bitIf(o.LoadStore, 0x40) |
		bitIf(o.Dependencies, 0x20) | bitIf(o.JSON, 0x200)
}

// Listing is IGA's disassembly of some code.
type Listing struct {
	Text     string
	Warnings []Diagnostic
}

// Lines returns the listing's lines without their trailing blanks.
func (l Listing) Lines() []string {
	var lines []string
	for line := range strings.Lines(l.Text) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return lines
}

// Disassemble lists code. If IGA refuses some of it, the error is a
// [*RejectedError] and the listing holds what IGA made of the whole. IGA drops
// a truncated last instruction with only a warning.
func (l *Library) Disassemble(p decode.Platform, code []byte, o ListOptions) (Listing, error) {
	if len(code) > math.MaxInt32 {
		return Listing{}, fmt.Errorf("IGA cannot list %d bytes at once", len(code))
	}
	c, err := l.newContext(p)
	if err != nil {
		return Listing{}, err
	}
	defer c.release()
	// iga_disassemble_options_t, without the last field, which older releases lack.
	options := [5]uint32{0: 5 * 4, 1: o.flags()}
	var text *byte
	s := status(l.api.disassemble.call(c.handle, uintptr(unsafe.Pointer(&options)),
		uintptr(unsafe.Pointer(unsafe.SliceData(code))), uintptr(len(code)), 0, 0, uintptr(unsafe.Pointer(&text))))
	return Listing{goString(text), c.diagnostics(l.api.warnings)}, c.outcome(s)
}
