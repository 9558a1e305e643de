package encode

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// A template is the full-size word of all instructions that differ only in
// register numbers, waits and immediates. GPU code is unrolled, so there are
// few, and filling one in takes a fraction of the time of a walk.
type template struct {
	word, used isa.Word    // used has the bits of all its fields
	blanks     []isa.Field // those that are left to fill in
}

// mostTemplates bounds the memory that unlike instructions take.
const mostTemplates = 1 << 13

func isBlank(role isa.Role) bool {
	return role == isa.Register || role == isa.SWSB || role == isa.Immediate || role == isa.ImmediateCopy ||
		role == isa.Target || role == isa.Displacement
}

// A shape is what those instructions share. It has no gaps, and so is hashed in
// one piece. A field that it lacked would make check fail, never a wrong word.
type shape struct {
	desc, exDesc, exOffset uint32
	options                decode.Options
	controls               [18]uint8
	operands               [4][10]uint8
}

func (s *shape) set(in *decode.Instruction) {
	send := &in.Send
	s.desc, s.exDesc, s.exOffset, s.options = send.Desc.Value, send.ExDesc.Value, send.ExOffset, in.Options
	s.controls = [...]uint8{
		uint8(in.Op), uint8(in.Math), uint8(in.Sync), in.Table, in.Depth, in.Repeat, in.ExecSize, in.FirstChannel,
		uint8(in.Predicate.Control), uint8(bit(in.Predicate.Invert)), uint8(in.Condition), in.Flag.Reg, in.Flag.Sub,
		uint8(send.Unit), uint8(bit(send.Desc.InRegister)), uint8(bit(send.ExDesc.InRegister)), send.ExDesc.Offset, uint8(send.Src1Len),
	}
	for i := range s.operands {
		o, to := operand(in, isa.Dst+isa.Owner(i)), &s.operands[i]
		to[0], to[1], to[2], to[3], to[4] = uint8(o.Kind), uint8(o.File), o.Offset, uint8(o.Type), uint8(o.Modifier)
		to[5], to[6], to[7], to[8] = o.Region.Vertical, o.Region.Width, o.Region.Horizontal, uint8(o.Macro)
		if o.File != decode.FileGRF {
			to[9] = o.Reg
		}
	}
}

// fullSize also returns the bits that the instruction's fields take.
func (e *Encoder) fullSize(in *decode.Instruction) (w, used isa.Word, err *Error) {
	var key shape
	key.set(in)
	t := e.templates[key]
	if t == nil {
		if t, err = e.walk(in); err != nil {
			return w, used, err
		}
		if len(e.templates) == mostTemplates {
			clear(e.templates)
		}
		e.templates[key] = t
	}
	w = t.word
	for i := 0; i < len(t.blanks) && err == nil; i++ {
		err = e.fill(&w, in, &t.blanks[i])
	}
	return w, t.used, err
}

func (e *Encoder) walk(in *decode.Instruction) (t *template, err *Error) {
	t = &template{word: e.set.Opcode.With(isa.Word{}, uint64(e.opcodes[in.Op])), blanks: make([]isa.Field, 0, 5)}
	e.set.Walk(&t.word, func(f isa.Field) {
		switch t.used = t.used.Or(f.Bits.Mask()); {
		case err != nil || f.Role == isa.Opcode || f.Unlisted:
		case isBlank(f.Role):
			t.blanks = append(t.blanks, f)
		default:
			err = e.fill(&t.word, in, &f)
		}
	})
	return t, err
}
