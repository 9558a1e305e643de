package space

import (
	"fmt"
	"math/rand"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// GoalKind is a measure of coverage.
type GoalKind int

// The measures.
const (
	Opcodes     GoalKind = iota // each opcode, full-size and compacted
	FieldValues                 // each valid encoding of each enumerated field, in each form
	Compactions                 // each row of each compaction table, in each form that can use it
	Messages                    // each operation of each unit
	GoalKinds                   // the number of measures
)

func (k GoalKind) String() string {
	return [...]string{"opcodes by format", "field values", "compaction entries", "message kinds"}[k]
}

// Goal is one thing for a campaign to reach.
type Goal struct {
	key
	number  int // in the atlas
	witness isa.Word
	space   *Space
}

// key identifies a goal.
type key struct {
	kind      GoalKind
	form      isa.Form
	field     isa.Name
	immediate bool  // the field is the type of an immediate, which has its own encodings
	group     uint8 // the opcode, the compaction table or the unit
	value     uint16
}

// packed is the key as a number, which a map finds several times faster.
func (k key) packed() uint64 {
	packed := uint64(k.kind)<<56 | uint64(k.form)<<48 | uint64(k.field.Owner)<<40 | uint64(k.field.Role)<<32 |
		uint64(k.group)<<16 | uint64(k.value)
	if k.immediate {
		packed |= 1 << 24
	}
	return packed
}

// Name describes the goal.
func (g *Goal) Name() string {
	opcode := g.space.Opcode(decode.Word(g.witness))
	switch g.kind {
	case Opcodes:
		return [...]string{"", "compacted "}[g.value] + opcode
	case FieldValues:
		return fmt.Sprintf("%v %#x as in %s", g.field, g.value, opcode)
	case Compactions:
		return fmt.Sprintf("%s_index %d as in %s", g.space.set.Compactions[g.form].Tables[g.group].Name, g.value, opcode)
	}
	return fmt.Sprintf("%v %v", message.Unit(g.group), message.Op(g.value))
}

// reaches visits the goals that a decodable word reaches. The field is that of
// a FieldValues goal.
func (s *Space) reaches(in *decode.Instruction, visit func(key, isa.Field)) {
	w := isa.Word(in.Raw)
	form := s.operation(w).Form
	visit(key{kind: Opcodes, group: uint8(s.set.Opcode.Get(w)), value: uint16(s.set.Compacted.Get(w))}, isa.Field{})
	if m := in.Message(); m.Op != message.OpUnknown {
		visit(key{kind: Messages, group: uint8(m.Unit), value: uint16(m.Op)}, isa.Field{})
	}
	if s.isCompacted(w) {
		c := s.set.Compactions[form]
		immediate := s.hasCompactedImmediate(w, c)
		for i, t := range c.Tables {
			if !immediate || !overlap(t.Index.Mask(), c.Immediate.Mask()) {
				visit(key{kind: Compactions, form: form, group: uint8(i), value: uint16(t.Index.Get(w))}, isa.Field{})
			}
		}
		return
	}
	s.set.Walk(&w, func(f isa.Field) {
		if !f.Unlisted && (f.Values != nil || f.Bits.Width() <= 3) {
			immediate := f.Role == isa.Type && f.Owner >= isa.Src0 && in.Src[f.Owner-isa.Src0].Kind == decode.Immediate
			visit(key{kind: FieldValues, form: form, field: f.Name, immediate: immediate, value: uint16(f.Bits.Get(w))}, f)
		}
	})
}

// atlas lists a space's goals, each with a word that reaches it.
type atlas struct {
	goals  []*Goal
	byKey  map[uint64]*Goal
	byKind [GoalKinds][]*Goal
}

// surveyor makes an atlas. Which fields a word has is a program and not a
// table, so it builds words, from a fixed seed, and notes what they show.
type surveyor struct {
	*Space
	atlas
	rng *rand.Rand
	// listed holds the fields whose encodings have been noted, by opcode.
	listed map[uint64]bool
}

func (s *Space) survey() *atlas {
	v := surveyor{Space: s, rng: rand.New(rand.NewSource(1)), listed: map[uint64]bool{}}
	v.byKey = map[uint64]*Goal{}
	for opcode, op := range s.set.Operations {
		if op.Form != isa.NoForm {
			v.sample(uint8(opcode), s.full)
		}
		if s.set.Compactions[op.Form] != nil {
			v.sample(uint8(opcode), s.compacted)
		}
		if decode.Op(op.Op) == decode.Send {
			v.noteMessages(uint8(opcode))
		}
	}
	return &v.atlas
}

func (v *surveyor) sample(opcode uint8, build func(*rand.Rand, uint8) isa.Word) {
	const wanted, attempts = 400, 5000
	for i, decoded := 0, 0; i < attempts && decoded < wanted; i++ {
		if v.note(build(v.rng, opcode)) {
			decoded++
		}
	}
}

func (v *surveyor) add(k key, witness isa.Word) (isNew bool) {
	if v.byKey[k.packed()] != nil {
		return false
	}
	g := &Goal{k, len(v.goals), witness, v.Space}
	v.byKey[k.packed()], v.goals, v.byKind[k.kind] = g, append(v.goals, g), append(v.byKind[k.kind], g)
	return true
}

func (v *surveyor) note(w isa.Word) (decodes bool) {
	in := v.Decoder.DecodeWord(decode.Word(w))
	if in.Op == decode.Invalid {
		return false
	}
	v.reaches(&in, func(k key, f isa.Field) {
		switch isNew := v.add(k, w); {
		case k.kind == FieldValues:
			v.noteOtherEncodings(k, f, w)
		case k.kind == Compactions && isNew:
			v.noteOtherRows(k, w)
		}
	})
	return true
}

// noteOtherRows tries the whole table beside a row that suits the rest of w.
func (v *surveyor) noteOtherRows(k key, w isa.Word) {
	table := &v.set.Compactions[k.form].Tables[k.group]
	for row := range table.Rows {
		if k.value = uint16(row); v.byKey[k.packed()] == nil {
			v.note(table.Index.With(w, uint64(row)))
		}
	}
}

func (v *surveyor) noteOtherEncodings(k key, f isa.Field, w isa.Word) {
	field := k
	field.group, field.value = uint8(v.set.Opcode.Get(w)), 0
	if v.listed[field.packed()] {
		return
	}
	v.listed[field.packed()] = true
	for encoding := range uint64(1) << f.Bits.Width() {
		k.value = uint16(encoding)
		other := f.Bits.With(w, encoding)
		if f.Valid(encoding) && f.Bits.Get(other) == encoding && v.byKey[k.packed()] == nil && v.Decodes(decode.Word(other)) {
			v.add(k, other)
		}
	}
}

// noteMessages tries descriptors on each unit. It keeps a witness without
// reserved values where there is one, since Valid starts from those.
func (v *surveyor) noteMessages(opcode uint8) {
	const samples = 6000
	fields, plain := &v.set.Send, v.set.Build(opcode, leastValid)
	for unit := range uint64(len(fields.Unit.Values)) {
		for i := range samples {
			desc := v.rng.Uint64()
			if i%2 == 0 {
				desc &= v.rng.Uint64()
			}
			w := fields.Desc.With(fields.Unit.Bits.With(plain, unit), desc)
			in := v.Decoder.DecodeWord(decode.Word(w))
			if m := in.Message(); m.Op != message.OpUnknown {
				k := key{kind: Messages, group: uint8(m.Unit), value: uint16(m.Op)}
				if v.add(k, w); m.Understood {
					v.byKey[k.packed()].witness = w
				}
			}
		}
	}
}
