package decode

import "github.com/xeisa/xeisa/decode/message"

// accessColumn is the width of a load's or store's mnemonic and execution size.
const accessColumn = operationColumn + 11

// loadStore writes what follows a send's predicate as a load, store or atomic
// instruction. It writes nothing and returns false if IGA has no such syntax for it.
func (p *printer) loadStore(in *Instruction) bool {
	m := in.Message()
	if !m.HasSyntax() {
		return false
	}
	start := p.n
	p.n = uint8(len(m.AppendMnemonic(p.bytes())))
	p.byte(' ')
	p.execSize(in)
	p.pad(accessColumn, p.n-start, 2)

	if m.Kind == message.KindStore {
		p.messageAddress(in, &m, dstColumn)
	} else {
		p.messageData(markDst, &in.Dst, m.DstLen, dstColumn)
		p.messageAddress(in, &m, srcColumn)
	}
	if m.Kind == message.KindStore || m.Kind == message.KindAtomic {
		p.messageData(markSrc+1, &in.Src[1], m.Src1Len, srcColumn)
	}
	p.options(in)
	return true
}

func (p *printer) messageData(part int, o *Operand, length int8, width int) {
	start := p.n
	uncounted := p.registerRange(part, o, length)
	p.pad(width, p.n-start-uncounted, 1)
}

func (p *printer) messageAddress(in *Instruction, m *message.Message, width int) {
	start := p.n
	p.n = uint8(len(m.AppendSurface(p.bytes())))
	if m.SurfaceInRegister {
		p.marks[markExDesc].start, p.marks[markExDesc].end = p.n-uint8(len("a0.0]")), p.n-1
	}
	p.byte('[')
	uncounted := p.registerRange(markSrc, &in.Src[0], m.Src0Len)
	p.n = uint8(len(m.AppendOffset(p.bytes())))
	p.byte(']')
	p.pad(width, p.n-start-uncounted, 1)
}

// registerRange writes a register, and its length if that is known. It returns
// the number of the length's digits, which IGA leaves out of the column.
func (p *printer) registerRange(part int, o *Operand, length int8) (digits uint8) {
	start := p.n
	p.register(o)
	if length != message.UnknownLen {
		p.byte(':')
		before := p.n
		p.number(uint8(length))
		digits = p.n - before
	}
	p.mark(part, start)
	return digits
}

// appendDescriptors appends the comment of a send in load and store syntax.
func appendDescriptors(dst []byte, in *Instruction) []byte {
	var l line
	l.string("ex_desc:")
	if d := in.Send.ExDesc; d.InRegister {
		l.string("a0.")
		l.decimal(int64(d.subRegister()))
	} else {
		l.hex(uint64(d.Value), 1)
	}
	l.string("; desc:")
	l.hex(uint64(in.Send.Desc.Value), 1)
	return append(dst, l.bytes()...)
}
