package flow

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
)

// fullSize is the size of an instruction that is not compacted.
const fullSize = 16

// Build finds the blocks, loops and footprints of k. It takes any code: what
// it cannot follow is listed in Opaque.
func Build(k *decode.Kernel) *Graph {
	g := &Graph{Kernel: k, Code: k.Instructions, Facts: make([]Facts, len(k.Instructions))}
	if len(g.Code) == 0 {
		return g
	}
	c := cutBlocks(g)
	c.connect()
	c.traceFootprints()
	g.confirmBlockLoads()
	c.markFiller()
	for _, table := range g.Tables {
		if !g.countsEntries(table.Jump) {
			g.giveUp(table.Jump, "the jump's distance is not computed as a table index")
		}
	}
	g.findLoops(c.local)
	slices.SortStableFunc(g.Opaque, func(a, b Opacity) int { return cmp.Compare(a.At, b.At) })
	g.Opaque = slices.CompactFunc(g.Opaque, func(a, b Opacity) bool { return a.At == b.At })
	return g
}

func (g *Graph) giveUp(i int32, why string) { g.Opaque = append(g.Opaque, Opacity{i, why}) }

// IsMasking reports whether op branches by switching channels on and off.
func IsMasking(op decode.Op) bool {
	return op.IsBranch() && op != decode.Jmpi && op != decode.Ret && !isCall(op)
}

// IsUniform reports whether in is a branch that the whole thread takes or not, by one flag.
func IsUniform(in *decode.Instruction) bool {
	return in.Op == decode.Jmpi || in.Op.IsBranch() && in.ExecSize <= 1
}

// MaySwitchMasking reports whether in may turn single program flow on or off.
func MaySwitchMasking(in *decode.Instruction) bool {
	const singleProgramFlow = 0x4
	old, bits := &in.Src[0], &in.Src[1]
	if in.Dst.File != decode.FileCR {
		return false
	}
	if old.File != decode.FileCR || old.Offset != in.Dst.Offset || old.Modifier != 0 || in.ExecSize > 1 || bits.Kind != decode.Immediate || in.Options.Has(decode.Saturate) {
		return true
	}
	set := bits.Imm&singleProgramFlow != 0
	return !(in.Op == decode.And && set || (in.Op == decode.Or || in.Op == decode.Xor) && !set)
}

func isCall(op decode.Op) bool { return op == decode.Call || op == decode.Calla }

func isPredicated(in *decode.Instruction) bool { return in.Predicate.Control != decode.PredicateNone }

func isRegister(o *decode.Operand, file decode.File) bool {
	return o.Kind == decode.Direct && o.File == file
}

// elementBytes is the size of one element of a register operand.
func elementBytes(o *decode.Operand) int {
	if bits := o.Type.Bits(); bits != 0 {
		return (bits + 7) / 8
	}
	return 4
}
