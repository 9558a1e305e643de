package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// Gate is the conditions on which a comparison fails. It is a flag's value, that of --fail-on.
type Gate []condition

// condition is one item of a gate. Its test is given the pairs that are
// readable and not identical, and returns nil for one that passes.
type condition struct {
	name string
	test func(*Result) *Evidence
}

// Failure is a pair that does not pass a condition.
type Failure struct {
	Condition string
	Outcome   *Outcome
	Evidence
}

// Evidence is why a pair fails. At most one field is set; with none, the outcome says it all.
type Evidence struct {
	Cause  *Cause
	Growth *stats.Move
	Hazard *hazard.Finding
}

var namedConditions = []condition{
	{"changed", isChanged},
	{"any", func(*Result) *Evidence { return &Evidence{} }},
	{"numerics", func(r *Result) *Evidence { return r.firstCause(diff.ClassNumerics) }},
	{"hazards", addsHazard},
	{"spills", spillsMore},
	{"registers", growth{metric: stats.Registers}.test},
	{"none", func(*Result) *Evidence { return nil }},
}

// ConditionNames lists the conditions that are not limits on a figure.
func ConditionNames() []string {
	var names []string
	for _, c := range namedConditions {
		names = append(names, c.name)
	}
	return names
}

func (g *Gate) Type() string   { return "list" }
func (g *Gate) String() string { return "" }

// Set adds the conditions in a list with commas.
func (g *Gate) Set(list string) error {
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
		if n := slices.Index(ConditionNames(), item); n >= 0 {
			return namedConditions[n], nil
		}
		if _, isFigure := stats.Lookup(item); isFigure {
			return condition{}, fmt.Errorf("%s needs a limit on its growth, such as %[1]s=5%% or %[1]s=0", item)
		}
		return condition{}, plain.Unknown("condition", item, ConditionNames())
	}
	metric, err := parseFigure(key)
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

// failures tests a result, of which kept is what stays.
func (g Gate) failures(r *Result, kept *Outcome) []Failure {
	if r.Status == Identical || r.Status == Unreadable {
		return nil
	}
	var failures []Failure
	for _, c := range g {
		if evidence := c.test(r); evidence != nil {
			failures = append(failures, Failure{c.name, kept, *evidence})
		}
	}
	return failures
}

func isChanged(r *Result) *Evidence {
	if r.Status == Equivalent {
		return nil
	}
	return &Evidence{}
}

func (r *Result) firstCause(class diff.Classes) *Evidence {
	if n := slices.IndexFunc(r.Causes, func(c *Cause) bool { return c.Classes&class != 0 }); n >= 0 {
		return &Evidence{Cause: r.Causes[n]}
	}
	return nil
}

// addsHazard passes a kernel whose hazards have only been mended.
func addsHazard(r *Result) *Evidence {
	if r.Status == Added {
		if findings := hazard.Check(r.After.Graph); len(findings) > 0 {
			return &Evidence{Hazard: &findings[0]}
		}
	}
	if !r.NewHazard {
		return nil
	}
	return cmp.Or(r.firstCause(diff.ClassHazard), &Evidence{})
}

// spillsMore takes a new kernel that spills for one that spills more.
func spillsMore(r *Result) *Evidence {
	before, after := r.Before.Stats, r.After.Stats
	if after == nil || before != nil && !stats.SpillsMore(before, after) {
		return nil
	}
	for _, m := range [...]stats.Metric{stats.SpillSize, stats.SpillBytes, stats.FillBytes} {
		if before == nil && after.Value(m) > 0 {
			return &Evidence{Growth: &stats.Move{Definition: m.Definition(), After: after.Value(m)}}
		}
		if evidence := (growth{metric: m}).test(r); evidence != nil {
			return evidence
		}
	}
	return nil
}

// growth is a limit on how much one of a kernel's figures may grow.
type growth struct {
	metric   stats.Metric
	allowed  float64
	relative bool // allowed is a percentage
}

func (g growth) test(r *Result) *Evidence {
	if r.Diff == nil {
		return nil
	}
	before, inA := r.Before.Stats.Figure(g.metric)
	after, inB := r.After.Stats.Figure(g.metric)
	if g.metric == stats.Instructions {
		// Padding and hashes come and go with the compiler and the container.
		before.Value -= r.Before.Stats.Value(stats.Filler)
		after.Value -= r.After.Stats.Value(stats.Filler)
		after.Label += " without filler"
	}
	grown, allowed := after.Value-before.Value, g.allowed
	if g.relative {
		grown, allowed = 100*grown, allowed*before.Value
	}
	if !inA || !inB || grown <= allowed {
		return nil
	}
	return &Evidence{Growth: &stats.Move{Definition: after.Definition, Before: before.Value, After: after.Value}}
}
