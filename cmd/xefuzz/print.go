package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/space"
)

// printer writes results, and keeps the first error.
type printer struct {
	w     io.Writer
	match campaign.Match
	err   error
}

func newPrinter(w io.Writer, m campaign.Match) *printer { return &printer{w: w, match: m} }

func (p *printer) line(format string, args ...any) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.w, plain.Text(fmt.Sprintf(format, args...)))
	}
}

// labelled prints a line of a disagreement, aligned with the others.
func (p *printer) labelled(label, text string) {
	p.line("  %-*s  %s", max(len(p.match.Subject.Name), len(p.match.Reference.Name)), label, text)
}

func (p *printer) trial(title string, t *campaign.Trial) {
	const mostFields = 4
	p.line("%s", title)
	p.labelled("word", t.Word.String())
	if t.Dispute == campaign.NoRoundTrip || t.Dispute == campaign.OtherAssembly {
		p.labelled("line", t.Subject.Text)
	}
	p.labelled(p.match.Subject.Name, describe(t, t.Subject))
	p.labelled(p.match.Reference.Name, describe(t, t.Reference))
	for _, d := range t.Differences[:min(mostFields, len(t.Differences))] {
		p.labelled("field", d.String())
	}
	p.line("")
}

func describe(t *campaign.Trial, r campaign.Reading) string {
	switch {
	case t.Dispute == campaign.OtherLoadStore:
		return r.LoadStore
	case t.Dispute == campaign.NoRoundTrip || t.Dispute == campaign.OtherAssembly:
		return strings.TrimSpace(r.Assembled + " " + r.Lost)
	case r.Text == "":
		return string(r.Verdict)
	case r.Verdict == campaign.Accepted:
		return r.Text
	}
	return string(r.Verdict) + ": " + r.Text
}

func (p *printer) summary(c *campaign.Campaign, r *campaign.Result) {
	p.line("%s against %s, seed %d, shard %v", c.Subject.Name, c.Reference.Name, c.Seed, c.Shard)
	p.table(tallyRows(r.Tallies, c.Allowances()))
	for _, t := range r.Tallies {
		p.unreached(t)
	}
	p.line("")
	if len(r.Findings) == 0 {
		p.line("no findings")
		return
	}
	p.line("%s", plain.Count(len(r.Findings), "finding"))
	for _, f := range r.Findings {
		p.line("  %s (%s)", f.Title(), plain.Count(f.Count, "word"))
	}
}

// tallyRows has a row for each figure and a column for each platform.
func tallyRows(tallies []*campaign.Tally, allowances []*campaign.Allowance) [][]string {
	var rows [][]string
	add := func(label string, cell func(*campaign.Tally) string) {
		row := []string{label}
		for _, t := range tallies {
			row = append(row, cell(t))
		}
		rows = append(rows, row)
	}
	add("", func(t *campaign.Tally) string { return t.Platform.String() })
	add("words", func(t *campaign.Tally) string { return fmt.Sprint(t.Words) })
	add("accepted", func(t *campaign.Tally) string { return fmt.Sprint(t.Accepted) })
	add("disagreed", func(t *campaign.Tally) string { return fmt.Sprint(t.Failed) })
	for _, a := range allowances {
		add("allowed: "+a.Name, func(t *campaign.Tally) string { return fmt.Sprint(t.Allowed[a.Name]) })
	}
	for kind := range space.GoalKinds {
		add("coverage: "+kind.String(), func(t *campaign.Tally) string {
			reached, all := t.Coverage.Count(kind)
			return fmt.Sprintf("%d/%d", reached, all)
		})
	}
	return rows
}

func (p *printer) table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	columns.Flush()
	for line := range strings.Lines(text.String()) {
		p.line("  %s", strings.TrimRight(line, "\n"))
	}
}

func (p *printer) unreached(t *campaign.Tally) {
	const shown = 5
	missing := t.Coverage.Missing()
	var names []string
	for _, goal := range missing[:min(shown, len(missing))] {
		names = append(names, goal.Name())
	}
	if len(missing) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(missing)-shown))
	}
	if len(names) > 0 {
		p.line("  not reached on %v: %s", t.Platform, strings.Join(names, "; "))
	}
}
