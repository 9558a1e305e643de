package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// lineChange is the code of one source line, or of one kind of region, before and after.
type lineChange struct {
	sourceLine
	Text   string    `json:"text,omitzero"`
	Before lineSizes `json:"before"`
	After  lineSizes `json:"after"`
}

// sourceLine is a line, a kind of region, or neither.
type sourceLine struct {
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Region string `json:"region,omitzero"`
}

type lineSizes struct {
	Instructions int `json:"instructions"`
	Spills       int `json:"spills"`
	Fills        int `json:"fills"`
}

func (l *lineSizes) count(spill stats.Spill) {
	l.Instructions++
	switch spill {
	case stats.SpillStore:
		l.Spills++
	case stats.SpillLoad:
		l.Fills++
	}
}

func (s *Side) sourceLine(i int32) sourceLine {
	at, _ := s.Position(i)
	return sourceLine{at.File, at.Line, s.Region(i)}
}

// byLine lists the lines whose code has another size, those that gained most spills and then instructions first.
func (p *Pair) byLine() []*lineChange {
	lines := map[sourceLine]*lineChange{}
	line := func(at sourceLine) *lineChange {
		if lines[at] == nil {
			lines[at] = &lineChange{sourceLine: at}
		}
		return lines[at]
	}
	successor := p.successors()
	for _, row := range p.Diff.Rows {
		if row.A != diff.None && !p.A.Graph.Facts[row.A].Filler {
			line(successor(row)).Before.count(p.A.Stats().Spill[row.A])
		}
		if row.B != diff.None && !p.B.Graph.Facts[row.B].Filler {
			l := line(p.B.sourceLine(row.B))
			if l.After.count(p.B.Stats().Spill[row.B]); l.After.Instructions == 1 && l.File != "" {
				l.Text, _ = p.B.SourceText(l.at())
			}
		}
	}
	changed := slices.DeleteFunc(slices.AppendSeq([]*lineChange{}, maps.Values(lines)), func(l *lineChange) bool { return l.Before == l.After })
	spills := func(l *lineChange) int { return l.After.Spills + l.After.Fills - l.Before.Spills - l.Before.Fills }
	growth := func(l *lineChange) int { return l.After.Instructions - l.Before.Instructions }
	slices.SortFunc(changed, func(a, b *lineChange) int {
		return cmp.Or(cmp.Compare(spills(b), spills(a)), cmp.Compare(growth(b), growth(a)),
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Region, b.Region))
	})
	return changed
}

// successors returns a function that gives the line of B under which a row's
// instruction of A counts. Files go by their base names, as builds are made in
// different folders. An edit of the source moves the lines below it, so a line
// follows its instructions if several, and most of them, are now on one other line.
func (p *Pair) successors() func(diff.Row) sourceLine {
	files, sizes, votes := map[string]string{}, map[sourceLine]int{}, map[[2]sourceLine]int{}
	for _, row := range p.Diff.Rows {
		if row.B != diff.None {
			file := p.B.sourceLine(row.B).File
			files[baseName(file)] = file
		}
		if row.A != diff.None && p.A.Graph.Facts[row.A].Effect != flow.Wait {
			if sizes[p.A.sourceLine(row.A)]++; row.B != diff.None {
				votes[[2]sourceLine{p.A.sourceLine(row.A), p.B.sourceLine(row.B)}]++
			}
		}
	}
	moved := map[sourceLine]sourceLine{}
	for move, n := range votes {
		if move[0].File != "" && move[1].File != "" && n > 1 && 2*n > sizes[move[0]] {
			moved[move[0]] = move[1]
		}
	}
	return func(row diff.Row) sourceLine {
		at := p.A.sourceLine(row.A)
		if to, ok := moved[at]; ok {
			return to
		}
		if !p.A.hasLines() && p.B.hasLines() && row.B != diff.None {
			return p.B.sourceLine(row.B)
		}
		at.File = cmp.Or(files[baseName(at.File)], at.File)
		return at
	}
}

// mostSourceLines is how many lines of a kernel are listed unless it is unfolded.
const mostSourceLines = 20

func (w *textWriter) byLine() {
	t := &table{columns: []column{{"line", words}, {"instructions", numbers}, {"spills", numbers}, {"fills", numbers}, {"source", words}}, indent: "  "}
	lines := w.Pair.byLine()
	shown := lines
	if !w.Unfold {
		shown = lines[:min(len(lines), mostSourceLines)]
	}
	for _, l := range shown {
		if l.Region != "" {
			t.columns[0].heading = "region (heuristic)"
		}
		t.add(cells(l.name(), growthText(l.Before.Instructions, l.After.Instructions), growthText(l.Before.Spills, l.After.Spills),
			growthText(l.Before.Fills, l.After.Fills), strings.TrimSpace(plain.Line(l.Text)))...)
	}
	if w.WriteString("\n" + t.text(w.Colour)); len(lines) == 0 {
		w.line("  every line has as many instructions as before")
	} else if rest := len(lines) - len(shown); rest > 0 {
		w.line("  and " + plain.Count(rest, "more line") + " (--unfold shows all)")
	}
}

func (l sourceLine) at() debugline.Position { return debugline.Position{File: l.File, Line: l.Line} }

func (l sourceLine) name() string {
	if l.File == "" {
		return cmp.Or(l.Region, "(no line)")
	}
	return shortPosition(l.at())
}

// growthText is "12 -> 20 (+8)", or nothing.
func growthText(before, after int) string {
	if before == after {
		return ""
	}
	return fmt.Sprintf("%d -> %d (%+d)", before, after, after-before)
}
