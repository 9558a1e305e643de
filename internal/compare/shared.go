package compare

import (
	"cmp"
	"slices"
)

// SharedTheme is a theme summed over the kernels that have it.
type SharedTheme struct {
	*Theme
	Kernels []int // indices in the outcomes
	// Example is the one of them that shows it best, and ExampleTheme its index in that outcome's Themes.
	Example, ExampleTheme int
}

// IsRegeneration says that the theme is of kernels that were generated anew, and so has no example.
func (t *Theme) IsRegeneration() bool { return t.Title == regenerated }

// SharedThemes lists every theme once: lost waits first, and then by the number of kernels.
func (all Outcomes) SharedThemes() []SharedTheme {
	var sum themeSet
	kernels := map[string][]int{}
	for n, o := range all {
		for _, t := range o.Themes {
			sum.add(*t)
			kernels[t.Title] = append(kernels[t.Title], n)
		}
	}
	var shared []SharedTheme
	for _, t := range sum.sorted() {
		s := SharedTheme{Theme: t, Kernels: kernels[t.Title]}
		s.Example, s.ExampleTheme = all.exampleOf(s)
		shared = append(shared, s)
	}
	slices.SortStableFunc(shared, func(a, b SharedTheme) int {
		return cmp.Or(firstIf(a.Title == lostWaits, b.Title == lostWaits), cmp.Compare(len(b.Kernels), len(a.Kernels)))
	})
	return shared
}

// exampleOf picks a kernel whose commonest detail is the theme's own, and then the one with fewest changes.
func (all Outcomes) exampleOf(s SharedTheme) (outcome, theme int) {
	indexIn := func(n int) int {
		return slices.IndexFunc(all[n].Themes, func(t *Theme) bool { return t.Title == s.Title })
	}
	isTypical := func(n int) bool { return all[n].Themes[indexIn(n)].Details[0].Text == s.Details[0].Text }
	outcome = slices.MinFunc(s.Kernels, func(a, b int) int {
		return cmp.Or(firstIf(isTypical(a), isTypical(b)), cmp.Compare(all[a].edits(), all[b].edits()))
	})
	return outcome, indexIn(outcome)
}

func (o *Outcome) edits() int { return o.Added + o.Removed + o.Modified }

// firstIf orders what something is true of before what it is not.
func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Alarming returns the outcomes that raise an alarm, the worst first: by their
// alarms, and then by how much they spill, their loop grew, or their floats changed.
func (all Outcomes) Alarming() Outcomes {
	alarming := slices.DeleteFunc(slices.Clone(all), func(o *Outcome) bool { return len(o.Alarms()) == 0 })
	const noMore = Alarm(255) // so that a further alarm comes before none
	slices.SortStableFunc(alarming, func(a, b *Outcome) int {
		return cmp.Or(slices.Compare(append(a.Alarms(), noMore), append(b.Alarms(), noMore)), slices.Compare(b.harm(), a.harm()))
	})
	return alarming
}

func (o *Outcome) harm() []float64 {
	var spilled, grown, floats float64
	if o.Spilling != nil {
		spilled = o.Spilling.After - o.Spilling.Before
	}
	if o.LoopGrowth != nil {
		grown = o.LoopGrowth.Share()
	}
	if o.FloatCause != nil {
		floats = float64(o.FloatCause.Count)
	}
	return []float64{spilled, grown, floats}
}

// Many says that there are too many kernels to tell of each.
func (all Outcomes) Many() bool {
	const fewKernels, fewDifferences = 10, 3
	return len(all) > fewKernels && len(all)-all.With(Identical) > fewDifferences
}
