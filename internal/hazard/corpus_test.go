package hazard_test

import (
	"testing"

	"github.com/xeisa/xeisa/internal/corpus"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/load"
)

// eachKernel visits the corpus's kernels, which ship in products.
func eachKernel(tb testing.TB, visit func(path string, g *flow.Graph)) {
	for _, platform := range load.Platforms() {
		paths := append(
			corpus.Glob(tb, "onednn/"+platform.String()+"/*/*/*_gpu_*.bin"),
			corpus.Glob(tb, "igc/"+platform.String()+"/*/*.bin")...)
		for _, path := range paths {
			kernels, err := load.Decode(path, platform)
			if err != nil {
				tb.Fatal(err)
			}
			for _, k := range kernels {
				visit(path, flow.Build(k))
			}
		}
	}
}

func TestCorpusIsClean(t *testing.T) {
	var kernels, faulty, doubtful int
	eachKernel(t, func(path string, g *flow.Graph) {
		report := hazard.Analyze(g)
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
	instructions, seen := 0, 0
	eachKernel(b, func(_ string, g *flow.Graph) {
		if seen++; seen%8 == 0 {
			graphs = append(graphs, g)
			instructions += len(g.Code)
		}
	})
	for b.Loop() {
		for _, g := range graphs {
			hazard.Analyze(g)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
}
