package stats

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// counter adds each instruction to the innermost scope around it.
type counter struct {
	*Stats
	to            *Scope
	registerShift int // from a byte's address to its register
	chain         int64
	ports         readPorts
	shapes        blockShapes
}

func (s *Stats) count() {
	g := s.graph
	c := counter{Stats: s, registerShift: bits.TrailingZeros(uint(g.Kernel.Platform.RegisterSize()))}
	for b := range g.Blocks {
		block := &g.Blocks[b]
		c.to, c.ports = s.scope(block.Loop), readPorts{}
		c.to.totals[Blocks]++
		for i := block.Start; i < block.End; i++ {
			c.instruction(i)
		}
		c.endChain()
	}
}

func (c *counter) instruction(i int32) {
	in, totals := &c.graph.Code[i], &c.to.totals
	c.to.opcodes[in.Op]++
	totals[Instructions]++
	totals[CodeBytes] += int64(in.Size)
	if in.Size == compactSize {
		totals[Compacted]++
	}
	if c.graph.Facts[i].Filler {
		totals[Filler]++
		return
	}
	kind := pipe(in, c.graph.Facts[i].Effect)
	switch kind {
	case Dpas:
		c.systolic(in)
	case Sends:
		c.send(i)
	case FloatPipe, IntPipe, LongPipe:
		c.arithmetic(in)
		c.conflicts(i)
	}
	if kind != Dpas {
		c.endChain()
	}
	if kind != Filler {
		totals[kind]++
	}
	c.waits(in)
	c.registers(i)
	c.to.raise(PeakLive, int64(c.Live[i]))
}

const compactSize = 8

// pipe returns the metric that counts an instruction by where it runs, or
// Filler if it runs nowhere.
func pipe(in *decode.Instruction, effect flow.Effect) Metric {
	switch in.Op {
	case decode.Invalid:
		return Undecodable
	case decode.Nop, decode.Illegal:
		return Filler
	case decode.Sync:
		return Syncs
	case decode.Send, decode.Sendc:
		return Sends
	case decode.Dpas, decode.Dpasw:
		return Dpas
	case decode.Math:
		return MathPipe
	}
	switch dst := in.Dst.Type; {
	case effect == flow.Branch:
		return Branches
	case dst == decode.DF, in.Platform == decode.XeHPG && max(dst.Bits(), in.Src[0].Type.Bits(), in.Src[1].Type.Bits()) == 64:
		return LongPipe
	case dst.IsFloat():
		return FloatPipe
	}
	return IntPipe
}

func (c *counter) arithmetic(in *decode.Instruction) {
	if in.Op == decode.Mov {
		c.to.totals[Movs]++
	}
	c.to.totals[OtherMACs] += otherMACs(in)
}

// otherMACs leaves out integer mad, which mostly works out addresses.
func otherMACs(in *decode.Instruction) int64 {
	switch {
	case in.Op == decode.Dp4a:
		return 4 * int64(in.ExecSize)
	case (in.Op == decode.Mad || in.Op == decode.Mac) && in.Dst.Type.IsFloat():
		return int64(in.ExecSize)
	}
	return 0
}

func (c *counter) systolic(in *decode.Instruction) {
	c.to.totals[DpasMACs] += int64(in.ExecSize) * int64(in.Repeat) * int64(in.Depth) * int64(flow.ProductsPerStage(in))
	if c.chain++; !in.Options.Has(decode.Atomic) {
		c.endChain()
	}
}

func (c *counter) endChain() {
	if c.chain > 0 {
		c.to.totals[Chains]++
		c.to.raise(LongestChain, c.chain)
		c.chain = 0
	}
}

func (c *counter) waits(in *decode.Instruction) {
	totals := &c.to.totals
	if in.SWSB.Distance > 0 {
		totals[DistanceWaits]++
	}
	if in.SWSB.Mode == decode.TokenDst || in.Sync == decode.SyncAllWr {
		totals[ResultWaits]++
	}
	if in.SWSB.Mode == decode.TokenSrc || in.Sync == decode.SyncAllRd {
		totals[SourceWaits]++
	}
}

func (c *counter) registers(i int32) {
	for _, access := range c.graph.Accesses(i) {
		if !inRegisters(access) {
			continue
		}
		first, last := int(access.Start)>>c.registerShift, (access.End()-1)>>c.registerShift
		if last > first && isUpperBound(c.graph, i, access) {
			last = first
		}
		for register := first; register <= last; register++ {
			c.to.used.add(uint8(register))
		}
		if access.Role == flow.Dst {
			c.shapes.note(&c.graph.Code[i], access, c.registerShift)
		}
	}
}

// inRegisters reports whether an access is to known general registers.
func inRegisters(a flow.Access) bool { return a.Start < flow.AccBase && a.Traits&flow.Anywhere == 0 }

// isUpperBound reports whether an access is a send's operand of unknown length.
func isUpperBound(g *flow.Graph, i int32, a flow.Access) bool {
	m := g.Message(i)
	return m.Src0Len < 0 || m.Src1Len < 0 && a.Role == flow.Src1
}
