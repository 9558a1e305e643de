package main

import (
	"bufio"
	"slices"

	"github.com/spf13/pflag"

	"github.com/xeisa/xeisa/internal/cli"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/load"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/report/page"
)

func diffCommand() cli.Command {
	return cli.Command{
		Name:    "diff",
		Args:    "BEFORE AFTER [LATER...]",
		Summary: "say what really changed between kernels, folders or a patch series",
		About: `Compare kernels by what they compute. Each pair is one of:

  identical    the same code but for filler
  equivalent   proved to differ only in registers, order, safe waits, compaction and layout
  changed      anything else, shown by its causes

A path is a raw dump, a binary, a folder, or - for standard input. Kernels are paired by name and
content. With more than two paths, each is compared with the one before it.`,
		Examples: []cli.Example{
			{Line: "diff before.bin after.bin", Purpose: "two kernels"},
			{Line: "diff --brief before/ after/", Purpose: "two folders of dumps, without the hunks"},
			{Line: "diff base/ patch1/ patch2/", Purpose: "which patch changed which kernel"},
			{Line: "diff -f html -o report.html before/ after/", Purpose: "a page to explore in a browser"},
			{Line: "diff --fail-on spills,hazards,instructions=5% -f markdown -o comment.md old/ new/", Purpose: "a gate and a comment in CI"},
		},
		Exits:  [2]string{"identical or equivalent", "changed, or whatever --fail-on names"},
		Define: new(differ).define,
	}
}

// differ is a run of diff.
type differ struct {
	session
	layout   report.Layout
	gate     gate
	inFolder bool
	several  bool
}

// How many lines of hunks a kernel gets unless unfolded: alone, and among others.
const linesAlone, linesAmongOthers = 400, 40

func (d *differ) define(flags *pflag.FlagSet) cli.Action {
	flags.Var(&d.gate, "fail-on", "exit 1 on any in `LIST`: changed (the default), any, numerics, hazards, spills, registers, none, or a limit on a figure's growth such as instructions=5% or movs=0")
	cli.Offer(flags, "fail-on", conditionNames()...)
	flags.BoolVar(&d.layout.Strict, "strict", false, "show what was set aside too")
	flags.BoolVar(&d.layout.Unfold, "unfold", false, "show every change, figure and kernel, however many are alike")
	flags.BoolVar(&d.layout.Brief, "brief", false, "show no hunks; of several kernels, only the table")
	flags.IntVarP(&d.layout.Context, "context", "U", 2, "show `N` unchanged instructions around a change")
	d.defineOutput(flags, "text", "json", "markdown", "html")
	d.defineInput(flags)
	return d.action(d.run)
}

func (d *differ) run(paths []string) (cli.Status, error) {
	if len(paths) < 2 {
		return cli.Trouble, cli.Usagef("name two files or folders to compare")
	}
	if d.layout.Context < 0 {
		return cli.Trouble, cli.Usagef("--context cannot be negative")
	}
	if err := d.open(paths, load.Options{Related: true}); err != nil || len(d.errs) > 0 {
		return cli.Trouble, err
	}
	series := compare.MatchSeries(d.set.Inputs)
	d.chooseLayout(len(slices.Concat(series.Steps...)))
	c := &report.Comparison{Paths: paths, Tracks: series.Tracks}
	var err error
	switch d.format {
	case "json":
		err = writeComparison(d, c, series, func(p *report.Pair, step int) []byte { return p.JSON(step, d.layout) }, c.WriteJSON)
	case "markdown":
		err = writeComparison(d, c, series, d.details, c.WriteMarkdown)
	case "html":
		err = writeComparison(d, c, series, func(p *report.Pair, _ int) []byte { return page.Diff(p, d.layout) },
			func(w *bufio.Writer, sections [][]byte) { page.WriteDiff(w, c, sections) })
	default:
		err = writeComparison(d, c, series, d.details, func(w *bufio.Writer, details []string) { c.WriteText(w, details, d.layout) })
	}
	d.noteSources(false)
	d.noteFailures(c.Failures)
	if len(d.gate) == 0 {
		return statusIf(report.Verdict(c.Entries()) == compare.Changed), err
	}
	return statusIf(len(c.Failures) > 0), err
}

func (d *differ) chooseLayout(pairs int) {
	d.several = pairs > 1
	d.inFolder = slices.ContainsFunc(d.set.Inputs, func(in *load.Input) bool { return in.Folder })
	if d.layout.Colour = d.colour(); d.toTerminal() {
		d.layout.Width = cli.Width(d.env.Stdout)
	}
	switch {
	case d.format == "markdown" && (d.several || !d.layout.Unfold):
		d.layout.MaxLines = report.CommentLines
	case d.format == "markdown":
		d.layout.MaxLines = 4 * report.CommentLines
	case d.layout.Unfold || d.layout.Strict:
	case d.several:
		d.layout.MaxLines = linesAmongOthers
	default:
		d.layout.MaxLines = linesAlone
	}
}

// details is a pair's text, or nothing if its row in the table says all.
func (d *differ) details(p *report.Pair, _ int) string {
	saysAll := d.layout.Brief || p.Pairing.DuplicateOf != nil || p.Status == compare.Identical && (!d.layout.Strict || p.Result.SetAside.Filler == 0)
	if d.several && saysAll {
		return ""
	}
	return p.Text(d.layout)
}

// compared is what is kept of one comparison.
type compared[T any] struct {
	entry    report.Entry
	failures []report.Failure
	rendered T
}

// writeComparison compares and renders every pair on all cores, fills c in,
// and then has write put the parts together.
func writeComparison[T any](d *differ, c *report.Comparison, series *compare.Series, render func(p *report.Pair, step int) T, write func(*bufio.Writer, []T)) error {
	var parts []T
	total := len(slices.Concat(series.Steps...))
	for step, pairs := range series.Steps {
		var entries []*report.Entry
		for one := range compare.Each(pairs, func(r *compare.Result) compared[T] {
			p := report.NewPair(r, d.inFolder, d.sources)
			return compared[T]{p.Entry, d.gate.failures(p), render(p, step)}
		}) {
			entries, parts, c.Failures = append(entries, &one.entry), append(parts, one.rendered), append(c.Failures, one.failures...)
			d.fail(one.entry.Err)
			d.progress.show("comparing", len(parts), total)
		}
		c.Steps = append(c.Steps, entries)
	}
	return d.write(func(w *bufio.Writer) error {
		write(w, parts)
		return nil
	})
}

// noteFailures says why the gate is shut.
func (d *differ) noteFailures(failures []report.Failure) {
	const most = 10
	for n, f := range failures {
		if n == most {
			d.note("and " + report.Count(len(failures)-n, "more failure"))
			return
		}
		d.note("fails on " + f.Condition + ": " + f.Kernel + ": " + f.Why)
	}
}
