package mutate_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/internal/testkit/mutate"
	"github.com/xeisa/xeisa/load"
)

func sgemm(t *testing.T) (*decode.Kernel, *mutate.Mutator) {
	kernels, err := load.Kernels(corpus.Testdata(t, "sgemm", "sgemm.bin"))
	if err != nil {
		t.Fatal(err)
	}
	return kernels[0], mutate.New(kernels[0])
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func operations(k *decode.Kernel) map[decode.Op]int {
	counts := map[decode.Op]int{}
	for _, in := range k.Instructions {
		counts[in.Op]++
	}
	delete(counts, decode.Sync)
	return counts
}

func TestNoiseChangesTheBytesButLeavesNoHazard(t *testing.T) {
	k, m := sgemm(t)
	for _, noise := range []mutate.Noise{mutate.Registers, mutate.Tokens, mutate.Order, mutate.Compaction, mutate.AllNoise} {
		mutant, err := m.Noisy(seeded(), noise)
		again, errAgain := m.Noisy(seeded(), noise)
		if err := errors.Join(err, errAgain); err != nil {
			t.Fatal(err)
		}
		if code := kerneltest.Bytes(mutant.Kernel); slices.Equal(code, kerneltest.Bytes(k)) {
			t.Errorf("%v changed nothing", noise)
		} else if !slices.Equal(code, kerneltest.Bytes(again.Kernel)) {
			t.Errorf("%v differs from run to run", noise)
		}
		if !maps.Equal(operations(k), operations(mutant.Kernel)) {
			t.Errorf("%v changed the operations", noise)
		}
		if findings := hazard.Check(flow.Build(mutant.Kernel)); len(findings) > 0 {
			t.Errorf("%v: %v", noise, findings)
		}
	}
}

func TestALostWaitIsOneFinding(t *testing.T) {
	_, m := sgemm(t)
	for _, fault := range slices.Concat(mutate.Faults(), mutate.SneakyFaults()) {
		if !slices.Contains([]string{"dropped $N.dst", "$N.dst weakened", "distance dropped"}, fault.Name) {
			continue
		}
		mutant, err := m.Faulty(seeded(), mutate.AllNoise, fault)
		if err != nil {
			t.Fatal(err)
		}
		if findings := hazard.Check(flow.Build(mutant.Kernel)); len(findings) != 1 {
			t.Errorf("%s at %s: %v", fault.Name, mutant.Site, findings)
		}
	}
}

func TestAFaultWithoutAPlace(t *testing.T) {
	k, m := sgemm(t)
	faults := mutate.Faults()
	fault := faults[slices.IndexFunc(faults, func(f mutate.Fault) bool { return f.Name == "behind a jump table" })]
	if _, err := m.Faulty(seeded(), 0, fault); !errors.Is(err, mutate.ErrNoPlace) || mutate.Fits(k, fault) {
		t.Errorf("a kernel without a jump table gives %v", err)
	}
}
