package page

import (
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

// example is a short hunk that shows a cause.
type example struct {
	report.Example
	place string // empty for a change of the whole kernel
}

func examplesOf(p *report.Pair) (examples []example) {
	for _, e := range p.Examples() {
		shown := example{Example: e}
		switch {
		case e.Row == nil:
		case e.Row.B != diff.None:
			shown.place = "/" + place(1, p.B, e.Row.B)
		default:
			shown.place = "/" + place(0, p.A, e.Row.A)
		}
		examples = append(examples, shown)
	}
	return examples
}

// byCause sums up a step, whose first section has the number first. A click on a cause filters the table.
func (d *document) byCause(outcomes compare.Outcomes, sections []Section, first int) {
	d.write(`<ul class="findings"><li><b>%s</b></li>`, report.Tally(outcomes))
	for _, line := range report.AlarmCounts(outcomes) {
		d.write(`<li>%s</li>`, line)
	}
	d.write(`</ul>`)
	themes := outcomes.SharedThemes()
	if len(themes) == 0 {
		return
	}
	d.write(`<section class="by-cause"><h3>Causes <small>the commonest first; click one to list its kernels</small></h3><div>`)
	for n, t := range themes {
		var ids []string
		for _, kernel := range t.Kernels {
			ids = append(ids, sectionID(first+kernel))
		}
		details := strings.Join(report.DetailTexts(t.Theme), ", ")
		d.write("\n"+`<button class="shared-cause" data-kernels="%s"><span class="kernels">%s</span><b>%s</b><span class="about">%s</span>`,
			strings.Join(ids, " "), plain.Count(len(ids), "kernel"), t.Title, details)
		d.classes(t.Classes.Names())
		d.write(`</button>`)
		if n < report.CausesWithExamples && !t.IsRegeneration() {
			d.example(sections[t.Example].examples[t.ExampleTheme], sectionID(first+t.Example), report.PairTitle(outcomes[t.Example].Pair))
		}
	}
	d.write(`</div></section>`)
}

func (d *document) example(e example, id, title string) {
	d.write(`<div class="example"><a href="#%s">%s</a> %s`, id+e.place, title, e.Place)
	for _, line := range e.Lines() {
		d.write(`<code data-sign="%s">%s</code>`, line[:1], line)
	}
	d.write(`</div>`)
}
