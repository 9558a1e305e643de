package listing

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/assemble"
	"github.com/xeisa/xeisa/internal/container"
)

// Assembled is what each platform that takes a section makes of it.
type Assembled struct {
	Code map[decode.Platform][]byte
	// Facts has a relocation for each use of a label that the section does not define.
	Facts   container.Facts
	Outside []string // those labels
}

// Faults is why no platform takes a section.
type Faults struct {
	Errors []assemble.Error // with the lines of the whole text
	// Likeliest is the platform with the fewest errors, if there was a choice.
	Likeliest decode.Platform
}

func (f *Faults) Error() string { return f.Errors[0].Cause }

// Place returns "file:line:column".
func Place(file string, e assemble.Error) string {
	return fmt.Sprintf("%s:%d:%d", file, e.Line, e.Column)
}

// Assemble tries the section on some platforms. An excerpt may use labels that it does not define.
func (s *Section) Assemble(among arch.Set, excerpt bool) (Assembled, *Faults) {
	a := Assembled{Code: map[decode.Platform][]byte{}}
	for _, p := range among.Members() {
		program := assemble.Listing(arch.Decoder(p), s.text, assemble.Options{Excerpt: excerpt, Impatient: true})
		if len(program.Errors) == 0 {
			a.Code[p] = program.Code
			a.describe(s, program.Outside)
		}
	}
	if len(a.Code) == 0 {
		return a, s.faults(among, excerpt)
	}
	return a, nil
}

// describe gives the same result for each platform, since the text says which instructions are compacted.
func (a *Assembled) describe(s *Section, outside []assemble.Reference) {
	a.Facts, a.Outside = container.Facts{Resources: decode.Resources{Registers: s.Registers}}, nil
	for _, r := range outside {
		const jip, size = 12, 4 // the UIP lies below it
		a.Facts.Relocations = append(a.Facts.Relocations, decode.Relocation{PC: r.PC + jip - size*uint32(r.Source), Symbol: r.Label})
		a.Outside = append(a.Outside, r.Label)
	}
	slices.Sort(a.Outside)
	a.Outside = slices.Compact(a.Outside)
}

func (s *Section) faults(among arch.Set, excerpt bool) *Faults {
	var f Faults
	for _, p := range among.Members() {
		errs := assemble.Listing(arch.Decoder(p), s.text, assemble.Options{Excerpt: excerpt}).Errors
		if f.Errors == nil || len(errs) <= len(f.Errors) {
			f = Faults{errs, p}
		}
	}
	if among.Single() {
		f.Likeliest = 0
	}
	for i := range f.Errors {
		f.Errors[i].Line += s.linesBefore
	}
	return &f
}

// IsEmpty reports whether the section has no instruction.
func (a *Assembled) IsEmpty() bool {
	for _, code := range a.Code {
		return len(code) == 0
	}
	return true
}

// IsExcerpt reports whether code that is not there may run after the section's.
func (a *Assembled) IsExcerpt(p decode.Platform) bool {
	for in := range arch.Decoder(p).Instructions(a.Code[p]) {
		if in.Options.Has(decode.EOT) {
			return len(a.Outside) > 0
		}
	}
	return true
}

// OnlyEnds reports whether the code runs straight to one end of thread, and so holds no function.
func (a *Assembled) OnlyEnds() bool {
	for p, code := range a.Code {
		ends := 0
		for in := range arch.Decoder(p).Instructions(code) {
			if in.Op.IsBranch() {
				return false
			} else if in.Options.Has(decode.EOT) {
				ends++
			}
		}
		return ends == 1
	}
	return false
}
