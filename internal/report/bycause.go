package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
)

// CausesWithExamples is how many causes of a summary have an example.
const CausesWithExamples = 8

// These keep a step of any size within two screens.
const (
	pageWidth       = 120
	causesNamed     = 20
	kernelsPerAlarm = 8
	alarmingKernels = 28
	kernelsPerList  = 6
	titleWidth      = 56
)

// digest writes the report of one step by cause.
type digest struct {
	*bufio.Writer
	colour   Colour
	width    int
	outcomes compare.Outcomes
	examples [][]Example
}

// WriteByCause writes the report of many kernels, given what Pair.Examples returned for each outcome.
func WriteByCause(w *bufio.Writer, c *compare.Comparison, examples [][]Example, l Layout) {
	if len(c.Steps) > 1 {
		w.WriteString(kernelsText(c, l))
	}
	for step, outcomes := range c.Steps {
		d := digest{w, l.Colour, min(cmp.Or(l.Width, pageWidth), pageWidth), outcomes, examples[:len(outcomes)]}
		d.width, examples = max(d.width, titleWidth+2*narrowestCut), examples[len(outcomes):]
		d.heading(c, step)
		d.causes()
		d.alarming()
		d.regenerated()
		d.others()
		w.WriteByte('\n')
	}
	w.WriteString(l.Colour.paint(faint, "-k NAME shows a kernel, --brief a row for each, --unfold everything") + "\n")
}

// line writes the user's text, cut to the page.
func (d *digest) line(s style, text string) {
	d.WriteString(d.colour.paint(s, clipped(plain.Text(text), d.width)) + "\n")
}

func (d *digest) section(title string) {
	d.WriteByte('\n')
	d.line(bold, title)
}

func (d *digest) heading(c *compare.Comparison, step int) {
	if width(stepHeading(c, step, false)) <= d.width {
		d.WriteString(stepHeading(c, step, d.colour) + "\n")
	} else {
		d.line(bold, "--- "+lastOf(plain.Text(c.Paths[step]), d.width-len("--- ")))
		d.line(bold, "+++ "+lastOf(plain.Text(c.Paths[step+1]), d.width-len("+++ ")))
		d.line(statusStyle(d.outcomes.Verdict()), d.outcomes.Verdict().String()+" ("+Tally(d.outcomes)+")")
	}
	for _, line := range AlarmCounts(d.outcomes) {
		d.line("", "  "+line)
	}
}

// lastOf shortens a path or a title from its start, as its end tells most.
func lastOf(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return "..." + string(runes[len(runes)-width+len("..."):])
	}
	return text
}

func shortTitle(o *compare.Outcome) string { return lastOf(plain.Text(PairTitle(o.Pair)), titleWidth) }

func (d *digest) causes() {
	themes := d.outcomes.SharedThemes()
	if len(themes) == 0 {
		return
	}
	d.section("causes, the commonest first")
	for n, t := range themes {
		if n == causesNamed {
			d.line(faint, fmt.Sprintf("  and %s, in at most %s each", plain.Count(len(themes)-n, "more cause"), plain.Count(len(t.Kernels), "kernel")))
			return
		}
		text := fmt.Sprintf("  %s in %s", t.Title, plain.Count(len(t.Kernels), "kernel"))
		if details := DetailTexts(t.Theme); len(details) > 0 {
			text += ": " + fitting(details, d.width-len(text)-len(": , 100 more"))
		}
		if d.line(cyan, text); n < CausesWithExamples && !t.IsRegeneration() {
			d.example(t)
		}
	}
}

// DetailTexts words the commonest forms of a cause: "21 x shr -> asr".
func DetailTexts(t *compare.Theme) (texts []string) {
	for _, detail := range t.Details {
		if detail.Text != "" {
			texts = append(texts, strconv.Itoa(detail.Count)+" x "+detail.Text)
		}
	}
	return texts
}

func (d *digest) example(t compare.SharedTheme) {
	const indent = "      "
	e := d.examples[t.Example][t.ExampleTheme]
	d.line(faint, indent+strings.TrimSuffix("@@ "+shortTitle(d.outcomes[t.Example])+" @@ "+e.Place, " "))
	for _, line := range e.lines[:min(len(e.lines), exampleLines)] {
		d.line(line.style, indent+line.text)
	}
}

// rows writes a title and a remark for each of some kernels.
func (d *digest) rows(outcomes compare.Outcomes, remark func(*compare.Outcome) string) {
	titles := 0
	for _, o := range outcomes {
		titles = max(titles, width(shortTitle(o)))
	}
	for _, o := range outcomes {
		d.line("", "  "+shortTitle(o)+strings.Repeat(" ", titles-width(shortTitle(o))+2)+remark(o))
	}
}

// alarming lists the first few kernels under each alarm, so that one alarm does not crowd out the next.
func (d *digest) alarming() {
	all := d.outcomes.Alarming()
	if len(all) == 0 {
		return
	}
	var shown, left compare.Outcomes
	listed := map[compare.Alarm]int{}
	for _, o := range all {
		if worst := o.Alarms()[0]; o.DuplicateOf == nil && listed[worst] < kernelsPerAlarm && len(shown) < alarmingKernels {
			shown = append(shown, o)
			listed[worst]++
		} else {
			left = append(left, o)
		}
	}
	d.section("kernels to look at, the worst first")
	d.rows(shown, func(o *compare.Outcome) string { return strings.Join(concerns(o), "; ") })
	if len(left) > 0 {
		var counts []tally
		for alarm := range compare.Alarms {
			counts = append(counts, tally{left.Raising(alarm), alarm.String()})
		}
		d.line(faint, fmt.Sprintf("  and %d more: %s", len(left), tallies(counts...)))
	}
}

// concerns words each of an outcome's alarms. Where there are several, the figures come without causes.
func concerns(o *compare.Outcome) (texts []string) {
	alarms := o.Alarms()
	for _, alarm := range alarms {
		if alarm == compare.NumericsAlarm && len(alarms) > 1 {
			texts = append(texts, alarm.String())
		} else {
			texts = append(texts, concern(o, alarm))
		}
	}
	return texts
}

func concern(o *compare.Outcome, alarm compare.Alarm) string {
	switch alarm {
	case compare.ResultAlarm:
		return answerText(o.Run) + ": " + o.Run.Difference.String()
	case compare.HazardAlarm:
		return "hazard: " + Why(compare.Failure{Outcome: o, Evidence: *o.Hazard})
	case compare.NumericsAlarm:
		if o.Regenerated != nil || o.FloatCause == nil {
			return "numerics: generated anew"
		}
		return "numerics: " + CauseLine(o.FloatCause)
	case compare.SpillAlarm:
		return moveText(*o.Spilling)
	case compare.SIMDAlarm:
		return moveText(*o.Narrowing)
	case compare.LoopAlarm:
		g := o.LoopGrowth
		if g.Work != 1 {
			return fmt.Sprintf("main loop %+.0f%% for the same work", 100*g.Share())
		}
		return fmt.Sprintf("main loop %s -> %s instructions", number(g.Before), number(g.After))
	}
	return alarm.String()
}

// regenerated compares the costs of the kernels that were generated anew, those that multiply most first.
func (d *digest) regenerated() {
	all := slices.DeleteFunc(slices.Clone(d.outcomes), func(o *compare.Outcome) bool { return o.Regenerated == nil })
	if len(all) == 0 {
		return
	}
	distinct := slices.DeleteFunc(slices.Clone(all), func(o *compare.Outcome) bool { return o.DuplicateOf != nil })
	slices.SortStableFunc(distinct, func(a, b *compare.Outcome) int {
		return cmp.Compare(b.Regenerated.Costs[1].MACs, a.Regenerated.Costs[1].MACs)
	})
	distinct = distinct[:min(len(distinct), kernelsPerList)]
	d.section(fmt.Sprintf("generated anew: the main loop, or else the kernel, per %d multiply-accumulates (* has none, so in all)", macUnit))
	d.rows(distinct, func(o *compare.Outcome) string {
		parts, perMAC := costText(o.Regenerated.Costs)
		if parts = parts[:min(len(parts), 2)]; !perMAC {
			parts[0] = "* " + parts[0]
		}
		return strings.Join(parts, ", ")
	})
	if rest := len(all) - len(distinct); rest > 0 {
		d.line(faint, fmt.Sprintf("  and %d more", rest))
	}
}

// others names the kernels that have no causes to speak for them.
func (d *digest) others() {
	var lines []string
	list := func(what string, test func(*compare.Outcome) bool) {
		var titles []string
		for _, o := range d.outcomes {
			if test(o) {
				titles = append(titles, shortTitle(o))
			}
		}
		if head := fmt.Sprintf("%d %s: ", len(titles), what); len(titles) > 0 {
			lines = append(lines, head+fitting(titles, d.width-len(head)-len(", 1000 more")))
		}
	}
	for _, status := range [...]compare.Status{compare.Unreadable, compare.Added, compare.Removed, compare.Equivalent} {
		list(status.String(), func(o *compare.Outcome) bool { return o.Status == status })
	}
	list("renamed", func(o *compare.Outcome) bool { return o.Renamed })
	list("doubtfully paired", func(o *compare.Outcome) bool { return o.Doubt != "" })
	if n := countFunc(d.outcomes, func(o *compare.Outcome) bool { return o.SameResults }); n > 0 {
		lines = append(lines, fmt.Sprintf("%d changed, but proved to give the same results", n))
	}
	if len(lines) > 0 {
		d.WriteByte('\n')
	}
	for _, line := range lines {
		d.line("", line)
	}
}
