package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/report/page"
	"github.com/xeisa/xeisa/internal/textfile"
	"github.com/xeisa/xeisa/internal/trial"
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

With --run, the results of each changed pair are one of:

  proved       bit-identical for all buffer contents, at the launch's sizes and scalars
  same         bit-identical on the inputs that were tried
  differs      with the element, both values, and where the two runs part
  unknown      with the reason

Exit status: 0 identical or equivalent; 1 changed, or whatever --fail-on names; 2 trouble.`,
		Example: `  # two kernels
  xeisa diff before.bin after.bin
  # two folders of dumps, without the hunks
  xeisa diff --brief before/ after/
  # are the results the same?
  xeisa diff --run old.bin new.bin
  # which patch changed which kernel
  xeisa diff base/ patch1/ patch2/
  # a page to explore in a browser
  xeisa diff -f html -o report.html before/ after/
  # a gate and a comment in CI
  xeisa diff --fail-on spills,hazards,instructions=5% -f markdown -o comment.md old/ new/
  # the same gate, once a change has been reviewed
  xeisa diff --fail-on loop.instructions=5% --accept reviewed.json old/ new/`,
	}
	new(differ).define(cmd)
	return cmd
}

// differ is a run of diff.
type differ struct {
	session
	layout report.Layout
	gate   compare.Gate
	accept string
	titles []string // the patterns of -k, if they are titles from a report

	running         bool
	launch, witness string

	comparison *compare.Comparison
	several    bool // pairs
}

// How many lines of hunks a kernel gets unless unfolded: alone, and among others.
const linesAlone, linesAmongOthers = 400, 40

func (d *differ) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&d.gate, "fail-on", "exit 1 on any in `LIST`: "+strings.Join(compare.ConditionNames(), ", ")+", or a limit on a figure such as instructions=5%, loop.movs=0 or simd=-0 (default: changed)")
	flags.StringVar(&d.accept, "accept", "", "do not fail on what the reviewed JSON report in `FILE` holds")
	command.Offer(cmd, "fail-on", compare.ConditionNames()...)
	flags.BoolVar(&d.running, "run", false, "run each changed kernel on the CPU, and say whether the results are the same")
	flags.StringVar(&d.launch, "launch", "", "run on `LAUNCH`: a YAML file, a captured folder or a tree of them (default: each side's own, or guesses)")
	flags.StringVar(&d.witness, "witness", "", "where results differ, save a launch that shows it in `DIR`")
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
	d.takeTitles()
	d.running = d.running || d.launch != "" || d.witness != "" || d.gate.NeedsRun()
	if err := d.open(paths, catalog.Options{Related: true, Zebins: d.running}); err != nil || len(d.errs) > 0 {
		return err
	}
	d.comparison = compare.New(d.set.Inputs, d.gate)
	if err := cmp.Or(d.keepTitled(), d.readReviewed()); err != nil {
		return err
	}
	d.several = d.comparison.Size() > 1
	if err := d.prepareRunning(); err != nil {
		return err
	}
	d.chooseLayout()
	err := d.write(d.writeReport)
	d.noteSources(d.layout.ByLine)
	d.noteFailures()
	return command.Outcome(d.comparison.Fails(), err)
}

// prepareRunning takes one launch beside one pair to be for that pair, whatever their names.
func (d *differ) prepareRunning() (err error) {
	if !d.running {
		return nil
	}
	o := &trial.Options{Witness: d.witness}
	if d.comparison.Running = o; d.launch != "" {
		o.Launches, err = launch.List(d.launch)
	}
	if len(o.Launches) == 1 && !d.several {
		o.Launches[0].Forced = true
	}
	return err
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
		page.WriteDiff(w, c, slices.Collect(compareAll(d, func(p *report.Pair) page.Section { return page.Diff(p, d.layout) })))
	default:
		d.writeText(w)
	}
	return nil
}

// writeText tells of many kernels by cause, unless the user has asked for some of them, or for more.
func (d *differ) writeText(w *bufio.Writer) {
	type rendered struct {
		details  string
		examples []report.Example
	}
	c, l := d.comparison, d.layout
	var details []string
	var examples [][]report.Example
	for r := range compareAll(d, func(p *report.Pair) rendered { return rendered{p.Details(l, d.several), p.Examples()} }) {
		details, examples = append(details, r.details), append(examples, r.examples)
	}
	if c.Outcomes().Many() && len(d.patterns)+len(d.titles) == 0 && !l.Unfold && !l.Strict && !l.Brief && !l.ByLine {
		report.WriteByCause(w, c, examples, l)
	} else {
		report.WriteText(w, c, details, l)
	}
	report.WriteGate(w, c, l.Colour)
}

func (d *differ) readReviewed() error {
	if d.accept == "" {
		return nil
	}
	file, err := os.Open(d.accept)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(textfile.AsUTF8(file))
	if err != nil {
		return err
	}
	reviewed, err := compare.ReadReviewed(text)
	if err != nil {
		return fmt.Errorf("%s: %w", d.accept, err)
	}
	if reviewed.IsBrief() {
		d.note("warning: " + d.accept + " was written with --brief, so it accepts figures but no changes")
	}
	d.inputs = append(d.inputs, d.accept)
	d.comparison.Accept(reviewed)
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
			if d.fail(outcome.Err); outcome.Run != nil {
				d.fail(outcome.Run.Err)
			}
			done++
			if d.progress.show("comparing", done, d.comparison.Size()); !yield(rendered) {
				return
			}
		}
	}
}

// noteFailures says why the gate is shut, unless the report on the terminal has just done so.
func (d *differ) noteFailures() {
	if d.format != "text" || !d.toTerminal() {
		for _, line := range report.GateLines(d.comparison) {
			d.note(line)
		}
	}
}
