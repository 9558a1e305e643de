package assemble

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner reads a listing from left to right. After a failure it stays at
// fault until the next statement, and the parser's later complaints are dropped.
type scanner struct {
	text    string
	at      int
	failure *failure
}

// A failure is an Error whose line and column have not been counted yet.
type failure struct {
	at    int
	cause string
}

func (s *scanner) failAt(at int, format string, args ...any) {
	if s.failure == nil {
		s.failure = &failure{at, fmt.Sprintf(format, args...)}
	}
}

// expected fails, and says what stands there instead.
func (s *scanner) expected(what string) {
	found := strings.TrimLeft(s.restOfLine(), " \t")
	if end := strings.IndexAny(found, " \t"); end > 0 {
		found = found[:end]
	}
	if found == "" {
		s.failAt(s.at, "expected %s, but the line ends", what)
	} else {
		s.failAt(s.at, "expected %s, found %.24q", what, found)
	}
}

func (s *scanner) restOfLine() string {
	text, end := s.text[s.at:], 0
	for end < len(text) && !isLineEnd(text[end]) {
		end++
	}
	return text[:end]
}

// comment returns the line comment that starts here, if one does.
func (s *scanner) comment() string {
	if !strings.HasPrefix(s.text[s.at:], "//") {
		return ""
	}
	return s.restOfLine()
}

// peek returns the next byte. The text seems to end in a newline.
func (s *scanner) peek() byte {
	if uint(s.at) < uint(len(s.text)) {
		return s.text[s.at]
	}
	return '\n'
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) takeText(text string) bool {
	if !strings.HasPrefix(s.text[s.at:], text) {
		return false
	}
	s.at += len(text)
	return true
}

// skip passes blanks and block comments, and returns where it stopped.
func (s *scanner) skip() int {
	for {
		text, at := s.text, s.at
		for at+8 <= len(text) { // listings are half padding
			others := binary.LittleEndian.Uint64([]byte(text[at:at+8])) ^ 0x2020202020202020
			if at += bits.TrailingZeros64(others) / 8; others != 0 {
				break
			}
		}
		s.at = at
		if !maybeBlank[s.peek()] || !s.skipRarity() {
			return s.at
		}
	}
}

// maybeBlank has the bytes that a blank or a block comment can start with.
var maybeBlank = [256]bool{' ': true, '\t': true, '\f': true, '/': true, 0xC2: true, 0xE1: true, 0xE2: true, 0xE3: true, 0xEF: true}

func (s *scanner) skipRarity() bool {
	if start := s.at; s.takeText("/*") {
		length := strings.Index(s.text[s.at:], "*/")
		if length < 0 {
			s.failAt(start, "this comment is never closed")
			s.at = len(s.text)
			return false
		}
		s.at += length + len("*/")
		return true
	}
	// Web pages indent with no-break spaces, and joined files keep their byte order marks.
	r, size := utf8.DecodeRuneInString(s.text[s.at:])
	if r == '\t' || r == '\f' || r == '\uFEFF' || unicode.Is(unicode.Zs, r) {
		s.at += size
		return true
	}
	return false
}

// punctuation takes c and the blanks around it, if c comes next.
func (s *scanner) punctuation(c byte) bool {
	if maybeBlank[s.peek()] {
		s.skip()
	}
	if !s.take(c) {
		return false
	}
	if maybeBlank[s.peek()] {
		s.skip()
	}
	return true
}

func (s *scanner) require(c byte) {
	if !s.punctuation(c) {
		s.expected(string(rune(c)))
	}
}

// close takes a closing bracket, and leaves the blanks after it.
func (s *scanner) close(c byte) {
	if !s.take(c) {
		if s.skip(); !s.take(c) {
			s.expected(string(rune(c)))
		}
	}
}

// atEnd skips blanks, and reports whether the statement ends there.
func (s *scanner) atEnd() bool {
	s.skip()
	c := s.peek()
	return isLineEnd(c) || c == ';' || c == '/' && strings.HasPrefix(s.text[s.at:], "//")
}

// word takes letters, digits and underscores.
func (s *scanner) word() string {
	start, at := s.at, s.at
	for at < len(s.text) && (isLetter(s.text[at]) || isDigit(s.text[at])) {
		at++
	}
	s.at = at
	return s.text[start:at]
}

func (s *scanner) letters() string {
	start := s.at
	for isLetter(s.peek()) {
		s.at++
	}
	return s.text[start:s.at]
}

// small takes a decimal number, which is what is named, of at most limit.
func (s *scanner) small(what string, limit int) uint8 {
	text, start, at, n := s.text, s.at, s.at, 0
	for ; at < len(text) && isDigit(text[at]); at++ {
		n = min(10*n+int(text[at]-'0'), limit+1)
	}
	if s.at = at; at == start {
		s.expected(what)
	} else if n > limit {
		s.failAt(start, "%.24s is too large for %s", s.text[start:s.at], what)
	}
	return uint8(n)
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
func isDigit(c byte) bool   { return c-'0' < 10 }
func isLetter(c byte) bool  { return (c|0x20)-'a' < 26 || c == '_' }
