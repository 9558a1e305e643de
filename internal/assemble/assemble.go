// Package assemble turns a listing in IGA's syntax into machine code.
//
// A statement says whether it is compacted, so its offset is known as soon as
// it is read, and one pass is enough. Only a statement that names a label is
// kept, and encoded when all labels are known.
package assemble

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// Program is an assembled listing.
type Program struct {
	Code []byte
	// Errors holds the first fault of each faulty statement, in the order of the text.
	Errors []Error
	// Outside lists the uses of labels that an excerpt does not define. Each leads to the end of Code.
	Outside []Reference
}

// Reference is a use of a label.
type Reference struct {
	Label  string
	PC     uint32
	Source int // 0 for a JIP, 1 for a UIP
}

// Options says how to read a listing.
type Options struct {
	// Excerpt allows the listing to be a part of a kernel, with branches that leave it.
	Excerpt bool
	// Impatient stops at the first error.
	Impatient bool
}

// Listing assembles text for a decoder's platform.
func Listing(d *decode.Decoder, text string, o Options) Program {
	const usualLine, usualBlock = 64, 2048 // in bytes of text
	t := borrow(d)
	defer giveBack(d, t)
	a := assembler{
		parser:  parser{scanner: scanner{text: text}, names: sharedNames(), platform: d.Platform(), encoder: t.encoder},
		allowed: o, repeats: &t.repeats,
		code: make([]byte, 0, len(text)/usualLine*16), offsets: make(map[string]int, len(text)/usualBlock),
	}
	for a.at < len(text) && !(o.Impatient && len(a.failures) > 0) {
		a.next()
	}
	if a.at >= len(text) {
		for _, s := range a.branches {
			a.link(s)
		}
	}
	return Program{a.code, locate(text, a.failures), a.outside}
}

type assembler struct {
	parser
	allowed  Options
	code     []byte
	offsets  map[string]int // of the labels
	branches []*statement   // that wait for labels
	outside  []Reference
	failures []failure
	repeats  *repeats
}

// next reads one label or statement, or passes what lies between them.
func (a *assembler) next() {
	switch {
	case !a.atEnd():
		a.itemOrRepeat()
	case a.peek() == '/':
		a.at += len(a.restOfLine())
	default:
		a.at++
	}
	if a.failure != nil {
		a.failures, a.failure = append(a.failures, *a.failure), nil
		a.at = min(a.at, len(a.text))
		a.at += len(a.restOfLine())
	}
}

func (a *assembler) item() {
	start := a.at
	switch word := a.word(); {
	case word == "" && a.takeText(".inline_inst"):
		a.inlineWord()
	case strings.HasPrefix(word, "0x") && a.isOffset(word): // as in the reports of diff and check
	case word != "" && isLetter(word[0]) && a.take(':'):
		if _, defined := a.offsets[word]; defined {
			a.failAt(start, "the label %.80s is defined twice", word)
		}
		a.offsets[word] = len(a.code)
	case word == "" && (a.peek() == '+' || a.peek() == '-'):
		a.failAt(start, "this looks like a line of a diff; keep one side, without its %c", a.peek())
	default:
		a.at = start
		if a.instruction(); a.failure == nil {
			a.emit()
		}
	}
}

// isOffset reports whether a number stands before an instruction on its line.
func (a *assembler) isOffset(word string) bool {
	_, err := strconv.ParseUint(word, 0, 32)
	a.take(':')
	return err == nil && !a.atEnd() && !isDigit(a.peek())
}

func (a *assembler) emit() {
	if a.Op == decode.Illegal && a.undecodableWord() {
		return
	}
	a.PC = uint32(len(a.code))
	a.code = append(a.code, make([]byte, a.Size)...)
	if a.labels != [2]string{} {
		a.branches = append(a.branches, new(a.statement))
	} else {
		a.encode(&a.statement)
	}
}

func (a *assembler) encode(s *statement) {
	w, err := a.encoder.Encode(&s.Instruction)
	if err != nil {
		a.failures = append(a.failures, failure{s.starts.of(err.Field), err.Cause})
	}
	if binary.LittleEndian.PutUint64(a.code[s.PC:], w[0]); s.Size == 16 {
		binary.LittleEndian.PutUint64(a.code[s.PC+8:], w[1])
	}
}

// inlineWord reads the four dwords of a full-size word, the highest first.
func (a *assembler) inlineWord() {
	var word []byte
	for range 4 {
		a.skip()
		word = binary.BigEndian.AppendUint32(word, uint32(a.unsigned("a dword", 32)))
	}
	slices.Reverse(word)
	a.code = append(a.code, word...)
	if !a.atEnd() {
		a.expected("the end of the instruction")
	}
}

// undecodableWord takes the bytes that xeisa's listing has in the comment of a
// word that it could not decode. They are not the zeros that "illegal" stands for.
func (a *assembler) undecodableWord() bool {
	comment := a.comment()
	if !strings.HasPrefix(comment, "// undecodable word at ") {
		if strings.Contains(comment, "error decoding") {
			a.failAt(a.starts.op, "IGA could not decode this word; list the binary with xeisa, which keeps its bytes")
		}
		return false
	}
	word, err := hex.DecodeString(between(comment, "(", ")"))
	if err != nil || len(word) != 8 && len(word) != 16 {
		a.failAt(a.at, "this comment has lost the bytes of its undecodable word")
	}
	a.code = append(a.code, word...)
	return true
}

// link gives a branch its targets, and encodes it.
func (a *assembler) link(s *statement) {
	for i, label := range s.labels {
		if label == "" {
			continue
		}
		target, ok := a.resolve(Reference{label, s.PC, i})
		if !ok {
			a.failures = append(a.failures, failure{s.starts.operands[isa.Src0+isa.Owner(i)], "the label " + label[:min(80, len(label))] + " is not defined"})
			return
		}
		if s.Op != decode.Calla {
			target -= int(s.PC)
		}
		s.Src[i].Imm = uint64(target)
	}
	a.encode(s)
}

// resolve returns a label's offset. A listing names a label for its offset, as
// in L160, or L_N16 if damaged code jumps to before its start.
func (a *assembler) resolve(r Reference) (offset int, ok bool) {
	label := r.Label
	if n, ok := numberAfter("L_N", label); ok {
		return -n, true
	}
	if offset, ok := a.offsets[label]; ok || !a.allowed.Excerpt {
		return offset, ok
	}
	_, fromStart := a.offsets["L0"]
	if n, ok := numberAfter("L", label); ok && fromStart && n < len(a.code) {
		return 0, false // it lies within these lines, and its own is lost
	}
	a.outside = append(a.outside, r)
	return len(a.code), true
}

func numberAfter(prefix, label string) (int, bool) {
	digits, ok := strings.CutPrefix(label, prefix)
	if !ok {
		return 0, false
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	return int(n), err == nil
}
