package flow_test

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// checkRepeats compares g with a graph in which every instruction was traced.
func checkRepeats(t *testing.T, g *flow.Graph) {
	t.Helper()
	traced := flow.Build(kerneltest.WithoutRepeats(g.Kernel))
	if len(traced.Originals) != len(g.Code) || !slices.Equal(g.Opaque, traced.Opaque) {
		t.Fatalf("%d of %d instructions were traced; opaque are %v, want %v", len(traced.Originals), len(g.Code), g.Opaque, traced.Opaque)
	}
	for i := range int32(len(g.Code)) {
		got, want := g.Facts[i], traced.Facts[i]
		if !got.Like(want) || !slices.Equal(g.Accesses(i), traced.Accesses(i)) || *g.Message(i) != *traced.Message(i) {
			t.Fatalf("%#x has %+v and %v, want %+v and %v", g.Code[i].PC, got, g.Accesses(i), want, traced.Accesses(i))
		}
		original := g.Code[g.Originals[got.Original]]
		if original.PC = g.Code[i].PC; original != g.Code[i] {
			t.Fatalf("%v is taken for a repeat of %v", g.Code[i], original)
		}
	}
}

// Each case comes again after every other, and so with other things in a0 and the accumulators.
func TestRepeatsHaveTheFootprintOfTheirPlace(t *testing.T) {
	cases, repeats := kerneltest.Read(t, "testdata/footprints.txt"), 0
	for _, first := range cases {
		for _, second := range cases {
			if first.Platform == second.Platform {
				// The second comes without its first word as well, which may have prepared the others.
				g := flow.Build(kerneltest.Decode(t, first.Platform, slices.Concat(second.Code, first.Code, withoutFirst(t, second), second.Code)))
				checkRepeats(t, g)
				repeats += len(g.Code) - len(g.Originals)
			}
		}
	}
	if repeats == 0 {
		t.Error("there was no repeat")
	}
}

func withoutFirst(t *testing.T, c kerneltest.Case) []byte {
	return c.Code[kerneltest.Decode(t, c.Platform, c.Code).Instructions[0].Size:]
}

func TestSameAccesses(t *testing.T) {
	if size := reflect.TypeFor[flow.Access]().Size(); int(size) != binary.Size(flow.Access{}) {
		t.Errorf("an access has padding among its %d bytes", size)
	}
	lists := [][]flow.Access{nil, {}, {{}}, {{Start: 1}}, {{}, {}}, {{}, {FirstLane: 1}}}
	for _, a := range lists {
		for _, b := range lists {
			if got := flow.SameAccesses(a, slices.Clone(b)); got != slices.Equal(a, b) {
				t.Errorf("%v and %v are the same: %v", a, b, got)
			}
		}
	}
}

// A user of the library may edit a field and leave Raw as it was.
func TestAnyEditedFieldIsNoRepeat(t *testing.T) {
	var a, b decode.Instruction
	if b.PC = 16; !flow.Repeats(&a, &b) {
		t.Fatal("equal instructions are no repeats")
	}
	for name := range kerneltest.EachFieldFlipped(&b) {
		if flow.Repeats(&a, &b) != (name == ".PC") {
			t.Errorf("with another %s, Repeats is %v", name, name != ".PC")
		}
	}
}
