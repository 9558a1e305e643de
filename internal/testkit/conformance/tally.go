package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/load"
)

// A tally runs programs and counts what agrees. A run is one build of one kernel.
type tally struct {
	store  *store
	builds int // of each program
	report func(string)

	kernels, cases, runs, agreeing, refused, troubles int
}

func (t *tally) trouble(format string, args ...any) {
	t.troubles++
	t.report(fmt.Sprintf(format, args...))
}

// try runs a program in the first builds that the compilers accept.
func (t *tally) try(p *program, builds []build) {
	want, err := t.store.answers(p)
	if err != nil {
		t.trouble("%s: %v", p.name, err)
		return
	}
	t.kernels, t.cases = t.kernels+len(p.kernels), t.cases+len(p.kernels)*len(p.columns)
	made := 0
	for _, b := range builds {
		switch path, err := t.store.zebin(p, b); {
		case errors.Is(err, errRefused):
			t.refused++
			continue
		case err != nil:
			t.trouble("%s.%s: %v", p.name, b, err)
		case !t.run(p, b, path, want):
			t.refused++
			continue
		}
		if made++; made == t.builds {
			return
		}
	}
	if made == 0 {
		t.trouble("%s: no compiler accepts it", p.name)
	}
}

// run reports false for a build in which the compiler silently left out a kernel, or ignored its size of sub-group.
func (t *tally) run(p *program, b build, path string, want []byte) bool {
	kernels, err := load.Kernels(path)
	if err != nil {
		t.runs += len(p.kernels)
		t.trouble("%v", err)
		return true
	}
	built := map[string]*decode.Kernel{}
	for _, k := range kernels {
		if p.simd == 0 || k.Resources.SIMD == p.simd {
			built[k.Name] = k
		}
	}
	if slices.ContainsFunc(p.kernels, func(name string) bool { return built[name] == nil }) {
		return false
	}
	for i, kernel := range p.kernels {
		faults := p.check(built[kernel], want[i*p.outputSize():][:p.outputSize()])
		if t.runs++; len(faults) == 0 {
			t.agreeing++
		}
		for _, fault := range faults {
			t.trouble("%s.%s %s: %s", p.name, b, kernel, fault)
		}
	}
	return true
}
