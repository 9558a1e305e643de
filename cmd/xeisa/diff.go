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
	gate   compare.Gate

	comparison *compare.Comparison
	several    bool // pairs
}

// How many lines of hunks a kernel gets unless unfolded: alone, and among others.
const linesAlone, linesAmongOthers = 400, 40

func (d *differ) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&d.gate, "fail-on", "exit 1 on any in `LIST`: changed (the default), any, numerics, hazards, spills, registers, none, or a limit on a figure's growth such as instructions=5% or movs=0")
	command.Offer(cmd, "fail-on", compare.ConditionNames()...)
	flags.BoolVar(&d.layout.Strict, "strict", false, "show what was set aside too")
	flags.BoolVar(&d.layout.Unfold, "unfold", false, "show every change, figure and kernel, however many are alike")
	flags.BoolVar(&d.layout.Brief, "brief", false, "show no hunks; of several kernels, only the table")
	flags.BoolVar(&d.layout.ByLine, "by-line", false, "in place of hunks, show which source lines gained instructions and spills")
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
	if d.layout.ByLine && d.format == "html" {
		return command.Usagef("--by-line is for text, markdown and json")
	}
	if err := d.open(paths, catalog.Options{Related: true}); err != nil || len(d.errs) > 0 {
		return err
	}
	d.comparison = compare.New(d.set.Inputs, d.gate)
	d.several = d.comparison.Size() > 1
	d.chooseLayout()
	err := d.write(d.writeReport)
	d.noteSources(d.layout.ByLine)
	d.noteFailures(d.comparison.Failures)
	return command.Outcome(d.comparison.Fails(), err)
}

// writeReport streams JSON, which is never folded. The other formats start
// with a summary, and so wait for the last kernel.
func (d *differ) writeReport(w *bufio.Writer) error {
	c, details := d.comparison, func(p *report.Pair) string { return p.Details(d.layout, d.several) }
	switch d.format {
	case "json":
		d.streaming()
		document := report.NewDocument(w)
		for object := range compareAll(d, func(p *report.Pair) []byte { return p.JSON(d.layout) }) {
			if err := document.Add(object); err != nil {
				return err
			}
		}
		report.CloseJSON(document, c)
	case "markdown":
		report.WriteMarkdown(w, c, slices.Collect(compareAll(d, details)))
	case "html":
		page.WriteDiff(w, c, slices.Collect(compareAll(d, func(p *report.Pair) []byte { return page.Diff(p, d.layout) })))
	default:
		report.WriteText(w, c, slices.Collect(compareAll(d, details)), d.layout)
	}
	return nil
}

func (d *differ) chooseLayout() {
	if d.layout.Colour = d.colour(); d.toTerminal() {
		d.layout.Width = command.Width(d.cmd.OutOrStdout())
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

// compareAll runs the comparison, and yields what render makes of each pair.
func compareAll[T any](d *differ, render func(*report.Pair) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		defer d.progress.clear()
		done := 0
		for outcome, rendered := range compare.Run(d.comparison, func(r *compare.Result) T { return render(report.NewPair(r, d.sources)) }) {
			d.fail(outcome.Err)
			done++
			if d.progress.show("comparing", done, d.comparison.Size()); !yield(rendered) {
				return
			}
		}
	}
}

// noteFailures says why the gate is shut.
func (d *differ) noteFailures(failures []compare.Failure) {
	const most = 10
	for n, f := range failures {
		if n == most {
			d.note("and " + plain.Count(len(failures)-n, "more failure"))
			return
		}
		d.note("fails on " + f.Condition + ": " + report.PairTitle(f.Outcome.Pair) + ": " + report.Why(f))
	}
}
