package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// How many loops stand beside a kernel's figures, and how many opcodes are named.
const loopsAbreast, mostOpcodes, mostLoops = 3, 10, 50

// StatsHeading names the kernel whose figures follow.
func (s *Side) StatsHeading(colour Colour) string {
	return colour.paint(bold, strings.TrimSpace(caption(s.Kernel))) + "\n"
}

// StatsText shows a kernel's figures beside those of its heaviest loops, or unfolded, of all.
func (s *Side) StatsText(unfold bool, colour Colour) string {
	loops := compare.HeaviestLoops(s.Stats())
	shown, listed := loops, loops
	if !unfold {
		shown, listed = loops[:min(len(loops), loopsAbreast)], loops[:min(len(loops), mostLoops)]
	}
	abreast := min(len(shown), loopsAbreast)
	tables := []string{s.figureTable(-1, shown[:abreast]).text(colour)}
	for rest := range slices.Chunk(shown[abreast:], loopsAbreast+1) {
		tables = append(tables, s.figureTable(rest[0], rest[1:]).text(colour))
	}
	tables = append(tables, s.opcodeTable(shown, unfold).text(colour))
	if len(loops) > 1 {
		tables = append(tables, s.loopTable(listed).text(colour))
	}
	if rest := len(loops) - len(listed); rest > 0 {
		tables[len(tables)-1] += "  and " + plain.Count(rest, "more loop") + "; --unfold lists all\n"
	}
	return strings.Join(tables, "\n")
}

// scope returns a loop's name and figures, or the kernel's for -1.
func (s *Side) scope(loop int32) (string, *stats.Scope) {
	if loop < 0 {
		return "kernel", &s.Stats().Scope
	}
	return s.LoopName(loop), &s.Stats().Loops[loop].Scope
}

// figureTable has a column for each scope, and a row for each figure that is not 0 in all.
func (s *Side) figureTable(first int32, others []int32) *table {
	t := &table{columns: make([]column, 2), indent: "  "}
	var scopes []*stats.Scope
	for _, loop := range append([]int32{first}, others...) {
		name, scope := s.scope(loop)
		t.columns, scopes = append(t.columns, column{name, numbers}), append(scopes, scope)
	}
	t.columns = append(t.columns, column{"basis", words})
	group := ""
	for _, m := range stats.Metrics() {
		d, worthShowing := m.Definition(), m == stats.Spills && first < 0
		row := []cell{{d.Group, faint}, {text: labelWithUnit(d)}}
		for _, scope := range scopes {
			f, ok := scope.Figure(m)
			if row = append(row, cell{}); ok {
				row[len(row)-1].text, d.Basis = number(f.Value), f.Basis
				worthShowing = worthShowing || f.Value != 0
			}
		}
		if d.Group == group {
			row[0].text = ""
		}
		if worthShowing {
			t.add(append(row, cell{d.Basis.String(), faint})...)
			group = d.Group
		}
	}
	return t
}

func labelWithUnit(d stats.Definition) string {
	if Unit(d) == "" {
		return d.Label
	}
	return d.Label + " (" + d.Unit + ")"
}

func (s *Side) opcodeTable(loops []int32, unfold bool) *table {
	t := &table{columns: []column{{"opcodes", words}, {}}, indent: "  "}
	for _, loop := range append([]int32{-1}, loops...) {
		name, scope := s.scope(loop)
		var counts []string
		for _, c := range scope.Opcodes() {
			counts = append(counts, c.Op.String()+" "+strconv.Itoa(c.Count))
		}
		most := mostOpcodes
		if unfold {
			most = len(counts)
		}
		t.add(cells(name, abridged(counts, most))...)
	}
	return t
}

func (s *Side) loopTable(loops []int32) *table {
	metrics := []stats.Metric{stats.Instructions, stats.Dpas, stats.DpasMACs, stats.OtherMACs, stats.Movs, stats.Sends, stats.Barriers, stats.Spills, stats.Fills}
	t := &table{columns: slices.Concat([]column{{"loops", words}}, metricColumns(metrics), []column{{"where", words}}), indent: "  "}
	all := s.Stats().Loops
	slices.SortFunc(loops, func(a, b int32) int { return cmp.Or(cmp.Compare(all[a].First, all[b].First), cmp.Compare(a, b)) })
	const deepest = 8
	for _, n := range loops {
		where := s.origins(all[n].First, all[n].Last)
		name := strings.Repeat("  ", min(int(all[n].Depth)-1, deepest)) + s.LoopName(n)
		t.add(slices.Concat(cells(name), metricCells(&all[n].Scope, metrics), cells(where))...)
	}
	return t
}

// origins names the region of a loop, or the source line of its last branch.
func (s *Side) origins(first, last int32) string {
	if at, ok := s.Position(last); ok {
		return shortPosition(at)
	}
	if region := s.Region(first); region != "" {
		return region + " (heuristic)"
	}
	return ""
}

func metricColumns(metrics []stats.Metric) []column {
	columns := make([]column, len(metrics))
	for n, m := range metrics {
		columns[n] = column{m.Definition().Key, numbers}
	}
	return columns
}

// metricCells leaves zeros blank, so that what is there stands out.
func metricCells(scope *stats.Scope, metrics []stats.Metric) []cell {
	row := make([]cell, len(metrics))
	for n, m := range metrics {
		if f, ok := scope.Figure(m); ok && f.Value != 0 {
			row[n].text = Value(f.Definition, f.Value)
		}
	}
	return row
}

// StatsRow is what a table of many kernels keeps of one.
type StatsRow []cell

// tableMetrics are the usual figures of a table, and any others that it is sorted by.
func tableMetrics(sortedBy []stats.Metric) []stats.Metric {
	metrics := []stats.Metric{
		stats.Instructions, stats.Loops, stats.Dpas, stats.DpasDensity, stats.DpasMACs, stats.OtherMACs,
		stats.Sends, stats.RegistersUsed, stats.SLMSize, stats.SpillSize, stats.Spills,
	}
	for _, m := range sortedBy {
		if !slices.Contains(metrics, m) {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// StatsRow returns the kernel's row.
func (s *Side) StatsRow(title string, sortedBy []stats.Metric) StatsRow {
	return slices.Concat(cells(title), metricCells(&s.Stats().Scope, tableMetrics(sortedBy)), cells(labelCells(s.Kernel.Label)))
}

// StatsTable shows rows that were made with the same sortedBy.
func StatsTable(rows []StatsRow, sortedBy []stats.Metric, colour Colour) string {
	t := &table{columns: slices.Concat([]column{{"kernel", names}}, metricColumns(tableMetrics(sortedBy)), []column{{"runs", numbers}, {"primitive", words}})}
	for _, row := range rows {
		t.add(row...)
	}
	return t.text(colour) + "\n" + colour.paint(faint, "Static figures: ~ is a heuristic, *_size is metadata, the rest is counted. A blank is 0 or unknown.") + "\n"
}

// LinesText shows instructions and spills by source line, or else by region.
func (s *Side) LinesText(colour Colour) string {
	t := &table{columns: []column{{"line", words}, {"instructions", numbers}, {"spills", numbers}, {"fills", numbers}, {"source", words}}, indent: "  "}
	estimate := func(n int) string { return Value(stats.Spills.Definition(), float64(n)) }
	for _, l := range s.byLine() {
		if l.Region != "" {
			t.columns[0].heading = "region (heuristic)"
		}
		t.add(cells(l.name(), strconv.Itoa(l.Instructions), estimate(l.Spills), estimate(l.Fills), strings.TrimSpace(plain.Line(l.Text)))...)
	}
	return t.text(colour)
}
