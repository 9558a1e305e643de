package compare

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/stats"
)

// limit says how much one figure of a kernel, or of its main loop, may grow or fall.
type limit struct {
	metric   stats.Metric
	allowed  float64
	relative bool // allowed is a percentage
	onFall   bool
	ofLoop   bool
}

// parseLimit reads the two sides of "loop.dpas=-5%".
func parseLimit(key, amount string) (l limit, err error) {
	figure, ofLoop := strings.CutPrefix(key, "loop.")
	if l.metric, err = parseFigure(figure); err != nil {
		return l, err
	}
	if l.ofLoop = ofLoop; ofLoop && !l.metric.InLoops() {
		return l, fmt.Errorf("a loop has no figure %s; leave out the \"loop.\"", figure)
	}
	number, relative := strings.CutSuffix(amount, "%")
	allowed, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(allowed) || math.IsInf(allowed, 0) {
		return l, fmt.Errorf("%q is no limit; give a count or a percentage, such as %s=5%%, or %[2]s=-5%% for a fall", amount, key)
	}
	l.allowed, l.relative, l.onFall = math.Abs(allowed), relative, math.Signbit(allowed)
	return l, nil
}

func (l limit) test(r *Result) *Evidence {
	loops := stats.LoopPair{A: stats.NoLoop, B: stats.NoLoop}
	if r.Diff == nil || l.ofLoop && r.MainLoop == nil {
		return nil
	} else if l.ofLoop {
		loops = *r.MainLoop
	}
	before, inA := r.Before.scope(loops.A).Figure(l.metric)
	after, inB := r.After.scope(loops.B).Figure(l.metric)
	if l.metric == stats.Filler && !l.ofLoop { // which is left out of all else
		before, inA = r.Before.Stats.Figure(l.metric)
		after, inB = r.After.Stats.Figure(l.metric)
	}
	moved, allowed := after.Value-before.Value, l.allowed
	if l.onFall {
		moved = -moved
	}
	if l.relative {
		moved, allowed = 100*moved, allowed*before.Value
	}
	if !inA || !inB || moved <= allowed {
		return nil
	}
	return &Evidence{Growth: &stats.Move{Metric: l.metric, Definition: after.Definition, Before: before.Value, After: after.Value, LoopA: loops.A, LoopB: loops.B}}
}
