// Package emulator runs a launch: driver prepares it, machine executes it with
// the arithmetic of alu, and observe checks and counts. Package emulate is its public face.
package emulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

// DefaultMaxSteps is reached within a minute or so.
const DefaultMaxSteps = 100_000_000

// Options says how to run.
type Options struct {
	Checks   observe.Check
	MaxSteps int64 // instructions, over all threads; DefaultMaxSteps if zero
	Cores    int   // the most to use; all if zero
	// Observers are the caller's own. They see every work-group in order, and so keep the run on one core.
	Observers []machine.Observer
	// Progress, if set, is called on Run's goroutine several times a second.
	Progress func(groups, of int)
}

// A Result is what a run left. It does not depend on the number of cores.
type Result struct {
	// Buffers has the whole buffer of each argument, and nil for one that has
	// none. One that the run did not write is the launch's own.
	Buffers  [][]byte
	Findings []observe.Finding
	Counts   *observe.Counts
}

// Run executes a dispatch. What could not be executed is a *machine.Fault.
func Run(ctx context.Context, d *driver.Dispatch, o Options) (*Result, error) {
	o.MaxSteps = cmp.Or(o.MaxSteps, DefaultMaxSteps)
	if int64(d.Groups()) > o.MaxSteps {
		return nil, fmt.Errorf("%d work-groups are %w, which is %d", d.Groups(), machine.ErrSteps, o.MaxSteps)
	}
	// Each core has a copy of the buffers that it writes, and a group's own memory with its shadows.
	cores := min(cmp.Or(o.Cores, runtime.GOMAXPROCS(0)), d.Groups(), 2*driver.MaxMemory/max(d.Bytes()+4*d.GroupBytes(), 1))
	if cores > 1 && len(o.Observers) == 0 {
		if result, err := runInShares(ctx, d, o, cores); err != errEntangled {
			return result, err
		}
	}
	return runInShares(ctx, d, o, 1)
}

// A share is a range of work-groups, with all that it takes to run them apart from the others.
type share struct {
	first, end int
	loader     *driver.Loader
	machine    machine.Machine
	checks     observe.Check
	findings   observe.Findings
	counts     *observe.Counts
	footprint  *footprint // nil in the only share
	err        error
}

func newShare(d *driver.Dispatch, o Options, number, of int) *share {
	s := &share{first: d.Groups() * number / of, end: d.Groups() * (number + 1) / of, loader: d.NewLoader(), checks: o.Checks, counts: observe.NewCounts(d.Program)}
	observers := append([]machine.Observer{s.counts}, o.Observers...)
	if o.Checks&(observe.Bounds|observe.Uninitialised) != 0 {
		observers = append(observers, observe.NewValues(o.Checks, &s.findings))
	}
	if o.Checks&observe.Tokens != 0 {
		observers = append(observers, observe.NewScoreboard(d.Program.Platform, &s.findings))
	}
	if o.Checks&observe.Races != 0 {
		observers = append(observers, observe.NewRaceDetector(d.Item, of, &s.findings))
	}
	if of > 1 {
		s.footprint = newFootprint(s.loader.Space)
		observers = append(observers, s.footprint)
	}
	s.machine = machine.Machine{Program: d.Program, Space: s.loader.Space, Observers: observers, MaxSteps: o.MaxSteps}
	return s
}

func (s *share) run(ctx context.Context, finished func()) error {
	for number := s.first; number < s.end; number++ {
		g := s.loader.Start(number)
		err := s.machine.Run(ctx, g)
		if errors.Is(err, machine.ErrStuck) && s.checks&observe.Barriers != 0 {
			s.findings.Stuck(g)
		} else if err != nil {
			return err
		}
		finished()
	}
	return nil
}

func (s *share) result(d *driver.Dispatch) *Result {
	r := &Result{Buffers: make([][]byte, len(d.Arguments)), Findings: s.findings.List, Counts: s.counts}
	for i, surface := range d.Arguments {
		if surface.Number >= 0 {
			r.Buffers[i] = s.loader.Space.Global[surface.Number].Bytes
		}
	}
	return r
}
