package decode

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode/message"
)

// operands writes the operands of anything but a send.
func (p *printer) operands(in *Instruction) {
	switch {
	case in.Dst.Kind != Absent:
		p.spaces(2)
		p.destination(in)
	case in.Src[0].Kind != Absent:
		p.spaces(dstColumn + 2)
	default:
		p.spaces(dstColumn + srcColumn)
		return
	}
	if in.Src[0].Kind == Immediate && (in.Sync == SyncAllRd || in.Sync == SyncAllWr) {
		p.tokenSet(uint32(in.Src[0].Imm))
	} else {
		p.source(in, 0)
	}
	if in.Src[1].Kind == Absent {
		p.pad(srcColumn, 0, 0)
		return
	}
	p.spaces(2)
	p.source(in, 1)
	if in.Src[2].Kind != Absent {
		p.spaces(2)
		p.source(in, 2)
	}
}

// destination writes the destination's column and the gap after it.
func (p *printer) destination(in *Instruction) {
	o, start := &in.Dst, p.n
	if in.Options.Has(Saturate) {
		p.string("(sat)")
	}
	operand := p.n
	p.location(in.Platform, o, !in.Op.is(systolic))
	macro := in.Op == Madm || in.Math.isMacro()
	if h := o.Region.Horizontal; h != NoStride && in.Op != Madm && !(macro && h == 1) {
		p.byte('<')
		p.block(p.horizontals[h])
	}
	if !in.Op.is(branch) {
		p.typeSuffix(o.Type)
	}
	p.mark(markDst, operand)
	p.pad(dstColumn, p.n-start, 2)
}

func (p *printer) source(in *Instruction, i int) {
	o := &in.Src[i]
	if !o.isPlain() || in.Op.is(irregular) || o.Modifier != 0 {
		p.anySource(in, i)
		return
	}
	w, start, r := p.words, p.n, &o.Region
	n := p.put(p.put(start, w.registers[o.Reg]), w.numbers[o.element()])
	n = p.put(p.put(p.put(n, w.verticals[r.Vertical]), w.widths[r.Width]), w.horizontals[r.Horizontal])
	p.n = p.put(n, w.types[o.Type&31])
	p.mark(markSrc+i, start)
	p.pad(srcColumn, p.n-start, 0)
}

// isPlain reports whether o is part of a general register, as most operands are.
func (o *Operand) isPlain() bool {
	return o.Kind == Direct && o.File == FileGRF && o.Macro == MacroNone
}

func (p *printer) anySource(in *Instruction, i int) {
	o, start := &in.Src[i], p.n
	counted := start // IGA leaves a number out of its column's width
	switch o.Kind {
	case Label:
		p.target(in, o)
		counted = p.n
	case Immediate:
		if p.immediate(o) {
			counted = p.n
		}
		if in.Op != Sync || o.Type != UD {
			p.typeSuffix(o.Type)
		}
	default:
		if o.Modifier != 0 {
			p.modifier(in.Op, o.Modifier)
		}
		p.location(in.Platform, o, i == 2 || !in.Op.is(systolic))
		if o.Region.Horizontal != NoStride && !in.Op.is(noRegions) {
			p.region(o.Region)
		}
		if !in.Op.is(branch) && (in.Op != Sync || o.File != FileNull) {
			p.typeSuffix(o.Type)
		}
	}
	p.mark(markSrc+i, start)
	p.pad(srcColumn, p.n-counted, 0)
}

func (p *printer) typeSuffix(t Type) {
	if t == TypeNone {
		p.string(":Type::INVALID") // as IGA prints the factors of dpas that it cannot name
	}
	p.block(p.types[t&31])
}

func (p *printer) modifier(op Op, m Modifier) {
	switch {
	case m == Negate && op.is(logic):
		p.byte('~')
	case m&Negate != 0:
		p.byte('-')
	}
	if m&Abs != 0 {
		p.string("(abs)")
	}
}

// location writes a register or an indirect address. A subregister of 0 is
// written only if always is set, and only in a file that has subregisters.
func (p *printer) location(platform Platform, o *Operand, always bool) {
	switch {
	case o.Kind == Indirect:
		p.address(o)
		return
	case o.isPlain() && always && o.Type != TypeNone:
		p.n = p.put(p.put(p.n, p.registers[o.Reg]), p.numbers[o.element()])
		return
	}
	p.register(o)
	if o.Macro != MacroNone {
		p.suffix(o.Macro.String())
	} else if sub := o.SubRegister(platform); sub != 0 || always && o.File.isNumbered() {
		p.byte('.')
		p.number(sub)
	}
}

// register writes a register's name without a subregister.
func (p *printer) register(o *Operand) {
	p.block(p.files[o.File&31])
	if o.File.isNumbered() {
		p.number(o.Reg)
	}
}

func (f File) isNumbered() bool { return uint32(1)<<(f&31)&(1<<FileNull|1<<FileCE|1<<FileIP) == 0 }

// typeShifts holds the logarithm of each type's size in bits.
var typeShifts = [32]uint8{
	U1: 0, U2: 1, S2: 1, U4: 2, S4: 2, UB: 3, B: 3, HF8: 3, BF8: 3, UW: 4, W: 4, HF: 4, BF: 4,
	UD: 5, D: 5, V: 5, UV: 5, TF32: 5, F: 5, NF: 5, VF: 5, UQ: 6, Q: 6, DF: 6,
}

// SubRegister returns the n of r1.n. It counts elements, except in a few
// files, where it is the offset field as it is encoded.
func (o *Operand) SubRegister(platform Platform) uint8 {
	unscaled := uint32(1<<FileCE | 1<<FileIP)
	if platform < Xe2 {
		unscaled |= 1<<FileFC | 1<<FileMsg
	}
	if o.Type == TypeNone || unscaled>>(o.File&31)&1 != 0 {
		return o.Offset >> (platform.RegisterSize() / 64)
	}
	return o.element()
}

func (o *Operand) element() uint8 { return uint8(uint(o.Offset) << 3 >> (typeShifts[o.Type&31] & 7)) }

func (p *printer) address(o *Operand) {
	p.string("r[a0.")
	p.number(o.Offset / 2)
	if o.Imm != 0 {
		p.byte(',')
		p.decimal(int64(o.Imm))
	}
	p.byte(']')
}

func (p *printer) region(r Region) {
	p.n = p.put(p.put(p.put(p.n, p.verticals[r.Vertical]), p.widths[r.Width]), p.horizontals[r.Horizontal])
}

// immediate writes an immediate without its type, and reports whether it is a number.
func (p *printer) immediate(o *Operand) bool {
	unused := 64 - 1<<typeShifts[o.Type&31]
	switch o.Type {
	case B, W, D, Q:
		p.decimal(int64(o.Imm) << unused >> unused)
	case HF, F, DF:
		p.float(o.Type, o.Imm<<unused>>unused)
	case NF:
		p.string("???")
		return false
	default:
		p.hex(o.Imm<<unused>>unused, 1)
	}
	return true
}

func (p *printer) target(in *Instruction, o *Operand) {
	if p.NumericLabels {
		p.decimal(int64(o.Imm))
	} else {
		p.label(in.target(o))
	}
}

func (l *line) label(pc int32) {
	l.byte('L')
	if pc < 0 {
		l.string("_N")
		pc = -pc
	}
	l.decimal(int64(pc))
}

// target returns the offset in the kernel that a label stands for.
func (in *Instruction) target(label *Operand) int32 {
	if in.Op == Calla {
		return int32(label.Imm)
	}
	return int32(label.Imm) + int32(in.PC)
}

// tokenSet writes the operand of sync.allrd and sync.allwr, outside any column.
func (p *printer) tokenSet(tokens uint32) {
	start := p.n
	p.byte('(')
	for ; tokens != 0; tokens &= tokens - 1 {
		if p.n != start+1 {
			p.byte(',')
		}
		p.byte('$')
		p.number(uint8(bits.TrailingZeros32(tokens)))
	}
	p.byte(')')
	p.mark(markSrc, start)
}

func (p *printer) sendOperands(in *Instruction) {
	s := &in.Send
	srcColumn := sendSrcColumn
	if in.Platform >= Xe2 {
		srcColumn = noColumn
	}
	length := int8(-1)
	if in.src1LenInWord() {
		length = s.Src1Len
	}
	p.spaces(2)
	p.payload(markDst, &in.Dst, -1, sendDstColumn)
	if in.Src[0].File == FileS {
		p.gatherList(&in.Src[0])
	} else {
		p.payload(markSrc, &in.Src[0], -1, srcColumn)
		p.payload(markSrc+1, &in.Src[1], length, srcColumn)
	}
	if s.ExOffset != 0 {
		p.hex(uint64(s.ExOffset), 1)
		p.byte(':')
	}
	p.descriptor(markExDesc, s.ExDesc, 1)
	p.spaces(2)
	p.descriptor(markDesc, s.Desc, 8)
}

// noColumn is the width of text that is neither padded nor counted.
const noColumn = -1

// payload writes a send's register, its length unless that is negative, and a gap.
func (p *printer) payload(part int, o *Operand, length int8, width int) {
	start := p.n
	p.register(o)
	if length >= 0 {
		p.byte(':')
		p.number(uint8(length))
	}
	p.mark(part, start)
	if width == noColumn {
		p.spaces(2)
	} else {
		p.pad(width, p.n-start, 2)
	}
}

// gatherList writes the one payload of a gather send, and a gap.
func (p *printer) gatherList(o *Operand) {
	start := p.n
	p.string("r[s0.")
	p.number(o.Offset)
	p.byte(']')
	p.mark(markSrc, start)
	p.spaces(2)
}

func (p *printer) descriptor(part int, d Descriptor, digits int) {
	start, used := p.n, uint8(0)
	if d.InRegister {
		p.string("a0.")
		p.number(d.subRegister())
		used = p.n - start
	} else {
		p.hex(uint64(d.Value), digits)
	}
	p.mark(part, start)
	p.pad(descriptorColumn, used, 0)
}

// src1LenInWord reports whether the instruction itself states the length of src1.
func (in *Instruction) src1LenInWord() bool {
	return !in.Send.ExDesc.InRegister || in.Options.Has(ExBSO) || in.Platform >= Xe2 && in.Send.Unit == message.UnitUGM
}
