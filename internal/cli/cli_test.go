package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func greeter() *Program {
	return &Program{Name: "tool", Summary: "A tool.", Commands: []Command{{
		Name: "greet", Args: "NAME", Summary: "say 'hello' [politely]",
		Examples: []Example{{"greet you", "greet the reader"}},
		Exits:    [2]string{"greeted", "ignored"},
		Define: func(flags *pflag.FlagSet) Action {
			format := "text"
			Choice(flags, &format, "format", "f", "the `FORM`: it's text or json", "text", "json")
			loud := flags.Bool("loud", false, "shout")
			return func(env *Env, args []string) (Status, error) {
				if len(args) == 0 {
					return Trouble, errors.New("nobody\x1b[2J")
				}
				fmt.Fprintln(env.Stdout, format, *loud, args)
				return Found, nil
			}
		},
	}}}
}

func run(line string) (status Status, stdout, stderr string) {
	var out, errs strings.Builder
	status = greeter().Run(Env{Stdout: &out, Stderr: &errs}, strings.Fields(line))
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
		{"greet -h", OK, "0 greeted; 1 ignored; 2 trouble"},
		{"--version", OK, "tool devel (go"},
		{"gret", Trouble, `did you mean "greet"? (see 'tool --help')`},
		{"xyzzy", Trouble, "choose from greet, completion"},
		{"--loud greet", Trouble, "a command must come before"},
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

func TestSuggest(t *testing.T) {
	known := []string{"dis", "diff", "stats", "xe2", "xehpc", "pvc"}
	for word, want := range map[string]string{
		"dfif": "diff", "disassemble": "dis", "STAT": "stats", "xe-2": "xe2", "pcv": "pvc", "x": "", "": "", "banana": "",
	} {
		if got := Suggest(word, known); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

// inShell runs a shell on its own completion script and then on more.
func inShell(t *testing.T, shell, before, after string) string {
	t.Helper()
	if _, err := exec.LookPath(shell); err != nil {
		t.Skipf("no %s: %v", shell, err)
	}
	_, script, _ := run("completion " + shell)
	out, err := exec.Command(shell, "-c", before+"\n"+script+after).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestBashCompletion(t *testing.T) {
	for words, want := range map[string]string{
		"gr": "greet", "greet --lo": "--loud", "greet -f ''": "text json", "greet --format = j": "json", "greet fi": "", "completion z": "zsh",
	} {
		got := inShell(t, "bash", "", "COMP_WORDS=(tool "+words+"); COMP_CWORD=$((${#COMP_WORDS[@]}-1)); _tool; echo ${COMPREPLY[@]}")
		if got != want {
			t.Errorf("%s completes to %q, want %q", words, got, want)
		}
	}
}

func TestFishCompletion(t *testing.T) {
	if got := inShell(t, "fish", "", "complete -C 'tool greet --format j'"); !strings.HasPrefix(got, "json") {
		t.Errorf("got %q, want json", got)
	}
}

func TestZshCompletion(t *testing.T) {
	got := inShell(t, "zsh", `compdef() {}; _arguments() { print -rl -- "$@" }`, "words=(tool greet -); CURRENT=3; _tool")
	if want := `--format=[the FORM\: it's text or json]:value:(text json)`; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}
