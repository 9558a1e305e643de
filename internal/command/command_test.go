package command

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func greeter() *cobra.Command {
	format := "text"
	greet := &cobra.Command{Use: "greet NAME", Short: "say hello", Example: "tool greet you"}
	Choice(greet, &format, "format", "f", "the `FORM`: text or json", "text", "json")
	loud := greet.Flags().Bool("loud", false, "shout")
	greet.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("nobody\x1b[2J")
		}
		fmt.Fprintln(cmd.OutOrStdout(), format, *loud, args)
		return Found
	}
	root := &cobra.Command{Use: "tool"}
	root.AddCommand(greet)
	return root
}

func run(line string, more ...string) (status Status, stdout, stderr string) {
	var out, errs strings.Builder
	root := greeter()
	root.SetOut(&out)
	root.SetErr(&errs)
	status = Execute(root, append(strings.Fields(line), more...))
	return status, out.String(), errs.String()
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		line   string
		status Status
		want   string // on standard error for Trouble, else on standard output
	}{
		{"greet a --loud -f JSON -", Found, "json true [a -]"},
		{"greet", Trouble, `tool: nobody\x1b[2J`},
		{"", Trouble, "Commands:"},
		{"--help", OK, "greet       say"},
		{"help greet", OK, "tool greet you"},
		{"--help greet", OK, "tool greet you"},
		{"help gret", Trouble, `did you mean "greet"?`},
		{"version", OK, "tool devel (go"},
		{"gret --loud", Trouble, `did you mean "greet"?`},
		{"completion bash", OK, "__start_tool"},
		{"completion zsh", OK, "#compdef tool"},
		{"completion fish", OK, "complete -c tool"},
		{"greet -h", OK, "--loud                shout"},
		{"--version", OK, "tool devel (go"},
		{"gret", Trouble, `did you mean "greet"? (see 'tool --help')`},
		{"xyzzy", Trouble, "choose from greet, completion"},
		{". greet", Trouble, "a command must come before"},
		{"greet --luod", Trouble, "did you mean --loud? (see 'tool greet --help')"},
		{"greet -x", Trouble, "unknown shorthand flag"},
		{"greet --format", Trouble, "needs an argument"},
		{"greet --format jsno", Trouble, `--format: unknown format "jsno"; did you mean "json"?`},
		{"completion", Trouble, "name one shell"},
		{"completion bsah", Trouble, `did you mean "bash"?`},
	} {
		status, got, other := run(c.line)
		if c.status == Trouble {
			got, other = other, got
		}
		if status != c.status || !strings.Contains(got, c.want) || other != "" {
			t.Errorf("%q: status %d, %q and %q; want %d, %q", c.line, status, got, other, c.status, c.want)
		}
	}
}

// TestCompletion asks what the scripts of all shells ask.
func TestCompletion(t *testing.T) {
	const orFiles, noFiles = ":0", ":4"
	for words, want := range map[string]string{
		"gr": "greet " + noFiles, "greet --lo": "--loud " + noFiles, "greet fi": orFiles, "completion z": "zsh " + noFiles,
		"greet -f ": "text json " + noFiles, "greet --format=": "text json " + noFiles,
	} {
		_, out, _ := run(cobra.ShellCompNoDescRequestCmd, strings.Split(words, " ")...)
		if got := strings.Join(strings.Fields(out), " "); got != want {
			t.Errorf("%q completes to %q, want %q", words, got, want)
		}
	}
}
