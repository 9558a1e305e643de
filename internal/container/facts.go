package container

import (
	"fmt"
	"slices"
	"sort"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// Facts is what a container says of a kernel.
type Facts struct {
	Entries     []decode.Entry
	Relocations []decode.Relocation // PC is the offset of the patched bytes
	Resources   decode.Resources
}

// Apply gives a decoded kernel the facts. callsOut says that it may run code beside its own.
func (f Facts) Apply(k *decode.Kernel, callsOut bool) {
	k.Entries, k.Resources = f.Entries, f.Resources
	k.Relocations = atInstructions(f.Relocations, k.Instructions)
	// Some compilers bind every buffer, whether or not the code goes through the table.
	if r := &k.Resources; slices.ContainsFunc(r.Arguments, isBindingTable) && !callsOut && !mayUseBindingTable(k.Instructions) {
		r.Arguments = slices.DeleteFunc(slices.Clone(r.Arguments), isBindingTable)
	}
}

func isBindingTable(s decode.Setting) bool { return s.Name == bindingTable }

// mayUseBindingTable answers yes for whatever it does not understand.
func mayUseBindingTable(code []decode.Instruction) bool {
	const stateless = 255
	for i := range code {
		in := &code[i]
		if in.Op != decode.Send && in.Op != decode.Sendc && in.Op != decode.Invalid {
			continue
		}
		m := in.Message()
		plain := slices.Contains([]message.Unit{message.UnitUGM, message.UnitUGML, message.UnitSLM, message.UnitGTWY}, m.Unit)
		if !plain || !m.Understood || m.Model == message.ModelBTI && (m.SurfaceInRegister || m.Surface != stateless) {
			return true
		}
	}
	return false
}

// atInstructions moves each relocation from the bytes that it patches to the
// start of the instruction that holds them. One that misses the immediate says
// so in its symbol, since it patches another field.
func atInstructions(relocations []decode.Relocation, code []decode.Instruction) []decode.Relocation {
	var moved []decode.Relocation
	for _, r := range relocations {
		if after := sort.Search(len(code), func(i int) bool { return code[i].PC > r.PC }); after > 0 {
			if within := r.PC - code[after-1].PC; within != immediateOffset(r.Type) {
				r.Symbol += fmt.Sprintf(" (at byte %d)", within)
			}
			r.PC = code[after-1].PC
			moved = append(moved, r)
		}
	}
	return moved
}

// immediateOffset is where an instruction has the immediate that a type of relocation fills.
func immediateOffset(relocationType uint32) uint32 {
	if relocationType == RelocateAddress64 {
		return 8
	}
	return 12
}
