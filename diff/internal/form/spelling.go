package form

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
)

// Spelling is a digest of in that renaming does not alter. Instructions that
// share it nearly always have one shape, which will do for a guess and not for a proof.
func Spelling(in *decode.Instruction) uint64 {
	h := stir(stir(operation(in))+control(in)) + operandSpelling(&in.Dst)
	h = stir(h) + operandSpelling(&in.Src[0])
	h = stir(h) + operandSpelling(&in.Src[1])
	h = stir(h) + operandSpelling(&in.Src[2])
	switch send := &in.Send; in.Op {
	case decode.Send, decode.Sendc:
		h = stir(h) + uint64(send.Desc.Value)<<32 + uint64(send.ExDesc.Value)
		h = stir(h) + uint64(send.ExOffset)<<32 + uint64(send.Unit)<<8 + uint64(uint8(send.Src1Len))
	case decode.Invalid:
		h = stir(stir(h)+in.Raw[0]) + in.Raw[1]
	}
	return stir(h)
}

func operandSpelling(o *decode.Operand) uint64 { return stir(stir(head(o))+o.Imm) + tail(o) }

func stir(h uint64) uint64 {
	high, low := bits.Mul64(h, 0x9E3779B97F4A7C15)
	return high ^ low
}
