package fuzz_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/leanovate/gopter"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/load"
)

// addKernels seeds a target with generated kernels, under their platform's number.
func addKernels(add func(platform uint8, code []byte)) {
	parameters := gopter.DefaultGenParameters().CloneWithSeed(1)
	for i, p := range load.Platforms() {
		for range 40 {
			add(uint8(i), fuzz.Kernels(p)(parameters).Result.(fuzz.Kernel).Bytes())
		}
	}
}

func kernelOf(platform uint8, code []byte) *decode.Kernel {
	platforms := load.Platforms()
	k, _ := load.Decoder(platforms[int(platform)%len(platforms)]).Decode(code) // the whole words will do
	return k
}

func FuzzFlow(f *testing.F) {
	addKernels(func(platform uint8, code []byte) { f.Add(platform, code) })
	f.Fuzz(func(t *testing.T, platform uint8, code []byte) {
		g := flow.Build(kernelOf(platform, code))
		flow.DefUse(g)
		end := int32(0)
		for i, b := range g.Blocks {
			if b.Start != end || b.End <= b.Start {
				t.Fatalf("block %d spans %d to %d, after one that ends at %d", i, b.Start, b.End, end)
			}
			end = b.End
			for _, next := range b.Succs {
				if !slices.Contains(g.Blocks[next].Preds, int32(i)) {
					t.Fatalf("block %d leads to %d, which does not know it", i, next)
				}
			}
		}
		if int(end) != len(g.Code) {
			t.Fatalf("the blocks cover %d of %d instructions", end, len(g.Code))
		}
	})
}

func FuzzDiff(f *testing.F) {
	var previous []byte
	addKernels(func(platform uint8, code []byte) {
		edited := bytes.Clone(code)
		edited[len(edited)/2] ^= 0x10
		f.Add(platform, code, edited)
		f.Add(platform, code, previous)
		previous = code
	})
	f.Fuzz(func(t *testing.T, platform uint8, codeA, codeB []byte) {
		a, b := kernelOf(platform, codeA), kernelOf(platform, codeB)
		if same := diff.Kernels(a, a); same.Verdict != diff.Identical {
			t.Errorf("a kernel against itself is %v", same.Verdict)
		}
		forward, backward := diff.Kernels(a, b), diff.Kernels(b, a)
		if (forward.Verdict == diff.Changed) != (backward.Verdict == diff.Changed) {
			t.Errorf("%v one way and %v the other", forward.Verdict, backward.Verdict)
		}
		if forward.Verdict == diff.Changed && len(forward.Changes) == 0 {
			t.Error("changed, but with no change to show")
		}
		checkRows(t, forward.Rows, len(a.Instructions), func(r diff.Row) int32 { return r.A })
		checkRows(t, forward.Rows, len(b.Instructions), func(r diff.Row) int32 { return r.B })
	})
}

// checkRows holds that each of a side's instructions is in exactly one row.
func checkRows(t *testing.T, rows []diff.Row, instructions int, side func(diff.Row) int32) {
	times := make([]int, instructions)
	for _, r := range rows {
		if i := side(r); i != diff.None {
			times[i]++
		}
	}
	if i := slices.IndexFunc(times, func(n int) bool { return n != 1 }); i >= 0 {
		t.Errorf("instruction %d is in %d rows", i, times[i])
	}
}
