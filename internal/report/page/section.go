package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/stats"
)

// A Section is one pair's part of the page.
type Section struct {
	html     []byte
	examples []example // one for each of its themes
}

// Diff returns a pair's section of the page. An added or removed kernel is
// listed. Identical and duplicate pairs have their code only if unfolded.
func Diff(p *report.Pair, l report.Layout) Section {
	withCode, side := !l.Brief && (l.Unfold || !p.NothingNew(l.Strict)), cmp.Or(p.B, p.A)
	var m markup
	m.pairHeading(p)
	m.write(`<div class="overview">`)
	m.facts(p, withCode)
	switch {
	case p.Diff != nil && p.Status != compare.Identical:
		m.causes(p, withCode)
		m.movedFigures(p)
	case p.Diff == nil && side != nil:
		m.allFigures(side)
	}
	m.write(`</div>`)
	switch {
	case withCode && p.Diff != nil:
		m.data(kernelData{describeSides(p), describeRows(p, l.View)})
	case withCode && side != nil:
		m.data(kernelData{Sides: []sideData{describeSide(side)}})
	}
	return Section{m.Bytes(), examplesOf(p)}
}

// Listing returns a kernel's section of the page. It takes a side, the error
// that kept the kernel from being read, or both for a kernel read in part.
func Listing(title string, s *report.Side, err error) []byte {
	var m markup
	m.write(`<summary>`)
	if err != nil {
		m.badge(compare.Unreadable.String())
	}
	m.write(`<b>%s</b><span class="about">%s</span></summary>`, title, about(s))
	if err != nil {
		m.write(`<p class="trouble">%s</p>`, err.Error())
	}
	if s != nil {
		m.write(`<div class="overview">`)
		m.allFigures(s)
		m.write(`</div>`)
		m.data(kernelData{Sides: []sideData{describeSide(s)}})
	}
	return m.Bytes()
}

func about(s *report.Side) string {
	if s == nil {
		return ""
	}
	parts := []string{s.Kernel.PlatformName(), plain.Count(int(s.Stats().Value(stats.Instructions)), "instruction")}
	if label := s.Kernel.Label; label != nil {
		parts = append(parts, label.String())
	}
	return strings.Join(parts, " · ")
}

func (m *markup) counts(o *compare.Outcome) {
	m.write(`<span class="counts" title="%s">`, report.Verdict(o))
	for _, c := range [...]struct {
		n          int
		kind, sign string
	}{{o.Added, "added", "+"}, {o.Removed, "removed", "−"}, {o.Modified, "modified", "~"}} {
		if c.n > 0 {
			m.write(`<span class="%s">%s%s</span>`, c.kind, c.sign, strconv.Itoa(c.n))
		}
	}
	m.write(`</span>`)
}

// facts writes the summary, less the topics that have a column of their own.
func (m *markup) facts(p *report.Pair, withCode bool) {
	facts := p.Summary(false)
	if n := slices.IndexFunc(facts, func(f report.Fact) bool { return f.Topic == "run" }); n >= 0 {
		m.runResult(p, facts[n].Lines, withCode)
	}
	m.write(`<section class="facts"><h3>Summary</h3><dl><dt>verdict</dt><dd>%s</dd>`, report.Verdict(&p.Outcome))
	if p.A != nil && p.B != nil {
		m.write(`<dt>platform</dt><dd>%s</dd>`, transition(p.A.Kernel.PlatformName(), p.B.Kernel.PlatformName()))
	}
	for _, fact := range facts {
		if fact.Topic == "causes" || fact.Topic == "figures" || fact.Topic == "run" {
			continue
		}
		look := ""
		if fact.Topic == "error" || fact.Topic == "numerics" && p.Diff.Numerics == diff.NumericsChanged {
			look = "alarm"
		}
		m.write(`<dt>%s</dt><dd class="%s">%s</dd>`, fact.Topic, look, strings.Join(fact.Lines, "; "))
	}
	m.write(`</dl></section>`)
}

func transition(before, after string) string {
	if before == after {
		return after
	}
	return before + " → " + after
}

// causes writes each cause with the rows that a click on it goes through.
func (m *markup) causes(p *report.Pair, withCode bool) {
	if len(p.Causes) == 0 {
		return
	}
	rowOf := map[int32]string{}
	for r, row := range p.Diff.Rows {
		if row.Change != diff.None && withCode {
			rowOf[row.Change] = strconv.Itoa(r)
		}
	}
	m.write(`<section class="causes"><h3>Causes</h3><div>`)
	for _, cause := range p.Causes {
		var rows []string
		for _, change := range cause.Changes {
			if row, ok := rowOf[change]; ok {
				rows = append(rows, row)
			}
		}
		end := template(`</div>`)
		if len(rows) > 0 {
			m.write(`<button class="cause" title="Go there" data-rows="%s">`, strings.Join(rows, " "))
			end = `</button>`
		} else {
			m.write(`<div class="cause">`)
		}
		m.write(`<code>%s×</code><span class="what">%s</span>`, strconv.Itoa(cause.Count), report.CauseText(cause))
		m.classes(cause.Classes.Names())
		if len(rows) > 1 {
			m.write(`<span class="again">each in turn ›</span>`)
		}
		m.write(end)
	}
	m.write(`</div></section>`)
}
