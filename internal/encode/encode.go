// Package encode turns an instruction into its word, by the decoder's tables.
//
// It knows no field's place. The walk of the tables names each field of the
// word in turn; the encoder takes that field's meaning from the instruction,
// and looks for it among the field's encodings. What the walk never asks for,
// or what does not fit, would be lost without a word. So the result is decoded
// again, and must be the instruction that was given.
package encode

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// Encoder encodes one platform's instructions. It is for one goroutine at a time.
type Encoder struct {
	decoder    *decode.Decoder
	set        *isa.Set
	opcodes    [256]uint8                   // by decode.Op
	waits      [isa.Forms]map[uint32]uint64 // the inverse of set.Waits, which is too long to search
	compactors [isa.Forms]*compactor
	templates  map[shape]*template
}

// New returns the encoder for a decoder's platform.
func New(d *decode.Decoder) *Encoder {
	e := &Encoder{decoder: d, set: d.Tables(), templates: map[shape]*template{}}
	for opcode, o := range e.set.Operations {
		e.opcodes[o.Op] = uint8(opcode)
	}
	for form, meanings := range e.set.Waits {
		e.waits[form] = make(map[uint32]uint64)
		for encoding, meaning := range slices.Backward(meanings) {
			e.waits[form][uint32(meaning)] = uint64(encoding)
		}
		if c := e.set.Compactions[form]; c != nil {
			e.compactors[form] = newCompactor(e.set, isa.Form(form))
		}
	}
	return e
}

// Form returns the arrangement of op's operands, or NoForm if the platform lacks op.
func (e *Encoder) Form(op decode.Op) isa.Form {
	if o := &e.set.Operations[e.opcodes[op]]; o.Op == uint8(op) {
		return o.Form
	}
	return isa.NoForm
}

// HasExBSO reports whether a send to the unit needs that option to state the
// length of src1 beside an extended descriptor in a register.
func (e *Encoder) HasExBSO(unit message.Unit) bool {
	encoding := slices.Index(e.set.Send.Unit.Values, uint16(unit))
	return encoding >= 0 && e.set.Send.WideUnits>>encoding&1 == 0
}

// Encode returns the word of an instruction whose Op the platform has. It is
// compacted if Size is 8. A send's Src1Len is negative if it is not stated.
func (e *Encoder) Encode(in *decode.Instruction) (decode.Word, *Error) {
	full, used, err := e.fullSize(in)
	if err != nil {
		return decode.Word{}, err
	}
	if in.Size == 8 {
		if w, ok := e.compact(in, full, used); ok && e.check(in, w) == nil {
			return decode.Word(w), nil
		}
	}
	if err := e.check(in, full); err != nil {
		return decode.Word{}, err
	}
	if in.Size == 8 {
		return decode.Word{}, e.notCompactable(in, full, used)
	}
	return decode.Word(full), nil
}

// fill sets a field of w to the encoding of what the instruction has for it.
func (e *Encoder) fill(w *isa.Word, in *decode.Instruction, f *isa.Field) *Error {
	value, ok := meaning(in, f.Name)
	switch {
	case !ok:
	case f.Role == isa.SWSB && value != 0:
		value, ok = e.waits[e.Form(in.Op)][uint32(value)]
	case f.Values != nil:
		encoding := slices.Index(f.Values, uint16(value))
		value, ok = uint64(encoding), encoding >= 0
	}
	if !ok {
		return e.noEncoding(in, *f)
	}
	*w = f.Bits.With(*w, value)
	return nil
}
