package machine

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// Most of a run's time goes into moving elements between registers and vectors.
// Packed dwords and qwords go four at a time, with one check of bounds for all.

// read fills the operand's values from a thread's registers.
func (o *Operand) read(t *Thread, channels int) {
	values, signed := o.values[:channels], alu.Signed(o.Type)
	from := t.Registers[o.Span.Start:o.Span.End]
	switch packed := o.Stride == o.Size && channels%4 == 0; {
	case o.Stride == 0:
		value := alu.Extend(number(from, o.Size), o.Type)
		for values = o.values[:(channels+3)&^3]; len(values) >= 4; values = values[4:] {
			values[0], values[1], values[2], values[3] = value, value, value, value
		}
	case packed && o.Size == 4 && signed:
		for ; len(values) >= 4 && len(from) >= 16; values, from = values[4:], from[16:] {
			values[0], values[1] = uint64(int32(le.Uint32(from))), uint64(int32(le.Uint32(from[4:8])))
			values[2], values[3] = uint64(int32(le.Uint32(from[8:12]))), uint64(int32(le.Uint32(from[12:16])))
		}
	case packed && o.Size == 4:
		for ; len(values) >= 4 && len(from) >= 16; values, from = values[4:], from[16:] {
			values[0], values[1] = uint64(le.Uint32(from)), uint64(le.Uint32(from[4:8]))
			values[2], values[3] = uint64(le.Uint32(from[8:12])), uint64(le.Uint32(from[12:16]))
		}
	case packed && o.Size == 8:
		for ; len(values) >= 4 && len(from) >= 32; values, from = values[4:], from[32:] {
			values[0], values[1], values[2], values[3] = le.Uint64(from), le.Uint64(from[8:16]), le.Uint64(from[16:24]), le.Uint64(from[24:32])
		}
	default:
		unused := uint(64-8*o.Size) & 63
		for n, at := range o.At[:channels] {
			if high := le.Uint64(t.Registers[at:]) << unused; signed {
				values[n] = uint64(int64(high) >> unused)
			} else {
				values[n] = high >> unused
			}
		}
	}
}

// write puts the operand's values into a thread's registers.
func (o *Operand) write(t *Thread, enabled uint32) {
	to, shift := t.Registers[o.Span.Start:o.Span.End], o.shift&63
	switch packed := o.Stride == o.Size && len(to)%16 == 0 && len(to) == o.Size*bits.OnesCount32(enabled); {
	case packed && o.Size == 4:
		for values := o.values[:]; len(values) >= 4 && len(to) >= 16; values, to = values[4:], to[16:] {
			le.PutUint32(to, uint32(values[0]>>shift))
			le.PutUint32(to[4:8], uint32(values[1]>>shift))
			le.PutUint32(to[8:12], uint32(values[2]>>shift))
			le.PutUint32(to[12:16], uint32(values[3]>>shift))
		}
	case packed && o.Size == 8:
		for values := o.values[:]; len(values) >= 1 && len(to) >= 8; values, to = values[1:], to[8:] {
			le.PutUint64(to, values[0])
		}
	default:
		for n := range Channels(enabled) {
			putNumber(t.Registers[o.At[n]:], o.Size, o.values[n]>>shift)
		}
	}
}
