package terms

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// Kernels clear the remainders of their tiles with masks, which differ between
// two tilings, and may cover bits that were never written. So logic is followed
// byte by byte: the constant bits go into its truth table, and what is left is a
// constant, a copy, or a function of those sources that still matter.

// truthTable returns that of a step that is bitwise.
func (o *Observer) truthTable() (table uint8, isLogic bool) {
	isPlain := !o.Dst.Type.IsFloat() && !o.Options.Has(decode.Saturate) && (o.Src[0].Modifier|o.Src[1].Modifier|o.Src[2].Modifier)&decode.Abs == 0
	table, isLogic = alu.TruthTable(o.Instruction.Instruction)
	return table, isLogic && isPlain
}

func (o *Observer) logic(channel int, table uint8) (v value) {
	var sources [3]value
	var inverted [3]uint8
	for i := range o.Reads {
		if o.element(sources[i][:], &o.Reads[i], channel); o.Src[i].Modifier&decode.Negate != 0 {
			inverted[i] = 0xFF
		}
	}
	for n := range v {
		g := gate{table, [3]term{sources[0][n], sources[1][n], sources[2][n]}, inverted}
		v[n] = g.term(&o.formula).holding(g.output(nil, 0))
	}
	return v
}

// A gate is a truth table over one byte of each source.
type gate struct {
	table    uint8
	inputs   [3]term
	inverted [3]uint8
}

// output is the result when the varying bits of inputs[among[n]] are all bit n of set, and any others are clear.
func (g *gate) output(among []int, set int) uint8 {
	var x [3]uint64
	for i := range x {
		x[i] = uint64(g.inputs[i].value ^ g.inverted[i])
	}
	for n, i := range among {
		x[i] ^= uint64(g.inputs[i].varying()) & -uint64(set>>n&1)
	}
	return uint8(alu.Boolean(g.table, x[0], x[1], x[2]))
}

// influence returns the bits of the result that an input can change.
func (g *gate) influence(i int) (bits uint8) {
	all := []int{0, 1, 2}
	for set := 0; set < 8 && g.inputs[i].kind != constant; set++ {
		bits |= g.output(all, set) ^ g.output(all, set^1<<i)
	}
	return bits
}

func (g *gate) term(f *formula) term {
	var undefinedBits uint8
	matter := make([]int, 0, len(g.inputs))
	for i := range g.inputs {
		if bits := g.influence(i); g.inputs[i].kind == undefined {
			undefinedBits |= bits
		} else if bits != 0 {
			matter = append(matter, i)
		}
	}
	switch {
	case len(matter) == 0:
		return partlyUndefined(undefinedBits)
	case undefinedBits != 0:
		return unwritten
	case len(matter) == 1 && g.output(matter, 0) == 0 && g.output(matter, 1) == 0xFF:
		return g.inputs[matter[0]]
	}
	slices.SortFunc(matter, func(i, j int) int {
		return cmp.Or(bytes.Compare(g.inputs[i].hash[:], g.inputs[j].hash[:]), cmp.Compare(g.inputs[i].part, g.inputs[j].part))
	})
	f.start(logicForm, uint8(len(matter)))
	for set := range 1 << len(matter) {
		f.text = append(f.text, g.output(matter, set))
	}
	for _, i := range matter {
		f.add(g.inputs[i])
	}
	return f.term(decode.TypeNone)
}
