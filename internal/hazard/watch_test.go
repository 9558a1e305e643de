package hazard

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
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
		for range 4 {
			got, want := Analyze(flow.Build(k)), plainReport(k)
			if races += len(want.Races); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: %d races and %d findings, want %d and %d", name, len(got.Races), len(got.Findings), len(want.Races), len(want.Findings))
			}
			for range 1 + len(k.Instructions)/50 {
				k.Instructions[rng.IntN(len(k.Instructions))].SWSB = decode.SWSB{}
			}
		}
	}
	for _, c := range kerneltest.Read(t, "testdata/cases.txt") {
		// Drawing from a case's few instructions gives many repeats, in every order.
		k := kerneltest.Decode(t, c.Platform, c.Code)
		var drawn []byte
		for range 200 {
			drawn = append(drawn, k.Instructions[rng.IntN(len(k.Instructions))].Bytes()...)
		}
		check(t, c.Name, k)
		check(t, c.Name+", shuffled", kerneltest.Decode(t, c.Platform, drawn))
	}
	for _, folder := range []string{"attention", "sgemm"} {
		kernels, err := catalog.Decode(corpus.Testdata(t, folder), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, k := range kernels {
			check(t, k.Name, k)
		}
	}
	if races == 0 {
		t.Error("no race was compared")
	}
	t.Run("corpus", func(t *testing.T) {
		kerneltest.EachInCorpus(t, 16, func(path string, k *decode.Kernel) { check(t, path, k) })
	})
}
