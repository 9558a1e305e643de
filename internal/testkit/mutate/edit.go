package mutate

import (
	"slices"
	"sort"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// An edit replaces each instruction of a kernel by a list of instructions.
// Labels, entry points and relocations stay with their place, not with the
// instruction that was there.
type edit struct {
	*flow.Graph
	places [][]decode.Instruction
	// pinned places keep their instruction and its size, since some address
	// that is not a label counts on them.
	pinned []bool
	useful []bool // set only for planting a fault
}

func newEdit(k *decode.Kernel) *edit {
	e := &edit{Graph: flow.Build(k), places: make([][]decode.Instruction, len(k.Instructions))}
	code := slices.Clone(k.Instructions)
	for i := range code {
		e.places[i] = code[i : i+1 : i+1]
	}
	e.pin()
	return e
}

func (e *edit) pin() {
	e.pinned = make([]bool, len(e.Code))
	pinRange := func(start, end int32) {
		for i := start; i < end; i++ {
			e.pinned[i] = true
		}
	}
	for _, table := range e.Tables {
		pinRange(table.Jump, slices.Max(append(slices.Clip(table.Entries), table.Jump))+1)
	}
	for _, r := range e.Kernel.Relocations {
		e.pinned[e.index(r.PC)] = true
	}
	// A raw dump does not name its second entry point, which follows nops.
	const prologue = 32
	for i := range int32(len(e.Code)) {
		in, block := &e.Code[i], e.Blocks[e.Facts[i].Block]
		if in.Op == decode.Nop && i < prologue {
			pinRange(0, i+1)
		}
		if in.Src[0].File == decode.FileIP || in.Src[1].File == decode.FileIP {
			pinRange(i, block.End)
		}
	}
}

// index finds the instruction that holds the byte at pc.
func (e *edit) index(pc uint32) int {
	return sort.Search(len(e.Code), func(i int) bool { return e.Code[i].PC+uint32(e.Code[i].Size) > pc })
}

// change gives the instruction at a place for editing, in its full-size form,
// which can hold whatever is put in it.
func (e *edit) change(i int32) *decode.Instruction {
	in := &e.places[i][len(e.places[i])-1]
	in.Size = 16
	return in
}

func (e *edit) insertBefore(i int32, code ...decode.Instruction) {
	e.places[i] = slices.Concat(code, e.places[i])
}

func (e *edit) insertAfter(i int32, code ...decode.Instruction) {
	e.places[i] = slices.Concat(e.places[i], code)
}

// kernel lays the edited code out.
func (e *edit) kernel() *decode.Kernel {
	starts := make([]uint32, len(e.places)+1)
	for i, place := range e.places {
		starts[i+1] = starts[i]
		for _, in := range place {
			starts[i+1] += uint32(in.Size)
		}
	}
	moved := func(pc uint32) uint32 { return starts[e.index(pc)] }

	k := *e.Kernel
	k.Instructions = slices.Concat(e.places...)
	pc := uint32(0)
	for i := range k.Instructions {
		relocate(&k.Instructions[i], pc, moved)
		pc += uint32(k.Instructions[i].Size)
	}
	k.Entries, k.Relocations = slices.Clone(k.Entries), slices.Clone(k.Relocations)
	for i := range k.Entries {
		k.Entries[i].PC = moved(k.Entries[i].PC)
	}
	for i := range k.Relocations {
		k.Relocations[i].PC = moved(k.Relocations[i].PC)
	}
	return &k
}

func relocate(in *decode.Instruction, pc uint32, moved func(uint32) uint32) {
	from, to := in.PC, pc
	if in.Op == decode.Calla {
		from, to = 0, 0
	}
	for i := range in.Src {
		if src := &in.Src[i]; src.Kind == decode.Label {
			src.Imm = uint64(int32(moved(from+uint32(src.Imm)) - to))
		}
	}
	in.PC = pc
}

// wait makes a sync.nop.
func (e *edit) wait(on decode.SWSB) decode.Instruction {
	null := decode.Operand{Kind: decode.Direct, Region: decode.Region{Vertical: decode.NoStride, Width: decode.NoStride, Horizontal: decode.NoStride}}
	return decode.Instruction{
		Platform: e.Kernel.Platform, Size: 16, Op: decode.Sync, Sync: decode.SyncNop, ExecSize: 1,
		Options: decode.NoMask, SWSB: on, Src: [3]decode.Operand{null},
	}
}

// drain waits for every in-order instruction.
func (e *edit) drain() decode.Instruction {
	return e.wait(decode.SWSB{Pipe: decode.PipeAll, Distance: 1})
}

// tokenWaits makes the wait for a token that an instruction implies, if any.
func (e *edit) tokenWaits(in *decode.Instruction) []decode.Instruction {
	switch mode := in.SWSB.Mode; mode {
	case decode.TokenNone:
		return nil
	case decode.TokenSrc:
		return []decode.Instruction{e.wait(decode.SWSB{Mode: mode, Token: in.SWSB.Token})}
	}
	return []decode.Instruction{e.wait(decode.SWSB{Mode: decode.TokenDst, Token: in.SWSB.Token})}
}

// move puts the instruction at from after the place to, with waits on both
// sides that leave no dependency of it uncovered.
func (e *edit) move(from, to int32) {
	in := e.Code[from]
	e.places[from] = append(e.tokenWaits(&in), e.drain())
	e.insertAfter(to, e.drain(), in, e.drain())
	e.insertAfter(to, e.tokenWaits(&in)...)
}

// independent reports whether neither instruction writes what the other touches.
func (e *edit) independent(i, j int32) bool {
	for _, a := range e.Accesses(i) {
		for _, b := range e.Accesses(j) {
			// Whole words, since the hardware merges a byte into its word.
			if (a.IsWrite() || b.IsWrite()) && int(a.Start)/2 <= (b.End()-1)/2 && int(b.Start)/2 <= (a.End()-1)/2 {
				return false
			}
		}
	}
	return true
}

// feeds reports whether j reads a general register's byte that i writes.
func (e *edit) feeds(i, j int32) bool {
	for _, a := range e.Accesses(i) {
		if !a.IsWrite() || a.Start >= flow.AccBase || a.Traits&flow.Anywhere != 0 {
			continue
		}
		for _, b := range e.Accesses(j) {
			if b.IsWrite() || b.Traits&flow.Anywhere != 0 {
				continue
			}
			for cell, mask := range a.Cells() {
				if b.Mask(cell*flow.CellSize)&mask != 0 {
					return true
				}
			}
		}
	}
	return false
}

// chained reports whether the instruction is part of an {Atomic} chain.
func (e *edit) chained(i int32) bool {
	return e.Code[i].Options.Has(decode.Atomic) || i > 0 && e.Code[i-1].Options.Has(decode.Atomic)
}

func (e *edit) block(i int32) flow.Block { return e.Blocks[e.Facts[i].Block] }

// touches reports whether the instruction has an access that is wanted.
func (e *edit) touches(i int32, wanted func(flow.Access) bool) bool {
	return slices.ContainsFunc(e.Accesses(i), wanted)
}

func operands(in *decode.Instruction) [4]*decode.Operand {
	return [4]*decode.Operand{&in.Dst, &in.Src[0], &in.Src[1], &in.Src[2]}
}
