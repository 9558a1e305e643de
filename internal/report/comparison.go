package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
)

// Comparison is the outcome of a whole run: one step, or a series of them.
type Comparison struct {
	Paths  []string   // one more than there are steps
	Steps  [][]*Entry // in the order of each step's pairs
	Tracks []compare.Track
	// Failures are the conditions of --fail-on that hold.
	Failures []Failure
}

// Failure is a kernel that does not pass a condition of --fail-on.
type Failure struct {
	Condition string `json:"condition"`
	Kernel    string `json:"kernel"`
	Why       string `json:"why"`
}

// Entries returns the entries of all steps.
func (c *Comparison) Entries() []*Entry { return slices.Concat(c.Steps...) }

// Verdict is the worst of all: identical, equivalent or changed.
func Verdict(entries []*Entry) compare.Status {
	verdict := compare.Identical
	for _, e := range entries {
		verdict = verdict.Verdict(e.Status)
	}
	return verdict
}

// Tally counts entries by their status: "2 changed, 7 identical".
func Tally(entries []*Entry) string {
	var all []tally
	for _, s := range [...]compare.Status{compare.Unreadable, compare.Changed, compare.Added, compare.Removed, compare.Equivalent, compare.Identical} {
		all = append(all, tally{countFunc(entries, func(e *Entry) bool { return e.Status == s }), s.String()})
	}
	return plain.Count(len(entries), "kernel") + ": " + tallies(all...)
}

func countFunc[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// Findings are the lines that sum up many kernels: those with hazards, other
// float arithmetic or more spills, and the causes that several share.
func Findings(entries []*Entry) []string {
	var lines []string
	add := func(n int, what string) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf("%s in %s", what, plain.Count(n, "kernel")))
		}
	}
	add(countFunc(entries, func(e *Entry) bool { return e.NewHazard }), "new hazards")
	add(countFunc(entries, func(e *Entry) bool { return e.Spills[1] > e.Spills[0] }), "more spills")
	add(countFunc(entries, func(e *Entry) bool { return e.Classes&diff.ClassNumerics != 0 }), diff.NumericsChanged.String())
	for _, c := range sharedCauses(entries) {
		add(c.Count, `"`+c.Text+`"`)
	}
	return lines
}

// sharedCauses counts the kernels whose main causes include one that is word for word the same.
func sharedCauses(entries []*Entry) []Cause {
	kernels := map[string]int{}
	for _, e := range entries {
		var headlines []string
		for _, c := range e.Causes[:min(len(e.Causes), mostCauses)] {
			if c.explained {
				headlines = append(headlines, c.headline())
			}
		}
		slices.Sort(headlines)
		for _, text := range slices.Compact(headlines) {
			kernels[text]++
		}
	}
	var shared []Cause
	for text, n := range kernels {
		if n > 1 {
			shared = append(shared, Cause{Text: text, Count: n})
		}
	}
	slices.SortFunc(shared, func(a, b Cause) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text)) })
	return shared[:min(len(shared), mostCauses)]
}

// mostIdentical is how many identical kernels a table lists unless it is unfolded.
const mostIdentical = 30

// Overview returns the text that goes before the details of several kernels.
func (c *Comparison) Overview(l Layout) string {
	t, left := c.table(func(identical int) bool { return l.Unfold || identical <= mostIdentical })
	if len(c.Steps) == 1 && !l.Unfold {
		t.limit = l.Width
	}
	text := t.text(l.Colour)
	if left > 0 {
		text += l.Colour.paint(faint, fmt.Sprintf("(%s not listed; --unfold lists all)", plain.Count(left, "identical kernel"))) + "\n"
	}
	text += "\n"
	for step, entries := range c.Steps {
		text += c.StepHeading(step, l.Colour) + "\n"
		findings := table{columns: make([]column, 1), indent: "  "}
		for _, line := range Findings(entries) {
			findings.add(cells(line)...)
		}
		text += findings.text(l.Colour)
	}
	return text
}

// table has a row for each kernel, and also returns how many identical ones
// it left out because list said so of their number.
func (c *Comparison) table(list func(identical int) bool) (t *table, left int) {
	var identical []bool
	if len(c.Steps) == 1 {
		t, identical = kernelTable(c.Steps[0])
	} else {
		t, identical = c.seriesTable()
	}
	if left = countFunc(identical, func(same bool) bool { return same }); list(left) {
		return t, 0
	}
	var rows [][]cell
	for n, row := range t.rows {
		if !identical[n] {
			rows = append(rows, row)
		}
	}
	t.rows = rows
	return t, left
}

const causeWidth, labelWidth = 48, 60

func kernelTable(entries []*Entry) (t *table, identical []bool) {
	t = &table{columns: []column{
		{"verdict", words}, {"kernel", names}, {"instructions", numbers}, {"changes", words}, {"first cause", words}, {"runs", numbers}, {"primitive", words},
	}}
	for _, e := range entries {
		runs, primitive := labelCells(e.Pairing.Label())
		t.add(append([]cell{{e.Status.String(), statusStyle(e.Status)}}, cells(e.Title(), e.size(), e.changes(), e.gist(), runs, primitive)...)...)
		identical = append(identical, e.Status == compare.Identical && !e.Pairing.Renamed)
	}
	return t, identical
}

// labelCells gives what a log says of a kernel, if anything.
func labelCells(label *catalog.Label) (runs, primitive string) {
	if label == nil {
		return "", ""
	}
	if label.Executions >= 0 {
		runs = strconv.Itoa(label.Executions)
	}
	primitive = clipped(label.Primitive+" "+label.Problem, labelWidth)
	if label.Guess {
		primitive += " (guess)"
	}
	return runs, primitive
}

// size is the number of instructions, and by how many it grew.
func (e *Entry) size() string {
	before, after := e.Instructions[0], e.Instructions[1]
	switch {
	case before+after == 0:
		return ""
	case before == 0 || after == 0 || before == after:
		return strconv.Itoa(max(before, after))
	}
	return strconv.Itoa(before) + " -> " + strconv.Itoa(after)
}

// changes is "+3 -2 ~1 numerics": instructions added, removed and modified, and the alarming classes.
func (e *Entry) changes() string {
	var parts []string
	for _, t := range [...]tally{{e.Added, "+"}, {e.Removed, "-"}, {e.Modified, "~"}} {
		if t.n > 0 {
			parts = append(parts, t.what+strconv.Itoa(t.n))
		}
	}
	parts = append(parts, (e.Classes & diff.ClassNumerics).Names()...)
	if e.NewHazard {
		parts = append(parts, "hazard")
	}
	if e.Spills[1] > e.Spills[0] {
		parts = append(parts, "spills")
	}
	return strings.Join(parts, " ")
}

// gist is the one thing to say of a kernel in a table.
func (e *Entry) gist() string {
	remarks := e.Remarks()
	switch {
	case e.Pairing.Doubt != "":
		return "doubtful pairing"
	case len(remarks) > 0:
		return clipped(remarks[0], causeWidth)
	case len(e.Causes) > 0:
		first := e.Causes[0]
		first.Text = first.headline()
		return clipped(first.String(), causeWidth)
	}
	return ""
}

func (c *Comparison) seriesTable() (t *table, identical []bool) {
	entries := map[*compare.Pair]*Entry{}
	for _, e := range c.Entries() {
		entries[e.Pairing] = e
	}
	t = &table{columns: []column{{"kernel", names}}}
	for step := range c.Steps {
		t.columns = append(t.columns, column{heading: "step " + strconv.Itoa(step+1)})
	}
	t.columns = append(t.columns, column{"runs", numbers}, column{"primitive", words})
	for _, track := range c.Tracks {
		row, same := make([]cell, 1, len(t.columns)), true
		for _, pair := range track {
			e := entries[pair]
			if e == nil {
				row = append(row, cell{})
				continue
			}
			row[0].text, same = e.Title(), same && e.Status == compare.Identical
			row = append(row, e.stepCell())
		}
		t.add(append(row, cells(labelCells(track.Kernel().Label))...)...)
		identical = append(identical, same)
	}
	return t, identical
}

func (e *Entry) stepCell() cell {
	text := e.Status.String()
	if e.Status == compare.Identical {
		return cell{text, faint}
	}
	if e.Status == compare.Changed {
		text = strings.TrimSpace(text + " " + e.changes())
	}
	return cell{text, statusStyle(e.Status)}
}
