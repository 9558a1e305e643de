package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// Spill is an instruction's part in keeping registers in memory.
type Spill uint8

// The parts.
const (
	NoSpill    Spill = iota
	SpillStore       // a spill
	SpillLoad        // a fill
)

func (c *counter) send(i int32) {
	m, totals := c.graph.Message(i), &c.to.totals
	c.ports = readPorts{}
	switch m.Kind {
	case message.KindBarrier:
		totals[Barriers]++
	case message.KindFence:
		totals[Fences]++
	case message.KindAtomic:
		totals[Atomics]++
	case message.KindUnknown:
		totals[Unsized]++
	case message.KindLoad, message.KindSample, message.KindPrefetch, message.KindStore:
		c.transfer(i, m)
	}
}

func (c *counter) transfer(i int32, m *message.Message) {
	totals, size := &c.to.totals, c.bytesMoved(&c.graph.Code[i], m)
	if size == 0 {
		totals[Unsized]++
	}
	loaded, stored := GlobalLoaded, GlobalStored
	switch m.Space {
	case message.SpaceSLM:
		loaded, stored = SLMLoaded, SLMStored
	case message.SpaceScratch:
		loaded, stored = ScratchLoaded, ScratchStored
	}
	spill := m.Space == message.SpaceScratch && isSpill(m, c.stated)
	switch m.Kind {
	case message.KindPrefetch:
		totals[GlobalPrefetched] += size
	case message.KindStore:
		if totals[stored] += size; spill {
			c.Spill[i] = SpillStore
			totals[Spills]++
			totals[SpillBytes] += size
		}
	default:
		if totals[loaded] += size; spill {
			c.Spill[i] = SpillLoad
			totals[Fills]++
			totals[FillBytes] += size
		}
	}
}

// isSpill tells spills from private arrays, which share scratch memory with
// them. Unless the container rules one out, a spill is what moves whole
// registers as a block, where an array has an address for each channel.
func isSpill(m *message.Message, r *decode.Resources) bool {
	if r.SpillKnown && (r.Spill == 0) != (r.Private == 0) {
		return r.Spill > 0
	}
	return m.Transposed
}

// bytesMoved is the size of a transfer with all channels on, or 0 if unknown.
func (c *counter) bytesMoved(in *decode.Instruction, m *message.Message) int64 {
	var e message.Extent
	switch {
	case m.Vector > 0:
		return int64(min(m.Lanes, in.ExecSize)) * int64(m.Vector) * int64(m.Data.MemoryBytes())
	case m.Kind == message.KindStore:
		e = m.Src1()
	case m.Kind != message.KindPrefetch:
		e = m.Dst()
	case m.Op == message.OpLoadBlock2D:
		return int64(c.shapes[in.Src[0].Reg]) * int64(m.Data.MemoryBytes())
	}
	return int64(e.Bytes * e.Runs)
}

func isBlockPrefetch(m message.Message) bool {
	return m.Kind == message.KindPrefetch && m.Op == message.OpLoadBlock2D
}

// blockShapes has, for each register, the number of elements in the 2D block
// that it would describe as a header, going by the last write in code order.
// A prefetch has no other record of its size.
type blockShapes [largeFile]int32

func (s *blockShapes) note(in *decode.Instruction, start, end int, registerShift uint) {
	register := start >> registerShift
	at := register<<registerShift + flow.ShapeOffset
	if start > at || end <= at {
		return
	}
	src, elements := &in.Src[0], int32(0)
	switch {
	case in.Op != decode.Mov:
	case src.Kind == decode.Immediate:
		shape := src.Imm >> (8 * ((at - start) % max(in.Dst.Type.Bits()/8, 1)))
		elements = int32(flow.BlockElements(uint32(shape)))
	case src.Kind == decode.Direct && src.File == decode.FileGRF && src.Offset == in.Dst.Offset:
		elements = s[src.Reg]
	}
	s[register%largeFile] = elements
}
