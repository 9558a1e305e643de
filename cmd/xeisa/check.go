package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/advice"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] PATH...",
		Short: "find missing scoreboard waits",
		Long: `Find read-after-write (RAW), write-after-write (WAW) and write-after-read (WAR) dependencies that no
token wait or in-order distance covers, across blocks and around loops.

Exit status: 0 clean; 1 findings; 2 trouble. Advice does not alter it.`,
		Example: `  # every kernel of a run
  xeisa check dumps/
  # also what is legal, but slow or suspect
  xeisa check --advice kernel.bin
  # findings for a script
  xeisa check --format json kernel.bin`,
	}
	new(checker).define(cmd)
	return cmd
}

// checker is a run of check.
type checker struct {
	session
	advise, unfold bool
	several        bool // kernels
}

// checked is what is kept of one kernel.
type checked struct {
	text    string
	report  hazard.Report
	advised bool
	warning string // of what could not be checked
	err     error
}

func (c *checker) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.advise, "advice", false, "also point out needless waits, reused tokens, unwritten reads and unread results")
	cmd.Flags().BoolVar(&c.unfold, "unfold", false, "show all advice, and not only the first of each kind")
	c.defineOutput(cmd, "text", "json")
	c.defineInput(cmd)
	cmd.RunE = c.action(c.run)
}

func (c *checker) run(paths []string) error {
	if err := c.open(paths, catalog.Options{}); err != nil {
		return err
	}
	c.several = len(c.kernels()) > 1
	all := eachKernel(&c.session, "checking", c.check)
	if len(all) == 0 && len(c.errs) > 0 {
		return command.Trouble
	}
	var texts []string
	var totals report.CheckTotals
	for _, one := range all {
		texts = append(texts, one.text)
		if totals.Add(&one.report); one.advised {
			totals.KernelsWithAdvice++
		}
		if c.fail(one.err); one.warning != "" {
			c.note(one.warning)
		}
	}
	return command.Outcome(totals.Findings > 0, c.write(func(w *bufio.Writer) error {
		if c.format == "json" {
			report.WriteDocument(w, texts, c.errs)
		} else {
			report.WriteCheckText(w, texts, totals)
		}
		return nil
	}))
}

func (c *checker) check(side *report.Side) checked {
	r, k := hazard.Analyze(side.Graph), side.Kernel
	one := checked{report: hazard.Report{Findings: r.Findings, Notes: r.Notes}}
	var all []advice.Advice
	if c.advise {
		all = advice.For(side.Graph)
	}
	switch one.advised = len(all) > 0; {
	case c.format == "json":
		one.text = string(side.CheckJSON(&r, c.advise, all))
	case c.advise:
		one.text = side.CheckText(&r, c.colour()) + side.AdviceText(all, c.unfold, c.several, c.colour())
	default:
		one.text = side.CheckText(&r, c.colour())
	}
	if r.Incomplete {
		one.err = fmt.Errorf("%s: %s: the bound on work was reached, so not all of it is checked", k.Where(), k.Name)
	}
	if n := countUndecodable(side.Graph.Kernel); n > 0 {
		one.warning = fmt.Sprintf("warning: %s: %s: %s not checked", k.Where(), k.Name, plain.Count(n, "undecodable word"))
	} else if opaque := side.Graph.Opaque; len(opaque) > 0 {
		one.warning = fmt.Sprintf("warning: %s: %s: paths from %#x may be unchecked: %s", k.Where(), k.Name, side.Graph.Code[opaque[0].At].PC, opaque[0].Why)
	}
	return one
}
