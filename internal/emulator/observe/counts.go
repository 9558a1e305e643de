package observe

import (
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// Counts is what really ran.
type Counts struct {
	Groups, Threads, Instructions int64
	// Executed has how many times a thread executed each instruction of the program.
	Executed []int64
	// Traffic is by the kind of memory. An atomic counts as a load and a store.
	Traffic [machine.Private + 1]Traffic
	// MultiplyAdds counts those of dpas, dp4a, and mad and mac on floats, in the enabled channels.
	MultiplyAdds int64
	// Approximated names the operations that ran and follow a model, in alphabetical order.
	Approximated []string
}

// Traffic is bytes moved.
type Traffic struct{ Loaded, Stored int64 }

// NewCounts returns an observer that counts.
func NewCounts(p machine.Program) *Counts { return &Counts{Executed: make([]int64, len(p.Code))} }

// Begin implements machine.Observer.
func (c *Counts) Begin(g *machine.Group) {
	c.Groups++
	c.Threads += int64(len(g.Threads))
}

// Step implements machine.Observer.
func (c *Counts) Step(s *machine.Step) error {
	c.Instructions++
	if c.Executed[s.Index]++; c.Executed[s.Index] == 1 && (s.Operation != nil && s.Operation.Approximate || s.Product != nil && s.Product.Approximate) {
		c.approximate(alu.Name(s.Instruction.Instruction))
	}
	switch channels := int64(bits.OnesCount32(s.Enabled)); {
	case s.Message != nil:
		c.addTraffic(s)
	case s.Product != nil:
		c.MultiplyAdds += channels * int64(s.Product.Rows*s.Product.Terms)
	case s.Op == decode.Dp4a:
		c.MultiplyAdds += channels * 4
	case (s.Op == decode.Mad || s.Op == decode.Mac) && s.Dst.Type.IsFloat():
		c.MultiplyAdds += channels
	}
	return nil
}

func (c *Counts) addTraffic(s *machine.Step) {
	kind, bytes := machine.Buffer, 0
	for i := range s.Transfers {
		if t := &s.Transfers[i]; t.Reach == machine.Inside {
			if t.Memory.Kind != kind {
				c.Traffic[kind].add(s.Message.Kind, bytes)
				kind, bytes = t.Memory.Kind, 0
			}
			bytes += int(t.Size)
		}
	}
	c.Traffic[kind].add(s.Message.Kind, bytes)
}

func (t *Traffic) add(kind message.Kind, bytes int) {
	if kind != message.KindStore {
		t.Loaded += int64(bytes)
	}
	if kind != message.KindLoad {
		t.Stored += int64(bytes)
	}
}

func (c *Counts) approximate(name string) {
	if i, known := slices.BinarySearch(c.Approximated, name); !known {
		c.Approximated = slices.Insert(c.Approximated, i, name)
	}
}

// Add takes in the counts of other work-groups of the same launch.
func (c *Counts) Add(other *Counts) {
	c.Groups += other.Groups
	c.Threads += other.Threads
	c.Instructions += other.Instructions
	c.MultiplyAdds += other.MultiplyAdds
	for i, n := range other.Executed {
		c.Executed[i] += n
	}
	for kind, t := range other.Traffic {
		c.Traffic[kind] = c.Traffic[kind].plus(t)
	}
	for _, name := range other.Approximated {
		c.approximate(name)
	}
}

func (t Traffic) plus(other Traffic) Traffic {
	return Traffic{t.Loaded + other.Loaded, t.Stored + other.Stored}
}

// Global returns the traffic of buffers and the program's data.
func (c *Counts) Global() Traffic { return c.Traffic[machine.Buffer].plus(c.Traffic[machine.Data]) }

// Shared returns the traffic of shared local memory.
func (c *Counts) Shared() Traffic { return c.Traffic[machine.Shared] }

// Scratch returns the traffic of spills and private arrays, which compilers put in the same memory.
func (c *Counts) Scratch() Traffic {
	return c.Traffic[machine.Scratch].plus(c.Traffic[machine.Private])
}
