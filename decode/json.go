package decode

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/xeisa/xeisa/decode/message"
)

// InstructionJSON is the form that an instruction has in JSON. Embed it to add
// keys. Parts that do not apply are left out, and whatever may pass 53 bits
// is a string.
type InstructionJSON struct {
	PC    uint32 `json:"pc"`
	Size  uint8  `json:"size"`
	Bytes string `json:"bytes"` // in hex, in the order of the code
	Text  string `json:"text"`
	Error string `json:"error,omitzero"`
	Fault Fault  `json:"fault,omitzero"`
	*astJSON
}

type astJSON struct {
	Op           Op             `json:"op"`
	Math         MathFunc       `json:"math,omitzero"`
	Sync         SyncFunc       `json:"sync,omitzero"`
	Table        *uint8         `json:"truth_table,omitzero"`
	Depth        uint8          `json:"depth,omitzero"`
	Repeat       uint8          `json:"repeat,omitzero"`
	ExecSize     uint8          `json:"exec_size"`
	FirstChannel uint8          `json:"first_channel"`
	Predicate    Predicate      `json:"predicate,omitzero"`
	Condition    Condition      `json:"condition,omitzero"`
	Flag         *Flag          `json:"flag,omitzero"`
	Options      []string       `json:"options,omitzero"`
	SWSB         swsbJSON       `json:"swsb,omitzero"`
	Dst          *operandJSON   `json:"dst,omitzero"`
	Src          []*operandJSON `json:"src,omitzero"`
	Send         *sendJSON      `json:"send,omitzero"`
	Stray        Word           `json:"stray,omitzero"`
	Foreign      bool           `json:"foreign,omitzero"`
}

type swsbJSON struct {
	Pipe     Pipe      `json:"pipe,omitzero"`
	Distance uint8     `json:"distance,omitzero"`
	Mode     TokenMode `json:"mode,omitzero"`
	Token    *uint8    `json:"token,omitzero"`
}

type operandJSON struct {
	Kind         OperandKind `json:"kind"`
	File         *File       `json:"file,omitzero"`
	Reg          *uint8      `json:"reg,omitzero"`
	Offset       *uint8      `json:"offset,omitzero"`
	Address      *uint8      `json:"address,omitzero"`
	Displacement *int32      `json:"displacement,omitzero"`
	Target       *int32      `json:"target,omitzero"`
	Bits         string      `json:"bits,omitzero"`
	Value        string      `json:"value,omitzero"`
	Type         Type        `json:"type,omitzero"`
	Modifier     Modifier    `json:"modifier,omitzero"`
	Region       regionJSON  `json:"region,omitzero"`
	Macro        Macro       `json:"macro,omitzero"`
}

type regionJSON struct {
	Vertical   *uint8 `json:"vertical,omitzero"`
	VxH        bool   `json:"vxh,omitzero"`
	Width      *uint8 `json:"width,omitzero"`
	Horizontal *uint8 `json:"horizontal,omitzero"`
}

type sendJSON struct {
	Unit     message.Unit    `json:"unit"`
	Desc     descriptorJSON  `json:"desc"`
	ExDesc   descriptorJSON  `json:"ex_desc"`
	ExOffset uint32          `json:"ex_offset,omitzero"`
	DstLen   *int8           `json:"dst_len,omitzero"`
	Src0Len  *int8           `json:"src0_len,omitzero"`
	Src1Len  *int8           `json:"src1_len,omitzero"`
	Message  message.Message `json:"message"`
}

type descriptorJSON struct {
	Value   *uint32 `json:"value,omitzero"`
	Address *uint8  `json:"address,omitzero"`
}

// MarshalJSON encodes what Syntax{}.JSON returns.
func (in Instruction) MarshalJSON() ([]byte, error) { return json.Marshal(Syntax{}.JSON(&in)) }

// MarshalText returns the word as one hexadecimal number.
func (w Word) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "0x%016X%016X", w[1], w[0]), nil }

// JSON returns the instruction's form in JSON, with its text in this syntax.
func (s Syntax) JSON(in *Instruction) InstructionJSON {
	j := InstructionJSON{PC: in.PC, Size: in.Size, Bytes: hex.EncodeToString(in.Bytes()), Text: string(s.Append(nil, in))}
	if err := in.Err(); err != nil {
		j.Error, j.Fault = err.Error(), in.Fault
		return j
	}
	j.astJSON = &astJSON{
		Op: in.Op, Math: in.Math, Sync: in.Sync, Table: when(in.Op == Bfn, in.Table), Depth: in.Depth, Repeat: in.Repeat,
		ExecSize: in.ExecSize, FirstChannel: in.FirstChannel, Predicate: in.Predicate, Condition: in.Condition,
		Flag:    when(in.usesFlag(), in.Flag),
		Options: in.Options.names(),
		SWSB:    swsbJSON{in.SWSB.Pipe, in.SWSB.Distance, in.SWSB.Mode, when(in.SWSB.Mode != TokenNone, in.SWSB.Token)},
		Dst:     in.operandJSON(&in.Dst),
		Send:    in.sendJSON(),
		Stray:   in.Stray, Foreign: in.Foreign,
	}
	for i := 0; i < len(in.Src) && in.Src[i].Kind != Absent; i++ {
		j.Src = append(j.Src, in.operandJSON(&in.Src[i]))
	}
	return j
}

// when returns a value that is left out unless it applies, and kept even if it is 0.
func when[T any](applies bool, value T) *T {
	if !applies {
		return nil
	}
	return new(value)
}

func (in *Instruction) operandJSON(o *Operand) *operandJSON {
	j := &operandJSON{Kind: o.Kind, Type: o.Type, Modifier: o.Modifier, Macro: o.Macro}
	switch o.Kind {
	case Absent:
		return nil
	case Immediate:
		j.Bits, j.Value = "0x"+strconv.FormatUint(o.Imm, 16), o.immediateValue()
		return j
	case Label:
		j.Displacement, j.Target = new(int32(o.Imm)), new(in.target(o))
		return j
	case Direct:
		j.File, j.Reg, j.Offset = new(o.File), new(o.Reg), new(o.Offset)
	case Indirect:
		j.File, j.Address, j.Displacement = new(o.File), new(o.Offset), new(int32(o.Imm))
	}
	r := o.Region
	j.Region = regionJSON{
		when(r.Vertical < VxH, r.Vertical), r.Vertical == VxH,
		when(r.Width != NoStride, r.Width), when(r.Horizontal != NoStride, r.Horizontal),
	}
	return j
}

func (in *Instruction) sendJSON() *sendJSON {
	if !in.Op.is(sends) {
		return nil
	}
	s := &in.Send
	return &sendJSON{
		Unit: s.Unit, Desc: s.Desc.json(), ExDesc: s.ExDesc.json(), ExOffset: s.ExOffset,
		DstLen: when(s.DstLen >= 0, s.DstLen), Src0Len: when(s.Src0Len >= 0, s.Src0Len), Src1Len: when(s.Src1Len >= 0, s.Src1Len),
		Message: in.Message(),
	}
}

func (d Descriptor) json() descriptorJSON {
	return descriptorJSON{when(!d.InRegister, d.Value), when(d.InRegister, d.Offset)}
}

// immediateValue returns an immediate in decimal, or "" for a type that is
// packed or that the syntax gives only as bits.
func (o *Operand) immediateValue() string {
	unused := 64 - o.Type.Bits()
	switch o.Type {
	case B, W, D, Q:
		return strconv.FormatInt(int64(o.Imm)<<unused>>unused, 10)
	case UB, UW, UD, UQ:
		return strconv.FormatUint(o.Imm<<unused>>unused, 10)
	case HF, BF, F, DF:
		value, _ := floatValue(o.Type, o.Imm)
		return strconv.FormatFloat(value, 'g', -1, max(o.Type.Bits(), 32))
	}
	return ""
}
