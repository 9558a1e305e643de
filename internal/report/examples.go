package report

import (
	"regexp"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/plain"
)

// An Example is a short hunk that shows one theme of a kernel.
type Example struct {
	Place string
	Row   *diff.Row // nil for a change of the whole kernel
	lines []cell
}

// Lines returns the first few, each of which starts with a sign or a blank.
func (e Example) Lines() (lines []string) {
	for _, line := range e.lines[:min(len(e.lines), exampleLines)] {
		lines = append(lines, line.text)
	}
	return lines
}

const exampleLines = 4

// Examples returns one for each of the pair's themes.
func (p *Pair) Examples() []Example {
	if len(p.Themes) == 0 {
		return nil
	}
	rowOf := make([]int, len(p.Diff.Changes))
	for r, row := range p.Diff.Rows {
		if row.Change != diff.None {
			rowOf[row.Change] = r
		}
	}
	examples := make([]Example, len(p.Themes))
	for n, t := range p.Themes {
		first := t.Details[0].First
		if change := p.Diff.Changes[first]; change.A != diff.None || change.B != diff.None {
			examples[n] = p.example(rowOf[first])
			continue
		}
		for _, clause := range p.Reasons[first].Clauses() {
			examples[n].lines = append(examples[n].lines, cell{"! " + clause, yellow})
		}
	}
	return examples
}

// example shows the change in row r. One that is a single line gets the next as well.
func (p *Pair) example(r int) (e Example) {
	row := p.Diff.Rows[r]
	side, i := p.newer(row)
	e.Row = &row
	e.Place = strings.TrimSuffix(Hex(side.Graph.Code[i].PC)+", "+side.whereabouts(i), ", ")
	if p.readsTheSame(row) {
		e.lines = []cell{{"! " + terse(side.Text(i)), yellow}}
	} else if e.lines = p.sides(row); len(e.lines) == 1 && r+1 < len(p.Diff.Rows) {
		if next := p.Diff.Rows[r+1]; next.Change != diff.None && p.ThemeOf[next.Change] == p.ThemeOf[row.Change] && !p.readsTheSame(next) {
			e.lines = append(e.lines, p.sides(next)...)
		} else if next.B != diff.None && next.Change == diff.None {
			e.lines = append(e.lines, cell{"  " + terse(p.B.Text(next.B)), faint})
		}
	}
	needsWords := p.readsTheSame(row) || p.Diff.Changes[row.Change].Classes&(diff.ClassDataflow|diff.ClassHazard) != 0
	if needsWords && len(p.Reasons[row.Change]) > 0 {
		e.lines = append(e.lines, cell{"  ^ " + p.Reasons[row.Change].Lead().String(), yellow})
	}
	return e
}

func (p *Pair) sides(row diff.Row) (lines []cell) {
	if row.A != diff.None {
		lines = append(lines, cell{"- " + terse(p.A.Text(row.A)), red})
	}
	if row.B != diff.None {
		lines = append(lines, cell{"+ " + terse(p.B.Text(row.B)), green})
	}
	return lines
}

var lengths = regexp.MustCompile(`wr:[^;]*; `)

// terse makes room in an instruction's text: no columns, and no lengths in a send's comment.
func terse(text string) string {
	return plain.Text(lengths.ReplaceAllString(plain.Squeezed(text), ""))
}
