package page

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/report"
)

// The table of kernels has their headings for rows. assets/script/table.js sorts
// and filters them by each cell's key, which is higher for worse news and 0 for none.

// tableHead writes the filters and the headings of the columns.
func (d *document) tableHead(outcomes compare.Outcomes) {
	var verdicts, answers []string
	for _, n := range outcomes.WorstFirst() {
		o := outcomes[n]
		if verdicts = append(verdicts, o.Status.String()); o.Run != nil {
			answers = append(answers, o.Run.Answer.String())
		}
	}
	slices.Sort(answers)
	d.write(`<form class="filters" autocomplete="off"><input type="search" name="name" placeholder="Filter by name" aria-label="Filter by name">`)
	d.choice("verdict", "Any verdict", slices.Compact(verdicts))
	d.choice("run", "Any run result", slices.Compact(answers))
	for _, box := range [...][2]string{{"numerics", "numerics changed"}, {"spills", "spills moved"}, {"loop", "main loop moved"}} {
		d.write(`<label><input type="checkbox" name="%s"> %s</label>`, box[0], box[1])
	}
	d.write(`<span class="shown" role="status"></span></form><div class="columns">`)
	for _, column := range [...][2]string{
		{"verdict", "Verdict"}, {"name", "Kernel"}, {"run", "Run"}, {"numerics", "Numerics"}, {"spills", "Spills"}, {"loop", "Main loop"}, {"changes", "Changes"},
	} {
		d.write(`<button data-column="%s" title="Sort by this">%s</button>`, column[0], column[1])
	}
	d.write(`</div>`)
}

func (d *document) choice(column, all string, values []string) {
	if len(values) == 0 {
		return
	}
	d.write(`<select name="%s" aria-label="%s"><option value="">%s</option>`, column, column, all)
	for _, value := range values {
		d.write(`<option>%s</option>`, value)
	}
	d.write(`</select>`)
}

// pairHeading is the line that a collapsed kernel shows, and so its row in the table.
func (m *markup) pairHeading(p *report.Pair) {
	o := &p.Outcome
	about := report.Remarks(o.Pair)
	if len(o.Causes) > 0 {
		about = append(about, report.CauseLine(o.Causes[0]))
	}
	if label := o.Label(); label != nil {
		about = append(about, label.String())
	}
	m.write(`<summary>`)
	m.badgeCell("verdict", int(o.Status), o.Status.String())
	m.write(`<b data-column="name">%s</b><span class="about">%s</span>`, report.PairTitle(o.Pair), strings.Join(about, " · "))
	m.classes(report.Alarms(o))
	if o.Run != nil {
		m.badgeCell("run", int(o.Run.Answer), o.Run.Answer.String())
	} else {
		m.measure("run", 0, "", false)
	}
	m.measures(p)
	m.write(`<span data-column="changes" data-key="%s">`, strconv.Itoa(o.Added+o.Removed+o.Modified))
	m.counts(o)
	m.write(`</span></summary>`)
}

func (m *markup) badgeCell(column string, key int, text string) {
	m.write(`<span class="badge %s" data-column="%s" data-key="%s">%s</span>`, text, column, strconv.Itoa(key), text)
}

// measures writes the cells of numerics, spills and the main loop.
func (m *markup) measures(p *report.Pair) {
	if p.Classes&diff.ClassNumerics != 0 {
		m.measure("numerics", 1, "changed", true)
	} else {
		m.measure("numerics", 0, "", false)
	}
	spills := ""
	if p.Spills != [2]int{} {
		spills = transition(strconv.Itoa(p.Spills[0]), strconv.Itoa(p.Spills[1]))
	}
	m.measure("spills", float64(p.Spills[1]-p.Spills[0]), spills, p.Spilling != nil)
	if g := p.MainLoopChange(); g != nil && g.Share() != 0 {
		m.measure("loop", g.Share(), growth(g.Before*g.Work, g.After), p.LoopGrowth != nil)
	} else {
		m.measure("loop", 0, "", false)
	}
}

func (m *markup) measure(column string, key float64, text string, isAlarm bool) {
	look := "measure"
	if isAlarm {
		look += " alarm"
	}
	m.write(`<span class="%s" data-column="%s" data-key="%s">%s</span>`, look, column, fmt.Sprintf("%.6g", key), text)
}
