package hazard

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/kerneltest"
)

// plainReport is the report of a search in which no step is shared or passed unseen.
func plainReport(k *decode.Kernel) Report {
	g := flow.Build(kerneltest.WithoutRepeats(k))
	s := newSearch(g, trustsJumps(g))
	for _, step := range s.steps {
		step.events = ^events(0)
	}
	return s.report()
}

func TestPassingStepsChangesNoReport(t *testing.T) {
	rng, races := rand.New(rand.NewPCG(1, 0)), 0
	check := func(t *testing.T, name string, k *decode.Kernel) {
		for range 3 {
			got, want := Analyze(flow.Build(k)), plainReport(k)
			if races += len(want.Races); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: %d races and %d findings, want %d and %d", name, len(got.Races), len(got.Findings), len(want.Races), len(want.Findings))
			}
			for range 1 + len(k.Instructions)/100 {
				k.Instructions[rng.IntN(len(k.Instructions))].SWSB = decode.SWSB{}
			}
		}
	}
	for _, c := range kerneltest.Read(t, "testdata/cases.txt") {
		check(t, c.Name, kerneltest.Decode(t, c.Platform, c.Code))
	}
	if races == 0 {
		t.Error("no race was compared")
	}
	t.Run("corpus", func(t *testing.T) {
		kerneltest.EachInCorpus(t, 8, func(path string, k *decode.Kernel) { check(t, path, k) })
	})
}
