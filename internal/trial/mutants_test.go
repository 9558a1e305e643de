package trial_test

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/mutate"
	"github.com/xeisa/xeisa/internal/trial"
)

var (
	rounds   = flag.Int("mutants", 0, "mutants of each kind for each launch of the corpus; 0 for a few of those in testdata")
	everyNth = flag.Int("mutants.every", 1, "take only every nth build of the corpus")
)

// A score counts mutants by what the two methods said.
type score struct{ made, static, proved, differs, faults int }

// TestEachMethodChecksTheOther holds the static proof to runs, and the proof by terms to fresh contents.
func TestEachMethodChecksTheOther(t *testing.T) {
	builds := []string{
		corpus.Testdata(t, "launches/sgemm/builds/xe2-26.27.bin"), corpus.Testdata(t, "launches/reduce/builds/xehpg-22.43.bin"),
		corpus.Testdata(t, "launches/convert/builds/xe2-26.27.bin"),
	}
	if *rounds > 0 {
		builds = append(corpus.Glob(t, "launches/opencl/*/builds/*.bin"), corpus.Glob(t, "launches/onednn/*/*/*/DeviceBinary0.bin")...)
	}
	var s score
	for n := 0; n < len(builds); n += *everyNth {
		folder := filepath.Dir(builds[n])
		if filepath.Base(folder) == "builds" {
			folder = filepath.Dir(folder)
		}
		l, err := launch.Read(folder)
		must(t, err)
		_, k, err := l.Kernel(launch.Choice{Path: builds[n]})
		must(t, err)
		for _, m := range mutantsOf(t, k, rand.New(rand.NewPCG(1, uint64(n)))) {
			if wrong := s.judge(t, l, k, m); wrong != "" {
				t.Errorf("%s, with a fault at %q: %s", builds[n], m.Site, wrong)
			}
		}
	}
	t.Logf("%d mutants: %d proved statically, %d more by their terms; of %d with a fault, %d differ", s.made, s.static, s.proved, s.faults, s.differs)
	if s.static == 0 || s.differs == 0 {
		t.Error("that tests too little")
	}
}

func mutantsOf(t *testing.T, k *decode.Kernel, rng *rand.Rand) (all []mutate.Mutant) {
	mutator := mutate.New(k)
	add := func(m mutate.Mutant, err error) {
		if !errors.Is(err, mutate.ErrNoPlace) {
			must(t, err)
			all = append(all, m)
		}
	}
	for range max(*rounds, 1) {
		// Noise is not safe where registers are named indirectly, which makes it a good fault.
		for _, noise := range []mutate.Noise{mutate.Registers, mutate.Order, mutate.AllNoise} {
			add(mutator.Noisy(rng, noise))
		}
		for _, fault := range append(mutate.Faults(), mutate.SneakyFaults()...) {
			add(mutator.Faulty(rng, 0, fault))
		}
	}
	return all
}

func (s *score) judge(t *testing.T, l *launch.Launch, k *decode.Kernel, m mutate.Mutant) (wrong string) {
	if s.made++; m.Site != "" {
		s.faults++
	}
	if diff.Kernels(k, m.Kernel).Numerics == diff.NumericsSame {
		s.static++
		return disagreement(t, l.Launch, k, m.Kernel)
	}
	switch compare(t, k, m.Kernel, l.Path).Answer {
	case trial.Proved:
		s.proved++
		return disagreement(t, withRandomBits(l.Launch), k, m.Kernel)
	case trial.Differs:
		s.differs++
	}
	return ""
}

// disagreement says how a mutant's run differs from its original's, if it does.
func disagreement(t *testing.T, l driver.Launch, original, mutant *decode.Kernel) string {
	var results [2]*emulator.Result
	for n, k := range []*decode.Kernel{original, mutant} {
		d, err := driver.New(k, l)
		if err == nil {
			results[n], err = emulator.Run(t.Context(), d, emulator.Options{Checks: observe.AllChecks, Cores: 1})
		}
		if err != nil {
			return "proved, but does not run: " + err.Error()
		}
	}
	switch a, b := results[0], results[1]; {
	case len(b.Findings) > len(a.Findings):
		return "proved, but " + b.Findings[0].Text
	case !reflect.DeepEqual(a.Buffers, b.Buffers):
		return "proved, but leaves other bytes"
	}
	return ""
}

func withRandomBits(l driver.Launch) driver.Launch {
	random, fresh := rand.NewChaCha8([32]byte{}), map[*byte][]byte{}
	l.Arguments = slices.Clone(l.Arguments)
	for n, a := range l.Arguments {
		if len(a.Buffer) == 0 {
			continue
		}
		if fresh[&a.Buffer[0]] == nil {
			fresh[&a.Buffer[0]] = bytes.Clone(a.Buffer)
			random.Read(fresh[&a.Buffer[0]])
		}
		l.Arguments[n].Buffer = fresh[&a.Buffer[0]]
	}
	return l
}
