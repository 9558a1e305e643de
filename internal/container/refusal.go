package container

import (
	"errors"
	"fmt"
)

// Cures that several refusals share.
const (
	CureDamaged = "copy or build the file again"
	CureNotCode = "give a oneDNN dump (ONEDNN_JIT_DUMP=1), an IGC .dat file or a binary from ocloc"
)

// Refusal is why a file cannot be used, and what to do about it.
type Refusal struct {
	Cause, Cure string
	// foreign marks a file that is of another kind, not a kernel gone wrong.
	// A folder's foreign files are passed over.
	foreign bool
	// unread marks a foreign file that may hold device code all the same.
	unread bool
}

func (r *Refusal) Error() string { return r.Cause }

// NotCode refuses a file of another kind.
func NotCode(cause, cure string) error { return &Refusal{cause, cure, true, false} }

// Unread refuses a file of another kind that may hold device code, so that a difference in it matters.
func Unread(cause, cure string) error { return &Refusal{cause, cure, true, true} }

// Damaged refuses a file that should have held kernels.
func Damaged(format string, args ...any) error {
	return &Refusal{Cause: "damaged or truncated: " + fmt.Sprintf(format, args...), Cure: CureDamaged}
}

// IsForeign reports whether err comes from NotCode or Unread.
func IsForeign(err error) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && r.foreign
}

// IsUnread reports whether err comes from Unread.
func IsUnread(err error) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && r.unread
}
