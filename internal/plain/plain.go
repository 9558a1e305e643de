// Package plain words what is shown to people: counts with their nouns, names
// in their natural order, and users' own text made safe for a terminal.
package plain

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text returns s with everything that a terminal would obey rather than show
// written as an escape: control characters, line breaks, overrides of the
// writing direction, and bytes that are not UTF-8.
func Text(s string) string {
	if isPrintableASCII(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(s[:size])
		} else {
			quoted := strconv.QuoteToASCII(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return b.String()
}

// Line is Text for a line of source code, whose tabs become spaces.
func Line(s string) string {
	return Text(strings.ReplaceAll(strings.TrimRight(s, " \t\r\n"), "\t", "    "))
}

// Cut returns s, or its start and end around "..." if it has more than most characters.
func Cut(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	runes, tail := []rune(s), (most-3)/3
	return string(runes[:most-3-tail]) + "..." + string(runes[len(runes)-tail:])
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}
