package trial

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/launch"
)

// mostLaunches is how many of a tree's launches a pair is tried on.
const mostLaunches = 8

// scenarios returns those of the given launches, or else of the kernels' own, or else guesses.
func (t *trial) scenarios(given []launch.Entry) (all []*scenario, err error) {
	old, new := t.sides[before].Launch, t.sides[after].Launch
	var paths [][2]string
	for _, e := range t.choose(given) {
		paths = append(paths, [2]string{e.Path, e.Path})
	}
	switch {
	case paths != nil:
	case old != "" && new != "":
		paths = [][2]string{{old, new}}
	case old+new != "":
		paths = [][2]string{{old + new, old + new}}
	default:
		return t.guesses()
	}
	for _, pair := range paths {
		s, err := t.read(pair)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// isGenerated reports whether a kernel is ngen's. Many such have one name, and each has sizes and scalars that follow its tiling.
func isGenerated(s Side) bool { return hazard.IsFromNgen(flow.Build(s.Kernel)) }

// choose returns the launches that are for the pair: those of the old kernel's very code, or else of its name.
func (t *trial) choose(given []launch.Entry) (chosen []launch.Entry) {
	if len(given) == 1 && given[0].Forced {
		return given
	}
	var named []launch.Entry
	old := t.sides[before]
	for _, e := range given {
		if e.Name == old.Name || e.Name == t.sides[after].Name {
			if named = append(named, e); len(chosen) < mostLaunches && e.Runs(old.Kernel) {
				chosen = append(chosen, e)
			}
		}
	}
	if chosen == nil && named != nil && !isGenerated(old) {
		return named[:min(len(named), mostLaunches)]
	}
	return chosen
}

// read makes a scenario of a launch for each side, which may be one.
func (t *trial) read(paths [2]string) (_ *scenario, err error) {
	var launches [2]*launch.Launch
	name := paths[before]
	if launches[before], err = launch.Read(name); err == nil && paths[after] != name {
		name += " and " + paths[after]
		launches[after], err = launch.Read(paths[after])
	} else {
		launches[after] = launches[before]
	}
	if err != nil {
		return nil, err
	}
	kernels, err := t.load(launches[before])
	if err != nil {
		return nil, err
	}
	return newScenario(name, kernels, launches), nil
}

// load makes the kernels ready to launch. Code without a container goes into
// the other side's program, or else into that of a launch, which may be nil.
func (t *trial) load(l *launch.Launch) (kernels [2]*driver.Kernel, err error) {
	for side := range kernels {
		k, host := t.sides[side].Kernel, t.sides[1-side].Kernel
		switch {
		case k.Zebin != nil:
		case k.Resources.Known:
			err = errors.New("has patch tokens, and only a zebin can be run; build it with --format zebin")
		case host.Zebin == nil && (l == nil || l.Binary == ""):
			return kernels, errors.New("raw code does not say how to launch it; capture a launch with the OpenCL Intercept Layer (CLI_CaptureReplay=1), and give it with --launch")
		case host.Zebin == nil:
			if _, host, err = l.Kernel(launch.Choice{Platform: k.Platform}); err != nil {
				return kernels, err
			}
			fallthrough
		default:
			k, err = launch.StandIn(host, k)
		}
		if err == nil {
			kernels[side], err = driver.Load(k)
		}
		if err != nil {
			return kernels, fmt.Errorf("%s: %w", sideNames[side], err)
		}
	}
	return kernels, nil
}

func (t *trial) guesses() ([]*scenario, error) {
	kernels, err := t.load(nil)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(t.sides[:], isGenerated):
		return nil, errors.New("the launch of a generated kernel cannot be guessed; capture one with the OpenCL Intercept Layer (CLI_CaptureReplay=1), and give it with --launch")
	}
	return guess(kernels)
}
