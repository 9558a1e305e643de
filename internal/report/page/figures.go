package page

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/stats"
)

// movedFigures writes the figures that differ, under the loop or kernel that they are of.
func (m *markup) movedFigures(p *report.Pair) {
	m.write(`<section class="figures"><h3>Figures that moved <small>static; ~ is an estimate</small></h3><div>`)
	if len(p.Moved) == 0 {
		m.write(`none`)
	}
	for _, scope := range p.Scopes(true) {
		m.write(`<div class="place">%s</div>`, scopeName(p, scope))
		for _, move := range scope.Moves {
			m.figure(move.Definition, report.Value(move.Definition, move.Before)+" → "+report.Value(move.Definition, move.After))
			m.write(`<code class="delta">%s</code></div>`, growth(move.Before, move.After))
		}
	}
	m.write(`</div></section>`)
}

func scopeName(p *report.Pair, scope compare.Scope) string {
	switch {
	case !scope.IsLoop():
		return "whole kernel"
	case scope.LoopA == stats.NoLoop:
		return p.B.LoopName(scope.LoopB) + ", new"
	case scope.LoopB == stats.NoLoop:
		return p.A.LoopName(scope.LoopA) + ", gone"
	}
	return p.B.LoopName(scope.LoopB)
}

// growth is the change in per cent, where there is something to grow from.
func growth(before, after float64) string {
	if before == 0 {
		return ""
	}
	percent := 100 * (after - before) / before
	if math.Abs(percent) < 10 {
		return fmt.Sprintf("%+.1f%%", percent)
	}
	return fmt.Sprintf("%+.0f%%", percent)
}

// allFigures writes the figures of one kernel that are not zero.
func (m *markup) allFigures(s *report.Side) {
	figures := s.Stats().Figures()
	slices.SortStableFunc(figures, func(a, b stats.Figure) int { return compare.ByInterest(a.Metric, b.Metric) })
	m.write(`<section class="figures all"><h3>Figures <small>static; ~ is an estimate</small></h3><div>`)
	for _, f := range figures {
		if f.Value != 0 {
			m.figure(f.Definition, report.Value(f.Definition, f.Value))
			m.write(`</div>`)
		}
	}
	m.write(`</div></section>`)
}

// figure starts a figure's line, which the caller ends.
func (m *markup) figure(d stats.Definition, value string) {
	m.write(`<div class="figure" title="%s"><span class="what">%s</span><code>%s%s</code>`, d.Basis.String(), d.Label, value, report.Unit(d))
}

// loopFigures is what the heading of a loop says of one pass through it.
func loopFigures(loop *stats.Loop) string {
	var parts []string
	for _, metric := range [...]stats.Metric{stats.Instructions, stats.Dpas, stats.Sends, stats.Barriers, stats.Spills, stats.Fills} {
		if f, ok := loop.Figure(metric); ok && f.Value != 0 {
			parts = append(parts, f.Label+" "+report.Value(f.Definition, f.Value))
		}
	}
	return strings.Join(parts, ", ")
}
