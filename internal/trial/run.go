package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/emulator/terms"
)

// A pair is a run of each kernel on one input.
type pair struct {
	input    input
	contents [][]byte // by buffer
	runs     [2]*run
	stops    [2]error
}

type run struct {
	*emulator.Result
	dispatch *driver.Dispatch
	left     [][]byte // by buffer
	usage    *usage
	terms    *terms.Observer // of a scenario's first input
}

// prepare returns a run that has not started.
func (s *scenario) prepare(side int, contents [][]byte) (*run, error) {
	d, err := s.kernels[side].Dispatch(s.launch(side, contents))
	if err != nil {
		return nil, fmt.Errorf("%s cannot be launched: %w", sideNames[side], err)
	}
	numbers := map[int]int{}
	for n, b := range s.buffers {
		for _, argument := range b.arguments[side] {
			numbers[d.Arguments[argument].Number] = n
		}
	}
	s.dispatches[side] = d
	return &run{dispatch: d, left: slices.Clone(contents), usage: newUsage(d, numbers, len(contents))}, nil
}

func (s *scenario) execute(side int, r *run, checks observe.Check, observers ...machine.Observer) (err error) {
	r.Result, err = emulator.Run(context.Background(), r.dispatch, emulator.Options{Checks: checks, MaxSteps: s.maxSteps, Observers: append(observers, r.usage)})
	if err != nil {
		return fmt.Errorf("%s stops: %w", sideNames[side], err)
	}
	for n, b := range s.buffers {
		for _, argument := range b.arguments[side] {
			r.left[n] = r.Buffers[argument]
		}
	}
	return nil
}

// runBoth runs the kernels on an input, with all checks. A guess starts again while its buffers grow.
func (s *scenario) runBoth(in input, withTerms bool) *pair {
	p := &pair{input: in, contents: s.contentsFor(in)}
	for side := range p.runs {
		r, err := s.prepare(side, p.contents)
		if err == nil && withTerms {
			r.terms = terms.New(r.usage.numbers, r.dispatch.Item)
			err = s.execute(side, r, observe.AllChecks, r.terms.Observer())
		} else if err == nil {
			err = s.execute(side, r, observe.AllChecks)
		}
		switch p.runs[side], p.stops[side] = r, err; {
		case err != nil && !(s.guessed && withTerms): // only a first guess asks whether the other stops too
			return p
		case err != nil:
		case s.guessed && s.grow(r.usage):
			return s.runBoth(in, withTerms)
		case !s.guessed && withTerms && side == before:
			// No later run should take far longer. One that never ends would take minutes to reach the usual limit.
			s.maxSteps = min(s.maxSteps, 30*r.Counts.Instructions+guessSteps)
		}
	}
	return p
}

// stop returns why a kernel did not run to its end, or nil if both did.
func (p *pair) stop() error { return cmp.Or(p.stops[:]...) }

func (p *pair) storesNothing() bool {
	return !slices.Contains(p.runs[before].usage.stored, true) && !slices.Contains(p.runs[after].usage.stored, true)
}

// isOneSided reports whether just one of the kernels stopped or failed a check.
func (p *pair) isOneSided() bool {
	isSound := func(side int) bool { return p.runs[side] != nil && p.stops[side] == nil && p.flaw(side) == nil }
	return isSound(before) != isSound(after)
}

// flaw returns the first finding of a side, after which its results mean little.
func (p *pair) flaw(side int) error {
	r := p.runs[side]
	switch {
	case len(r.Findings) > 0:
		f := r.Findings[0]
		return fmt.Errorf("%s fails the check of %s at %#x: %s", sideNames[side], f.Check.Names()[0], r.dispatch.Program.Code[f.Index].PC, f.Text)
	case r.isUnfenced():
		return p.obstacle(side)
	}
	return nil
}

// obstacle returns what rules out a proof by a side's terms, if anything.
func (p *pair) obstacle(side int) error {
	r := p.runs[side]
	if r.terms == nil || r.terms.Obstacle == nil {
		return nil
	}
	return fmt.Errorf("at %#x of %s, %s", r.dispatch.Program.Code[r.terms.Obstacle.Index].PC, sideNames[side], r.terms.Obstacle.What)
}

func (r *run) isUnfenced() bool {
	return r.terms != nil && r.terms.Obstacle != nil && r.terms.Obstacle.What == terms.Unfenced
}

// isRacy reports whether hardware may give other results each time.
func (p *pair) isRacy() bool {
	a, b := p.runs[before], p.runs[after]
	return a.isUnfenced() || b.isUnfenced() || slices.ContainsFunc(slices.Concat(a.Findings, b.Findings), func(f observe.Finding) bool {
		return f.Check&(observe.Races|observe.Tokens|observe.Barriers) != 0
	})
}

// isOneRacy reports whether one kernel has a race and the other no finding, with their work-items in the same threads.
func (p *pair) isOneRacy() bool {
	a, b := p.runs[before], p.runs[after]
	return p.isRacy() && p.isOneSided() && a.dispatch.Info.Env.SIMD == b.dispatch.Info.Env.SIMD
}

func (p *pair) steps() int64 {
	return p.runs[before].Counts.Instructions + p.runs[after].Counts.Instructions
}
