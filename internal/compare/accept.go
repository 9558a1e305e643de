package compare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/trial"
)

// Reviewed is a JSON report of diff that someone has read and agreed to. What it
// holds of a kernel excuses that kernel alone: each change once, and each figure
// up to the value that it had. When in doubt, a change is new.
type Reviewed struct {
	kernels map[string][]*reviewedPair // by the name of the older side
}

// reviewedPair has the keys of a kernel in the report that bear on a gate.
type reviewedPair struct {
	Step          int
	Verdict       string
	Before, After *reviewedKernel
	Moved         []reviewedMove
	MainLoop      struct{ Moved []reviewedMove } `json:"main_loop"`
	Changes       []reviewedChange
	Run           reviewedRun
	// These are of an added kernel.
	Figures      map[string]float64
	MissingWaits int `json:"missing_waits"`

	place string // of the older side, within its input
}

type reviewedRun struct {
	Result       string
	RoundingOnly bool `json:"rounding_only"`
}

// holds says whether a run's result is no worse than the one that was reviewed.
func (held reviewedRun) holds(r *trial.Result) bool {
	return held.Result == r.Answer.String() && (r.Answer != trial.Differs || !held.RoundingOnly || r.Difference.RoundingOnly)
}

type reviewedKernel struct {
	Name, Path, Member string
	Primitive          *struct{ Problem, Details string }
}

type reviewedMove struct {
	Key           string
	Before, After float64
	LoopBefore    *uint32 `json:"loop_before"`
	LoopAfter     *uint32 `json:"loop_after"`
}

type reviewedChange struct {
	Classes       []string
	Reason        string
	Before, After struct{ Text string }
}

// ReadReviewed reads what diff wrote as JSON, in this release or an earlier one.
func ReadReviewed(text []byte) (*Reviewed, error) {
	var document struct {
		Schema  int
		Kernels []*reviewedPair
		Steps   []struct{ Before, After string }
	}
	notReport := errors.New("not a report of xeisa diff --format json")
	switch err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &document); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", notReport, err)
	case document.Schema > 1:
		return nil, fmt.Errorf("its schema is %d, and this release reads 1", document.Schema)
	case document.Schema != 1 || len(document.Steps) == 0:
		return nil, notReport
	}
	reviewed := &Reviewed{map[string][]*reviewedPair{}}
	for _, p := range document.Kernels {
		if p == nil || p.Step < 1 || p.Step > len(document.Steps) || p.Before == nil && p.After == nil {
			return nil, notReport
		}
		k, input := p.Before, document.Steps[p.Step-1].Before
		if k == nil {
			k, input = p.After, document.Steps[p.Step-1].After
		}
		p.place = placeIn(input, k.Path)
		reviewed.kernels[k.Name] = append(reviewed.kernels[k.Name], p)
	}
	return reviewed, nil
}

// IsBrief says that the report lacks its changes, and so can excuse only figures and whole kernels.
func (r *Reviewed) IsBrief() bool {
	for _, pairs := range r.kernels {
		if slices.ContainsFunc(pairs, func(p *reviewedPair) bool { return p.Verdict == Changed.String() && p.Changes == nil }) {
			return true
		}
	}
	return false
}

// placeIn is a file's path within an input, or "" if it is the input.
func placeIn(input, file string) string {
	clean := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	if input, file = clean(input), clean(file); input == file {
		return ""
	}
	return strings.TrimPrefix(file, input+"/")
}

// isOf says whether the report's pair is about the same kernel as r. Dumps get
// other numbers from run to run, so within one folder a log's label does as well.
func (p *reviewedPair) isOf(r *Result) bool {
	theirs, ours := cmp.Or(p.Before, p.After), cmp.Or(r.A, r.B)
	if theirs.Member != ours.Member || (p.Before == nil) != (r.A == nil) || (p.After == nil) != (r.B == nil) {
		return false
	}
	place := filepath.ToSlash(ours.Rel)
	if theirs.Primitive != nil && ours.Label != nil {
		sameFolder := p.place == "" || !r.InFolder || path.Dir(p.place) == path.Dir(place)
		return sameFolder && theirs.Primitive.Problem == ours.Label.Problem && theirs.Primitive.Details == ours.Label.Details
	}
	return p.place == place || !r.InFolder && (p.place == "" || path.Base(p.place) == place)
}

// news returns nil if the report holds why a result fails, and else the evidence that it does not hold.
func (r *Reviewed) news(result *Result, e *Evidence) *Evidence {
	if r == nil {
		return e
	}
	news := e
	for _, p := range r.kernels[cmp.Or(result.A, result.B).Name] {
		if !p.isOf(result) {
			continue
		}
		if news = p.news(result, e); news == nil {
			break
		}
	}
	return news
}

func (p *reviewedPair) news(r *Result, e *Evidence) *Evidence {
	switch {
	case e.Growth != nil && e.Growth.Metric <= stats.FillBytes && e.Growth.LoopB == stats.NoLoop && e.Growth.After > e.Growth.Before:
		return p.newSpills(r)
	case e.Growth != nil && p.holds(*e.Growth), e.Hazard != nil && len(r.MissingWaits) <= p.MissingWaits:
		return nil
	case e.classes == 0, e.Run != nil && !p.Run.holds(e.Run):
		return e
	case r.Diff == nil, r.Status == Equivalent && p.Verdict != Identical.String():
		return nil
	case p.Verdict != Changed.String():
		return e
	}
	return p.newChange(r, e.classes)
}

// holds says whether the report has a figure move as far, or further, the same way.
func (p *reviewedPair) holds(m stats.Move) bool {
	return slices.ContainsFunc(slices.Concat(p.Moved, p.MainLoop.Moved), func(held reviewedMove) bool {
		sameScope := held.LoopBefore == nil && held.LoopAfter == nil
		if m.LoopB != stats.NoLoop {
			sameScope = held.LoopBefore != nil && held.LoopAfter != nil && held.Before == m.Before
		}
		if m.After < m.Before {
			return sameScope && held.Key == m.Key && held.After < held.Before && held.After <= m.After
		}
		return sameScope && held.Key == m.Key && held.After > held.Before && held.After >= m.After
	})
}

// newSpills looks at every figure of spills, as a gate names only the first that grew.
func (p *reviewedPair) newSpills(r *Result) *Evidence {
	for m := stats.SpillSize; m <= stats.FillBytes; m++ {
		if f, _ := r.After.Stats.Figure(m); r.Diff == nil && f.Value > p.Figures[f.Key] {
			return &Evidence{Growth: &stats.Move{Metric: m, Definition: f.Definition, Before: p.Figures[f.Key], After: f.Value, LoopA: stats.NoLoop, LoopB: stats.NoLoop}}
		}
		if e := (limit{metric: m}).test(r); e != nil && !p.holds(*e.Growth) {
			return e
		}
	}
	return nil
}

// newChange finds a change that the report lacks, among those of some classes.
func (p *reviewedPair) newChange(r *Result, classes diff.Classes) *Evidence {
	held := map[string]int{}
	for _, c := range p.Changes {
		held[signature(c.Classes, c.Before.Text, c.After.Text, c.Reason)]++
	}
	for _, cause := range r.Causes {
		for _, n := range cause.Changes {
			c := r.Diff.Changes[n]
			if c.Classes&classes == 0 {
				continue
			}
			before, after := r.Before.instruction(c.A), r.After.instruction(c.B)
			key := signature(c.Classes.Names(), textOf(before), textOf(after), c.Reason)
			if held[key]--; held[key] < 0 {
				return &Evidence{Cause: &Cause{Reasons: r.Reasons[n], Before: copyOf(before), After: copyOf(after), Classes: c.Classes, Count: 1}}
			}
		}
	}
	return nil
}

func textOf(in *decode.Instruction) string {
	if in == nil {
		return ""
	}
	return in.String()
}

var (
	places    = regexp.MustCompile(`\bL\d+\b|\bCompacted\b|[{},\s]`)
	waits     = regexp.MustCompile(`[A-Z]?@\d|\$\d+(\.src|\.dst)?|\bAtomic\b`)
	registers = regexp.MustCompile(`\b(r|f|acc)\d+(\.\d+)?`)
	offsets   = regexp.MustCompile(`(at|to) 0x[0-9a-f]+`)
)

// signature is what a change keeps when the code around it moves. It keeps
// waits in a hazard, registers where they are all that shows what an
// instruction now reads, and the reason where the instructions show nothing.
func signature(classes []string, before, after, why string) string {
	strip := func(pattern *regexp.Regexp) {
		before, after = pattern.ReplaceAllString(before, ""), pattern.ReplaceAllString(after, "")
	}
	if !slices.Contains(classes, "hazard") {
		strip(waits)
	}
	if before != "" && !slices.Contains(classes, "dataflow") {
		strip(registers)
	}
	if strip(places); before != after {
		why = ""
	}
	return strings.Join([]string{before, after, offsets.ReplaceAllString(why, "")}, "\n")
}
