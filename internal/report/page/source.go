package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

// sourceContext is how many lines are shown around one that has instructions.
// The rest of a file stays out of the page.
const sourceContext = 3

type sourceData struct {
	Files  []string   `json:"files"`
	Source []lineData `json:"source"` // by file and number
	// Line is each instruction's index in Source, or -1. It is empty without a line table.
	Line []int `json:"line"`
}

type lineData struct {
	File   int    `json:"file"` // index in Files
	Number int    `json:"number"`
	Text   string `json:"text"`
}

func describeSource(s *report.Side) sourceData {
	d := sourceData{Files: []string{}, Source: []lineData{}, Line: []int{}}
	texts := sourceTexts(s)
	if len(texts) == 0 {
		return d
	}
	positions := slices.SortedFunc(maps.Keys(texts), comparePositions)
	for n, at := range positions {
		if n == 0 || at.File != positions[n-1].File {
			d.Files = append(d.Files, plain.Text(at.File))
		}
		d.Source = append(d.Source, lineData{len(d.Files) - 1, at.Line, plain.Line(texts[at])})
	}
	for i := range int32(len(s.Graph.Code)) {
		n := -1
		if at, ok := s.Position(i); ok {
			n, _ = slices.BinarySearchFunc(positions, at, comparePositions)
		}
		d.Line = append(d.Line, n)
	}
	return d
}

// sourceTexts returns the lines that have instructions, found or not, and their context.
func sourceTexts(s *report.Side) map[debugline.Position]string {
	texts, seen := map[debugline.Position]string{}, map[debugline.Position]bool{}
	for i := range int32(len(s.Graph.Code)) {
		at, ok := s.Position(i)
		if !ok || seen[at] {
			continue
		}
		seen[at], texts[at] = true, "(not found; see --source-path)"
		for line := at.Line - sourceContext; line <= at.Line+sourceContext; line++ {
			near := debugline.Position{File: at.File, Line: line}
			if text, ok := s.SourceText(near); ok {
				texts[near] = text
			}
		}
	}
	return texts
}

func comparePositions(a, b debugline.Position) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
