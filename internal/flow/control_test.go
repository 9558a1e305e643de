package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

const controlCases = "testdata/control.txt"

func TestControlFlow(t *testing.T) {
	kerneltest.Check(t, controlCases, func(k *decode.Kernel) []string { return describeGraph(flow.Build(k)) })
}

// describeGraph names each block by its first instruction.
func describeGraph(g *flow.Graph) (lines []string) {
	starts := func(blocks []int32) (text string) {
		for _, b := range blocks {
			text += fmt.Sprint(" ", g.Blocks[b].Start)
		}
		return text
	}
	for _, block := range g.Blocks {
		lines = append(lines, fmt.Sprintf("%d >%s", block.Start, starts(block.Succs)))
	}
	for n, loop := range g.Loops {
		lines = append(lines, fmt.Sprintf("loop at %d, depth %d:%s", g.Blocks[loop.Header].Start, loop.Depth, starts(blocksOf(g, int32(n)))))
	}
	for _, table := range g.Tables {
		lines = append(lines, fmt.Sprintf("table of %d: %s", table.Jump, strings.Trim(fmt.Sprint(table.Entries), "[]")))
	}
	for _, opaque := range g.Opaque {
		lines = append(lines, fmt.Sprintf("opaque %d: %s", opaque.At, opaque.Why))
	}
	filler := ""
	for i, facts := range g.Facts {
		if facts.Filler {
			filler += fmt.Sprint(" ", i)
		}
	}
	if filler != "" {
		lines = append(lines, "filler"+filler)
	}
	return lines
}

func TestTarget(t *testing.T) {
	k := kerneltest.Named(t, controlCases, "a jmpi is scalar") // instruction 3 is compacted
	for _, c := range []struct {
		distance int64
		target   int32
		ok       bool
	}{{-16, 0, true}, {40, 4, true}, {56, 5, true}, {48, 0, false}, {72, 0, false}, {-32, 0, false}} {
		k.Instructions[1].Src[0].Imm = uint64(c.distance)
		g := flow.Build(k)
		if target, ok := g.Target(1, 0); ok != c.ok || ok && target != c.target || ok == (len(g.Opaque) > 0) {
			t.Errorf("a jump by %d lands on %d, %v, with %v opaque", c.distance, target, ok, g.Opaque)
		}
	}
}

func touchesEverything(g *flow.Graph, i int32) bool {
	return slices.ContainsFunc(g.Accesses(i), func(a flow.Access) bool { return a.End() == flow.Cells*flow.CellSize })
}

func TestARelocatedCallGoesToUnknownCode(t *testing.T) {
	k := kerneltest.Named(t, controlCases, "two calls of a function are no loop")
	k.Relocations = []decode.Relocation{{PC: 16, Symbol: "elsewhere"}}
	g := flow.Build(k)
	if want := []string{"0 > 1 3", "1 > 2 3", "2 >", "3 > 1"}; !slices.Equal(describeGraph(g), want) {
		t.Errorf("the graph is %q, want %q", describeGraph(g), want)
	}
	if touchesEverything(g, 0) || !touchesEverything(g, 1) || !touchesEverything(g, 4) {
		t.Error("the second call and the ret, and they alone, should touch everything")
	}
}

func TestAnEntryIsARootAndItsCallersAreUnknown(t *testing.T) {
	k := kerneltest.Named(t, controlCases, "two calls of a function are no loop")
	k.Entries = []decode.Entry{{Name: "f", PC: 48, Function: true}}
	if g := flow.Build(k); !slices.Equal(g.Roots, []int32{0, 3}) || !touchesEverything(g, 4) {
		t.Errorf("the roots are %v, and the ret has %s", g.Roots, describeFootprint(g, 4))
	}
	k.Entries[0].PC = 50
	if g := flow.Build(k); len(g.Opaque) != 1 || len(g.Roots) != 2 {
		t.Errorf("an entry within an instruction gives roots %v, with %v opaque", g.Roots, g.Opaque)
	}
}
