package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// Transfer is the shape of what one load, prefetch or store moves.
type Transfer struct {
	Kind             message.Kind
	Space            message.Space
	Data             message.DataSize
	Transposed, VNNI bool
	// Addresses each have Vector elements. Both are 0 for a 2D block, and where the message does not say.
	Addresses, Vector int
	Is2D              bool
	Block             Block
	Bytes             int // or 0 if unknown
}

// Block is Count blocks side by side, of Height rows of Width elements. It is zero if unknown.
type Block struct{ Width, Height, Count int16 }

func (b Block) elements() int { return int(b.Width) * int(b.Height) * int(b.Count) }

// Transfer returns what instruction i moves, if anything.
func (s *Stats) Transfer(i int32) (Transfer, bool) {
	m := s.graph.Message(i)
	switch m.Kind {
	case message.KindLoad, message.KindSample, message.KindPrefetch, message.KindStore:
	default:
		return Transfer{}, false
	}
	t := Transfer{
		Kind: m.Kind, Space: m.Space, Data: m.Data, Transposed: m.Transposed, VNNI: m.VNNI,
		Is2D: isBlock2D(*m), Block: s.blocks[i], Bytes: int(s.bytesMoved(i)),
	}
	if m.Vector > 0 {
		t.Addresses, t.Vector = int(min(m.Lanes, s.graph.Code[i].ExecSize)), int(m.Vector)
	}
	return t, true
}

func isBlock2D(m message.Message) bool {
	return m.Op == message.OpLoadBlock2D || m.Op == message.OpStoreBlock2D
}

// blockShapes has, for each register, the 2D block that it would describe as a
// header, going by the last write in code order. A message has no other record of its shape.
type blockShapes [largeFile]Block

func (s *blockShapes) note(in *decode.Instruction, start, end int, registerShift uint) {
	const shapeBytes = 3
	register := start >> registerShift
	at := register<<registerShift + flow.ShapeOffset
	if start >= at+shapeBytes || end <= at {
		return
	}
	src, block := &in.Src[0], Block{}
	switch {
	case in.Op != decode.Mov || start > at || end < at+shapeBytes:
	case src.Kind == decode.Immediate:
		shape := src.Imm >> (8 * ((at - start) % max(in.Dst.Type.Bits()/8, 1)))
		block = Block{int16(shape&0xFF + 1), int16(shape>>8&0xFF + 1), int16(shape>>16&0xF + 1)}
	case src.Kind == decode.Direct && src.File == decode.FileGRF && src.Offset == in.Dst.Offset:
		block = s[src.Reg]
	}
	s[register%largeFile] = block
}
