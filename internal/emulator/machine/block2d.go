package machine

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode/message"
)

const block2DHeaderBytes = 32

// A block2D is the header of a message that moves rectangles of a surface.
//
// The blocks lie side by side in memory, and one after another in registers,
// each from the start of one. In registers a block has lines, padded to a power
// of two: its rows, or its columns if it is transposed. For VNNI, as many lines
// as have elements in a dword are interleaved.
type block2D struct {
	base                       uint64
	width, height, pitch       int64 // of the surface; the height in rows, the others in bytes
	x, y                       int64 // in elements and rows
	columns, rows, count, size int
}

func readBlock2D(header []byte, send *Send) block2D {
	oneMore := func(at int) int64 { return int64(le.Uint32(header[at:])) + 1 }
	return block2D{
		base: le.Uint64(header), width: oneMore(8), height: oneMore(12), pitch: oneMore(16),
		x:       int64(int32(le.Uint32(header[20:]))) + int64(send.OffsetX),
		y:       int64(int32(le.Uint32(header[24:]))) + int64(send.OffsetY),
		columns: int(header[28]) + 1, rows: int(header[29]) + 1, count: int(header[30]&0xF) + 1, size: send.Data.MemoryBytes(),
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (m *Machine) planBlock2D(send *Send) error {
	s, registerSize := &m.step, m.Platform.RegisterSize()
	b := readBlock2D(s.Thread.Registers[send.src0:], send)
	lines, length, group := b.rows, b.columns, 1
	if send.Transposed {
		lines, length = length, lines
	}
	if send.VNNI {
		group = max(4/b.size, 1)
	}
	padded := 1 << bits.Len(uint(length-1))
	used := roundUp(lines, group) * padded * b.size
	pitch, end := roundUp(used, registerSize), send.dstEnd
	if send.Kind == message.KindStore {
		end = m.Registers * registerSize
	}
	if send.data()+(b.count-1)*pitch+used > end {
		return errPayload
	}
	for block := range b.count {
		start, x := send.data()+block*pitch, b.x+int64(block*b.columns)
		for line := range roundUp(lines, group) {
			at := start + (line/group*group*padded+line%group)*b.size
			if group == 1 && !send.Transposed {
				m.transferRow(&b, x, b.y+int64(line), at, length*b.size)
				s.pad(at+length*b.size, (padded-length)*b.size)
				continue
			}
			for i := range padded {
				column, row := i, line
				if send.Transposed {
					column, row = line, i
				}
				if at := at + i*group*b.size; i < length && line < lines {
					m.transferRow(&b, x+int64(column), b.y+int64(row), at, b.size)
				} else {
					s.pad(at, b.size)
				}
			}
		}
		s.pad(start+used, pitch-used)
	}
	return nil
}

// transferRow moves bytes of one row, clipped to the surface.
func (m *Machine) transferRow(b *block2D, x, y int64, register, bytes int) {
	s, left := &m.step, x*int64(b.size)
	first, end := max(left, 0), min(left+int64(bytes), b.width)
	if y < 0 || y >= b.height || first >= end {
		s.pad(register, bytes)
		return
	}
	before, inside := int(first-left), int(end-first)
	memory, offset := m.Space.locate(s.Thread, b.base+uint64(y*b.pitch+first))
	s.pad(register, before)
	s.transfer(memory, offset, register+before, inside, 0)
	s.pad(register+before+inside, bytes-before-inside)
}

// pad is for bytes that have no place in memory: a load clears them, and a store skips them.
func (s *Step) pad(register, size int) {
	if s.Message.Kind == message.KindLoad {
		s.fill(register, size, 0)
	}
}
