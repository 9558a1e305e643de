package flow

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// ShapeOffset is where the header of a 2D block has its shape: a byte each for
// the width, the height and the count, less one.
const ShapeOffset = 28

func dimensions(shape uint32) (width, height, count int) {
	return int(shape&0xFF + 1), int(shape>>8&0xFF + 1), int(shape>>16&0xF + 1)
}

// BlockElements is the number of elements in a 2D block of the given shape.
func BlockElements(shape uint32) int {
	width, height, count := dimensions(shape)
	return width * height * count
}

// isPadded reports whether a load leaves gaps in its registers: after each line,
// up to a power of two; after the lines that do not fill a dword of VNNI; or after each block.
func isPadded(m *message.Message, shape uint32, registerSize int) bool {
	length, lines, _ := dimensions(shape)
	if m.Transposed {
		length, lines = lines, length
	}
	size := m.Data.MemoryBytes()
	return length&(length-1) != 0 || m.VNNI && lines*size%4 != 0 || length*lines*size%registerSize != 0
}

// headers has, for each register, the shape that it would give as a header, or 0 if that is not known.
type headers [registers]uint32

// confirmBlockLoads makes sure writes of the 2D loads that are known to fill
// their registers. How much such a load writes is in its header, and not in
// the instruction, so this propagates constants through that one dword of each
// register: forwards from the roots, where nothing is known, and keeping at each
// block only what all paths agree on.
func (g *Graph) confirmBlockLoads() {
	isBlockLoad := func(m message.Message) bool { return m.Op == message.OpLoadBlock2D && m.Kind == message.KindLoad }
	if len(g.Opaque) > 0 || !slices.ContainsFunc(g.messages, isBlockLoad) {
		return
	}
	for b, known := range g.headersOnEntry() {
		for i := g.Blocks[b].Start; known != nil && i < g.Blocks[b].End; i++ {
			if m, header := g.Message(i), &g.Code[i].Src[0]; isBlockLoad(*m) && m.Understood && m.Space == message.SpaceGlobal && isRegister(header, decode.FileGRF) {
				if shape := known[header.Reg]; !isPadded(m, shape, g.Kernel.Platform.RegisterSize()) {
					g.confirm(i, BlockElements(shape)*m.Data.MemoryBytes())
				}
			}
			known.pass(g, i)
		}
	}
}

// confirm settles the writes of load i if so many bytes fill them.
func (g *Graph) confirm(i int32, bytes int) {
	_, writes := g.ReadsAndWrites(i)
	for n := range writes {
		if bytes -= int(writes[n].Size); bytes != 0 || writes[n].Traits&Anywhere != 0 {
			continue
		}
		for filled := range writes[:n+1] {
			if writes[filled].Traits &^= Possible; !isPredicated(&g.Code[i]) {
				writes[filled].Traits &^= Conditional
			}
		}
		// With the length known, nothing is written beyond it.
		g.Facts[i].endAccess -= int32(len(writes) - n - 1)
		return
	}
}

// headersOnEntry gives what is known at the start of each block that a root leads to.
func (g *Graph) headersOnEntry() []*headers {
	entries, queued := make([]*headers, len(g.Blocks)), make([]bool, len(g.Blocks))
	for _, root := range g.Roots {
		entries[root], queued[root] = new(headers), true
	}
	for b := int32(0); int(b) < len(g.Blocks); b++ {
		if !queued[b] {
			continue
		}
		block, known := &g.Blocks[b], *entries[b]
		queued[b] = false
		for i := block.Start; i < block.End; i++ {
			known.pass(g, i)
		}
		for _, next := range block.Succs {
			if entries[next] == nil {
				entries[next] = new(known)
			} else if !entries[next].meet(&known) {
				continue
			}
			queued[next], b = true, min(b, next-1)
		}
	}
	return entries
}

// meet forgets what other does not agree with, and reports whether there was any.
func (h *headers) meet(other *headers) (changed bool) {
	for r, shape := range h {
		if shape != 0 && shape != other[r] {
			h[r], changed = 0, true
		}
	}
	return changed
}

// pass takes in what instruction i writes.
func (h *headers) pass(g *Graph, i int32) {
	size := g.Kernel.Platform.RegisterSize()
	reads, writes := g.ReadsAndWrites(i)
	for n := range writes {
		write := &writes[n]
		for r := int(write.Start) / size; r < registers && r*size < write.End(); r++ {
			switch at := r*size + ShapeOffset; {
			case write.Mask(at)&0xF == 0:
			case write.Mask(at)&0xF == 0xF && write.Count == 1 && write.Traits == 0 && !g.relocated(i):
				h[r] = h.moved(&g.Code[i], reads, write, at, size)
			default:
				h[r] = 0
			}
		}
	}
}

// moved gives what a sure write leaves in the dword at some address: a constant, or a copy of another header's.
func (h *headers) moved(in *decode.Instruction, reads []Access, write *Access, at, size int) uint32 {
	src := &in.Src[0]
	switch {
	case in.Op != decode.Mov || in.Options.Has(decode.Saturate):
	case src.Kind == decode.Immediate && in.Dst.Type.Bits() == 32:
		if keepsBits := IsCopy(in) || isWordOrDword(in.Dst.Type) && isWordOrDword(src.Type) && (src.Type != decode.W || int16(src.Imm) >= 0); !keepsBits {
			return 0
		}
		return uint32(src.Imm) & 0xFFFFF
	case IsCopy(in) && len(reads) == 1 && reads[0].Start < AccBase && reads[0].Traits == 0 && reads[0].Count == 1 && reads[0].Size == write.Size && SourceStep(src.Region, in.ExecSize) == 1:
		if from := at - int(write.Start) + int(reads[0].Start); from%size == ShapeOffset && !reads[0].Overlaps(write) {
			return h[from/size]
		}
	}
	return 0
}
