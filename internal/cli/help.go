package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

const helpWidth = 100

// version is set for a release with
// -ldflags "-X github.com/xeisa/xeisa/internal/cli.version=v1.2.3".
var version string

// Version describes this build: its release or commit, and its toolchain.
func Version() string {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	if v == "" || v == "(devel)" {
		v = "devel"
	}
	return fmt.Sprintf("%s (%s %s/%s)", v, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func (p *Program) help() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\nUsage: %s COMMAND [flags] ...\n\nCommands:\n", p.Summary, p.Name)
	for _, c := range p.commands() {
		fmt.Fprintf(&b, "  %-12s%s\n", c.Name, c.Summary)
	}
	writeExamples(&b, p.Name, p.Examples)
	fmt.Fprintf(&b, "\n'%[1]s COMMAND --help' shows a command's flags, and '%[1]s --version' the version.\n", p.Name)
	return b.String()
}

func (c Command) help(program string, flags *pflag.FlagSet) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: %s %s [flags] %s\n\n", program, c.Name, c.Args)
	about := c.About
	if about == "" {
		about = c.Summary
	}
	fmt.Fprintf(&b, "%s\n\nFlags:\n%s", strings.TrimSpace(about), flagUsages(flags))
	writeExamples(&b, program, c.Examples)
	if c.Exits[OK] != "" {
		fmt.Fprintf(&b, "\nExit status: 0 %s", c.Exits[OK])
		if c.Exits[Found] != "" {
			fmt.Fprintf(&b, "; 1 %s", c.Exits[Found])
		}
		b.WriteString("; 2 trouble.\n")
	}
	return b.String()
}

// flagUsages blanks out what pflag says of every switch.
func flagUsages(flags *pflag.FlagSet) string {
	const optionalValue = "[=true|false]"
	return strings.ReplaceAll(flags.FlagUsagesWrapped(helpWidth), optionalValue, strings.Repeat(" ", len(optionalValue)))
}

func writeExamples(b *strings.Builder, program string, examples []Example) {
	if len(examples) > 0 {
		b.WriteString("\nExamples:\n")
	}
	for _, e := range examples {
		fmt.Fprintf(b, "  # %s\n  %s %s\n", e.Purpose, program, e.Line)
	}
}
