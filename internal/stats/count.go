package stats

import (
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// counter adds each instruction to the innermost scope around it.
type counter struct {
	*Stats
	to            *Scope
	layout        fileLayout
	registerShift uint // from a byte's address to its register
	chain         int64
	ports         readPorts
	headers       blockShapes // kept only if there is a 2D block to ask
	hasBlocks     bool
	copies        *copies // nil without a dpas
	pending       inFlight
	values
}

// count makes the one pass over the code, which also lists what liveness needs.
func (s *Stats) count() *values {
	g, size := s.graph, s.graph.Kernel.Platform.RegisterSize()
	c := &counter{Stats: s, registerShift: uint(bits.TrailingZeros(uint(size))), layout: layoutOf(g.Kernel.Platform)}
	c.values = values{accesses: make([]flow.Access, 0, 3*len(g.Code)), ends: make([]int32, 1, len(g.Code)+1), registerSize: size}
	c.hasBlocks = slices.ContainsFunc(g.AllMessages(), isBlock2D)
	if slices.ContainsFunc(g.Code, func(in decode.Instruction) bool { return in.Op == decode.Dpas || in.Op == decode.Dpasw }) {
		c.copies = newCopies(len(g.Code))
	}
	for b := range int32(len(g.Blocks)) {
		block := &g.Blocks[b]
		c.to, c.ports = s.scope(block.Loop), readPorts{}
		c.to.totals[Blocks]++
		c.to.totals[Instructions] += int64(block.End - block.Start)
		filler := c.to.totals[Filler]
		for i := block.Start; i < block.End; i++ {
			c.instruction(i)
			c.endInstruction()
		}
		if c.to.totals[Filler]-filler == int64(block.End-block.Start) {
			c.to.totals[fillerBlocks]++
		}
		c.endChain()
		c.leaveBlock(&c.pending, b)
	}
	return &c.values
}

func (c *counter) instruction(i int32) {
	in, totals := &c.graph.Code[i], &c.to.totals
	c.to.opcodes[in.Op]++
	totals[CodeBytes] += int64(in.Size)
	if in.Size == compactSize {
		totals[Compacted]++
	}
	if c.graph.Facts[i].Filler {
		totals[Filler]++
		if totals[fillerBytes] += int64(in.Size); in.Size == compactSize {
			totals[fillerCompacted]++
		}
		return
	}
	if c.pending.clock++; in.SWSB.Mode != decode.TokenNone || in.Op == decode.Sync {
		c.followLoads(&c.pending, i)
	}
	c.waits(in)
	kind := pipe(in)
	switch kind {
	case Dpas:
		c.systolic(in)
	case Sends:
		c.send(i)
	}
	var used operands
	c.registers(i, &used)
	if kind == FloatPipe || kind == IntPipe || kind == LongPipe {
		c.arithmetic(in)
		c.conflicts(&used)
	}
	if kind != Dpas {
		c.endChain()
	}
	if kind != Filler {
		totals[kind]++
	}
}

const compactSize = 8

// pipe returns the metric that counts an instruction by where it runs, or
// Filler if it runs nowhere.
func pipe(in *decode.Instruction) Metric {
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
	if in.Op.IsBranch() {
		return Branches
	}
	return [...]Metric{arch.FloatPipe: FloatPipe, arch.IntPipe: IntPipe, arch.ScalarPipe: IntPipe, arch.LongPipe: LongPipe, arch.SharedMath: LongPipe}[arch.PipeOf(in)]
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
		if totals[DistanceWaits]++; in.SWSB.Pipe == decode.PipeAll {
			totals[AllPipeWaits]++
		}
	}
	if in.SWSB.Mode == decode.TokenDst || in.Sync == decode.SyncAllWr {
		totals[ResultWaits]++
	}
	if in.SWSB.Mode == decode.TokenSrc || in.Sync == decode.SyncAllRd {
		totals[SourceWaits]++
	}
}

// registers goes through the general registers that instruction i is known to touch.
func (c *counter) registers(i int32, used *operands) {
	accesses, shift := c.graph.Accesses(i), c.registerShift%8
	for _, a := range accesses {
		if a.Start >= flow.AccBase || a.Traits&flow.Anywhere != 0 || a.Traits&flow.Possible != 0 && c.graph.Message(i).Op != message.OpLoadBlock2D {
			continue
		}
		start, end := int(a.Start), a.End()
		first, last := start>>shift, (end-1)>>shift
		used.add(a.Role, first, last)
		if a.Role == flow.Dst && c.hasBlocks {
			c.headers.note(&c.graph.Code[i], start, end, shift)
		}
		if c.copies != nil {
			c.followCopies(i, a.Role, first, last)
		}
		c.to.used.addRun(first, last)
		if a.IsWrite() {
			c.write(i, &a)
		} else {
			c.read(&a)
		}
	}
}
