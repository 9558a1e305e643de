package oracle

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

// function is the address of a C function whose arguments are all integers or
// pointers. Calling by address costs a third of purego.RegisterFunc's reflection.
type function uintptr

//go:uintptrescapes
func (f function) call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return result
}

// text calls a function that returns a C string.
func (f function) text(args ...uintptr) string {
	result := f.call(args...)
	return goString(*(**byte)(unsafe.Pointer(&result)))
}

func goString(p *byte) string {
	if p == nil {
		return ""
	}
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return strings.Clone(unsafe.String(p, n))
}

type symbol struct {
	name string
	into *function
}

func bind(path string, library uintptr, symbols []symbol) error {
	for _, s := range symbols {
		address, err := findSymbol(library, s.name)
		if err != nil {
			return fmt.Errorf("%w: %s has no %s", ErrTooOld, path, s.name)
		}
		*s.into = function(address)
	}
	return nil
}

// functions is the part of iga.h that we call.
type functions struct {
	version, statusText, create, release    function
	assemble, disassemble, errors, warnings function
}

func (f *functions) symbols() []symbol {
	return []symbol{
		{"iga_version_string", &f.version},
		{"iga_status_to_string", &f.statusText},
		{"iga_context_create", &f.create},
		{"iga_context_release", &f.release},
		{"iga_context_assemble", &f.assemble},
		{"iga_context_disassemble", &f.disassemble},
		{"iga_context_get_errors", &f.errors},
		{"iga_context_get_warnings", &f.warnings},
	}
}

// status is iga_status_t.
type status uint32

const (
	statusSuccess             status = 0
	statusUnsupportedPlatform status = 10
)

// generation returns a platform's iga_gen_t.
func generation(p decode.Platform) (uint32, error) {
	if !arch.All.Has(p) {
		return 0, fmt.Errorf("IGA has no number for platform %v", p)
	}
	return arch.Of(p).IGA, nil
}

// context is an iga_context_t. It owns the results of its last call.
type context struct {
	api    *functions
	handle uintptr
}

func (l *Library) newContext(p decode.Platform) (*context, error) {
	gen, err := generation(p)
	if err != nil {
		return nil, err
	}
	options := struct {
		size uintptr
		gen  uint32
	}{gen: gen}
	options.size = unsafe.Sizeof(options)
	c := &context{api: &l.api}
	s := status(l.api.create.call(uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&c.handle))))
	switch s {
	case statusSuccess:
		return c, nil
	case statusUnsupportedPlatform:
		return nil, fmt.Errorf("%w: %s (version %s) does not know %v; get a newer one and %s",
			ErrTooOld, l.path, l.Version(), p, cure)
	}
	return nil, fmt.Errorf("IGA: %s", l.api.statusText.text(uintptr(s)))
}

func (c *context) release() { c.api.release.call(c.handle) }

// outcome turns a call's status into an error.
func (c *context) outcome(s status) error {
	if s == statusSuccess {
		return nil
	}
	if errs := c.diagnostics(c.api.errors); len(errs) > 0 {
		return &RejectedError{errs}
	}
	return fmt.Errorf("IGA: %s", c.api.statusText.text(uintptr(s)))
}

func (c *context) diagnostics(get function) []Diagnostic {
	var out struct {
		first *struct {
			line, column, offset, extent uint32
			message                      *byte
		}
		count uint32
	}
	get.call(c.handle, uintptr(unsafe.Pointer(&out.first)), uintptr(unsafe.Pointer(&out.count)))
	var list []Diagnostic
	for _, d := range unsafe.Slice(out.first, out.count) {
		list = append(list, Diagnostic{int(d.line), int(d.column), int(d.offset), strings.TrimSpace(goString(d.message))})
	}
	return list
}

// bitIf returns bit if it is wanted.
func bitIf(wanted bool, bit uint32) uint32 {
	if wanted {
		return bit
	}
	return 0
}
