package decode

import (
	"strconv"

	"github.com/xeisa/xeisa/decode/message"
)

// Message returns what a send or sendc asks of its unit. For any other
// instruction it is the zero Message.
func (in *Instruction) Message() message.Message {
	if in.Op != Send && in.Op != Sendc {
		return message.Message{}
	}
	s := &in.Send
	d := message.Descriptor{
		Generation: message.XeHPG + message.Generation(in.Platform-XeHPG),
		Unit:       s.Unit,
		ExecSize:   in.ExecSize,
		Desc:       s.Desc.Value, DescInRegister: s.Desc.InRegister,
		ExDesc: s.ExDesc.Value, ExDescInRegister: s.ExDesc.InRegister,
		Src1Len: s.Src1Len,
	}
	if s.ExDesc.InRegister {
		d.ExDesc, d.ExDescSubReg = s.ExOffset, s.ExDesc.subRegister()
	}
	return message.Decode(d)
}

// subRegister returns the n of a0.n, which counts dwords.
func (d Descriptor) subRegister() uint8 { return d.Offset / 4 }

// appendSendComment appends the comment that follows a send's "// ".
func appendSendComment(dst []byte, in *Instruction) []byte {
	s := &in.Send
	dst = appendLength(append(dst, "wr:"...), s.Src0Len, s.Desc, "[28:25]")
	m := in.Message()
	// IGA takes the header bit from Xe2's URB messages too, where it is a cache control.
	if m.Header || in.Platform < Xe3 && s.Unit == message.UnitURB && s.Desc.Value&(1<<19) != 0 {
		dst = append(dst, 'h')
	}
	dst = appendLength(append(dst, '+'), s.Src1Len, s.ExDesc, "[10:6]")
	dst = appendLength(append(dst, ", rd:"...), m.DstLen, s.Desc, "[24:20]")
	if s.Desc.InRegister {
		return dst
	}
	return m.AppendDescription(append(dst, "; "...))
}

// appendLength appends a length, or else the bits of the descriptor that hold it.
func appendLength(dst []byte, registers int8, holder Descriptor, bits string) []byte {
	if registers >= 0 {
		return strconv.AppendInt(dst, int64(registers), 10)
	}
	dst = strconv.AppendInt(append(dst, "a0."...), int64(holder.subRegister()), 10)
	return append(dst, bits...)
}
