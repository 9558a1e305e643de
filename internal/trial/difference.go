package trial

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/launch"
)

// A Difference is an element that the kernels leave differently.
type Difference struct {
	Input    string
	Argument int // of the new kernel
	Buffer   string
	Type     decode.Type
	Index    int // counted from where the argument points
	Values   [2]uint64
	// Differing counts the elements of the buffer that do.
	Differing int
	// RoundingOnly says that all that differs are floats, by no more than another order of operations explains.
	RoundingOnly bool
	// Parting has where each run first computes what the other does not, on the way to the element.
	Parting [2]*Parting

	buffer, offset int
	contents       [][]byte
	left           [2][][]byte
}

func (d *Difference) String() string {
	return fmt.Sprintf("element %d of %s was %s and is %s", d.Index, d.Buffer, launch.ElementText(d.Values[before], d.Type), launch.ElementText(d.Values[after], d.Type))
}

// difference returns the first element that differs beyond rounding, or else the first that differs, or nil.
func (s *scenario) difference(p *pair) (first *Difference) {
	for n, b := range s.buffers {
		old, new := p.runs[before].left[n], p.runs[after].left[n]
		if bytes.Equal(old, new) || b.arguments[after] == nil {
			continue
		}
		if d := b.compare(p.contents[n], old, new); d != nil && (first == nil || first.RoundingOnly && !d.RoundingOnly) {
			d.Argument, d.Input = b.arguments[after][0], p.input.name
			d.Index -= (s.launches[after].Arguments[d.Argument].Offset + b.margin) / (d.Type.Bits() / 8)
			d.buffer, d.contents, d.left = n, p.contents, [2][][]byte{p.runs[before].left, p.runs[after].left}
			first = d
		}
	}
	return first
}

// compare takes any two NaNs for equal, since which comes out is not modelled, and leaves out padding.
func (b *buffer) compare(initial, old, new []byte) (d *Difference) {
	t := elementType(b.produced, len(old))
	size, differing := t.Bits()/8, 0
	typical := typicalMagnitude(initial, old, t)
	for i := range len(old) / size {
		x, y := launch.ElementAt(old, i, t), launch.ElementAt(new, i, t)
		if x == y || b.IsPadding(i*size) || t.IsFloat() && math.IsNaN(alu.Float(x, t)) && math.IsNaN(alu.Float(y, t)) {
			continue
		}
		differing++
		if near := t.IsFloat() && isRounding(alu.Float(x, t), alu.Float(y, t), typical, t); d == nil || d.RoundingOnly && !near {
			d = &Difference{Buffer: b.name, Type: t, Index: i, Values: [2]uint64{x, y}, RoundingOnly: near, offset: i * size}
		}
	}
	if d != nil {
		for d.Differing = differing; old[d.offset] == new[d.offset]; {
			d.offset++
		}
	}
	return d
}

// isRounding reports whether two floats are within a few units in the last place.
// A sum that cancels keeps the error of its terms, so those units are of the
// buffer's typical result if that is the greater. But no cancellation leaves as
// little as an integer is, read as a float.
func isRounding(x, y, typical float64, t decode.Type) bool {
	if max(math.Abs(x), math.Abs(y)) < 0x1p-60*typical {
		typical = 0
	}
	if t == decode.HF { // whose denormals plain results reach
		typical = max(typical, 0x1p-14)
	}
	tolerance := map[decode.Type]float64{decode.DF: 0x1p-44, decode.F: 0x1p-15, decode.HF: 0x1p-7, decode.BF: 0x1p-6}[t]
	return !math.IsInf(x-y, 0) && math.Abs(x-y) <= tolerance*max(math.Abs(x), math.Abs(y), typical)
}

// typicalMagnitude is the median of the finite floats that a run changed.
func typicalMagnitude(initial, left []byte, t decode.Type) float64 {
	var all []float64
	for i := 0; t.IsFloat() && i < len(left)/(t.Bits()/8); i++ {
		if bits := launch.ElementAt(left, i, t); bits != launch.ElementAt(initial, i, t) {
			if x := math.Abs(alu.Float(bits, t)); x > 0 && x <= math.MaxFloat64 {
				all = append(all, x)
			}
		}
	}
	if slices.Sort(all); len(all) == 0 {
		return 0
	}
	return all[len(all)/2]
}

func (p *pair) isBitIdentical() bool {
	return slices.EqualFunc(p.runs[before].left, p.runs[after].left, bytes.Equal)
}
