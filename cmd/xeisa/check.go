package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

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

Exit status: 0 clean; 1 findings; 2 trouble.`,
		Example: `  # every kernel of a run
  xeisa check dumps/
  # findings for a script
  xeisa check --format json kernel.bin`,
	}
	new(checker).define(cmd)
	return cmd
}

// checker is a run of check.
type checker struct{ session }

// checked is what is kept of one kernel.
type checked struct {
	text    string
	report  hazard.Report
	warning string // of what could not be checked
	err     error
}

func (c *checker) define(cmd *cobra.Command) {
	c.defineOutput(cmd, "text", "json")
	c.defineInput(cmd)
	cmd.RunE = c.action(c.run)
}

func (c *checker) run(paths []string) error {
	if err := c.open(paths, catalog.Options{}); err != nil {
		return err
	}
	all := eachKernel(&c.session, "checking", c.check)
	if len(all) == 0 && len(c.errs) > 0 {
		return command.Trouble
	}
	var texts []string
	var totals report.CheckTotals
	for _, one := range all {
		texts = append(texts, one.text)
		totals.Add(&one.report)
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
	if c.format == "json" {
		one.text = string(side.CheckJSON(&r))
	} else {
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
