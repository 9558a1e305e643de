package report

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/plain"
)

// part is one thing that an explanation says of a word.
type part struct {
	Section string `json:"section"`
	Name    string `json:"name"`
	Bits    string `json:"bits,omitzero"`
	Value   string `json:"value,omitzero"`
	Meaning string `json:"meaning"`
	alarm   bool
}

// The sections of an explanation.
const compactedSection, fieldSection, messageSection, restSection = "compacted", "fields", "message", "unexplained"

func partsOf(e *decode.Explanation) []part {
	var parts []part
	for n, fields := range [...][]decode.Field{e.CompactedFields, e.Fields} {
		for _, f := range fields {
			p := part{[...]string{compactedSection, fieldSection}[n], f.Name, f.Bits, fmt.Sprintf("%#x", f.Value), f.Meaning, f.Reserved || f.Ignored}
			if f.Ignored {
				p.Meaning += " (not read here)"
			}
			if f.Reserved {
				p.Meaning += " (makes the word undecodable)"
			}
			parts = append(parts, p)
		}
	}
	for _, f := range e.Message {
		parts = append(parts, part{Section: messageSection, Name: f.Name, Meaning: f.Value})
	}
	if len(e.Unexplained) > 0 {
		bits := make([]string, len(e.Unexplained))
		for n, bit := range e.Unexplained {
			bits[n] = strconv.Itoa(bit)
		}
		parts = append(parts, part{Section: restSection, Name: "set bits in no field", Meaning: strings.Join(bits, ","), alarm: true})
	}
	if in := &e.Instruction; len(e.Message) > 0 {
		if desc, exDesc := unexplainedIn(in); desc|exDesc != 0 {
			parts = append(parts, part{Section: restSection, Name: "descriptor bits", Meaning: fmt.Sprintf("desc %#x, ex_desc %#x", desc, exDesc), alarm: true})
		}
	}
	return parts
}

func unexplainedIn(in *decode.Instruction) (desc, exDesc uint32) {
	m := in.Message()
	return m.Unexplained()
}

func wordHeading(e *decode.Explanation, sign string) string {
	in := &e.Instruction
	text := fmt.Sprintf("%s%s\n  bytes      % x\n", sign, plain.Squeezed(in.String()), in.Bytes())
	if in.Size == 16 {
		return text + fmt.Sprintf("  word       0x%016X%016X\n", in.Raw[1], in.Raw[0])
	}
	text += fmt.Sprintf("  word       0x%016X (compacted)\n", in.Raw[0])
	if e.Expansion != (decode.Word{}) {
		text += fmt.Sprintf("  expansion  0x%016X%016X\n", e.Expansion[1], e.Expansion[0])
	}
	return text
}

// ExplainText shows each field of a word.
func ExplainText(e *decode.Explanation, colour Colour) string {
	t := &table{columns: []column{{}, {"name", words}, {"bits", words}, {"value", numbers}, {"meaning", words}}}
	section := ""
	for _, p := range partsOf(e) {
		row := cells("", p.Name, p.Bits, p.Value, p.Meaning)
		if p.Section != section {
			section, row[0] = p.Section, cell{p.Section, faint}
		}
		if p.alarm {
			row[len(row)-1].style = red
		}
		t.add(row...)
	}
	text := wordHeading(e, "") + "\n" + t.text(colour)
	if len(e.Unexplained) == 0 && e.Instruction.Op != decode.Invalid {
		text += "\nEvery set bit of the word is in a field.\n"
	}
	return text
}

// difference is a part in which two words differ. One side may lack it.
type difference struct {
	A *part `json:"a,omitzero"`
	B *part `json:"b,omitzero"`
}

// differences compares the full-size forms, and the compacted ones if both words have them.
func differences(a, b *decode.Explanation) []difference {
	inA, inB := partsOf(a), partsOf(b)
	if a.Instruction.Size != b.Instruction.Size {
		compacted := func(p part) bool { return p.Section == compactedSection }
		inA, inB = slices.DeleteFunc(inA, compacted), slices.DeleteFunc(inB, compacted)
	}
	find := func(parts []part, like part) *part {
		if n := slices.IndexFunc(parts, func(p part) bool { return p.Section == like.Section && p.Name == like.Name }); n >= 0 {
			return &parts[n]
		}
		return nil
	}
	found := []difference{}
	for _, p := range inA {
		if other := find(inB, p); other == nil || *other != p {
			found = append(found, difference{&p, other})
		}
	}
	for _, p := range inB {
		if find(inA, p) == nil {
			found = append(found, difference{nil, &p})
		}
	}
	return found
}

// CompareWordsText shows the fields in which two words differ.
func CompareWordsText(a, b *decode.Explanation, colour Colour) string {
	t := &table{columns: []column{{}, {"name", words}, {"bits", words}, {"first", words}, {"second", words}}}
	side := func(p *part, s style) cell {
		switch {
		case p == nil:
			return cell{"-", faint}
		case p.Value == "" || strings.EqualFold(p.Value, p.Meaning):
			return cell{p.Meaning, s}
		}
		return cell{p.Value + " = " + p.Meaning, s}
	}
	for _, d := range differences(a, b) {
		p := d.A
		if p == nil {
			p = d.B
		}
		bits := p.Bits
		if d.B != nil && d.B.Bits != bits {
			bits += " / " + d.B.Bits
		}
		t.add(cell{p.Section, faint}, cell{text: p.Name}, cell{text: bits}, side(d.A, red), side(d.B, green))
	}
	text := wordHeading(a, "- ") + wordHeading(b, "+ ") + "\n"
	if len(t.rows) == 0 {
		return text + "No field differs.\n"
	}
	return text + t.text(colour)
}

type explainJSON struct {
	Platform    string               `json:"platform"`
	Words       []decode.Explanation `json:"words"`
	Differences []difference         `json:"differences,omitzero"`
	errorsJSON
}

// WriteExplainJSON writes the explanations of one or two words.
func WriteExplainJSON(w *bufio.Writer, words []decode.Explanation) {
	j := explainJSON{Platform: words[0].Instruction.Platform.String(), Words: words, errorsJSON: describeErrors(nil)}
	if len(words) == 2 {
		j.Differences = differences(&words[0], &words[1])
	}
	closeDocument(NewDocument(w), j)
}
