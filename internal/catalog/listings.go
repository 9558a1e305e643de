package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/textfile"
)

func textOf(data []byte) string {
	var text strings.Builder
	text.Grow(len(data))
	io.Copy(&text, textfile.AsUTF8(bytes.NewReader(data))) // from memory, and bad UTF-16 is replaced
	return text.String()
}

func namedAsListing(file string) bool { return strings.EqualFold(path.Ext(file), ".asm") }

// isListing judges a text file by its head.
func (r *reader) isListing(e *entry, head string) bool {
	switch {
	case listing.IsVirtualISA(head), strings.Contains(head, onednn.LogMarker) && !listing.Starts(head):
		return false
	case !e.inFolder:
		return r.Assembling || namedAsListing(e.name()) || listing.Occurs(head)
	}
	return listing.Starts(head) || namedAsListing(e.name()) && listing.Occurs(head)
}

var errFaultyListing = container.Unread("a listing with faults", "name it to see them")

// addListing adds a kernel for each section of a listing that has instructions.
func (r *reader) addListing(e *entry, text string) error {
	for _, s := range listing.Split(text) {
		k := &Kernel{Listing: true}
		k.Name, _ = rawName(e.name())
		k.Name = cmp.Or(s.Name, k.Name)
		if err := r.assemble(k, &s, displayPath(e.path)); err != nil {
			k.Err = inFile(e.path, err)
		} else if k.assembled.IsEmpty() {
			continue
		}
		e.kernels = append(e.kernels, k)
	}
	for _, k := range e.kernels {
		k.Stub = len(e.kernels) > 1 && k.Name == container.LibraryName && k.Err == nil && k.assembled.OnlyEnds()
	}
	broken := slices.IndexFunc(e.kernels, func(k *Kernel) bool { return k.Err != nil })
	switch {
	case len(e.kernels) == 0:
		return container.NotCode("a listing without instructions", "check that all of it was copied")
	case broken >= 0 && e.inFolder && !namedAsListing(e.name()):
		e.notes = append(e.notes, fmt.Sprintf("warning: passed over a listing: %v", e.kernels[broken].Err))
		e.kernels = nil
		return errFaultyListing
	}
	return nil
}

func (r *reader) assemble(k *Kernel, s *listing.Section, file string) error {
	if s.Refusal != nil && r.Platform == 0 {
		return s.Refusal
	}
	assembled, faults := s.Assemble(cmp.Or(arch.Only(r.Platform), s.Platforms, arch.All), !r.Assembling)
	if faults != nil {
		return errFaults(file, faults, r.Platform != 0 && s.Platforms != 0 && !s.Platforms.Has(r.Platform), s.Platforms)
	}
	for _, code := range assembled.Code {
		if err := r.kernelLimit().Check(int64(len(code))); err != nil {
			return err
		}
	}
	k.assembled, k.facts = &assembled, known(assembled.Facts)
	k.choice = detect.Kernel{Raw: true, Stated: s.Platforms, Trial: detect.TryListing(assembled.Code, r.Assembling)}
	if s.Platforms != 0 {
		k.choice.Witness = "the header of " + file
	}
	return nil
}

// ListingError is a listing that does not assemble. As an Error it tells of the first fault.
type ListingError struct {
	first *Error
	File  string
	*listing.Faults
}

func (e *ListingError) Error() string { return e.first.Error() }
func (e *ListingError) Unwrap() error { return e.first }

func errFaults(file string, f *listing.Faults, againstHeader bool, stated arch.Set) error {
	cure := "mend the line"
	if more := len(f.Errors) - 1; more > 0 {
		cure = fmt.Sprintf("'xeisa asm' shows %s", plain.Count(more, "more fault"))
	}
	if againstHeader {
		cure = fmt.Sprintf("its header says %v, so leave out -p", stated)
	}
	return &ListingError{&Error{listing.Place(file, f.Errors[0]), f.Errors[0].Cause, cure}, file, f}
}

// takeAssembled gives a listing the code of the platform that was chosen, and returns a warning if there is cause.
func (k *Kernel) takeAssembled() (warning []string) {
	a := k.assembled
	k.code, k.Size, k.Excerpt = span{held: a.Code[k.Platform]}, len(a.Code[k.Platform]), a.IsExcerpt(k.Platform)
	if k.assembled = nil; len(a.Outside) == 0 {
		return nil
	}
	const most = 3
	labels := strings.Join(a.Outside[:min(most, len(a.Outside))], ", ")
	if len(a.Outside) > most {
		labels += " and " + plain.Count(len(a.Outside)-most, "more label")
	}
	return []string{fmt.Sprintf("warning: %s does not define %.200s; a branch there is taken to leave these lines", k.Where(), labels)}
}

// dropListingsOfBinaries passes over a folder's listings whose code is in a
// binary beside them. So it does with IGC's .asm if that cannot be read, since the .dat speaks for it.
func (in *Input) dropListingsOfBinaries() {
	type place struct {
		dir  string
		code Digest
	}
	placeOf := func(e *entry, code []byte) place {
		return place{path.Dir(e.rel), digestOfCode(code)}
	}
	isListing := func(e *entry) bool { return len(e.kernels) > 0 && e.kernels[0].Listing }
	if !in.Folder || !slices.ContainsFunc(in.entries, isListing) {
		return
	}
	binaries, ofDats := map[place]bool{}, map[string]bool{}
	for _, e := range in.entries {
		if listing, isDat := listingBeside(e.path); isDat && !container.IsForeign(e.err) {
			ofDats[listing] = true
		}
		for _, k := range e.kernels {
			if code, err := k.Code(); err == nil && !k.Listing {
				binaries[placeOf(e, code)] = true
			}
		}
	}
	for _, e := range in.entries {
		if !isListing(e) {
			continue
		}
		e.kernels = slices.DeleteFunc(e.kernels, func(k *Kernel) bool {
			if k.Err != nil {
				_, hasFaults := errors.AsType[*ListingError](k.Err)
				if hasFaults && ofDats[e.path] {
					e.notes = append(e.notes, fmt.Sprintf("warning: passed over a listing: %v", k.Err))
				}
				return ofDats[e.path]
			}
			for _, code := range k.assembled.Code {
				if binaries[placeOf(e, code)] {
					return true
				}
			}
			return false
		})
		if len(e.kernels) == 0 {
			e.err, e.repeats = container.NotCode("the listing of a binary beside it", "give the binary"), true
		}
	}
}
