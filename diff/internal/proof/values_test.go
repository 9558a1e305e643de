package proof

import (
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

func TestHiddenAccessesPutTheirCellsInDoubt(t *testing.T) {
	// A word in an accumulator may spill into the other of its pair.
	wordInto := func(accumulator uint8) *form.Outline {
		in := decode.Instruction{Op: decode.Mov, Platform: decode.Xe2, Size: 16, ExecSize: 1}
		in.Dst = decode.Operand{Kind: decode.Direct, File: decode.FileAcc, Reg: accumulator, Type: decode.W}
		in.Src[0] = decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: 5, Type: decode.W}
		return form.NewOutline(flow.Build(&decode.Kernel{Platform: decode.Xe2, Instructions: []decode.Instruction{in}}))
	}
	p := form.NewPairing(wordInto(0), wordInto(2))
	p.Pair(0, 0)
	var got []int
	for cell, inDoubt := range cellsInDoubt(p) {
		if inDoubt {
			got = append(got, cell)
		}
	}
	const acc0 = int(flow.AccBase) / flow.CellSize
	if want := []int{acc0, acc0 + 1, acc0 + 2, acc0 + 3}; !slices.Equal(got, want) {
		t.Errorf("the cells %v are in doubt, want %v", got, want)
	}
}
