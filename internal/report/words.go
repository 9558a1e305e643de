package report

import (
	"strconv"
	"strings"
)

// Hex is an offset as reports show it.
func Hex(pc uint32) string { return "0x" + strconv.FormatUint(uint64(pc), 16) }

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func signed(n int) string {
	if n < 0 {
		return strconv.Itoa(n)
	}
	return "+" + strconv.Itoa(n)
}

// tally is a count of something that needs no plural.
type tally struct {
	n    int
	what string
}

// tallies lists the counts that are not zero: "3 added, 1 removed".
func tallies(all ...tally) string {
	var parts []string
	for _, t := range all {
		if t.n > 0 {
			parts = append(parts, strconv.Itoa(t.n)+" "+t.what)
		}
	}
	return strings.Join(parts, ", ")
}

// abridged joins the first items and counts the rest.
func abridged(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + ", " + strconv.Itoa(len(items)-most) + " more"
}

// fitting joins as many items as fit in about the given width, and counts the rest.
func fitting(items []string, width int) string {
	n := 0
	for ; n < len(items) && (n == 0 || len(items[n]) <= width); n++ {
		width -= len(items[n]) + len(", ")
	}
	return abridged(items, n)
}

// clipped shortens text to at most width characters.
func clipped(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return text
}
