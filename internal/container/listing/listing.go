// Package listing reads the kernels of assembly text: xeisa's listings, IGA's,
// IGC's .asm dumps, and lines pasted from any of them.
package listing

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
)

// A Section is the text of one kernel, and what its header says.
type Section struct {
	Name      string
	Platforms arch.Set
	Registers int
	// Refusal is set if the header names hardware that cannot be read.
	Refusal error

	text        string
	linesBefore int
}

var (
	// heading is what xeisa puts before each of several kernels: "// name (xehpc or xe2, path)".
	heading       = lazy(`^// (.+?) \((xe\w+(?:(?:, | or )xe\w+)*), .*\)`)
	colourCode    = lazy(`\x1b\[[0-9;]*[mK]`) // as grep and a terminal's log leave them
	registerCount = lazy(`\bnumGRF=(\d{1,4})\b`)
)

// Split cuts text before each line that names a kernel.
func Split(text string) []Section {
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	if strings.Contains(text, "\x1b") {
		text = colourCode().ReplaceAllString(text, "")
	}
	sections := []Section{{}}
	start, at, lines := 0, 0, 0
	for line := range strings.Lines(text) {
		if comment := strings.TrimLeftFunc(line, isBlank); strings.HasPrefix(comment, "//") {
			comment = strings.Join(strings.FieldsFunc(comment, isBlank), " ")
			if next, starts := opening(comment); starts {
				sections[len(sections)-1].text, start = text[start:at], at
				next.linesBefore = lines
				sections = append(sections, next)
			} else {
				sections[len(sections)-1].readHeader(comment)
			}
		}
		at, lines = at+len(line), lines+1
	}
	sections[len(sections)-1].text = text[start:]
	return sections
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func opening(comment string) (s Section, starts bool) {
	if name, ok := strings.CutPrefix(comment, "//.kernel"); ok && (name == "" || name[0] == ' ') {
		return Section{Name: strings.TrimSpace(name)}, true
	}
	match := heading().FindStringSubmatch(comment)
	if match == nil {
		return s, false
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(match[2], ",", " ")) {
		p, _ := arch.OfName(name)
		s.Platforms |= arch.Only(p)
	}
	s.Name = match[1]
	return s, s.Platforms != 0
}

// readHeader takes note of a line of IGC's header.
func (s *Section) readHeader(comment string) {
	if name, ok := strings.CutPrefix(comment, "//.platform"); ok {
		p, err := arch.OfName(strings.TrimSpace(name))
		s.Platforms, s.Refusal = arch.Only(p), err
		if _, unknown := errors.AsType[*arch.UnknownPlatformError](err); unknown {
			s.Refusal = &container.Refusal{Cause: fmt.Sprintf("its header names an %.60v", err), Cure: "give the platform with -p"}
		}
	} else if strings.HasPrefix(comment, "//.thread_config") {
		if match := registerCount().FindStringSubmatch(comment); match != nil {
			s.Registers, _ = strconv.Atoi(match[1])
		}
	}
}
