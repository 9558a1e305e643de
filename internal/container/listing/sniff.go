package listing

import (
	"regexp"
	"strings"
	"sync"
)

var (
	instruction = lazy(`(?m)\(\s*\d+\s*\|\s*M\d+\s*\)|\(\d+\)\s+(r\d|null|\()|\bsync\.[a-z]+\s|\bjmpi\s|^\s*(nop|illegal)\s*$|^\W*//\.(kernel|platform)\b`)
	// preamble is what may come before the first instruction: blanks, comments and labels.
	preamble   = lazy(`^([\s\pZ\x{FEFF}]|//[^\r\n]*|/\*(?s:.*?)\*/|\w+:)*`)
	virtualISA = lazy(`(?m)^\s*\.(version \d|kernel |decl )|\(M\d(_NM)?, \d+\)`)
)

// lazy spares the many runs without a listing the time to compile.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Occurs reports whether a text's head has an instruction or IGC's header anywhere.
func Occurs(head string) bool { return instruction().MatchString(head) }

// Starts is the stricter test, for a file that nobody called a listing: a
// report or a note may quote instructions, but does not start with one.
func Starts(head string) bool {
	end := len(preamble().FindString(head))
	if lineEnd := strings.IndexAny(head[end:], "\r\n"); lineEnd >= 0 {
		head = head[:end+lineEnd+1]
	}
	return Occurs(head)
}

// IsVirtualISA recognises the compiler's intermediate language, as in .visaasm and .isaasm files.
func IsVirtualISA(head string) bool { return virtualISA().MatchString(head) && !Starts(head) }
