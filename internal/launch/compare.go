package launch

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// A Comparison says how to compare buffers. Its zero value compares their bits.
type Comparison struct {
	// Type is that of every buffer's elements, in place of what the launch or the program says.
	Type decode.Type
	// With a Tolerance, floats are compared as numbers: they agree if both are
	// NaNs, or are within that fraction of the expected value, or of 1 if that is more.
	Tolerance *float64
}

// An Agreement is how one buffer compares with what was expected.
type Agreement struct {
	Argument  int
	Type      decode.Type
	Elements  int
	Differing int
	Tolerated int          // elements whose bits differ, but which agree as numbers
	First     []Difference // the first few of those Differing
}

// A Difference is an element that is not as expected.
type Difference struct {
	Index         int
	Got, Expected uint64
}

const shownDifferences = 5

// Compare compares what a run left with each buffer that the launch expects.
func (l *Launch) Compare(buffers [][]byte, info *zebin.Launching, how Comparison) (all []Agreement) {
	for _, argument := range slices.Sorted(maps.Keys(l.Expected)) {
		got, expected := buffers[argument], l.Expected[argument]
		t := cmp.Or(how.Type, l.ElementType(info, argument), decode.UD)
		if len(got)%sizeOf(t) != 0 {
			t = decode.UB
		}
		a := Agreement{Argument: argument, Type: t, Elements: len(got) / sizeOf(t)}
		if !bytes.Equal(got, expected) {
			a.compare(got, expected, how.Tolerance)
		}
		all = append(all, a)
	}
	return all
}

func (a *Agreement) compare(got, expected []byte, tolerance *float64) {
	for i := range a.Elements {
		switch x, y := ElementAt(got, i, a.Type), ElementAt(expected, i, a.Type); {
		case x == y:
		case tolerance != nil && a.Type.IsFloat() && near(alu.Float(x, a.Type), alu.Float(y, a.Type), *tolerance):
			a.Tolerated++
		default:
			if a.Differing++; a.Differing <= shownDifferences {
				a.First = append(a.First, Difference{i, x, y})
			}
		}
	}
}

func near(got, expected, tolerance float64) bool {
	return math.IsNaN(got) && math.IsNaN(expected) || !math.IsInf(expected, 0) && math.Abs(got-expected) <= tolerance*max(math.Abs(expected), 1)
}
