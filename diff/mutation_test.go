package diff_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/internal/testkit/mutate"
	"github.com/xeisa/xeisa/load"
)

var (
	mutantsPerKind = flag.Int("mutants", 5, "mutants of each kind of noise and fault")
	mutantSeed     = flag.Uint64("mutants.seed", 1, "seed of the choice of kernels and of their changes")
	mutantSize     = flag.Int("mutants.size", 3000, "leave out kernels of more instructions than this; 0 for no limit")
	mutantKinds    = flag.String("mutants.kind", "", "only the kinds whose name contains this")
	mutantPaths    = flag.String("mutants.path", "", "only the files whose path contains this")
	mutantFolder   = flag.String("mutants.save", "", "folder for the pairs that the differ gets wrong")
)

// shortReport is the most lines that one fault should take.
const shortReport = 4

// A mutation is one kind of mutant, with its score.
type mutation struct {
	name   string
	noise  mutate.Noise
	fault  *mutate.Fault
	sneaky bool

	made, proved, short int
	// byRule counts those that the proof must refuse: the kernel keeps return
	// addresses in memory, or lacks waits that the noise has added.
	byRule int
}

func mutations() []*mutation {
	var all []*mutation
	for _, noise := range []mutate.Noise{mutate.Registers, mutate.Tokens, mutate.Order, mutate.Compaction, mutate.AllNoise} {
		all = append(all, &mutation{name: "noise: " + noise.String(), noise: noise})
	}
	for _, fault := range mutate.Faults() {
		all = append(all, &mutation{name: "fault: " + fault.Name, noise: mutate.AllNoise, fault: &fault})
	}
	for _, fault := range mutate.SneakyFaults() {
		all = append(all, &mutation{name: "sneaky: " + fault.Name, noise: mutate.AllNoise, fault: &fault, sneaky: true})
	}
	return all
}

func (m *mutation) wanted() bool {
	return m.made < *mutantsPerKind && strings.Contains(m.name, *mutantKinds)
}

func (m *mutation) fits(k *decode.Kernel) bool {
	if m.fault == nil {
		return !mutate.Indirect(k)
	}
	return mutate.Fits(k, *m.fault)
}

// A specimen is a kernel of the corpus, with a name that says where it is from.
type specimen struct {
	*decode.Kernel
	origin  string
	number  uint64
	mutator *mutate.Mutator
}

// eachSpecimen visits the corpus in a seeded order, for as long as visit wants more.
func eachSpecimen(t *testing.T, visit func(*specimen) bool) {
	var paths []string
	platforms := map[string]decode.Platform{}
	for _, p := range arch.Platforms() {
		for _, path := range append(corpus.Dumps(t, p, "*_gpu_*.bin"), corpus.Programs(t, p)...) {
			if strings.Contains(filepath.ToSlash(path), *mutantPaths) {
				paths, platforms[path] = append(paths, path), p
			}
		}
	}
	rng := rand.New(rand.NewPCG(*mutantSeed, 0))
	for _, n := range rng.Perm(len(paths)) {
		origin := filepath.ToSlash(strings.TrimPrefix(paths[n], corpus.Path(t)))[1:]
		kernels, err := load.Options{Platform: platforms[paths[n]]}.Kernels(paths[n])
		if err != nil {
			t.Fatal(err)
		}
		k := kernels[rng.IntN(len(kernels))]
		if (*mutantSize == 0 || len(k.Instructions) <= *mutantSize) &&
			!visit(&specimen{Kernel: k, origin: origin + " " + k.Name, number: uint64(n)}) {
			return
		}
	}
}

// mutant gives the same mutant whichever other kinds are made.
func (s *specimen) mutant(m *mutation, kind int) (mutate.Mutant, error) {
	if s.mutator == nil {
		s.mutator = mutate.New(s.Kernel)
	}
	rng := rand.New(rand.NewPCG(*mutantSeed, s.number<<8|uint64(kind)))
	if m.fault == nil {
		return s.mutator.Noisy(rng, m.noise)
	}
	return s.mutator.Faulty(rng, m.noise, *m.fault)
}

// judge scores the differ on one mutant, and says what it got wrong.
func (m *mutation) judge(t *testing.T, s *specimen, mutant mutate.Mutant) (wrong string) {
	result := diff.Kernels(s.Kernel, mutant.Kernel)
	proved := result.Verdict != diff.Changed
	if swapped := diff.Kernels(mutant.Kernel, s.Kernel); proved != (swapped.Verdict != diff.Changed) {
		t.Errorf("%s, %s: %v one way and %v the other", m.name, s.origin, result.Verdict, swapped.Verdict)
		wrong = "asymmetric"
	}
	m.made++
	if proved {
		m.proved++
	} else if result.Lines() <= shortReport {
		m.short++
	}
	switch {
	case m.fault != nil && result.Numerics == diff.NumericsSame && !proved && m.fault.Name != "descriptor": // which may be a cache policy
		t.Errorf("%s, %s: the same numerics with a fault at %s", m.name, s.origin, mutant.Site)
		return "missed"
	case m.fault != nil && proved:
		t.Errorf("%s, %s: %v with a fault at %s", m.name, s.origin, result.Verdict, mutant.Site)
		return "missed"
	case m.fault == nil && !proved:
		if strings.Contains(firstReason(result), "return address") || result.Classes == diff.ClassHazard && !result.NewHazard {
			m.byRule++
		}
		t.Logf("%s, %s: not proved, %d lines; %s", m.name, s.origin, result.Lines(), firstReason(result))
		return "unproved"
	case m.fault != nil && !m.sneaky && result.Lines() > shortReport:
		t.Logf("%s, %s: %d lines for a fault at %s", m.name, s.origin, result.Lines(), mutant.Site)
		return "long"
	}
	return wrong
}

func firstReason(result *diff.Result) string {
	for _, change := range result.Changes {
		if change.Reason != "" {
			return change.Reason
		}
	}
	return "no reason given"
}

// savePair writes raw code, and so loses what a container said of the kernel.
func savePair(t *testing.T, name string, s *specimen, mutant mutate.Mutant) {
	folder := filepath.Join(*mutantFolder, strings.NewReplacer(": ", "-", " ", "-", "$", "").Replace(name))
	files := map[string][]byte{
		"a.bin":     kerneltest.Bytes(s.Kernel),
		"b.bin":     kerneltest.Bytes(mutant.Kernel),
		"about.txt": fmt.Appendf(nil, "%s\n-p %v\n%s\n", s.origin, s.Platform, mutant.Site),
	}
	err := os.MkdirAll(folder, 0o755)
	for file, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, file), content, 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestMutants(t *testing.T) {
	all := mutations()
	eachSpecimen(t, func(s *specimen) (more bool) {
		for kind, m := range all {
			if m.wanted() && m.fits(s.Kernel) {
				m.try(t, s, kind)
			}
			more = more || m.wanted()
		}
		return more
	})
	checkRates(t, all)
}

func (m *mutation) try(t *testing.T, s *specimen, kind int) {
	mutant, err := s.mutant(m, kind)
	if errors.Is(err, mutate.ErrNoPlace) {
		return
	} else if err != nil {
		t.Errorf("%s, %s: %v", m.name, s.origin, err)
		return
	}
	if wrong := m.judge(t, s, mutant); wrong != "" && *mutantFolder != "" {
		savePair(t, fmt.Sprintf("%s-%s-%d", wrong, m.name, s.number), s, mutant)
	}
}

func checkRates(t *testing.T, all []*mutation) {
	var noisy, faulty mutation
	for _, m := range all {
		switch {
		case !strings.Contains(m.name, *mutantKinds):
			continue
		case m.made == 0:
			t.Errorf("%s: no mutant could be made", m.name)
		case m.noise == mutate.AllNoise && m.fault == nil:
			noisy = *m
		case m.fault != nil && !m.sneaky:
			faulty.made, faulty.short = faulty.made+m.made, faulty.short+m.short
		}
		t.Logf("%-34s %5d mutants, %5d proved, %5d reported in %d lines or fewer", m.name, m.made, m.proved, m.short, shortReport)
	}
	if noisy.proved*100 < (noisy.made-noisy.byRule)*98 || noisy.made >= 100 && noisy.proved*100 < noisy.made*90 {
		t.Errorf("of %d noisy kernels, %d were proved and %d refused by rule", noisy.made, noisy.proved, noisy.byRule)
	}
	if faulty.short*100 < faulty.made*95 {
		t.Errorf("%d of %d faults had a short report, under 95%%", faulty.short, faulty.made)
	}
}
