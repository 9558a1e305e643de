// Package oracle calls Intel's assembler library, libiga64, without cgo.
//
// IGA is the reference that the pure-Go decoder is tested against; nothing
// else needs it. Importing this package makes a program dynamically linked,
// and an abort inside the library ends the process, so feed it doubtful
// bytes from a process that may die.
package oracle

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/xeisa/xeisa/decode"
)

var (
	// ErrNotFound means that no IGA library could be loaded.
	ErrNotFound = errors.New("no IGA library")
	// ErrTooOld means that the library lacks a platform or a function.
	ErrTooOld = errors.New("IGA library too old")
)

// Library is a loaded libiga64. It stays loaded until the process ends, and
// is safe for use from many goroutines.
type Library struct {
	path    string
	api     functions
	view    viewFunctions
	viewErr error // why the library cannot give fields, if it cannot

	numbering numbering
}

// Open loads the library at path, which may also be the folder that holds it.
// If path is empty it takes $IGA_LIB; failing that, the first library that
// loads from where scripts/get-iga installs it, the oneAPI folders and the
// system's own paths.
func Open(path string) (*Library, error) {
	if path == "" {
		return search(load)
	}
	return load(inFolder(path))
}

// OpenFor is like Open(""), but passes over the libraries that do not know the
// platform. The pinned release does not know Xe3, for one.
func OpenFor(p decode.Platform) (*Library, error) {
	return search(func(path string) (*Library, error) {
		l, err := load(path)
		if err != nil {
			return nil, err
		}
		return l, l.Supports(p)
	})
}

func load(path string) (*Library, error) {
	handle, err := openLibrary(path)
	if err != nil {
		return nil, fmt.Errorf("%w at %s: %v", ErrNotFound, path, err)
	}
	if _, err := findSymbol(handle, "iga_version_string"); err != nil {
		return nil, fmt.Errorf("%w at %s: it is some other library", ErrNotFound, path)
	}
	l := &Library{path: path}
	if err := bind(path, handle, l.api.symbols()); err != nil {
		return nil, err
	}
	l.viewErr = bind(path, handle, l.view.symbols())
	l.numbering.files = sync.OnceValues(l.probeFiles)
	return l, nil
}

// Path returns the file name that the library was loaded by.
func (l *Library) Path() string { return l.path }

// Version returns the library's own version string.
func (l *Library) Version() string { return l.api.version.text() }

// Supports returns nil if the library knows the platform, and otherwise an
// error that says what to do about it.
func (l *Library) Supports(p decode.Platform) error {
	c, err := l.newContext(p)
	if err == nil {
		c.release()
	}
	return err
}

// Diagnostic is an error or a warning of IGA's.
type Diagnostic struct {
	Line, Column int // in assembly text, from 1; 0 for machine code
	Offset       int // in bytes
	Message      string
}

func (d Diagnostic) String() string {
	if d.Line > 0 {
		return fmt.Sprintf("line %d:%d: %s", d.Line, d.Column, d.Message)
	}
	return fmt.Sprintf("offset %#x: %s", d.Offset, d.Message)
}

// RejectedError is IGA's refusal of some code or text.
type RejectedError struct {
	Diagnostics []Diagnostic
}

func (e *RejectedError) Error() string {
	const shown = 3
	var parts []string
	for _, d := range e.Diagnostics[:min(shown, len(e.Diagnostics))] {
		parts = append(parts, d.String())
	}
	if more := len(e.Diagnostics) - shown; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return "IGA: " + strings.Join(parts, "; ")
}
