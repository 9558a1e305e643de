package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/stats"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] LAUNCH [KERNEL]",
		Short: "run a kernel on the CPU, and check it",
		Long: `Execute one launch without a GPU. LAUNCH is a folder that the OpenCL Intercept Layer captured, or a YAML file.
KERNEL replaces its program; raw code or a listing replaces only the code.

Exit status: 0 no finding, and the results are as expected; 1 findings or other results; 2 trouble.`,
		Example: `  # replay a captured launch, and compare with what the GPU left
  xeisa run Replay/Enqueue_12_gemm_kernel/
  # try a patched dump on it, and keep the results
  xeisa run --save out/ Replay/Enqueue_12_gemm_kernel/ patched.bin
  # follow the thread of one work-item
  xeisa run --trace --item 17 launch.yaml`,
	}
	new(runner).define(cmd)
	return cmd
}

// runner is a run of run.
type runner struct {
	session
	name, save, elements string
	checks               []string
	maxSteps             int64
	tolerance            float64
	trace, verbose       bool
	item                 []int
}

func (r *runner) define(cmd *cobra.Command) {
	r.defineOutput(cmd, "text", "json")
	r.defineSources(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&r.name, "kernel", "k", "", "run the kernel with this `NAME` (default: the launch's)")
	flags.StringVar(&r.save, "save", "", "write each buffer to `DIR`/arg<N>.bin")
	flags.StringSliceVar(&r.checks, "checks", []string{"all"}, "a `LIST` of "+strings.Join(observe.CheckNames, ", ")+"; or all, or none")
	command.Offer(cmd, "checks", checkWords()...)
	flags.Int64Var(&r.maxSteps, "max-steps", emulator.DefaultMaxSteps, "stop after `N` instructions, over all threads")
	flags.Float64Var(&r.tolerance, "tolerance", 0, "compare floats as numbers, to within the fraction `X` of the expected value or of 1 (default: compare bits)")
	command.Choice(cmd, &r.elements, "type", "", "compare buffers as elements of this `TYPE`, such as half (default: as declared)", launch.TypeNames()...)
	flags.BoolVar(&r.trace, "trace", false, "print each instruction of one thread, with its values")
	flags.IntSliceVar(&r.item, "item", nil, "trace the thread of the work-item with this global `ID`, as X,Y,Z (default: the first)")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "show every finding, loop and block")
	cmd.RunE = r.action(r.run)
}

func checkWords() []string { return append([]string{"all", "none"}, observe.CheckNames...) }

func (r *runner) options() (o emulator.Options, how launch.Comparison, err error) {
	for _, word := range r.checks {
		switch i := slices.Index(observe.CheckNames, strings.Replace(word, "ized", "ised", 1)); {
		case i >= 0:
			o.Checks |= 1 << i
		case word == "all":
			o.Checks = observe.AllChecks
		case word != "none":
			return o, how, command.Usagef("--checks: %v", plain.Unknown("check", word, checkWords()))
		}
	}
	if r.cmd.Flags().Changed("tolerance") {
		how.Tolerance = &r.tolerance
	}
	if r.elements != "" {
		how.Type, err = launch.TypeNamed(r.elements)
	}
	switch o.MaxSteps = r.maxSteps; {
	case r.maxSteps < 1:
		err = command.Usagef("--max-steps needs a number above 0")
	case !(r.tolerance >= 0):
		err = command.Usagef("--tolerance needs a number that is not negative")
	case len(r.item) > 3:
		err = command.Usagef("--item has at most three numbers")
	}
	o.Progress = func(groups, of int) { r.progress.show("work-groups run:", groups, of) }
	return o, how, err
}

func (r *runner) run(args []string) error {
	if len(args) < 1 || len(args) > 2 {
		return command.Usagef("name a launch, and after it at most one kernel")
	}
	options, how, err := r.options()
	if err != nil {
		return err
	}
	l, err := launch.Read(args[0])
	if err != nil {
		return err
	}
	found, k, err := l.Kernel(launch.Choice{Path: strings.Join(args[1:], ""), Name: r.name, Platform: r.platform.Platform})
	if err != nil {
		return err
	}
	for _, warning := range l.Warnings {
		r.note(warning)
	}
	d, err := driver.New(k, l.Launch)
	if err != nil {
		return fmt.Errorf("%s: %s: %w", l.Path, k.Name, err)
	}
	r.inputs, r.sources = l.Files, report.NewSources(append(r.dirs, filepath.Dir(found.Path), l.Path)...)
	run := &report.Run{Side: report.NewSide(found, flow.Build(d.Linked), r.sources), Launch: l.Path, Dispatch: d, Checks: options.Checks}
	err = r.write(func(w *bufio.Writer) error {
		if err := r.execute(run, options, w); err != nil {
			w.Flush() // a trace is most wanted when the run fails
			return err
		}
		run.Agreements, run.Profile = l.Compare(run.Buffers, d.Info, how), stats.ProfileOf(run.Graph, run.Counts.Executed)
		if r.format == "json" {
			report.WriteDocument(w, []string{string(run.JSON())}, nil)
		} else {
			w.WriteString(run.Text(r.verbose, r.colour()))
		}
		return nil
	})
	if err != nil {
		return err
	}
	differs := slices.ContainsFunc(run.Agreements, func(a launch.Agreement) bool { return a.Differing > 0 })
	return command.Outcome(differs || len(run.Findings) > 0, r.saveBuffers(run.Buffers))
}

// execute sets the run's Result. A trace goes to output, unless that is JSON.
func (r *runner) execute(run *report.Run, options emulator.Options, output io.Writer) (err error) {
	if r.trace || r.item != nil {
		trace := &observe.Trace{To: output, Item: run.Dispatch.Offset}
		if copy(trace.Item[:], r.item); !run.Dispatch.Has(trace.Item) {
			return fmt.Errorf("%s: has no work-item %v", run.Launch, r.item)
		}
		if r.format == "json" {
			trace.To = r.cmd.ErrOrStderr()
		}
		options.Observers, options.Progress = []machine.Observer{trace}, nil
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	run.Result, err = emulator.Run(ctx, run.Dispatch, options)
	r.progress.clear()
	if err == nil {
		return nil
	}
	text := err.Error()
	if fault, ok := errors.AsType[*machine.Fault](err); ok {
		text = run.Explain(fault)
	}
	switch {
	case ctx.Err() != nil:
		text = "interrupted, so there are no results"
	case errors.Is(err, machine.ErrSteps):
		text += fmt.Sprintf("; if it is meant to run that long, raise --max-steps from %d", r.maxSteps)
	}
	return fmt.Errorf("%s: %s: %s", run.Launch, run.Kernel.Name, text)
}

func (r *runner) saveBuffers(buffers [][]byte) error {
	if r.save == "" {
		return nil
	}
	if err := os.MkdirAll(r.save, 0o777); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	for i, buffer := range buffers {
		if buffer == nil {
			continue
		}
		err := writeTo(filepath.Join(r.save, fmt.Sprintf("arg%d.bin", i)), nil, r.inputs, func(w *bufio.Writer) error {
			_, err := w.Write(buffer)
			return err
		})
		if err != nil {
			return errors.New(strings.Replace(err.Error(), "give -o", "give --save", 1))
		}
	}
	return nil
}
