package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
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
	in := &c.graph.Code[i]
	if isBlock2D(*m) {
		c.blocks[i] = c.headers[in.Src[0].Reg]
	}
	totals, size := &c.to.totals, c.bytesMoved(i)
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
func (s *Stats) bytesMoved(i int32) int64 {
	in, m := &s.graph.Code[i], s.graph.Message(i)
	var e message.Extent
	switch {
	case m.Vector > 0:
		return int64(min(m.Lanes, in.ExecSize)) * int64(m.Vector) * int64(m.Data.MemoryBytes())
	case m.Kind == message.KindStore:
		e = m.Src1()
	case m.Kind != message.KindPrefetch:
		e = m.Dst()
	case m.Op == message.OpLoadBlock2D:
		return int64(s.blocks[i].elements()) * int64(m.Data.MemoryBytes())
	}
	return int64(e.Bytes * e.Runs)
}
