package trial_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/trial"
	"github.com/xeisa/xeisa/load"
)

var wholeCorpus = flag.Bool("all", false, "compare every pair of the corpus, and not every eighth")

// sample calls visit with some of the corpus's paths that match a pattern.
func sample(t *testing.T, pattern string, visit func(path string)) {
	for n, path := range corpus.Glob(t, pattern) {
		if *wholeCorpus || n%8 == 0 {
			visit(path)
		}
	}
}

func kernelsOf(t *testing.T, path string) []*decode.Kernel {
	kernels, err := load.Kernels(path)
	must(t, err)
	return kernels
}

// launched returns the kernel of a build that the launch in a folder runs.
func launched(t *testing.T, folder, build string) *decode.Kernel {
	l, err := launch.Read(folder)
	must(t, err)
	_, k, err := l.Kernel(launch.Choice{Path: build})
	must(t, err)
	return k
}

func answerOf(r *trial.Result) string {
	if r.Answer == trial.Differs && r.Difference.RoundingOnly {
		return "rounding"
	}
	return r.Answer.String()
}

func TestTwoDrivers(t *testing.T) {
	given, guessed := map[string]int{}, map[string]int{}
	sample(t, "launches/opencl/*/builds/*-22.43.bin", func(old string) {
		folder := filepath.Dir(filepath.Dir(old))
		a, b := launched(t, folder, old), launched(t, folder, strings.Replace(old, "22.43", "26.27", 1))
		for path, answers := range map[string]map[string]int{folder: given, "": guessed} {
			r := compare(t, a, b, path)
			if answers[answerOf(r)]++; r.Answer > trial.Same && (answerOf(r) != "rounding" || filepath.Base(folder) != "math") {
				t.Errorf("%s: %v: %s", old, r.Answer, r.Reason())
			}
		}
	})
	t.Logf("given %v, guessed %v", given, guessed)
}

func TestFaultyBuildsDifferAndTheirWitnessesReplay(t *testing.T) {
	sample(t, "launches/opencl/*/faulty/*.bin", func(faulty string) {
		folder := filepath.Dir(filepath.Dir(faulty))
		a, b := launched(t, folder, filepath.Join(folder, "builds", filepath.Base(faulty))), launched(t, folder, faulty)
		for _, given := range [][]launch.Entry{{{Path: folder, Forced: true}}, nil} {
			o := trial.Options{Launches: given, Witness: t.TempDir()}
			r := trial.Compare(trial.Side{Kernel: a}, trial.Side{Kernel: b}, diff.Kernels(a, b), o)
			if answerOf(r) != "differs" || r.Err != nil {
				t.Errorf("%s: %v: %s (%v)", faulty, r.Answer, r.Reason(), r.Err)
			} else if again := compare(t, a, b, o.Witness); again.Answer != trial.Differs || again.Difference.String() != r.Difference.String() {
				t.Errorf("%s: %s, but its witness gives %s", faulty, r.Reason(), again.Reason())
			}
		}
	})
}

func TestAMiscompileAcrossDriversNamesItsElement(t *testing.T) {
	kernel := func(name string) *decode.Kernel {
		return kernelsOf(t, corpus.Path(t, "../cases/reports/miscompile-across-drivers", name))[0]
	}
	// Pair 5 of each 8 is wrong, and has the elements 10 and 11 of each 16.
	if r := compare(t, kernel("pun_old.zebin"), kernel("pun_bad.bin"), ""); answerOf(r) != "differs" || r.Difference.Index%16/2 != 5 {
		t.Errorf("%v: %s", r.Answer, r.Reason())
	}
}

func TestReleasesOfOneDNN(t *testing.T) {
	next := strings.NewReplacer("xe2/3.10", "xe2/3.12", "xe2/3.12", "xe2/3.13", "xehpc/3.10", "xehpc/3.12", "xehpg/3.10", "xehpg/3.13")
	answers := map[string]int{}
	sample(t, "launches/onednn/*/*/*/worksizes.txt", func(path string) {
		old := filepath.ToSlash(filepath.Dir(path))
		new := next.Replace(old)
		if _, err := os.Stat(new); err != nil || new == old {
			return
		}
		a, b := trial.Side{Kernel: launched(t, old, ""), Launch: old}, trial.Side{Kernel: launched(t, new, ""), Launch: new}
		static := diff.Kernels(a.Kernel, b.Kernel)
		if static.Verdict != diff.Changed {
			return
		}
		r := trial.Compare(a, b, static, trial.Options{})
		if !strings.Contains(r.Why, "other inputs") {
			answers[answerOf(r)]++
		}
		if answerOf(r) == "differs" {
			t.Errorf("%s: %s", new, r.Reason())
		} else if r.Answer != trial.Proved {
			t.Logf("%s: %v: %s", new, r.Answer, r.Why)
		}
	})
	t.Logf("with the same inputs: %v", answers)
	if all := answers["proved"] + answers["same"] + answers["rounding"] + answers["unknown"]; answers["proved"] == 0 || *wholeCorpus && answers["proved"]*10 < all*9 {
		t.Error("too few are proved")
	}
}

func TestKnownChangesOfSource(t *testing.T) {
	wants := map[string]string{"plus_minus": "differs", "bound": "differs", "constant": "differs", "barrier_removed": "unknown", "reassociated": "rounding", "unroll": "proved", "dpas_type": "differs"}
	for name, want := range wants {
		sample(t, "igc/pairs/*/"+name, func(folder string) {
			new := kernelsOf(t, filepath.Join(folder, "b.bin"))
			for n, a := range kernelsOf(t, filepath.Join(folder, "a.bin")) {
				if diff.Kernels(a, new[n]).Verdict != diff.Changed {
					continue
				}
				if r := compare(t, a, new[n], ""); answerOf(r) != want {
					t.Errorf("%s: %v: %s", folder, r.Answer, r.Reason())
				}
			}
		})
	}
}
