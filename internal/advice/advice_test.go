package advice_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/advice"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

var every = flag.Int("every", 12, "take every nth file of the corpus")

const cases = "testdata/advice.txt"

func TestCases(t *testing.T) {
	kerneltest.Check(t, cases, func(k *decode.Kernel) (lines []string) {
		for _, a := range advice.For(flow.Build(k)) {
			lines = append(lines, fmt.Sprint(a.Kind, " ", a.At, " ", a.Other, " ", a.Subject))
		}
		return lines
	})
}

func FuzzAdvice(f *testing.F) { kerneltest.Fuzz(f, takingItAddsNoRace, cases) }

// takingItAddsNoRace narrows every wait that it is advised to.
func takingItAddsNoRace(t *testing.T, k *decode.Kernel) {
	g := flow.Build(k)
	before := len(hazard.Analyze(g).Races)
	for _, a := range advice.For(g) {
		if a.Kind == advice.NeedlessWait {
			k.Instructions[a.At].SWSB.Pipe = map[byte]decode.Pipe{'F': decode.PipeFloat, 'I': decode.PipeFloat + 1, 'L': decode.PipeFloat + 2, 'M': decode.PipeFloat + 3}[a.Subject[0]]
		}
	}
	if after := len(hazard.Analyze(flow.Build(k)).Races); after > before {
		t.Errorf("%s: %d races with the advice taken, and %d without", k.Name, after, before)
	}
}

func TestCorpusGetsLittleAdvice(t *testing.T) {
	kernels, advised := 0, map[advice.Kind]int{}
	kerneltest.EachInCorpus(t, *every, func(_ string, k *decode.Kernel) {
		kernels++
		all := advice.For(flow.Build(k))
		for n, a := range all {
			if n == 0 || all[n-1].Kind != a.Kind {
				advised[a.Kind]++
			}
		}
		if len(all) > 0 {
			takingItAddsNoRace(t, k)
		}
	})
	t.Logf("of %d kernels: %v", kernels, advised)
	for kind, n := range advised {
		if 5*n > kernels {
			t.Errorf("%v in %d of %d kernels", kind, n, kernels)
		}
	}
}
