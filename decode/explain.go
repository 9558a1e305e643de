package decode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// Explanation is a word taken apart. An undecodable word is explained as far
// as its opcode allows.
type Explanation struct {
	Instruction Instruction `json:"instruction"`
	// CompactedFields and Expansion are set for a compacted word: its own
	// fields, and the full-size word that they stand for.
	CompactedFields []Field `json:"compacted_fields,omitzero"`
	Expansion       Word    `json:"expansion,omitzero"`
	// Fields are those of the full-size word: the instruction's own, then each operand's.
	Fields []Field `json:"fields"`
	// Message holds the properties that a send's descriptors give it.
	Message []message.Field `json:"message,omitzero"`
	// Unexplained lists the set bits of the full-size word that lie in no field.
	Unexplained []int `json:"unexplained,omitzero"`
}

// Field is one field of a word.
type Field struct {
	Name string `json:"name"` // such as "exec_size" or "src0.type"
	Bits string `json:"bits"` // its place, most significant part first: "55:51,33"
	// Value is the field's encoding, with any low zeros that the bits leave out.
	Value    uint64 `json:"value,string"`
	Meaning  string `json:"meaning"`
	Reserved bool   `json:"reserved,omitzero"` // the value makes the word undecodable
	Ignored  bool   `json:"ignored,omitzero"`  // IGA does not read it here; such a field is given only if it is not 0
}

// Explain takes a word apart.
func (d *Decoder) Explain(w Word) Explanation {
	e := Explanation{Instruction: d.DecodeWord(w)}
	in, full := &e.Instruction, isa.Word(w)
	if in.Size == 8 {
		var fault Fault
		full, fault = d.expand(w[0])
		e.CompactedFields = d.compactedFields(in, full)
		if fault != 0 {
			return e
		}
		if expansion, err := d.Expand(w); err == nil {
			full = isa.Word(expansion)
		}
		e.Expansion = Word(full)
	}
	e.Fields, e.Unexplained = d.fullFields(in, full)
	if in.Op.is(sends) {
		e.Message = slices.DeleteFunc(in.Message().Fields(), func(f message.Field) bool { return f.Value == "" })
	}
	return e
}

func (d *Decoder) fullFields(in *Instruction, w isa.Word) (fields []Field, unexplained []int) {
	var byOwner [isa.Src2 + 1][]Field
	rest := w
	d.set.Walk(&w, func(f isa.Field) {
		rest = rest.AndNot(f.Bits.Mask())
		if value := f.Bits.Get(w); value != 0 || !f.Unlisted {
			byOwner[f.Owner] = append(byOwner[f.Owner], d.explainField(in, f, value))
		}
	})
	for bit := range 128 {
		if rest[bit/64]>>(bit%64)&1 != 0 {
			unexplained = append(unexplained, bit)
		}
	}
	return slices.Concat(byOwner[:]...), unexplained
}

func (d *Decoder) explainField(in *Instruction, f isa.Field, value uint64) Field {
	field := Field{Name: f.Name.String(), Bits: f.Bits.String(), Value: value, Ignored: f.Unlisted}
	switch {
	case f.Role == isa.Opcode && d.set.Operations[value].Form != isa.NoForm:
		field.Meaning = Op(d.set.Operations[value].Op).String()
	case f.Role == isa.Opcode || !f.Valid(value):
		field.Meaning, field.Reserved = "reserved", !f.Unlisted
	case f.Values != nil:
		field.Meaning = meaningOf(in, f, uint64(f.Values.At(value)))
	default:
		field.Meaning = meaningOf(in, f, value)
	}
	return field
}

func (d *Decoder) compactedFields(in *Instruction, full isa.Word) []Field {
	raw := isa.Word(in.Raw)
	form := d.set.Operations[d.set.Opcode.Get(raw)].Form
	c := d.set.Compactions[form]
	marker := Field{Name: isa.Name{Role: isa.Compacted}.String(), Bits: d.set.Compacted.String(), Value: 1, Meaning: "yes"}
	if c == nil {
		opcode := isa.Field{Name: isa.Name{Role: isa.Opcode}, Bits: d.set.Opcode}
		marker.Reserved = form != isa.NoForm
		return []Field{d.explainField(in, opcode, opcode.Bits.Get(raw)), marker}
	}

	var fields []Field
	var immediate isa.Word
	owner, source := d.set.ImmediateSource(form)
	if source != nil && source.IsImmediate.Bits.Get(full) != 0 {
		immediate = c.Immediate.Mask()
	}
	add := func(name string, from isa.Bits, to ...isa.Bits) {
		if from.Mask().And(immediate) == (isa.Word{}) {
			fields = append(fields, Field{Name: name, Bits: from.String(), Value: from.Get(raw), Meaning: d.describeFilled(in, full, to)})
		}
	}
	for _, copied := range c.Copies {
		add(copied.Name.String(), copied.From, copied.To)
	}
	fields = append(fields, marker)
	for _, t := range c.Tables {
		add(t.Name+"_index", t.Index, t.Columns...)
	}
	if immediate != (isa.Word{}) {
		immediate = isa.Word{}
		add(isa.Name{Owner: owner, Role: isa.Immediate}.String(), c.Immediate, source.Immediate)
		if _, ok := isa.WidenImmediate(source.Type.Get(full), 0); !ok {
			last := &fields[len(fields)-1]
			last.Meaning, last.Reserved = "no immediate of its type can be compacted", true
		}
	}
	return fields
}

// describeFilled lists the fields of a full-size word that lie in the given
// places. Among several, switches that are off are left out.
func (d *Decoder) describeFilled(in *Instruction, full isa.Word, places []isa.Bits) string {
	var filled isa.Word
	for _, b := range places {
		filled = filled.Or(b.Mask())
	}
	var parts []string
	d.set.Walk(&full, func(f isa.Field) {
		if f.Unlisted || f.Role == isa.ImmediateCopy || f.Bits.Mask().And(filled) == (isa.Word{}) {
			return
		}
		switch field := d.explainField(in, f, f.Bits.Get(full)); {
		case len(places) == 1:
			parts = append(parts, field.Meaning)
		case f.Role != isa.Immediate && field.Meaning != "no" && field.Meaning != "none":
			parts = append(parts, field.Name+" "+field.Meaning)
		}
	})
	if parts == nil {
		return "unused"
	}
	return strings.Join(parts, ", ")
}

// meaningOf puts a field's decoded value into words.
func meaningOf(in *Instruction, f isa.Field, v uint64) string {
	if f.Owner != isa.Whole {
		return operandMeaning(in, f, v)
	}
	switch f.Role {
	case isa.SWSB:
		return waitMeaning(isa.Wait(v))
	case isa.FirstChannel:
		return fmt.Sprintf("M%d", v)
	case isa.Flag:
		return fmt.Sprintf("f%d.%d", v>>1, v&1)
	case isa.Predicate:
		return PredicateControl(v).String()
	case isa.Condition:
		return Condition(v).String()
	case isa.MathFunction:
		return MathFunc(v).String()
	case isa.SyncFunction:
		return SyncFunc(v).String()
	case isa.TruthTable:
		return bfnComments[v]
	case isa.Unit:
		return message.Unit(v).String()
	case isa.ExDescAddress:
		return fmt.Sprintf("a0.%d", Descriptor{Offset: uint8(v)}.subRegister())
	case isa.Desc, isa.ExDesc, isa.ExOffset:
		return fmt.Sprintf("0x%08X", v)
	}
	return plainMeaning(f, v)
}

func operandMeaning(in *Instruction, f isa.Field, v uint64) string {
	switch f.Role {
	case isa.Register:
		return fmt.Sprintf("r%d", v)
	case isa.ArchRegister:
		p := printer{words: sharedWords()}
		p.register(&Operand{File: File(v), Reg: uint8(v >> 8)})
		return string(p.bytes())
	case isa.Offset:
		return fmt.Sprintf("byte %d", v)
	case isa.Address:
		return fmt.Sprintf("a0.%d", v/2)
	case isa.Displacement, isa.Target:
		unused := signShift(&f)
		return fmt.Sprintf("%+d bytes", int64(v)<<unused>>unused)
	case isa.Type:
		return Type(v).String()
	case isa.Modifier:
		return Modifier(v).String()
	case isa.Macro:
		return Macro(v).String()
	case isa.Horizontal, isa.Vertical:
		if v == VxH {
			return "VxH"
		}
		return strconv.FormatUint(v, 10)
	case isa.Immediate, isa.ImmediateCopy:
		o := Operand{Kind: Immediate, Type: in.Src[f.Owner-isa.Src0].Type, Imm: v}
		if f.Bits.Width() == 16 {
			o.widenTernary()
		}
		if text := o.immediateValue(); text != "" {
			return text
		}
		return fmt.Sprintf("0x%X", v)
	}
	return plainMeaning(f, v)
}

func plainMeaning(f isa.Field, v uint64) string {
	if f.Bits.Width() == 1 {
		return [...]string{"no", "yes"}[v]
	}
	return strconv.FormatUint(v, 10)
}

func waitMeaning(w isa.Wait) string {
	switch w {
	case 0:
		return "none"
	case isa.NoAccSBSet:
		return NoAccSBSet.String()
	}
	p := printer{words: sharedWords()}
	p.waits(swsbOf(w))
	return strings.TrimSuffix(string(p.bytes()), ",")
}
