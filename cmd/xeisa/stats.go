package main

import (
	"bufio"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/report"
)

func statsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats [flags] PATH...",
		Short: "count what kernels and their loops contain",
		Long: `Show a kernel's figures beside those of its loops, or a table of many kernels with the heaviest
arithmetic first. Every figure is static, and is marked as counted, metadata or heuristic.

Exit status: 0 counted; 2 trouble.`,
		Example: `  # one kernel and its loops
  xeisa stats kernel.bin
  # a folder, with the kernels that spill first
  xeisa stats --sort spills,instructions dumps/
  # instructions and spills for each source line
  xeisa stats --by-line --source-path src program.bin`,
	}
	new(counter).define(cmd)
	return cmd
}

// counter is a run of stats.
type counter struct {
	session
	sortBy         []string
	byLine, unfold bool
}

// counted is what is kept of one kernel.
type counted struct {
	rank compare.Rank
	row  report.StatsRow
	text string
}

func (c *counter) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&c.sortBy, "sort", nil, "order kernels by `KEYS`: name, or figures such as instructions, spills or peak_live, the largest first")
	command.Offer(cmd, "sort", append(compare.FigureKeys(), "name")...)
	flags.BoolVar(&c.byLine, "by-line", false, "count instructions and spills by source line, or by heuristic region for ngen's kernels")
	flags.BoolVar(&c.unfold, "unfold", false, "show all figures of every kernel and loop")
	c.defineOutput(cmd, "text", "json")
	c.defineInput(cmd)
	cmd.RunE = c.action(c.run)
}

func (c *counter) run(paths []string) error {
	order, err := compare.ParseOrder(c.sortBy)
	if err != nil {
		return command.Usagef("--sort: %v", err)
	}
	if err := c.open(paths, catalog.Options{}); err != nil {
		return err
	}
	titles, colour := c.titles(), c.colour()
	detailed := c.unfold || c.byLine || len(c.kernels()) == 1 || len(paths) == 1 && !c.set.Inputs[0].Folder
	all := eachKernel(&c.session, "counting", func(side *report.Side) counted {
		one := counted{rank: order.Rank(titles[side.Kernel], side.Stats()), row: side.StatsRow(titles[side.Kernel], order.Metrics)}
		switch {
		case c.format == "json":
			one.text = string(side.StatsJSON(c.byLine))
		case c.byLine:
			one.text = side.StatsHeading(colour) + side.LinesText(colour)
		case detailed:
			one.text = side.StatsHeading(colour) + side.StatsText(c.unfold, colour)
		}
		return one
	})
	c.noteSources(c.byLine)
	if len(all) == 0 && len(c.errs) > 0 {
		return command.Trouble
	}
	if len(c.sortBy) > 0 || c.format == "text" && !c.byLine {
		slices.SortStableFunc(all, func(a, b counted) int { return a.rank.Compare(b.rank) })
	}
	return c.write(func(w *bufio.Writer) error {
		c.writeAll(w, all, order)
		return nil
	})
}

func (c *counter) writeAll(w *bufio.Writer, all []counted, order compare.Order) {
	var rows []report.StatsRow
	var texts []string
	for _, one := range all {
		if rows = append(rows, one.row); one.text != "" {
			texts = append(texts, one.text)
		}
	}
	if c.format == "json" {
		report.WriteDocument(w, texts, c.errs)
		return
	}
	if len(rows) > 1 && !c.byLine {
		texts = slices.Insert(texts, 0, report.StatsTable(rows, order.Metrics, c.colour()))
	}
	w.WriteString(strings.Join(texts, "\n"))
}

// titles names each kernel, with its input's path where there are several.
func (c *counter) titles() map[*catalog.Kernel]string {
	titles, several := map[*catalog.Kernel]string{}, len(c.set.Inputs) > 1
	for _, in := range c.set.Inputs {
		dir := in.Path
		if !in.Folder {
			dir = filepath.Dir(dir)
		}
		for _, k := range in.Kernels {
			if titles[k] = report.Title(k, in.Folder || several); several {
				titles[k] = path.Join(filepath.ToSlash(dir), titles[k])
			}
		}
	}
	return titles
}
