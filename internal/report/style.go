package report

import (
	"strings"
	"unicode/utf8"

	"github.com/xeisa/xeisa/internal/plain"
)

// Colour says whether text may hold the escape sequences of a terminal.
type Colour bool

// style is the parameters of an escape sequence. The empty one is plain.
type style string

const (
	bold    style = "1"
	faint   style = "2"
	reverse style = "7"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
)

func (c Colour) paint(s style, text string) string {
	if !c || s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// cell is the text of a table's cell, which may be the user's.
type cell struct {
	text  string
	style style
}

func cells(texts ...string) []cell {
	row := make([]cell, len(texts))
	for n, text := range texts {
		row[n].text = text
	}
	return row
}

// column is a table's heading, and how its cells are set.
type column struct {
	heading string
	kind    columnKind
}

type columnKind uint8

const (
	words   columnKind = iota
	numbers            // set flush right
	names              // code, in Markdown
)

// table is rows under headings. A column without any text is left out.
type table struct {
	columns []column
	rows    [][]cell
	indent  string
	limit   int // if not 0, the width at which rows are cut
}

func (t *table) add(row ...cell) { t.rows = append(t.rows, row) }

// widestColumn keeps one long cell, such as the name of a C++ template, from padding all other rows.
const widestColumn = 160

// widths gives 0 for the columns that are left out.
func (t *table) widths() []int {
	widths := make([]int, len(t.columns))
	for _, row := range t.rows {
		for n, c := range row {
			if c.text != "" {
				widths[n] = max(widths[n], min(width(plain.Text(c.text)), widestColumn), width(plain.Text(t.columns[n].heading)))
			}
		}
	}
	return widths
}

func width(text string) int { return utf8.RuneCountInString(text) }

func (t *table) text(colour Colour) string {
	var b strings.Builder
	widths := t.widths()
	headings, headed := make([]cell, len(t.columns)), false
	for n, c := range t.columns {
		headings[n], headed = cell{c.heading, faint}, headed || c.heading != ""
	}
	if headed && len(t.rows) > 0 {
		b.WriteString(t.line(headings, widths, colour))
	}
	for _, row := range t.rows {
		b.WriteString(t.line(row, widths, colour))
	}
	return b.String()
}

// A row is never cut within its first columns, nor a cell to next to nothing.
const essentialColumns, narrowestCut = 4, 12

func (t *table) line(row []cell, widths []int, colour Colour) string {
	line, room := t.indent, t.limit-len(t.indent)
	for n, c := range row {
		if widths[n] == 0 {
			continue
		}
		text := plain.Text(c.text)
		if t.limit > 0 && n >= essentialColumns && widths[n] > room {
			if room >= narrowestCut && t.columns[n].kind == words {
				line += colour.paint(c.style, clipped(text, room))
			}
			break
		}
		room -= widths[n] + 2
		gap := strings.Repeat(" ", max(widths[n]-width(text), 0))
		if t.columns[n].kind == numbers {
			line += gap + colour.paint(c.style, text) + "  "
		} else {
			line += colour.paint(c.style, text) + gap + "  "
		}
	}
	return strings.TrimRight(line, " ") + "\n"
}
