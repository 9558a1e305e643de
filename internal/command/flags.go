package command

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xeisa/xeisa/internal/plain"
)

// Choice defines a flag whose value is one of choices, in any letter case.
// What *value holds is the default.
func Choice(cmd *cobra.Command, value *string, name, short, usage string, choices ...string) {
	cmd.Flags().VarP(&choice{value, name, choices}, name, short, usage)
	Offer(cmd, name, choices...)
}

// Offer names the words that shell completion proposes for a flag's value.
// Without it, the shell proposes files.
func Offer(cmd *cobra.Command, flag string, words ...string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // there is no such flag
	}
}

type choice struct {
	value   *string
	kind    string
	choices []string
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.choices, strings.ToLower(word)) {
		return plain.Unknown(c.kind, word, c.choices)
	}
	*c.value = strings.ToLower(word)
	return nil
}

// flagError rewords pflag's errors, and suggests a flag for one that is unknown.
func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return Usagef("--%s: %v", invalid.GetFlag().Name, invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near := plain.Suggest(unknown.GetSpecifiedName(), names); near != "" {
			return Usagef("unknown flag --%s; did you mean --%s?", unknown.GetSpecifiedName(), near)
		}
	}
	return usageError{err}
}
