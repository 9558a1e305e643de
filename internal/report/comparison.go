package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/plain"
)

// Tally counts outcomes by their status: "2 changed, 7 identical".
func Tally(outcomes compare.Outcomes) string {
	var all []tally
	for _, s := range [...]compare.Status{compare.Unreadable, compare.Changed, compare.Added, compare.Removed, compare.Equivalent, compare.Identical} {
		all = append(all, tally{outcomes.With(s), s.String()})
	}
	return plain.Count(len(outcomes), "kernel") + ": " + tallies(all...)
}

func countFunc[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// Findings are the lines that sum up many kernels: those that raise each alarm,
// and the commonest causes that several share.
func Findings(outcomes compare.Outcomes) []string {
	return append(AlarmCounts(outcomes), causeCounts(outcomes, compare.MainCauses)...)
}

var alarmWords = [compare.Alarms]string{
	compare.HazardAlarm: "new hazards", compare.NumericsAlarm: diff.NumericsChanged.String(), compare.SpillAlarm: "more spills",
	compare.SIMDAlarm: "a lower SIMD width", compare.LoopAlarm: "a longer main loop",
}

// AlarmCounts says how many kernels raise each alarm.
func AlarmCounts(outcomes compare.Outcomes) (lines []string) {
	if tally := runTally(outcomes); tally != "" {
		lines = append(lines, tally)
	}
	for alarm := compare.HazardAlarm; alarm < compare.Alarms; alarm++ {
		if n := outcomes.Raising(alarm); n > 0 {
			lines = append(lines, alarmWords[alarm]+" in "+plain.Count(n, "kernel"))
		}
	}
	return lines
}

func causeCounts(outcomes compare.Outcomes, most int) (lines []string) {
	for _, t := range outcomes.SharedThemes() {
		if len(t.Kernels) > 1 && len(lines) < most {
			lines = append(lines, `"`+t.Title+`" in `+plain.Count(len(t.Kernels), "kernel"))
		}
	}
	return lines
}

// mostIdentical is how many identical kernels a table lists unless it is unfolded.
const mostIdentical = 30

// kernelsText is the table of kernels, and a blank line.
func kernelsText(c *compare.Comparison, l Layout) string {
	t, left := kernelsTable(c, func(identical int) bool { return l.Unfold || identical <= mostIdentical })
	if len(c.Steps) == 1 && !l.Unfold {
		t.limit = l.Width
	}
	text := t.text(l.Colour)
	if left > 0 {
		text += l.Colour.paint(faint, fmt.Sprintf("(%s not listed; --unfold lists all)", plain.Count(left, "identical kernel"))) + "\n"
	}
	return text + "\n"
}

// overview returns the text that goes before the details of several kernels.
func overview(c *compare.Comparison, l Layout) string {
	text, most := kernelsText(c, l), compare.MainCauses
	if l.Unfold {
		most = math.MaxInt
	}
	for step, outcomes := range c.Steps {
		text += stepHeading(c, step, l.Colour) + "\n"
		findings := table{columns: make([]column, 1), indent: "  "}
		for _, line := range append(AlarmCounts(outcomes), causeCounts(outcomes, most)...) {
			findings.add(cells(line)...)
		}
		text += findings.text(l.Colour)
	}
	return text
}

// kernelsTable has a row for each kernel, and also returns how many identical ones
// it left out because list said so of their number.
func kernelsTable(c *compare.Comparison, list func(identical int) bool) (t *table, left int) {
	var identical []bool
	if len(c.Steps) == 1 {
		t, identical = stepTable(c.Steps[0])
	} else {
		t, identical = seriesTable(c)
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

func stepTable(outcomes compare.Outcomes) (t *table, identical []bool) {
	t = &table{columns: []column{
		{"verdict", words}, {"results", words}, {"kernel", names}, {"instructions", numbers}, {"changes", words}, {"first cause", words}, {"runs", numbers}, {"primitive", words},
	}}
	for _, o := range outcomes {
		runs, primitive := labelCells(o.Label())
		t.add(append([]cell{{o.Status.String(), statusStyle(o.Status)}, runCell(o.Run)}, cells(PairTitle(o.Pair), size(o), changes(o), gist(o), runs, primitive)...)...)
		identical = append(identical, o.Status == compare.Identical && !o.Renamed)
	}
	return t, identical
}

// labelCells gives what a log says of a kernel, if anything.
func labelCells(label *onednn.Label) (runs, primitive string) {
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
func size(o *compare.Outcome) string {
	before, after := o.Instructions[0], o.Instructions[1]
	switch {
	case before+after == 0:
		return ""
	case before == 0 || after == 0 || before == after:
		return strconv.Itoa(max(before, after))
	}
	return strconv.Itoa(before) + " -> " + strconv.Itoa(after)
}

// changes is "+3 -2 ~1 numerics": instructions added, removed and modified, and the alarming classes.
func changes(o *compare.Outcome) string {
	var parts []string
	for _, t := range [...]tally{{o.Added, "+"}, {o.Removed, "-"}, {o.Modified, "~"}} {
		if t.n > 0 {
			parts = append(parts, t.what+strconv.Itoa(t.n))
		}
	}
	return strings.Join(append(parts, Alarms(o)...), " ")
}

// gist is the one thing to say of a kernel in a table.
func gist(o *compare.Outcome) string {
	remarks := Remarks(o.Pair)
	switch {
	case o.Doubt != "":
		return "doubtful pairing"
	case len(remarks) > 0:
		return clipped(remarks[0], causeWidth)
	case o.Regenerated != nil:
		return "generated anew"
	case len(o.Causes) > 0:
		return clipped(headline(o.Causes[0]), causeWidth)
	}
	return ""
}

func seriesTable(c *compare.Comparison) (t *table, identical []bool) {
	outcomes := map[*compare.Pair]*compare.Outcome{}
	for _, o := range c.Outcomes() {
		outcomes[o.Pair] = o
	}
	t = &table{columns: []column{{"kernel", names}}}
	for step := range c.Steps {
		t.columns = append(t.columns, column{heading: "step " + strconv.Itoa(step+1)})
	}
	t.columns = append(t.columns, column{heading: "net"}, column{"runs", numbers}, column{"primitive", words})
	for n, track := range c.Tracks {
		row, same := make([]cell, 1, len(t.columns)), true
		for _, pair := range track {
			o := outcomes[pair]
			if o == nil {
				row = append(row, cell{})
				continue
			}
			row[0].text, same = PairTitle(o.Pair), same && o.Status == compare.Identical
			row = append(row, stepCell(o))
		}
		if row = append(row, cell{}); c.Net[n] != nil {
			row[len(row)-1] = stepCell(c.Net[n])
		}
		t.add(append(row, cells(labelCells(track.Kernel().Label))...)...)
		identical = append(identical, same)
	}
	return t, identical
}

func stepCell(o *compare.Outcome) cell {
	text := o.Status.String()
	if o.Status == compare.Identical {
		return cell{text, faint}
	}
	if o.Status == compare.Changed {
		text = plain.Squeezed(text + " " + changes(o) + " " + runCell(o.Run).text)
	}
	return cell{text, statusStyle(o.Status)}
}
