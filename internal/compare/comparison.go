package compare

import (
	"iter"
	"slices"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/trial"
)

// Comparison is of a base and its patches. Each step compares one input with the one before.
type Comparison struct {
	Paths []string  // one more than there are steps
	Pairs [][]*Pair // by step
	// Tracks follow each kernel through the steps, in order of first appearance.
	Tracks []Track

	// Running, if set before Run, has each changed pair run too.
	Running *trial.Options

	// Run fills these in.
	Steps    []Outcomes // in the order of Pairs
	Failures []Failure
	// Net has, for each track of a series, its first kernel compared with its
	// last, or nil for one that came and went.
	Net Outcomes

	// Accepted counts the failures that a reviewed report holds, and that Failures lacks.
	Accepted int

	gate     Gate
	reviewed *Reviewed
}

// Track is one kernel's pair at each step, or nil where it is on neither side.
type Track []*Pair

// Kernel returns the kernel as it was last seen.
func (t Track) Kernel() *catalog.Kernel {
	var last *catalog.Kernel
	for _, p := range t {
		if p != nil {
			last = p.Kernel()
		}
	}
	return last
}

// net returns the pair of the kernels that a track starts and ends with, or nil.
func (t Track) net() *Pair {
	pairs := slices.DeleteFunc(slices.Clone(t), func(p *Pair) bool { return p == nil })
	first, last := pairs[0], pairs[len(pairs)-1]
	if first.A == nil && last.B == nil {
		return nil
	}
	return &Pair{A: first.A, B: last.B, InFolder: first.InFolder}
}

// New pairs each input's kernels with those of the next.
func New(inputs []*catalog.Input, gate Gate) *Comparison {
	c := &Comparison{Paths: []string{inputs[0].Path}, gate: gate}
	inFolder := slices.ContainsFunc(inputs, func(in *catalog.Input) bool { return in.Folder })
	open := map[*catalog.Kernel]Track{} // by the kernel that a track has reached
	for step, after := range inputs[1:] {
		pairs := Match(inputs[step], after)
		c.Paths, c.Pairs = append(c.Paths, after.Path), append(c.Pairs, pairs)
		next := map[*catalog.Kernel]Track{}
		for _, p := range pairs {
			track := open[p.A]
			if track == nil || track[step] != nil {
				track = make(Track, len(inputs)-1)
				c.Tracks = append(c.Tracks, track)
			}
			track[step], p.Step, p.InFolder = p, step, inFolder
			if p.B != nil {
				next[p.B] = track
			}
		}
		open = next
	}
	return c
}

// Keep drops the tracks in which no pair passes a test.
func (c *Comparison) Keep(test func(*Pair) bool) {
	c.Tracks = slices.DeleteFunc(c.Tracks, func(t Track) bool {
		return !slices.ContainsFunc(t, func(p *Pair) bool { return p != nil && test(p) })
	})
	kept := map[*Pair]bool{}
	for _, p := range slices.Concat(c.Tracks...) {
		kept[p] = true
	}
	for step := range c.Pairs {
		c.Pairs[step] = slices.DeleteFunc(c.Pairs[step], func(p *Pair) bool { return !kept[p] })
		for _, p := range c.Pairs[step] {
			if !kept[p.DuplicateOf] {
				p.DuplicateOf = nil
			}
		}
	}
}

// Accept lets pass what a reviewed report holds. Without a gate, that is of what has changed.
func (c *Comparison) Accept(reviewed *Reviewed) {
	if c.reviewed = reviewed; len(c.gate) == 0 {
		c.gate = namedConditions[:1]
	}
}

// Size is the number of pairs in all steps.
func (c *Comparison) Size() (n int) {
	for _, pairs := range c.Pairs {
		n += len(pairs)
	}
	return n
}

// Run compares the pairs, and calls use on each result, on all cores. It yields
// in order each outcome and what use made of the result, which is then let go.
func Run[T any](c *Comparison, use func(*Result) T) iter.Seq2[*Outcome, T] {
	type compared struct {
		*Outcome
		failures []Failure
		made     T
	}
	return func(yield func(*Outcome, T) bool) {
		c.Steps, c.Failures, c.Accepted = make([]Outcomes, len(c.Pairs)), nil, 0
		for one := range parallel.Map(slices.Concat(c.Pairs...), func(p *Pair) compared {
			r := p.Compare()
			c.runKernels(r)
			kept := r.kept()
			return compared{kept, c.gate.failures(r, kept, c.reviewed), use(r)}
		}) {
			c.Steps[one.Step] = append(c.Steps[one.Step], one.Outcome)
			for _, f := range one.failures {
				if f.Accepted {
					c.Accepted++
				} else {
					c.Failures = append(c.Failures, f)
				}
			}
			if !yield(one.Outcome, one.made) {
				return
			}
		}
		if len(c.Steps) > 1 {
			c.Net = slices.Collect(parallel.Map(c.Tracks, func(t Track) *Outcome {
				if p := t.net(); p != nil {
					return p.Compare().kept()
				}
				return nil
			}))
		}
	}
}

// Outcomes returns those of all steps.
func (c *Comparison) Outcomes() Outcomes { return slices.Concat(c.Steps...) }

// Fails says whether a pair failed the gate, or without a gate, whether one changed.
func (c *Comparison) Fails() bool {
	if len(c.gate) == 0 {
		return c.Outcomes().Verdict() == Changed
	}
	return len(c.Failures) > 0
}
