package flow_test

import (
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// checkGraph checks what Graph's documentation promises of any code.
func checkGraph(t *testing.T, g *flow.Graph) {
	t.Helper()
	var next int32
	for b, block := range g.Blocks {
		if block.Start != next || block.End <= block.Start {
			t.Fatalf("block %d is %d to %d, after one that ends at %d", b, block.Start, block.End, next)
		}
		next = block.End
		for _, succ := range block.Succs {
			if !slices.Contains(g.Blocks[succ].Preds, int32(b)) {
				t.Errorf("block %d is no predecessor of its successor %d", b, succ)
			}
		}
		for i := block.Start; i < block.End; i++ {
			if facts := g.Facts[i]; facts.Block != int32(b) || facts.Effect >= flow.Branch && i != block.End-1 {
				t.Errorf("instruction %d of block %d has %+v", i, b, facts)
			}
			checkAccesses(t, g, i)
		}
	}
	if int(next) != len(g.Code) {
		t.Errorf("the blocks cover %d of %d instructions", next, len(g.Code))
	}
	for n, loop := range g.Loops {
		if int(loop.Parent) >= n || !slices.IsSorted(loop.Own) || !slices.Contains(loop.Own, loop.Header) || loop.First > loop.Own[0] || loop.Last < loop.Own[len(loop.Own)-1] {
			t.Errorf("loop %d is %+v", n, loop)
		}
	}
}

func checkAccesses(t *testing.T, g *flow.Graph, i int32) {
	role := flow.Src0
	for _, a := range g.Accesses(i) {
		unsure := a.IsWrite() && a.Traits&flow.Anywhere != 0
		if a.Role < role || a.Size == 0 || a.Count == 0 || a.End() > flow.Cells*flow.CellSize ||
			unsure && a.Traits&flow.Conditional == 0 {
			t.Errorf("the instruction at %#x has the access %+v", g.Code[i].PC, a)
		}
		role = a.Role
	}
}

func TestCorpusIsUnderstood(t *testing.T) {
	tables := 0
	kerneltest.EachInCorpus(t, 1, func(path string, k *decode.Kernel) {
		g := flow.Build(k)
		checkGraph(t, g)
		tables += len(g.Tables)
		if len(g.Opaque) > 0 {
			t.Errorf("%s: %v", path, g.Opaque)
		}
		for _, block := range g.Blocks[1:] {
			if first := block.Start; len(block.Preds) == 0 && first >= 2 && g.Code[first-2].Op == decode.Jmpi && g.Code[first].Op == decode.Jmpi {
				t.Errorf("%s: the jump at %#x is in no table", path, g.Code[first].PC)
			}
		}
	})
	if tables == 0 {
		t.Error("no jump table was found")
	}
}

func FuzzBuild(f *testing.F) {
	kerneltest.Fuzz(f, func(t *testing.T, k *decode.Kernel) { checkGraph(t, flow.Build(k)) }, controlCases, "testdata/footprints.txt")
}

func BenchmarkBuild(b *testing.B) {
	var kernels []*decode.Kernel
	instructions := 0
	kerneltest.EachInCorpus(b, 8, func(_ string, k *decode.Kernel) {
		kernels, instructions = append(kernels, k), instructions+len(k.Instructions)
	})
	for b.Loop() {
		for _, k := range kernels {
			flow.Build(k)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
}
