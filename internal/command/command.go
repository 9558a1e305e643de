// Package command holds the conventions that our programs add to cobra: three
// exit codes, errors of one line, suggestions for mistyped words, and what a
// terminal can do.
package command

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xeisa/xeisa/internal/plain"
)

// Status is a process's exit code. A command that has said all there is to say
// returns Found or Trouble as its error. Any other error is printed, and is Trouble.
type Status int

// The exit codes of every command.
const (
	OK      Status = 0
	Found   Status = 1 // a change, a finding, an undecodable word
	Trouble Status = 2
)

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Outcome is what a command returns: err if there is one, or else Found if it found something.
func Outcome(found bool, err error) error {
	if err == nil && found {
		return Found
	}
	return err
}

// usageError is a mistake in a command line. It is printed with a pointer to the help.
type usageError struct{ error }

// Usagef returns the error for a mistake in a command line.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Notef writes one line to standard error, after the program's name.
func Notef(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrf("%s: %s\n", cmd.Root().Name(), plain.Text(fmt.Sprintf(format, args...)))
}

// Execute runs the command of a program that args name.
func Execute(root *cobra.Command, args []string) Status {
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for the process's own
	root.SetFlagErrorFunc(flagError)
	layOutHelp(root)
	if root.HasSubCommands() {
		addStandardCommands(root)
	}
	cmd, err := root.ExecuteC()
	if err == nil {
		return OK
	}
	if status, ok := err.(Status); ok {
		return status
	}
	if _, ok := errors.AsType[usageError](err); ok {
		Notef(cmd, "%v (see '%s --help')", err, cmd.CommandPath())
	} else if !isClosedPipe(err) { // a reader that has seen enough is not worth a word
		Notef(cmd, "%v", err)
	}
	return Trouble
}

// layOutHelp keeps commands and flags in the order of their definition, and
// wraps the flags' descriptions.
func layOutHelp(root *cobra.Command) {
	root.Flags().SortFlags = false
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "flagUsages .LocalFlags", 1))
}

func init() {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("flagUsages", func(flags *pflag.FlagSet) string {
		const width, saidOfEverySwitch = 100, "[=true|false]"
		return strings.ReplaceAll(flags.FlagUsagesWrapped(width), saidOfEverySwitch, strings.Repeat(" ", len(saidOfEverySwitch)))
	})
}

// addStandardCommands adds version, completion and help. A word that names no
// command, shell or topic is Trouble, where cobra would show the help and exit 0.
func addStandardCommands(root *cobra.Command) {
	root.Version = buildVersion()
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.Flags().Bool("version", false, "show the version")
	root.AddCommand(&cobra.Command{Use: "version", Hidden: true, Run: func(cmd *cobra.Command, _ []string) {
		fmt.Fprintln(cmd.OutOrStdout(), root.Name(), root.Version)
	}})
	root.InitDefaultHelpFlag()
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()

	root.Flags().SetInterspersed(false) // a mistyped command matters more than its flags
	root.Args = namesSubcommand(root, "command")
	root.RunE = func(*cobra.Command, []string) error {
		root.PrintErr(root.UsageString())
		return Trouble
	}
	help, _, _ := root.Find([]string{"help"})
	help.Args = root.Args
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = namesSubcommand(completion, "shell")
	completion.RunE = func(*cobra.Command, []string) error {
		return Usagef("name one shell: %s", strings.Join(subcommands(completion), ", "))
	}
}

// namesSubcommand accepts arguments unless the first is none of parent's commands.
func namesSubcommand(parent *cobra.Command, kind string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if found, _, _ := parent.Find(args[:1]); found != parent {
			return nil
		}
		if _, err := os.Stat(args[0]); err == nil {
			return Usagef("a %s must come before %q: one of %s", kind, args[0], strings.Join(subcommands(parent), ", "))
		}
		return usageError{plain.Unknown(kind, args[0], subcommands(parent))}
	}
}

func subcommands(parent *cobra.Command) (names []string) {
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			names = append(names, cmd.Name())
		}
	}
	return names
}
