package compare

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/xeisa/xeisa/internal/trial"
)

var unsafeInPath = regexp.MustCompile(`[^\w.-]+`)

// runKernels adds the result of running a changed pair. Among several pairs, each witness has a folder of its own.
func (c *Comparison) runKernels(r *Result) {
	if c.Running == nil || r.Status != Changed {
		return
	}
	o := *c.Running
	if o.Witness != "" && c.Size() > 1 {
		number := 1 + slices.Index(slices.Concat(c.Pairs...), r.Pair)
		o.Witness = filepath.Join(o.Witness, fmt.Sprintf("%d-%.80s", number, unsafeInPath.ReplaceAllString(r.Kernel().Name, "_")))
	}
	// The graphs' kernels may have lost what only one container states.
	if a, b, err := decodeBoth(r.A, r.B); err != nil {
		r.Run = &trial.Result{Answer: trial.Unknown, Why: err.Error(), Err: err}
	} else {
		r.Run = trial.Compare(trial.Side{Kernel: a, Launch: r.A.Launch}, trial.Side{Kernel: b, Launch: r.B.Launch}, r.Diff, o)
	}
}

func resultsDiffer(r *Result) *Evidence {
	if r.Answer() != trial.Differs {
		return nil
	}
	return &Evidence{Run: r.Run, classes: everyClass}
}

// isUnproved fails a kernel that came or went too, since nothing is proved of that.
func isUnproved(r *Result) *Evidence {
	if r.Status == Equivalent || r.Answer() == trial.Proved {
		return nil
	}
	return &Evidence{Run: r.Run, classes: everyClass}
}

// NeedsRun reports whether a condition is on the result of running.
func (g Gate) NeedsRun() bool {
	return slices.ContainsFunc(g, func(c condition) bool { return c.name == "differs" || c.name == "unproved" })
}
