package flow_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func TestChainsThroughSomeCells(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	compared := 0
	check := func(t *testing.T, name string, k *decode.Kernel) {
		g, cells := flow.Build(k), new(flow.CellSet)
		for cell := range cells {
			cells[cell] = rng.IntN(4) > 0
		}
		whole, part := flow.DefUse(g), flow.DefUseThrough(g, cells)
		for i := range int32(len(g.Code)) {
			if isAbridged(whole, i) || isAbridged(part, i) {
				continue
			}
			if !includes(whole.Feeds(i), part.Feeds(i)) || !part.Involves(i) && len(part.Feeds(i))+len(part.Uses(i)) > 0 {
				t.Fatalf("%s, %#x: the feeds %v are not among %v", name, g.Code[i].PC, part.Feeds(i), whole.Feeds(i))
			}
			for _, feed := range whole.Feeds(i) {
				if feed.Instr != flow.Entry && part.HasAllUses(feed.Instr) {
					if compared++; !slices.Contains(part.Feeds(i), feed) {
						t.Fatalf("%s, %#x: the feed %v is missing", name, g.Code[i].PC, feed)
					}
				}
			}
		}
	}
	for _, c := range slices.Concat(kerneltest.Read(t, controlCases), kerneltest.Read(t, "testdata/footprints.txt")) {
		check(t, c.Name, kerneltest.Decode(t, c.Platform, c.Code))
	}
	if compared == 0 {
		t.Error("no link was compared")
	}
	t.Run("corpus", func(t *testing.T) {
		kerneltest.EachInCorpus(t, 16, func(path string, k *decode.Kernel) { check(t, path, k) })
	})
}

func isAbridged(c *flow.Chains, i int32) bool {
	for role := range flow.Dst {
		if c.Abridged(i, role) {
			return true
		}
	}
	return false
}

func includes(all, some []flow.Link) bool {
	return !slices.ContainsFunc(some, func(link flow.Link) bool { return !slices.Contains(all, link) })
}
