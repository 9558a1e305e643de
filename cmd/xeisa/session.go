package main

import (
	"bufio"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

// session is one run of a command: the flags that all commands share, and
// what has gone wrong so far.
type session struct {
	platform             platformFlag
	patterns, logs, dirs []string
	format, output, when string
	quiet                bool

	cmd      *cobra.Command
	progress progress
	set      *catalog.Set
	inputs   []string // files that were read beside the set
	sources  *report.Sources
	errs     []error
}

// definePlatformAndOutput declares the flags that every command has.
func (s *session) definePlatformAndOutput(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.VarP(&s.platform, "platform", "p", "the `NAME` of the hardware: "+strings.Join(arch.PlatformNames()[:arch.Count], ", ")+", a product such as a770, pvc or bmg, or a PCI device id such as 0xe20b (default: worked out)")
	command.Offer(cmd, "platform", arch.PlatformNames()...)
	flags.StringVarP(&s.output, "output", "o", "", "write to `FILE`, whole or not at all")
	flags.BoolVarP(&s.quiet, "quiet", "q", false, "leave out notes and progress; keep warnings and errors")
}

// defineOutput declares the flags of the commands that write reports. The first format is the default.
func (s *session) defineOutput(cmd *cobra.Command, formats ...string) {
	s.definePlatformAndOutput(cmd)
	s.format, s.when = formats[0], "auto"
	command.Choice(cmd, &s.format, "format", "f", "the `FORMAT` of the output: "+strings.Join(formats, ", "), formats...)
	command.Choice(cmd, &s.when, "color", "", "`WHEN` to use colour: always, never, or auto for a terminal without NO_COLOR", "auto", "always", "never")
}

func (s *session) defineKernel(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&s.patterns, "kernel", "k", nil, "take only kernels whose name or file matches `PATTERN`, with * and ?; may be repeated")
}

// defineInput declares the flags of the commands that read kernels.
func (s *session) defineInput(cmd *cobra.Command) {
	s.defineKernel(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&s.logs, "log", nil, "label dumps from the ONEDNN_VERBOSE log in `FILE`; give one, or one for each input (default: found beside the dumps)")
	s.defineSources(cmd)
}

func (s *session) defineSources(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&s.dirs, "source-path", nil, "look for moved source files in `DIR`; may be repeated")
}

// action makes a command's RunE of run. Whatever went wrong on the way
// makes the status Trouble.
func (s *session) action(run func(args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s.cmd, s.sources = cmd, report.NewSources(s.dirs...)
		if !s.quiet && command.IsTerminal(cmd.ErrOrStderr()) {
			s.progress = progress{terminal: cmd.ErrOrStderr(), due: time.Now().Add(progressDelay)}
		}
		err := run(args)
		s.progress.clear()
		if (err == nil || err == command.Found) && len(s.errs) > 0 {
			return command.Trouble
		}
		return err
	}
}

func (s *session) note(text string) {
	if !s.quiet || strings.HasPrefix(text, "warning: ") {
		s.progress.clear()
		command.Notef(s.cmd, "%s", text)
	}
}

// fail reports trouble that does not stop the rest of the work.
func (s *session) fail(err error) {
	if err != nil {
		s.progress.clear()
		command.Notef(s.cmd, "%v", err)
		s.errs = append(s.errs, err)
	}
}

func (s *session) noteSources(asked bool) {
	for _, note := range s.sources.Notes(asked) {
		s.note(note)
	}
}

// open reads the inputs, and reports those that cannot be used.
func (s *session) open(paths []string, options catalog.Options) error {
	if len(paths) == 0 {
		return command.Usagef("name a file or a folder, or - for standard input")
	}
	options.Platform, options.Patterns, options.Logs, options.Stdin = s.platform.Platform, s.patterns, s.logs, s.cmd.InOrStdin()
	options.AllLogs = s.output != ""
	options.Progress = func(done, total int) { s.progress.show("reading", done, total) }
	set, err := catalog.Open(paths, options)
	if err != nil {
		return err
	}
	s.set = set
	for _, in := range set.Inputs {
		s.fail(in.Err)
	}
	if len(s.errs) == 0 || !options.Related {
		for _, note := range set.Notes {
			s.note(note)
		}
	}
	return nil
}

// kernels returns the kernels of all inputs, without the compilers' placeholders.
func (s *session) kernels() []*catalog.Kernel {
	return slices.DeleteFunc(s.set.Kernels(), func(k *catalog.Kernel) bool { return k.Stub })
}

// eachKernel decodes every kernel on all cores, and returns in order what use
// makes of those that can be read.
func eachKernel[T any](s *session, verb string, use func(*report.Side) T) []T {
	type outcome struct {
		value T
		err   error
	}
	var values []T
	kernels, done := s.kernels(), 0
	for o := range parallel.Map(kernels, func(k *catalog.Kernel) outcome {
		decoded, err := k.Decode()
		if err != nil {
			return outcome{err: err}
		}
		return outcome{value: use(report.NewSide(k, flow.Build(decoded), s.sources))}
	}) {
		if s.fail(o.err); o.err == nil {
			values = append(values, o.value)
		}
		done++
		s.progress.show(verb, done, len(kernels))
	}
	return values
}

func (s *session) toTerminal() bool {
	return (s.output == "" || s.output == "-") && command.IsTerminal(s.cmd.OutOrStdout())
}

func (s *session) colour() report.Colour {
	return s.format == "text" && report.Colour(s.when == "always" || s.when == "auto" && s.toTerminal() && os.Getenv("NO_COLOR") == "")
}

// write gives its argument the output.
func (s *session) write(write func(*bufio.Writer) error) error {
	inputs := slices.Concat(s.logs, s.inputs)
	if s.set != nil {
		inputs = append(s.set.Files(), inputs...)
	}
	s.progress.clear()
	return writeTo(s.output, s.cmd.OutOrStdout(), inputs, func(w *bufio.Writer) error {
		// Source files are found only on the way.
		if err := write(w); err != nil || !s.sources.HasRead(s.output) {
			return err
		}
		return errOverwrite(s.output)
	})
}

// streaming says that output comes as the work goes on. On a terminal that
// shows progress itself, and a count would garble it.
func (s *session) streaming() {
	if s.toTerminal() {
		s.progress.terminal = nil
	}
}

// platformFlag is the value of -p.
type platformFlag struct{ decode.Platform }

func (p *platformFlag) Type() string { return "string" }

func (p *platformFlag) String() string {
	if p.Platform == 0 {
		return ""
	}
	return p.Platform.String()
}

func (p *platformFlag) Set(name string) (err error) {
	p.Platform, err = arch.ParsePlatform(name)
	if _, unknown := errors.AsType[*arch.UnknownPlatformError](err); !unknown {
		return err
	}
	names := arch.PlatformNames()
	if plain.Suggest(name, names) == "" {
		names = names[:len(arch.Platforms())]
	}
	return plain.Unknown("platform", name, names)
}
