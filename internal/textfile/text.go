// Package textfile tells text from code, and reads it as people save it.
package textfile

import (
	"bufio"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 undoes the UTF-16 of a PowerShell redirection.
func AsUTF8(text io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(text, 16)
	head, _ := buffered.Peek(16)
	switch utf16Order(head) {
	case 0:
		return transform.NewReader(buffered, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case 1:
		return transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	}
	return buffered
}

// IsText reports whether a file's head is text. It allows for the stray bytes of a real log, but only in a head long
// enough that random bytes would not pass.
func IsText(head []byte) bool {
	if order := utf16Order(head); order >= 0 {
		var narrow []byte
		for i := 2; i+1 < len(head); i += 2 {
			narrow = append(narrow, head[i+order])
		}
		head = narrow
	}
	controls, high := 0, 0
	for _, b := range head {
		switch {
		case b >= utf8.RuneSelf:
			high++
		case b < ' ' && (b < '\a' || b > '\r') && b != 0x1b:
			if controls++; controls > len(head)/64 {
				return false
			}
		}
	}
	return high <= len(head)/64*16 || controls == 0 && utf8.Valid(head[:len(head)-partialRune(head)])
}

// partialRune is the length of a character that the end of a full head cuts.
func partialRune(head []byte) int {
	for n := 1; len(head) == HeadSize && n < utf8.UTFMax; n++ {
		if tail := head[len(head)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	return 0
}

// utf16Order returns where a code unit's low byte is, or -1 if head is not UTF-16.
func utf16Order(head []byte) int {
	switch {
	case len(head) < 16:
		return -1
	case head[0] == 0xff && head[1] == 0xfe:
		return 0
	case head[0] == 0xfe && head[1] == 0xff:
		return 1
	}
	for low := range 2 {
		ascii := 0
		for i := 0; i < 16; i += 2 {
			if head[i+low] >= '\t' && head[i+low] < utf8.RuneSelf && head[i+1-low] == 0 {
				ascii++
			}
		}
		if ascii == 8 {
			return low
		}
	}
	return -1
}

// OpenRegular opens a file that nobody named, unless it could block, as a pipe can.
func OpenRegular(path string) (*os.File, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	f, err := os.Open(path)
	return f, err == nil
}

// HeadSize is how much of a file decides what it is.
const HeadSize = 4096
