package catalog

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/plain"
)

// Error is input that cannot be used, in one line.
type Error struct {
	Path, Cause, Cure string
}

// Error cuts the cause and the cure, which may quote input of any length.
func (e *Error) Error() string {
	const longest = 400
	return e.Path + ": " + plain.Cut(e.Cause, longest) + "; " + plain.Cut(e.Cure, longest)
}

// inFile gives err the name of its file and a cure.
func inFile(path string, err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	path = displayPath(path)
	if r, ok := errors.AsType[*container.Refusal](err); ok {
		return &Error{path, err.Error(), r.Cure}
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
	case errors.Is(err, syscall.ELOOP):
		return &Error{path, "its links lead in a circle", "mend the link"}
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

// where names a file, and its member if that is a fat binary.
func where(path, member string) string {
	if member != "" {
		return displayPath(path) + "(" + member + ")"
	}
	return displayPath(path)
}
