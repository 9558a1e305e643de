package command

import (
	"io"
	"os"

	"golang.org/x/term"
)

// IsTerminal says whether w is a terminal that takes escape sequences.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(f.Fd())
}

// Width returns the number of columns of the terminal that w is, or 0.
func Width(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil {
			return columns
		}
	}
	return 0
}
