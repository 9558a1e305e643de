package main

import (
	"bufio"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/report/page"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [flags] BEFORE AFTER [LATER...]",
		Short: "say what really changed between kernels, folders or a patch series",
		Long: `Compare kernels by what they compute. Each pair is one of:

  identical    the same code but for filler
  equivalent   proved to differ only in registers, order, safe waits, compaction and layout
  changed      anything else, shown by its causes

A path is a raw dump, a binary, a folder, or - for standard input. Kernels are paired by name and
content. With more than two paths, each is compared with the one before it.

Exit status: 0 identical or equivalent; 1 changed, or whatever --fail-on names; 2 trouble.`,
		Example: `  # two kernels
  xeisa diff before.bin after.bin
  # two folders of dumps, without the hunks
  xeisa diff --brief before/ after/
  # which patch changed which kernel
  xeisa diff base/ patch1/ patch2/
  # a page to explore in a browser
  xeisa diff -f html -o report.html before/ after/
  # a gate and a comment in CI
  xeisa diff --fail-on spills,hazards,instructions=5% -f markdown -o comment.md old/ new/`,
	}
	new(differ).define(cmd)
	return cmd
}

// differ is a run of diff.
type differ struct {
	session
	layout report.Layout
	gate   gate

	series   *compare.Series
	pairs    int // of all steps
	inFolder bool
	outcome  report.Comparison
}

// How many lines of hunks a kernel gets unless unfolded: alone, and among others.
const linesAlone, linesAmongOthers = 400, 40

func (d *differ) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&d.gate, "fail-on", "exit 1 on any in `LIST`: changed (the default), any, numerics, hazards, spills, registers, none, or a limit on a figure's growth such as instructions=5% or movs=0")
	command.Offer(cmd, "fail-on", conditionNames()...)
	flags.BoolVar(&d.layout.Strict, "strict", false, "show what was set aside too")
	flags.BoolVar(&d.layout.Unfold, "unfold", false, "show every change, figure and kernel, however many are alike")
	flags.BoolVar(&d.layout.Brief, "brief", false, "show no hunks; of several kernels, only the table")
	flags.IntVarP(&d.layout.Context, "context", "U", 2, "show `N` unchanged instructions around a change")
	d.defineOutput(cmd, "text", "json", "markdown", "html")
	d.defineInput(cmd)
	cmd.RunE = d.action(d.run)
}

func (d *differ) run(paths []string) error {
	if len(paths) < 2 {
		return command.Usagef("name two files or folders to compare")
	}
	if d.layout.Context < 0 {
		return command.Usagef("--context cannot be negative")
	}
	if err := d.open(paths, catalog.Options{Related: true}); err != nil || len(d.errs) > 0 {
		return err
	}
	d.series = compare.MatchSeries(d.set.Inputs)
	d.pairs = len(slices.Concat(d.series.Steps...))
	d.outcome = report.Comparison{Paths: paths, Tracks: d.series.Tracks}
	d.chooseLayout()
	err := d.write(d.writeReport)
	d.noteSources(false)
	d.noteFailures(d.outcome.Failures)
	if len(d.gate) == 0 {
		return command.Outcome(report.Verdict(d.outcome.Entries()) == compare.Changed, err)
	}
	return command.Outcome(len(d.outcome.Failures) > 0, err)
}

// writeReport streams JSON, which is never folded. The other formats start
// with a summary, and so wait for the last kernel.
func (d *differ) writeReport(w *bufio.Writer) error {
	c := &d.outcome
	switch d.format {
	case "json":
		d.streaming()
		document := report.NewDocument(w)
		for object := range compareAll(d, func(p *report.Pair, step int) []byte { return p.JSON(step, d.layout) }) {
			if err := document.Add(object); err != nil {
				return err
			}
		}
		c.CloseJSON(document)
	case "markdown":
		c.WriteMarkdown(w, slices.Collect(compareAll(d, d.details)))
	case "html":
		page.WriteDiff(w, c, slices.Collect(compareAll(d, func(p *report.Pair, _ int) []byte { return page.Diff(p, d.layout) })))
	default:
		c.WriteText(w, slices.Collect(compareAll(d, d.details)), d.layout)
	}
	return nil
}

func (d *differ) chooseLayout() {
	d.inFolder = slices.ContainsFunc(d.set.Inputs, func(in *catalog.Input) bool { return in.Folder })
	if d.layout.Colour = d.colour(); d.toTerminal() {
		d.layout.Width = command.Width(d.cmd.OutOrStdout())
	}
	switch {
	case d.format == "markdown" && (d.pairs > 1 || !d.layout.Unfold):
		d.layout.MaxLines = report.CommentLines
	case d.format == "markdown":
		d.layout.MaxLines = 4 * report.CommentLines
	case d.layout.Unfold || d.layout.Strict:
	case d.pairs > 1:
		d.layout.MaxLines = linesAmongOthers
	default:
		d.layout.MaxLines = linesAlone
	}
}

// details is a pair's text, or nothing if its row in the table says all.
func (d *differ) details(p *report.Pair, _ int) string {
	saysAll := d.layout.Brief || p.Pairing.DuplicateOf != nil || p.Status == compare.Identical && (!d.layout.Strict || p.Result.SetAside.Filler == 0)
	if d.pairs > 1 && saysAll {
		return ""
	}
	return p.Text(d.layout)
}

// compareAll compares and renders the pairs on all cores. It yields what
// render makes of each, in order, and fills the outcome in.
func compareAll[T any](d *differ, render func(p *report.Pair, step int) T) iter.Seq[T] {
	type compared struct {
		entry    *report.Entry
		failures []report.Failure
		rendered T
	}
	return func(yield func(T) bool) {
		defer d.progress.clear()
		c, done := &d.outcome, 0
		c.Steps = make([][]*report.Entry, len(d.series.Steps))
		for step, pairs := range d.series.Steps {
			for one := range compare.Each(pairs, func(r *compare.Result) compared {
				p := report.NewPair(r, d.inFolder, d.sources)
				return compared{p.Keep(), d.gate.failures(p), render(p, step)}
			}) {
				c.Steps[step], c.Failures = append(c.Steps[step], one.entry), append(c.Failures, one.failures...)
				d.fail(one.entry.Err)
				done++
				if d.progress.show("comparing", done, d.pairs); !yield(one.rendered) {
					return
				}
			}
		}
	}
}

// noteFailures says why the gate is shut.
func (d *differ) noteFailures(failures []report.Failure) {
	const most = 10
	for n, f := range failures {
		if n == most {
			d.note("and " + plain.Count(len(failures)-n, "more failure"))
			return
		}
		d.note("fails on " + f.Condition + ": " + f.Kernel + ": " + f.Why)
	}
}
