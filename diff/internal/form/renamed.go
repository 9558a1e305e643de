package form

import "github.com/xeisa/xeisa/decode"

// renamed is the quick way to tell that two instructions have one shape: they
// differ only in place, encoding, waits, and which general registers and flag
// they name. It takes the fields eight at a time; a test sees that none is missed.
func renamed(a, b *decode.Instruction) bool {
	return operation(a) == operation(b) && control(a) == control(b) && a.Op != decode.Invalid && !a.Foreign && !b.Foreign &&
		sameOperand(&a.Dst, &b.Dst) && sameOperand(&a.Src[0], &b.Src[0]) && sameOperand(&a.Src[1], &b.Src[1]) &&
		sameOperand(&a.Src[2], &b.Src[2]) && a.Send == b.Send && a.Fault == b.Fault
}

func sameOperand(a, b *decode.Operand) bool {
	return head(a) == head(b) && tail(a) == tail(b) && a.Imm == b.Imm
}

// Pack joins eight bytes. For fields that lie side by side, it is one load.
func Pack(a, b, c, d, e, f, g, h uint8) uint64 {
	return uint64(a) | uint64(b)<<8 | uint64(c)<<16 | uint64(d)<<24 | uint64(e)<<32 | uint64(f)<<40 | uint64(g)<<48 | uint64(h)<<56
}

func operation(in *decode.Instruction) uint64 {
	return Pack(uint8(in.Op), uint8(in.Math), uint8(in.Sync), in.Table, in.Depth, in.Repeat, in.ExecSize, in.FirstChannel)
}

func control(in *decode.Instruction) uint64 {
	packed := uint64(in.Options)<<32 | uint64(in.Predicate.Control)<<16 | uint64(in.Condition)<<8
	if in.Predicate.Invert {
		packed++
	}
	return packed
}

// head has an operand's first eight bytes, without the place of a general register.
func head(o *decode.Operand) uint64 {
	const general, place = uint64(decode.Direct) | uint64(decode.FileGRF)<<8, 0xFFFF << 16
	packed := uint64(o.Kind) | uint64(o.File)<<8 | uint64(o.Reg)<<16 | uint64(o.Offset)<<24 |
		uint64(o.Type)<<32 | uint64(o.Modifier)<<40 | uint64(o.Region.Vertical)<<48 | uint64(o.Region.Width)<<56
	if packed&0xFFFF == general {
		return packed &^ place
	}
	return packed
}

func tail(o *decode.Operand) uint64 { return uint64(o.Region.Horizontal) | uint64(o.Macro)<<8 }
