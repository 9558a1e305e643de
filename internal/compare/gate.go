package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/trial"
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
	Accepted bool // a reviewed report holds it
}

// Evidence is why a pair fails. At most one exported field is set; with none, the outcome says it all.
type Evidence struct {
	Cause  *Cause
	Growth *stats.Move
	Hazard *hazard.Finding
	Run    *trial.Result

	// classes are those of the changes that the condition is about. A reviewed
	// report accepts nothing of a condition that is about neither these nor a figure.
	classes diff.Classes
}

const everyClass = ^diff.Classes(0)

var namedConditions = append([]condition{
	{"changed", isChanged},
	{"any", func(*Result) *Evidence { return &Evidence{classes: everyClass} }},
	{"added", hasStatus(Added)},
	{"removed", hasStatus(Removed)},
	{"hazards", addsHazard},
	{"spills", spillsMore},
	{"registers", limit{metric: stats.Registers}.test},
	{"differs", resultsDiffer},
	{"unproved", isUnproved},
	{"none", func(*Result) *Evidence { return nil }},
}, classConditions()...)

// classConditions has a condition for each class of change.
func classConditions() (all []condition) {
	for class := diff.ClassConstant; class <= diff.ClassResources; class <<= 1 {
		all = append(all, condition{class.Names()[0], func(r *Result) *Evidence { return r.firstCause(class) }})
	}
	return all
}

func hasStatus(status Status) func(*Result) *Evidence {
	return func(r *Result) *Evidence {
		if r.Status != status {
			return nil
		}
		return &Evidence{classes: everyClass}
	}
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
	key, amount, isLimit := strings.Cut(item, "=")
	if !isLimit {
		if n := slices.Index(ConditionNames(), item); n >= 0 {
			return namedConditions[n], nil
		}
		if _, isFigure := stats.Lookup(strings.TrimPrefix(item, "loop.")); isFigure {
			return condition{}, fmt.Errorf("%s needs a limit on its growth, such as %[1]s=5%% or %[1]s=0", item)
		}
		return condition{}, plain.Unknown("condition", item, ConditionNames())
	}
	l, err := parseLimit(key, amount)
	return condition{item, l.test}, err
}

// failures tests a result, of which kept is what stays.
func (g Gate) failures(r *Result, kept *Outcome, reviewed *Reviewed) []Failure {
	if r.Status == Identical || r.Status == Unreadable {
		return nil
	}
	var failures []Failure
	for _, c := range g {
		if evidence := c.test(r); evidence != nil {
			news := reviewed.news(r, evidence)
			failures = append(failures, Failure{c.name, kept, *cmp.Or(news, evidence), news == nil})
		}
	}
	return failures
}

func isChanged(r *Result) *Evidence {
	if r.Status == Equivalent {
		return nil
	}
	return &Evidence{classes: everyClass}
}

func (r *Result) firstCause(class diff.Classes) *Evidence {
	if n := slices.IndexFunc(r.Causes, func(c *Cause) bool { return c.Classes&class != 0 }); n >= 0 {
		return &Evidence{Cause: r.Causes[n], classes: class}
	}
	return nil
}

// addsHazard passes a kernel whose hazards have only been mended.
func addsHazard(r *Result) *Evidence {
	if len(r.MissingWaits) > 0 {
		return &Evidence{Hazard: &r.MissingWaits[0]}
	}
	if !r.NewHazard {
		return nil
	}
	return cmp.Or(r.firstCause(diff.ClassHazard), &Evidence{classes: everyClass})
}

// spillsMore takes a new kernel that spills for one that spills more.
func spillsMore(r *Result) *Evidence {
	before, after := r.Before.Stats, r.After.Stats
	if after == nil || before != nil && !stats.SpillsMore(before, after) {
		return nil
	}
	for _, m := range [...]stats.Metric{stats.SpillSize, stats.SpillBytes, stats.FillBytes} {
		if before == nil && after.Value(m) > 0 {
			return &Evidence{Growth: &stats.Move{Metric: m, Definition: m.Definition(), After: after.Value(m), LoopA: stats.NoLoop, LoopB: stats.NoLoop}}
		}
		if evidence := (limit{metric: m}).test(r); evidence != nil {
			return evidence
		}
	}
	return nil
}
