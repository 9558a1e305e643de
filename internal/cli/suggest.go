package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/pflag"
)

// Suggest returns the known word that word most likely stands for, or "".
func Suggest(word string, known []string) string {
	word = strings.ToLower(word)
	best, least := "", min(len(word)/3+2, len(word), 4)
	for _, k := range known {
		distance := levenshtein.Distance(word, k, nil)
		if len(word) > 1 && (strings.HasPrefix(k, word) || len(k) > 2 && strings.HasPrefix(word, k)) || sameLetters(word, k) {
			distance = min(distance, 1)
		}
		if distance < least {
			best, least = k, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	x, y := []byte(a), []byte(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}

// Unknown returns the error for a word that is none of the known ones. It
// suggests the nearest, or else lists them all.
func Unknown(kind, word string, known []string) error {
	if near := Suggest(word, known); near != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, word, near)
	}
	return fmt.Errorf("unknown %s %q; choose from %s", kind, word, strings.Join(known, ", "))
}

// Choice defines a flag whose value is one of choices, in any letter case.
// What *value holds is the default.
func Choice(flags *pflag.FlagSet, value *string, name, short, usage string, choices ...string) {
	flags.VarP(&choice{value, name, choices}, name, short, usage)
	Offer(flags, name, choices...)
}

// Offer names the words that shell completion proposes for a flag's value.
// Without it, the shell proposes files.
func Offer(flags *pflag.FlagSet, name string, words ...string) {
	flags.Lookup(name).Annotations = map[string][]string{offered: words}
}

const offered = "offered"

type choice struct {
	value   *string
	kind    string
	choices []string
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.choices, strings.ToLower(word)) {
		return Unknown(c.kind, word, c.choices)
	}
	*c.value = strings.ToLower(word)
	return nil
}
