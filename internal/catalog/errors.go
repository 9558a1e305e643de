package catalog

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/xeisa/xeisa/internal/arch"
)

// Error is input that cannot be used, in one line.
type Error struct {
	Path, Cause, Cure string
}

func (e *Error) Error() string { return e.Path + ": " + e.Cause + "; " + e.Cure }

const (
	cureDamaged = "copy or build the file again"
	cureNotCode = "give a oneDNN dump (ONEDNN_JIT_DUMP=1), an IGC .dat file or a binary from ocloc"
)

// refusal is an Error whose file is not known yet.
type refusal struct {
	cause, cure string
	// foreign marks a file that is of another kind, not a kernel gone wrong.
	// A folder's foreign files are passed over.
	foreign bool
}

func (r *refusal) Error() string { return r.cause }

func notCode(cause, cure string) error { return &refusal{cause, cure, true} }

func damaged(format string, args ...any) error {
	return &refusal{cause: "damaged or truncated: " + fmt.Sprintf(format, args...), cure: cureDamaged}
}

func isForeign(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.foreign
}

// inFile gives err the name of its file and a cure.
func inFile(path string, err error) error {
	path = displayPath(path)
	if r, ok := errors.AsType[*refusal](err); ok {
		return &Error{path, r.cause, r.cure}
	}
	if other, ok := errors.AsType[arch.Unsupported](err); ok {
		return &Error{path, other.Error(), "only " + arch.All.List("and") + " can be read"}
	}
	if p, ok := errors.AsType[*fs.PathError](err); ok {
		err = p.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &Error{path, "no such file or folder", "check the path"}
	case errors.Is(err, fs.ErrPermission):
		return &Error{path, "permission denied", "make it readable"}
	}
	return &Error{path, err.Error(), "check the path"}
}

func displayPath(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}
