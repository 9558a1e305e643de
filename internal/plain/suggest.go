package plain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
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
