package flow_test

import (
	"maps"
	"testing"

	"github.com/xeisa/xeisa/internal/flow"
)

func TestCellsAndMasksHoldJustTheAddresses(t *testing.T) {
	for _, stride := range []uint16{2, 3, 4, 8, 12, 16, 32, 48, 64, 96, 128, 256} {
		for _, size := range []uint16{1, 2, stride / 2, stride - 1} {
			for _, count := range []uint16{1, 2, 5, 32} {
				for start := range flow.Address(2*flow.CellSize + 1) {
					checkAccess(t, flow.Access{Start: start, Size: size, Stride: stride, Count: count})
				}
			}
		}
	}
}

func checkAccess(t *testing.T, a flow.Access) {
	const from = 37 // not the start of a cell
	cells, window := map[int]uint64{}, uint64(0)
	for run := range int(a.Count) {
		for n := range int(a.Size) {
			address := int(a.Start) + run*int(a.Stride) + n
			cells[address/flow.CellSize] |= 1 << (address % flow.CellSize)
			if address >= from {
				window |= 1 << (address - from)
			}
		}
	}
	if got := maps.Collect(a.Cells()); !maps.Equal(got, cells) || a.Mask(from) != window {
		t.Fatalf("%+v has cells %x and mask %x, want %x and %x", a, got, a.Mask(from), cells, window)
	}
}
