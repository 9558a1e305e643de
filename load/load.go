// Package load turns files and folders into decoded kernels, as the xeisa
// command does. It reads raw dumps, zebins, patch tokens, fat binaries,
// listings, and the device code in SYCL programs and libraries. It tells them
// by their content, and works out the platform.
package load

import (
	"errors"
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
)

// Kernels is [Options.Kernels] with everything worked out.
func Kernels(paths ...string) ([]*decode.Kernel, error) { return Options{}.Kernels(paths...) }

// Options says how to read. The zero value works everything out.
type Options struct {
	// Platform overrides all other evidence, and selects within a fat binary.
	Platform decode.Platform
	// Patterns select kernels by name, with * and ? as wildcards. One that has
	// a dot or a slash is tried on file names too. None selects all.
	Patterns []string
	// Note, if set, is called with each line that the command would print on
	// standard error: the platform and its evidence, and what was passed over.
	// Those that matter most start with "warning: ".
	Note func(string)
}

// Kernels returns the kernels of files and folders, in the order of the paths.
// A folder is read with all that is below it, and oneDNN's dumps come in the
// order of their counter. The path "-" is standard input.
//
// The error has a line for each path or kernel that could not be read, with
// the file and the cause, and comes with the kernels that could. That includes
// a fat binary's members for unsupported hardware, unless Platform is set.
// Files in a folder that are plainly something else, such as logs, are no
// error; nor are undecodable words, whose operation is [decode.Invalid].
func (o Options) Kernels(paths ...string) ([]*decode.Kernel, error) {
	if o.Platform != 0 && !arch.All.Has(o.Platform) {
		return nil, fmt.Errorf("%d is not a platform", o.Platform)
	}
	set, err := catalog.Open(paths, catalog.Options{Platform: o.Platform, Patterns: o.Patterns, Zebins: true})
	if err != nil {
		return nil, err
	}
	for _, note := range set.Notes {
		if o.Note != nil {
			o.Note(note)
		}
	}
	var kernels []*decode.Kernel
	errs := []error{set.Err()}
	if o.Platform == 0 {
		errs = append(errs, set.Unsupported...)
	}
	for _, found := range set.Kernels() {
		if k, err := found.Decode(); err != nil {
			errs = append(errs, err)
		} else {
			kernels = append(kernels, k)
		}
	}
	return kernels, errors.Join(errs...)
}
