package assemble

import (
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// access reads a send in load and store syntax:
//
//	load.ugm.d32.a64 (16|M0)         dst:1  surface[address:2+offset]
//	store.ugm.d32.a64 (16|M0)               surface[address:2+offset]  data:1
//	atomic_iadd.ugm.d32.a64 (16|M0)  dst:1  surface[address:2+offset]  data:1
func (p *parser) access() {
	for p.take('.') {
		p.word()
	}
	mnemonic := p.text[p.starts.op:p.at]
	null := decode.Operand{Kind: decode.Direct, Region: noRegion}
	p.Op, p.form, p.Dst, p.Src[1], p.Send.Src1Len = decode.Send, isa.FormSend, null, null, message.UnknownLen
	p.execSize()

	var m message.Message
	if !strings.HasPrefix(mnemonic, "store") {
		p.payload(&p.Dst, isa.Dst)
		m.DstLen = p.statedLength(&p.Dst)
	}
	p.messageAddress(&m)
	if !strings.HasPrefix(mnemonic, "load") {
		p.payload(&p.Src[1], isa.Src1)
		p.Send.Src1Len = p.length()
	}
	if p.finish(); p.failure == nil && !p.takeCommentedDescriptors(mnemonic, &m) {
		p.encodeDescriptors(mnemonic, m)
	}
}

func (p *parser) statedLength(o *decode.Operand) int8 {
	length := p.length()
	if length < 0 && o.File != decode.FileNull {
		p.expected("the length in registers, as in r10:2")
	}
	return max(length, 0)
}

func (p *parser) messageAddress(m *message.Message) {
	p.starts.exDesc = p.skip()
	if m.Model = message.ModelFlat; p.peek() != '[' {
		m.Model = choice(&p.scanner, p.models, "an address, such as [r10:2]")
	}
	if m.Model != message.ModelFlat {
		p.require('[')
		surface := p.descriptor("a surface")
		p.close(']')
		m.Surface, m.SurfaceInRegister = surface.Value, surface.InRegister
		p.Send.ExDesc = decode.Descriptor{InRegister: surface.InRegister, Offset: surface.Offset}
	}
	p.require('[')
	p.payload(&p.Src[0], isa.Src0)
	m.Src0Len = p.statedLength(&p.Src[0])
	switch plus := p.punctuation('+'); {
	case plus && p.punctuation('('):
		m.OffsetX = int16(p.signed("an offset", 16))
		p.require(',')
		m.OffsetY = int16(p.signed("an offset", 16))
		p.close(')')
	case plus || p.peek() == '-':
		m.Offset = int32(p.signed("an offset", 32))
	}
	p.close(']')
}

func (p *parser) encodeDescriptors(mnemonic string, m message.Message) {
	s := &p.Send
	d, err := message.Encode(message.Descriptor{Generation: p.generation(), ExecSize: p.ExecSize, ExDescInRegister: s.ExDesc.InRegister}, mnemonic, m)
	if err != nil {
		p.failAt(p.starts.op, "on %v, %.200v", p.platform, err)
	}
	if s.Unit, s.Desc.Value = d.Unit, d.Desc; s.ExDesc.InRegister {
		s.ExOffset = d.ExDesc
	} else {
		s.ExDesc.Value = d.ExDesc
	}
}

func (p *parser) generation() message.Generation {
	return message.XeHPG + message.Generation(p.platform-decode.XeHPG)
}

// takeCommentedDescriptors reads "// ex_desc:0x0; desc:0x8200580". Descriptors
// have bits that the syntax does not show, so the comment is used if it says
// the same as the line. If it does not, the line has been edited, and counts alone.
func (p *parser) takeCommentedDescriptors(mnemonic string, want *message.Message) bool {
	comment := scanner{text: p.comment()}
	if !comment.takeText("// ex_desc:") {
		return false
	}
	in := p.Instruction
	s := &in.Send
	s.ExDesc = comment.descriptor("")
	comment.takeText("; desc:")
	s.Desc = comment.descriptor("")
	s.Unit = p.units.get(between(mnemonic, ".", "."))
	if comment.failure != nil || want.SurfaceInRegister && s.ExDesc != p.Send.ExDesc {
		return false
	}
	if s.ExDesc.InRegister && (want.Offset != 0 || want.OffsetX != 0 || want.OffsetY != 0) { // the comment lacks the offset beside it
		d, err := message.Encode(message.Descriptor{Generation: p.generation(), ExDescInRegister: true}, mnemonic, *want)
		if s.ExOffset = d.ExDesc; err != nil {
			return false
		}
	}
	var buffer [64]byte
	m := in.Message()
	if !m.HasSyntax() || string(m.AppendMnemonic(buffer[:0])) != mnemonic || operandsOf(&m) != *want {
		return false
	}
	p.Send = in.Send
	return true
}

// operandsOf returns the part of a message that its operands show.
func operandsOf(m *message.Message) message.Message {
	shown := message.Message{
		Model: m.Model, Surface: m.Surface, SurfaceInRegister: m.SurfaceInRegister,
		Offset: m.Offset, OffsetX: m.OffsetX, OffsetY: m.OffsetY, Src0Len: m.Src0Len,
	}
	if m.Kind != message.KindStore {
		shown.DstLen = m.DstLen
	}
	return shown
}
