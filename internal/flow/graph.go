// Package flow finds a kernel's blocks and loops, and the footprint of each
// instruction: the exact bytes that it reads and writes.
package flow

import (
	"cmp"
	"slices"
	"sort"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// Graph is a kernel's control flow and footprints. Instructions and blocks
// are named by their index. It does not change once built.
type Graph struct {
	Kernel *decode.Kernel
	Code   []decode.Instruction // Kernel.Instructions
	Facts  []Facts              // one for each instruction
	Blocks []Block              // in code order; together they cover Code
	Loops  []Loop               // outer loops before those inside them
	Tables []JumpTable
	// Roots are the blocks where execution may start: block 0, then one for
	// each of Kernel.Entries, in that order.
	Roots []int32
	// Opaque lists the instructions whose effect on control flow is not
	// understood, so that edges may be missing.
	Opaque []Opacity
	// ReadsScalarAsData says that something may depend on the bytes of s0 beyond
	// its footprint: anything that reads them but a gather send whose list is known.
	ReadsScalarAsData bool

	width    uint8 // the channels that masked instructions use
	accesses []Access
	messages []message.Message // the first is empty, for all that is not a send
}

// Facts is what the graph knows of one instruction.
type Facts struct {
	Block  int32
	Effect Effect
	Spaces Spaces // the memory that Effect concerns
	// Filler does nothing and guards nothing: nop outside a jump table,
	// trailing zeros, and the hash that IGC leaves after the last EOT.
	Filler bool

	message, firstAccess, endAccess int32
}

// Effect is what an instruction does beyond its footprint.
type Effect uint8

// The effects.
const (
	Pure     Effect = iota
	Wait            // sync.nop, sync.allrd, sync.allwr: scoreboard only
	Prefetch        // a load without a destination
	Load
	Store
	Atomic
	Fence
	Barrier  // a barrier's signal, or the wait for it
	Volatile // timers, state and control registers, and all that is not understood
	Branch   // the last instruction of its block
	End      // EOT
)

// Name is a word for what an instruction does, or "" if it only computes or waits.
func (e Effect) Name() string {
	return [...]string{
		Prefetch: "prefetch", Load: "load", Store: "store", Atomic: "atomic", Fence: "fence", Barrier: "barrier", Branch: "branch", End: "end of thread",
	}[e]
}

// Spaces is a set of disjoint kinds of memory.
type Spaces uint8

// The kinds of memory. Images count as Global, since they may alias buffers.
const (
	Global Spaces = 1 << iota
	SLM
	Scratch
	AllSpaces = Global | SLM | Scratch
)

// Block is a run of instructions that is entered only at its first and left
// only after its last. Every label, UIPs included, starts a block.
type Block struct {
	Start, End int32
	// Succs are the places where the instruction pointer may go next, in an
	// order that depends only on the kind of the last instruction: the next
	// block first if it can be reached, then the targets in operand order (a
	// jump table's in code order, a ret's in the order of the calls). A block
	// that two operands name is there twice, but only once among Preds.
	Succs, Preds []int32
	Loop         int32 // the innermost loop, or -1
}

// Loop is a cycle of blocks. A function is no part of the loops that call it.
type Loop struct {
	Header      int32
	First, Last int32   // its first and last block in code order, those of inner loops included
	Own         []int32 // its blocks that are in no inner loop, in code order
	Parent      int32   // or -1
	Depth       int32   // 1 for an outermost loop
}

// JumpTable is a computed jmpi with the instructions where it may land: the
// jumps that follow it, and the code after the last of them. That the index
// stays in this range is the generator's promise, and is not proved.
type JumpTable struct {
	Jump    int32
	Entries []int32
}

// Opacity is an instruction whose successors are not known.
type Opacity struct {
	At  int32
	Why string
}

// Accesses returns the footprint of instruction i: its reads, then its
// writes, each in order of Role.
func (g *Graph) Accesses(i int32) []Access {
	facts := &g.Facts[i]
	return g.accesses[facts.firstAccess:facts.endAccess]
}

// ReadsAndWrites returns the two parts of the footprint of instruction i.
func (g *Graph) ReadsAndWrites(i int32) (reads, writes []Access) {
	all, n := g.Accesses(i), 0
	for n < len(all) && !all[n].IsWrite() {
		n++
	}
	return all[:n], all[n:]
}

// AllAccesses returns the footprints of all instructions, one after another.
func (g *Graph) AllAccesses() []Access { return g.accesses }

// Message returns what send i asks for, using the descriptor in a0 where that
// is a known constant. For any other instruction it is the zero Message.
func (g *Graph) Message(i int32) *message.Message { return &g.messages[g.Facts[i].message] }

// AllMessages returns what the sends ask for.
func (g *Graph) AllMessages() []message.Message { return g.messages }

// IndexAt returns the instruction that starts at pc.
func (g *Graph) IndexAt(pc uint32) (int32, bool) {
	i := sort.Search(len(g.Code), func(i int) bool { return g.Code[i].PC >= pc })
	return int32(i), i < len(g.Code) && g.Code[i].PC == pc
}

// Target returns the instruction where source src of instruction i lands, or
// len(Code) for the very end of the code. It fails if the source is no label,
// if the loader fills it in, or if no instruction starts there.
func (g *Graph) Target(i int32, src int) (int32, bool) {
	in := &g.Code[i]
	if in.Src[src].Kind != decode.Label || g.relocated(i) {
		return 0, false
	}
	pc := int64(in.Src[src].Imm)
	if in.Op != decode.Calla {
		pc += int64(in.PC)
	}
	last := &g.Code[len(g.Code)-1]
	if end := int64(last.PC) + int64(last.Size); pc < 0 || pc >= end {
		return int32(len(g.Code)), pc == end
	}
	return g.IndexAt(uint32(pc))
}

// relocated reports whether the loader replaces the immediate of instruction i.
func (g *Graph) relocated(i int32) bool {
	_, found := slices.BinarySearchFunc(g.Kernel.Relocations, g.Code[i].PC, func(r decode.Relocation, pc uint32) int {
		return cmp.Compare(r.PC, pc)
	})
	return found
}
