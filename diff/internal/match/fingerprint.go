package match

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/shape"
)

// fingerprint is a digest of a shape that commuting its sources does not alter.
type fingerprint struct {
	shape uint64
	slots [3]uint32 // of each source; sources that commute and look alike share one
	zone  int32
}

func fingerprintOf(in *decode.Instruction) fingerprint {
	s := shape.Of(in)
	if flow.IsCopy(in) && in.Src[0].Kind != decode.Immediate {
		// Compilers choose a copy's type to balance the pipes.
		s.Dst.Type = decode.Type(in.Dst.Type.Bits())
		s.Src[0].Type = s.Dst.Type
	}
	first, end := shape.Commuting(in)
	if first < end && (s.Predicate.Invert || s.Condition == decode.ConditionGT || s.Condition == decode.ConditionGE) {
		shape.Traded(&s)
	}
	h := mix(pack(uint8(s.Op), uint8(s.Math), uint8(s.Sync), s.Table, s.Depth, s.Repeat, s.ExecSize, s.FirstChannel), operandDigest(&s.Dst))
	h = mix(h, uint64(s.Options)|uint64(s.Predicate.Control)<<16|uint64(s.Condition)<<24|uint64(s.Send.Unit)<<32|uint64(uint8(s.Send.Src1Len))<<40)
	h = mix(h, uint64(s.Send.Desc.Value)<<32|uint64(s.Send.ExDesc.Value^s.Send.ExOffset)^s.Raw[0]^s.Raw[1])
	if s.Predicate.Invert {
		h++
	}
	var print fingerprint
	for src := range s.Src {
		place := src
		if src >= first && src < end {
			place = first
		}
		slot := mix(uint64(place), operandDigest(&s.Src[src]))
		print.slots[src] = uint32(slot)
		h += slot
	}
	print.shape = mix(h, 0)
	return print
}

func operandDigest(o *decode.Operand) uint64 {
	return mix(o.Imm+uint64(o.Reg)<<48+uint64(o.Offset)<<56,
		pack(uint8(o.Kind), uint8(o.File), uint8(o.Type), uint8(o.Modifier), o.Region.Vertical, o.Region.Width, o.Region.Horizontal, uint8(o.Macro)))
}

func pack(bytes ...uint8) (packed uint64) {
	for n, b := range bytes {
		packed |= uint64(b) << (8 * n)
	}
	return packed
}

// mix combines two numbers into a digest. It has no seed, so that results repeat.
func mix(a, b uint64) uint64 {
	h := (a ^ a>>29 + 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15
	h = (h ^ h>>32 ^ b) * 0xD6E8FEB86659FD93
	return h ^ h>>32
}
