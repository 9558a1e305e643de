package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/load"
)

func TestWhatContainersState(t *testing.T) {
	sgemm := func() *decode.Kernel {
		kernels, err := load.Kernels(corpus.Testdata(t, "sgemm", "sgemm.bin"))
		if err != nil {
			t.Fatal(err)
		}
		k := *kernels[0]
		k.Resources.Arguments = slices.Clone(k.Resources.Arguments)
		k.Entries = slices.Clone(k.Entries)
		return &k
	}
	firstImmediate := func(k *decode.Kernel) uint32 {
		at := slices.IndexFunc(k.Instructions, func(in decode.Instruction) bool { return in.Size == 16 && in.Src[1].Kind == decode.Immediate })
		return k.Instructions[at].PC
	}
	for _, c := range []struct {
		says  string
		class diff.Classes
		edit  func(*decode.Kernel)
	}{
		{"registers 128 -> 256", diff.ClassResources, func(k *decode.Kernel) { k.Resources.Registers = 256 }},
		{"SIMD width 16 -> 32", diff.ClassResources, func(k *decode.Kernel) { k.Resources.SIMD = 32 }},
		{"SLM bytes 2048 -> 4096", diff.ClassResources, func(k *decode.Kernel) { k.Resources.SLM = 4096 }},
		{"barriers 1 -> 0", diff.ClassResources, func(k *decode.Kernel) { k.Resources.Barriers = 0 }},
		{"private bytes 0 -> 64", diff.ClassResources, func(k *decode.Kernel) { k.Resources.Private = 64 }},
		{"argument layout", diff.ClassResources, func(k *decode.Kernel) { k.Resources.Arguments[0].Value += "0" }},
		{"mode none -> on", diff.ClassResources, func(k *decode.Kernel) {
			k.Resources.Settings = append(slices.Clip(k.Resources.Settings), decode.Setting{Name: "mode", Value: "on"})
		}},
		{"data differs: table", diff.ClassResources, func(k *decode.Kernel) { k.Resources.Data = []decode.Data{{Name: "table", Bytes: []byte{1}}} }},
		{"entry points", diff.ClassControl, func(k *decode.Kernel) {
			k.Entries = append(slices.Clip(k.Entries), decode.Entry{Name: "late", PC: 0x100})
		}},
		{"-> other", diff.ClassControl, func(k *decode.Kernel) { k.Entries[0].Name = "other" }},
		{"relocation none -> f", diff.ClassConstant, func(k *decode.Kernel) {
			k.Relocations = append([]decode.Relocation{{PC: firstImmediate(k), Type: 2, Symbol: "f"}}, k.Relocations...)
		}},
	} {
		a, b := sgemm(), sgemm()
		c.edit(b)
		r := compareBothWays(t, a, b)
		if !slices.ContainsFunc(r.Changes, func(change diff.Change) bool {
			return change.Classes&c.class != 0 && strings.Contains(change.Reason, c.says)
		}) {
			t.Errorf("want %q, got %v\n%s", c.says, r.Verdict, listChanges(a, b, r))
		}
	}
}

func TestDataCountsWhereNoResourcesAreStated(t *testing.T) {
	a := caseKernel(t, decode.Xe2, expand("store r5"), false)
	b := *a
	a.Resources.Data = []decode.Data{{Name: "table", Bytes: []byte{1}}}
	b.Resources.Data = []decode.Data{{Name: "table", Bytes: []byte{2}}}
	if r := compareBothWays(t, a, &b); r.Classes != diff.ClassResources {
		t.Errorf("got %v with the classes %v", r.Verdict, r.Classes.Names())
	}
}

func TestAPortIsNeverEquivalent(t *testing.T) {
	a := caseKernel(t, decode.Xe2, expand("store r5"), false)
	b := *a
	b.Platform, b.Instructions = decode.XeHPC, slices.Clone(a.Instructions)
	for i := range b.Instructions {
		b.Instructions[i].Platform = decode.XeHPC
	}
	if r := compareBothWays(t, a, &b); r.Classes != diff.ClassResources || r.Lines() != 0 {
		t.Errorf("got %v\n%s", r.Verdict, listChanges(a, &b, r))
	}
}
