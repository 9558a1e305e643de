// Package cli is what xeisa and xefuzz share of a command line: dispatch,
// help, version, shell completion, and suggestions for mistyped words.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/xeisa/xeisa/internal/plain"
)

// Status is a process's exit code.
type Status int

// The exit codes of every command.
const (
	OK      Status = 0
	Found   Status = 1 // a change, a finding, an undecodable word
	Trouble Status = 2
)

// Program is an executable with several commands.
type Program struct {
	Name     string
	Summary  string
	Commands []Command
	Examples []Example
}

// Command is one verb of a program.
type Command struct {
	Name     string
	Args     string // as the usage line shows them
	Summary  string // one line, for the list of commands
	About    string // paragraphs for the command's own help
	Examples []Example
	Exits    [2]string // what OK and Found mean; the second may be empty
	// Define declares the command's flags and returns what runs once they are parsed.
	Define func(flags *pflag.FlagSet) Action
}

// Action runs a command on its arguments. An error is printed and makes the
// status Trouble.
type Action func(env *Env, args []string) (Status, error)

// Example is a command line, without the program's name, and what it is for.
type Example struct{ Line, Purpose string }

// Env is the process as a command sees it.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	program string
}

// Notef writes one line to standard error, after the program's name.
func (e *Env) Notef(format string, args ...any) {
	fmt.Fprintf(e.Stderr, "%s: %s\n", e.program, plain.Text(fmt.Sprintf(format, args...)))
}

// UsageError is a mistake in a command line. It is printed with a pointer to the help.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// Main runs the program on the process's arguments and exits.
func (p *Program) Main() {
	os.Exit(int(p.Run(Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, os.Args[1:])))
}

// Run runs the command that args name.
func (p *Program) Run(env Env, args []string) Status {
	env.program = p.Name
	if len(args) == 0 {
		io.WriteString(env.Stderr, p.help())
		return Trouble
	}
	status, err := p.dispatch(&env, args[0], args[1:])
	if err == nil {
		return status
	}
	if isClosedPipe(err) {
		return Trouble // the reader has seen enough, which is not worth a word
	}
	if _, ok := errors.AsType[UsageError](err); ok {
		topic := p.Name
		if c, err := p.command(args[0]); err == nil {
			topic += " " + c.Name
		}
		env.Notef("%v (see '%s --help')", err, topic)
	} else {
		env.Notef("%v", err)
	}
	return Trouble
}

func (p *Program) dispatch(env *Env, name string, args []string) (Status, error) {
	switch name {
	case "help", "-h", "--help":
		if len(args) == 0 || args[0] == "help" {
			return say(env, p.help())
		}
		name, args = args[0], []string{"--help"}
	case "version", "--version":
		return say(env, p.Name+" "+Version()+"\n")
	}
	c, err := p.command(name)
	if err != nil {
		return Trouble, err
	}
	flags, action := c.flags()
	if err := flags.Parse(args); err != nil {
		return Trouble, flagError(flags, err)
	}
	if help, _ := flags.GetBool("help"); help {
		return say(env, c.help(p.Name, flags))
	}
	return action(env, flags.Args())
}

func say(env *Env, text string) (Status, error) {
	_, err := io.WriteString(env.Stdout, text)
	return OK, err
}

func (p *Program) commands() []Command {
	return append(p.Commands[:len(p.Commands):len(p.Commands)], p.completion())
}

func (p *Program) command(name string) (Command, error) {
	var names []string
	for _, c := range p.commands() {
		if c.Name == name {
			return c, nil
		}
		names = append(names, c.Name)
	}
	if _, err := os.Stat(name); err == nil || strings.HasPrefix(name, "-") {
		return Command{}, Usagef("a command must come before %q: one of %s", name, strings.Join(names, ", "))
	}
	return Command{}, Usagef("%v", Unknown("command", name, names))
}

func (c Command) flags() (*pflag.FlagSet, Action) {
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	action := c.Define(flags)
	flags.BoolP("help", "h", false, "show this help")
	return flags, action
}

func flagError(flags *pflag.FlagSet, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return Usagef("--%s: %v", invalid.GetFlag().Name, invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near := Suggest(unknown.GetSpecifiedName(), names); near != "" {
			return Usagef("unknown flag --%s; did you mean --%s?", unknown.GetSpecifiedName(), near)
		}
	}
	return UsageError(err.Error())
}
