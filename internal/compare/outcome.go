package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xeisa/xeisa/diff"
)

// Outcome is what is kept of a pair's result once its kernels have been let go.
type Outcome struct {
	*Pair
	Status Status
	Err    error // why the status is Unreadable. Then the rest is empty

	Added, Removed, Modified int
	Classes                  diff.Classes
	NewHazard                bool
	Causes                   []*Cause // the most important first
	// Instructions and Spills are before and after, and 0 in an identical pair.
	Instructions, Spills [2]int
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

// The alarms.
const (
	NumericsAlarm Alarm = iota // float arithmetic changed
	HazardAlarm                // a new hazard
	SpillAlarm                 // more spills
)

func (a Alarm) String() string { return [...]string{"numerics", "hazard", "spills"}[a] }

// Alarms lists those that the pair raises.
func (o *Outcome) Alarms() (alarms []Alarm) {
	for alarm, raised := range [...]bool{o.Classes&diff.ClassNumerics != 0, o.NewHazard, o.Spills[1] > o.Spills[0]} {
		if raised {
			alarms = append(alarms, Alarm(alarm))
		}
	}
	return alarms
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

// SharedCause is a main cause of several kernels.
type SharedCause struct {
	Headline string
	Kernels  int
}

// SharedCauses returns the commonest of the main causes that several kernels
// have, numbers and all.
func (all Outcomes) SharedCauses() []SharedCause {
	kernels := map[string]int{}
	for _, o := range all {
		headlines := map[string]bool{}
		for _, c := range o.Causes[:min(len(o.Causes), MainCauses)] {
			if len(c.Reasons) > 0 {
				headlines[c.Headline().String()] = true
			}
		}
		for headline := range headlines {
			kernels[headline]++
		}
	}
	var shared []SharedCause
	for _, headline := range slices.Sorted(maps.Keys(kernels)) {
		if n := kernels[headline]; n > 1 {
			shared = append(shared, SharedCause{headline, n})
		}
	}
	slices.SortStableFunc(shared, func(a, b SharedCause) int { return cmp.Compare(b.Kernels, a.Kernels) })
	return shared[:min(len(shared), MainCauses)]
}
