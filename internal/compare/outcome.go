package compare

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/trial"
)

// Outcome is what is kept of a pair's result once its kernels have been let go.
type Outcome struct {
	*Pair
	Status Status
	Err    error // why the status is Unreadable. Then the rest is empty

	Added, Removed, Modified int
	Classes                  diff.Classes
	NewHazard                bool
	SameResults              bool          // it is changed, but proved to compute the same
	Causes                   []*Cause      // the most important first
	Run                      *trial.Result // of a changed pair, if it was asked for
	// Instructions and Spills are before and after, and 0 in an identical pair.
	Instructions, Spills [2]int

	Themes      []*Theme // the largest first
	Regenerated *Regeneration

	// The evidence for each alarm, or nil.
	Hazard              *Evidence
	FloatCause          *Cause
	Spilling, Narrowing *stats.Move
	LoopGrowth          *LoopGrowth
}

// MainCauses is how many of a pair's causes are kept, and sum it up.
const MainCauses = 5

// kept returns the outcome with only its main causes, and without their changes.
func (o Outcome) kept() *Outcome {
	main := o.Causes[:min(len(o.Causes), MainCauses)]
	o.Causes = nil
	for _, c := range main {
		c = new(*c)
		c.Changes, o.Causes = nil, append(o.Causes, c)
	}
	return &o
}

// Alarm is news of a kernel that a summary must not leave out.
type Alarm uint8

// The alarms, the worst first.
const (
	ResultAlarm   Alarm = iota // a run gave other results
	HazardAlarm                // a new hazard
	NumericsAlarm              // float arithmetic changed
	SpillAlarm                 // more spills
	SIMDAlarm                  // a lower SIMD width
	LoopAlarm                  // a longer main loop
	Alarms                     // their number
)

func (a Alarm) String() string {
	return [...]string{"differs", "hazard", "numerics", "spills", "simd", "loop"}[a]
}

// Alarms lists those that the pair raises, the worst first.
func (o *Outcome) Alarms() (alarms []Alarm) {
	for alarm, raised := range [...]bool{
		ResultAlarm: o.Answer() == trial.Differs,
		HazardAlarm: o.Hazard != nil, NumericsAlarm: o.Classes&diff.ClassNumerics != 0, SpillAlarm: o.Spilling != nil,
		SIMDAlarm: o.Narrowing != nil, LoopAlarm: o.LoopGrowth != nil,
	} {
		if raised {
			alarms = append(alarms, Alarm(alarm))
		}
	}
	return alarms
}

// raiseAlarms keeps the evidence for them.
func (r *Result) raiseAlarms() {
	r.Hazard = addsHazard(r)
	if e := r.firstCause(diff.ClassNumerics); e != nil {
		r.FloatCause = e.Cause
	}
	if e := cmp.Or(spillsMore(r), limit{metric: stats.Spills}.test(r)); e != nil {
		r.Spilling = e.Growth
	}
	if e := (limit{metric: stats.SIMD, onFall: true}).test(r); e != nil {
		r.Narrowing = e.Growth
	}
	r.LoopGrowth = r.loopGrowth()
}

// Answer is that of the pair's run, or 0 if it had none.
func (o *Outcome) Answer() trial.Answer {
	if o.Run == nil {
		return 0
	}
	return o.Run.Answer
}

// Outcomes are those of many pairs.
type Outcomes []*Outcome

// Verdict is the worst of all: identical, equivalent or changed.
func (all Outcomes) Verdict() Status {
	verdict := Identical
	for _, o := range all {
		verdict = max(verdict, min(o.Status, Changed))
	}
	return verdict
}

// With counts the pairs that have a status.
func (all Outcomes) With(status Status) int {
	return all.count(func(o *Outcome) bool { return o.Status == status })
}

// Answering counts the pairs whose run gave an answer.
func (all Outcomes) Answering(answer trial.Answer) int {
	return all.count(func(o *Outcome) bool { return o.Answer() == answer })
}

// Raising counts the pairs that raise an alarm.
func (all Outcomes) Raising(alarm Alarm) int {
	return all.count(func(o *Outcome) bool { return slices.Contains(o.Alarms(), alarm) })
}

func (all Outcomes) count(test func(*Outcome) bool) (n int) {
	for _, o := range all {
		if test(o) {
			n++
		}
	}
	return n
}

// WorstFirst returns the indices of the outcomes by status, and otherwise in order.
func (all Outcomes) WorstFirst() []int {
	order := make([]int, len(all))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[b].Status, all[a].Status) })
	return order
}
