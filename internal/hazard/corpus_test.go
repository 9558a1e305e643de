package hazard_test

import (
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func TestCorpusIsClean(t *testing.T) {
	var kernels, faulty, doubtful int
	kerneltest.EachInCorpus(t, 1, func(path string, k *decode.Kernel) {
		report := hazard.Analyze(flow.Build(k))
		if report.Incomplete {
			t.Errorf("%s: the search was cut short", path)
		}
		kernels++
		if len(report.Findings) > 0 {
			faulty++
			t.Logf("%s: %d findings, the first %v", path, len(report.Findings), report.Findings[0])
		} else if len(report.Races) > 0 {
			doubtful++
		}
	})
	t.Logf("%d kernels: %d with findings, %d more with doubtful races", kernels, faulty, doubtful)
	if faulty*100 > kernels*2 {
		t.Error("over 2% of the kernels have findings")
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
