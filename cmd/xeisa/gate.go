package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/stats"
)

// gate is the value of --fail-on.
type gate []condition

// condition is one item of --fail-on. Its test says why a pair that is not
// identical fails, or nothing.
type condition struct {
	name string
	test func(*report.Pair) (why string)
}

func namedConditions() []condition {
	return []condition{
		{"changed", isChanged},
		{"any", (*report.Pair).Outcome},
		{"numerics", changesNumerics},
		{"hazards", addsHazard},
		{"spills", spillsMore},
		{"registers", growth{metric: stats.Registers}.test},
		{"none", func(*report.Pair) string { return "" }},
	}
}

func conditionNames() []string {
	var names []string
	for _, c := range namedConditions() {
		names = append(names, c.name)
	}
	return names
}

func (g *gate) Type() string   { return "list" }
func (g *gate) String() string { return "" }

func (g *gate) Set(list string) error {
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		c, err := parseCondition(strings.TrimSpace(item))
		if err != nil {
			return err
		}
		*g = append(*g, c)
	}
	return nil
}

func parseCondition(item string) (condition, error) {
	key, limit, isLimit := strings.Cut(item, "=")
	if !isLimit {
		if n := slices.Index(conditionNames(), item); n >= 0 {
			return namedConditions()[n], nil
		}
		if _, isFigure := stats.Lookup(item); isFigure {
			return condition{}, fmt.Errorf("%s needs a limit on its growth, such as %[1]s=5%% or %[1]s=0", item)
		}
		return condition{}, plain.Unknown("condition", item, conditionNames())
	}
	metric, err := parseMetric(key)
	if err != nil {
		return condition{}, err
	}
	number, relative := strings.CutSuffix(limit, "%")
	allowed, err := strconv.ParseFloat(number, 64)
	if err != nil || !(allowed >= 0) || math.IsInf(allowed, 0) {
		return condition{}, fmt.Errorf("%q is no limit; give a count or a percentage from 0 up, such as %s=5%%", limit, key)
	}
	return condition{item, growth{metric, allowed, relative}.test}, nil
}

func metricKeys() []string {
	var keys []string
	for _, m := range stats.Metrics() {
		keys = append(keys, m.Definition().Key)
	}
	return keys
}

func parseMetric(key string) (stats.Metric, error) {
	metric, ok := stats.Lookup(strings.ReplaceAll(key, "-", "_"))
	if !ok {
		return 0, plain.Unknown("figure", key, metricKeys())
	}
	return metric, nil
}

// failures tests a pair. It may run on any goroutine.
func (g gate) failures(p *report.Pair) []report.Failure {
	if p.Status == compare.Identical || p.Status == compare.Unreadable {
		return nil
	}
	var failures []report.Failure
	for _, c := range g {
		if why := c.test(p); why != "" {
			failures = append(failures, report.Failure{Condition: c.name, Kernel: p.Title(), Why: why})
		}
	}
	return failures
}

func isChanged(p *report.Pair) string {
	if p.Status == compare.Equivalent {
		return ""
	}
	return p.Outcome()
}

func changesNumerics(p *report.Pair) string { return firstCause(p, diff.ClassNumerics) }

func firstCause(p *report.Pair, class diff.Classes) string {
	if n := slices.IndexFunc(p.Causes, func(c report.Cause) bool { return c.Classes&class != 0 }); n >= 0 {
		return p.Causes[n].String()
	}
	return ""
}

// addsHazard passes a kernel whose hazards have only been mended.
func addsHazard(p *report.Pair) string {
	if p.Status == compare.Added {
		if findings := hazard.Check(p.B.Graph); len(findings) > 0 {
			return findings[0].String()
		}
	}
	if !p.NewHazard {
		return ""
	}
	return cmp.Or(firstCause(p, diff.ClassHazard), p.Outcome())
}

// spillsMore takes a new kernel that spills for one that spills more.
func spillsMore(p *report.Pair) string {
	if p.B == nil || p.A != nil && !stats.SpillsMore(p.A.Stats(), p.B.Stats()) {
		return ""
	}
	for _, m := range [...]stats.Metric{stats.SpillSize, stats.SpillBytes, stats.FillBytes} {
		if after := p.B.Stats().Value(m); p.A == nil && after > 0 {
			return report.MoveText(stats.Move{Definition: m.Definition(), After: after})
		}
		if why := (growth{metric: m}).test(p); why != "" {
			return why
		}
	}
	return ""
}

// growth is a limit on how much one of a kernel's figures may grow.
type growth struct {
	metric   stats.Metric
	allowed  float64
	relative bool // allowed is a percentage
}

func (g growth) test(p *report.Pair) string {
	if p.Result == nil {
		return ""
	}
	before, inA := p.A.Stats().Figure(g.metric)
	after, inB := p.B.Stats().Figure(g.metric)
	if g.metric == stats.Instructions {
		// Padding and hashes come and go with the compiler and the container.
		before.Value -= p.A.Stats().Value(stats.Filler)
		after.Value -= p.B.Stats().Value(stats.Filler)
		after.Label += " without filler"
	}
	grown, allowed := after.Value-before.Value, g.allowed
	if g.relative {
		grown, allowed = 100*grown, allowed*before.Value
	}
	if !inA || !inB || grown <= allowed {
		return ""
	}
	return report.MoveText(stats.Move{Definition: after.Definition, Before: before.Value, After: after.Value})
}
