package assemble

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

// Error is a fault at a place in a listing.
type Error struct {
	Line, Column int // from 1; a column is a character, and a tab is one
	Cause        string
}

// locate counts lines and columns, in one pass over the text.
func locate(text string, failures []failure) (errors []Error) {
	slices.SortStableFunc(failures, func(a, b failure) int { return cmp.Compare(a.at, b.at) })
	at, line, column := 0, 1, 1
	for _, f := range failures {
		for ; at < min(f.at, len(text)); at++ {
			switch c := text[at]; {
			case c == '\n' && at > 0 && text[at-1] == '\r':
			case isLineEnd(c):
				line, column = line+1, 1
			case utf8.RuneStart(c):
				column++
			}
		}
		errors = append(errors, Error{line, column, f.cause})
	}
	return errors
}
