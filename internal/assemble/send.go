package assemble

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// sendOperands reads
//
//	dst src0 src1[:length] [offset:]ex_desc desc
//	dst r[s0.n] [offset:]ex_desc desc
func (p *parser) sendOperands() {
	s := &p.Send
	p.payload(&p.Dst, isa.Dst)
	if p.payload(&p.Src[0], isa.Src0); p.Src[0].Kind == decode.Indirect && p.takeText("[s0") {
		p.gatherList()
	} else {
		p.payload(&p.Src[1], isa.Src1)
		s.Src1Len = p.length()
	}

	p.starts.exDesc = p.skip()
	if s.ExDesc = p.descriptor("an extended descriptor"); !s.ExDesc.InRegister && p.take(':') {
		s.ExOffset, s.ExDesc = s.ExDesc.Value, decode.Descriptor{InRegister: true, Offset: p.addressRegister(dword)}
	}
	if s.ExDesc.InRegister && s.Src1Len >= 0 && p.encoder.HasExBSO(s.Unit) {
		p.Options |= decode.ExBSO
	}
	p.starts.desc = p.skip()
	if s.Desc = p.descriptor("a descriptor"); s.Desc.Offset != 0 {
		p.failAt(p.starts.desc, "only a0.0 can hold the descriptor")
	}
}

const dword = 4

func (p *parser) payload(o *decode.Operand, owner isa.Owner) {
	p.starts.operands[owner] = p.skip()
	p.register(o)
}

// gatherList reads the rest of r[s0.2]. A gather send has no second payload.
func (p *parser) gatherList() {
	p.Src[0].Kind, p.Src[0].File = decode.Direct, decode.FileS
	if p.take('.') {
		p.Src[0].Offset = p.small("a byte of s0", 63)
	}
	p.close(']')
	p.Src[1], p.Send.Src1Len = decode.Operand{Kind: decode.Direct, Region: noRegion}, 0
	p.starts.operands[isa.Src1] = p.starts.operands[isa.Src0]
}

// length reads the :2 of r10:2, if it is there.
func (p *parser) length() int8 {
	if !p.take(':') {
		return message.UnknownLen
	}
	return int8(p.small("a length in registers", 31))
}

func (s *scanner) descriptor(what string) decode.Descriptor {
	if s.peek() == 'a' {
		return decode.Descriptor{InRegister: true, Offset: s.addressRegister(dword)}
	}
	return decode.Descriptor{Value: uint32(s.unsigned(what, 32))}
}
