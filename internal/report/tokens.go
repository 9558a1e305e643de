package report

import (
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// Span is the bytes from Start up to End of a line.
type Span = decode.Span

// token is a word or a sign in an instruction's text.
type token struct {
	Span
	kind tokenKind
}

// tokenKind tells the tokens that a compiler may change freely from the rest.
type tokenKind uint8

const (
	plainToken    tokenKind = iota
	labelToken              // L240
	scheduleToken           // {I@1,$3.dst,Atomic,Compacted}, with its braces
	registerToken           // r12.3, acc0.0, f1.0
)

// tokenize splits an instruction's text.
func tokenize(line string) []token {
	tokens := make([]token, 0, len(line)/3)
	inOptions, inOperands := false, true
	for at := 0; at < len(line); {
		if line[at] == ' ' {
			at++
			continue
		}
		if line[at] == '{' || strings.HasPrefix(line[at:], "//") {
			inOptions, inOperands = line[at] == '{', false
		}
		end := tokenEnd(line, at, inOptions)
		tokens = append(tokens, token{Span{Start: at, End: end}, kindOf(line[at:end], inOptions, inOperands)})
		at = end
	}
	return tokens
}

func tokenEnd(line string, start int, inOptions bool) int {
	if line[start] == '<' {
		return start + max(strings.IndexByte(line[start:], '>'), 0) + 1
	}
	if line[start] == '-' && start+1 < len(line) && isDigit(line[start+1]) {
		return tokenEnd(line, start+1, inOptions) // a constant keeps its sign
	}
	if !isWordByte(line[start]) {
		return start + 1
	}
	end := start + 1
	for ; end < len(line); end++ {
		c, word := line[end], line[start:end]
		subscript := c == '.' && end+1 < len(line) && (inOptions || isDigit(line[end+1]) && (isDigit(word[0]) || isRegister(word)))
		exponent := (c == '-' || c == '+') && isDigit(word[0]) && line[end-1] == 'e'
		if !isWordByte(c) && !subscript && !exponent {
			break
		}
	}
	return end
}

func kindOf(word string, inOptions, inOperands bool) tokenKind {
	switch {
	case inOptions && (strings.ContainsAny(word, "{},$@") || word == "Atomic" || word == "Compacted"):
		return scheduleToken
	case !inOperands:
		return plainToken
	case isRegister(word):
		return registerToken
	case isNumbered(word, "L"):
		return labelToken
	}
	return plainToken
}

// isRegister says whether word names a register that a compiler allocates.
func isRegister(word string) bool {
	return isNumbered(word, "r") || isNumbered(word, "acc") || isNumbered(word, "f") || isNumbered(word, "a")
}

func isNumbered(word, prefix string) bool {
	return len(word) > len(prefix) && strings.HasPrefix(word, prefix) && isDigit(word[len(prefix)])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c == '@'
}
