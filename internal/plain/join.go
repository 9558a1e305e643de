package plain

import (
	"strconv"
	"strings"
)

// Squeezed returns text without its columns: one blank between words, and none around them.
func Squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// Numbers writes a size or an id, such as 16x4.
func Numbers(numbers []int, between string) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, between)
}
