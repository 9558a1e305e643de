package hazard_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/load"
)

func TestCorpusIsClean(t *testing.T) {
	var kernels, faulty, doubtful int
	noted := map[hazard.Doubt]int{}
	kerneltest.EachInCorpus(t, 1, func(path string, k *decode.Kernel) {
		report := hazard.Analyze(flow.Build(k))
		if report.Incomplete {
			t.Errorf("%s: the search was cut short", path)
		}
		kernels++
		if len(report.Notes) > 0 {
			noted[report.Notes[0].Doubt]++
		}
		if len(report.Findings) > 0 {
			faulty++
			tell := t.Errorf
			if strings.HasSuffix(filepath.ToSlash(path), "xehpc/22.43/private_array.bin") { // which docs/hazards.md takes to be real
				tell = t.Logf
			}
			tell("%s: %d findings, the first %v", path, len(report.Findings), report.Findings[0])
		} else if len(report.Races) > 0 {
			doubtful++
		}
	})
	t.Logf("%d kernels: %d with findings, %d more with doubtful races", kernels, faulty, doubtful)
	for doubt, n := range noted {
		t.Logf("%d have as their first note: %v", n, doubt)
	}
}

func TestFormerFalseAlarmsAreClean(t *testing.T) {
	for name, platform := range map[string]decode.Platform{"poll": decode.Xe2, "dbgswap": decode.Xe2, "o0_pun_bmg": decode.Xe2, "fp64_mtl": decode.XeHPG} {
		kernels, err := load.Options{Platform: platform}.Kernels(corpus.Path(t, "../cases/false-hazards", name+".bin"))
		if err != nil || len(kernels) == 0 {
			t.Fatalf("%s has %d kernels: %v", name, len(kernels), err)
		}
		for _, k := range kernels {
			if findings := hazard.Check(flow.Build(k)); len(findings) > 0 {
				t.Errorf("%s: %v", name, findings)
			}
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	var graphs []*flow.Graph
	instructions := 0
	kerneltest.EachInCorpus(b, 8, func(_ string, k *decode.Kernel) {
		graphs = append(graphs, flow.Build(k))
		instructions += len(k.Instructions)
	})
	for b.Loop() {
		for _, g := range graphs {
			hazard.Analyze(g)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
}
