package diff

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/diff/internal/match"
	"github.com/xeisa/xeisa/internal/shape"
)

// rows lays both kernels out along the backbone of the pairing.
func (e *explainer) rows() []Row {
	rows := make([]Row, 0, max(len(e.ToA), len(e.ToB))+len(e.changes))
	var from match.Pair
	for _, to := range e.backbone {
		if from != to {
			rows = e.appendGap(rows, from, to)
		}
		rows = append(rows, e.pairedRow(to.A, to.B, 0))
		from = match.Pair{A: to.A + 1, B: to.B + 1}
	}
	return e.appendGap(rows, from, match.Pair{A: int32(len(e.ToB)), B: int32(len(e.ToA))})
}

// appendGap lays out what lies between two pairs of the backbone. An operation that
// moved has its row where B has it.
func (e *explainer) appendGap(rows []Row, from, to match.Pair) []Row {
	for a, b := from.A, from.B; a < to.A || b < to.B; {
		idleA, idleB := a < to.A && !e.A.IsOp(a), b < to.B && !e.B.IsOp(b)
		switch {
		case a < to.A && e.ToB[a] != None:
			a++
		case idleA && idleB && e.A.Code[a].Op == e.B.Code[b].Op && e.ofA[a] == 0 && e.ofB[b] == 0:
			rows = append(rows, e.idleRow(a, b))
			a, b = a+1, b+1
		case b < to.B && e.ToA[b] != None:
			rows = append(rows, e.pairedRow(e.ToA[b], b, NoiseOrder))
			b++
		case a < to.A && (!idleA || e.ofA[a] != 0 || idleB && !e.B.Facts[b].Filler || b == to.B || e.A.Facts[a].Filler):
			rows = append(rows, Row{A: a, B: None, Change: e.ofA[a] - 1, Noise: loneNoise(e.A, a, e.ofA)})
			a++
		default:
			rows = append(rows, Row{A: None, B: b, Change: e.ofB[b] - 1, Noise: loneNoise(e.B, b, e.ofB)})
			b++
		}
	}
	return rows
}

// loneNoise is the noise of an instruction that has no counterpart, unless it is reported.
func loneNoise(o *form.Outline, i int32, changeOf []int32) Noise {
	if changeOf[i] != 0 {
		return 0
	}
	return idleNoise(o, i)
}

// idleNoise is the noise that an instruction is, if it is not an operation.
func idleNoise(o *form.Outline, i int32) Noise {
	switch {
	case o.IsOp(i):
		return 0
	case o.Facts[i].Filler:
		return NoiseFiller
	}
	return NoiseWaits
}

// idleRow pairs two waits, or two words of filler.
func (e *explainer) idleRow(a, b int32) Row {
	row := Row{A: a, B: b, Change: None}
	if e.A.Code[a].Raw != e.B.Code[b].Raw {
		row.Noise = idleNoise(e.A, a) | idleNoise(e.B, b)
	}
	// A wait that has crossed a label is another wait.
	if row.Noise == 0 && !e.A.Facts[a].Filler && endsBlock(e.A, a) != endsBlock(e.B, b) {
		row.Noise = NoiseWaits
	}
	return row
}

// endsBlock reports whether nothing but filler follows instruction i in its block.
func endsBlock(o *form.Outline, i int32) bool {
	end := o.Graph.Blocks[o.Facts[i].Block].End
	for i++; i < end && o.Facts[i].Filler; i++ {
	}
	return i == end
}

func (e *explainer) pairedRow(a, b int32, noise Noise) Row {
	row := Row{A: a, B: b, Change: e.ofA[a] - 1}
	x, y := &e.A.Code[a], &e.B.Code[b]
	if row.Change != None {
		return row
	}
	if row.Noise = noise; x.Raw != y.Raw {
		row.Noise |= encodingNoise(x, y) | operandNoise(x, y, e.Orders[a])
	}
	return row
}

func encodingNoise(x, y *decode.Instruction) Noise {
	var noise Noise
	if x.SWSB != y.SWSB || x.Options != y.Options {
		noise |= NoiseWaits
	}
	if x.Size != y.Size {
		noise |= NoiseCompaction
	} else if x.Stray != y.Stray {
		noise |= NoiseUnreadBits
	}
	return noise
}

func operandNoise(x, y *decode.Instruction, order shape.Order) Noise {
	var noise Noise
	if x.Flag != y.Flag || x.Send != y.Send || !samePlace(&x.Dst, &y.Dst) {
		noise |= NoiseRegisters
	}
	if order != shape.Straight || x.Dst.Type != y.Dst.Type {
		noise |= NoiseSpelling
	}
	for from, to := range order {
		switch ours, theirs := &x.Src[from], &y.Src[to]; {
		case !samePlace(ours, theirs):
			noise |= NoiseRegisters
		case *ours != *theirs && ours.Kind != decode.Label:
			noise |= NoiseSpelling
		}
	}
	return noise
}

func samePlace(x, y *decode.Operand) bool {
	return x.File == y.File && x.Reg == y.Reg && x.Offset == y.Offset
}

func (s *SetAside) add(noise Noise) {
	if noise == 0 {
		return
	}
	counts := [...]*int{&s.Registers, &s.Order, &s.Waits, &s.Compaction, &s.Spelling, &s.UnreadBits, &s.Filler}
	for ; noise != 0; noise &= noise - 1 {
		*counts[bits.TrailingZeros8(uint8(noise))]++
	}
}
