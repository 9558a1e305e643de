// Package space explores a platform's encodings through the decoder's own
// tables: it builds words, takes them apart, and measures which parts of the
// instruction set some words have covered.
package space

import (
	"fmt"
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/isa"
)

// Space is all the words of one platform. It is safe for use from many goroutines.
type Space struct {
	Decoder *decode.Decoder

	set   *isa.Set
	atlas func() *atlas
}

var spaces = func() map[decode.Platform]func() *Space {
	all := map[decode.Platform]func() *Space{}
	for _, p := range arch.Platforms() {
		all[p] = lazily(arch.Of(p).Tables)
	}
	return all
}()

func lazily(tables func() *isa.Set) func() *Space {
	return sync.OnceValue(func() *Space {
		s := &Space{set: tables()}
		s.Decoder, s.atlas = decode.NewDecoder(s.set), sync.OnceValue(s.survey)
		return s
	})
}

// Of returns a platform's space. It panics if p is not a platform.
func Of(p decode.Platform) *Space { return spaces[arch.Of(p).ID]() }

// Decodes reports whether the decoder accepts w.
func (s *Space) Decodes(w decode.Word) bool { return s.Decoder.DecodeWord(w).Op != decode.Invalid }

// Opcode returns the mnemonic of w's opcode, or its number if it has none.
func (s *Space) Opcode(w decode.Word) string {
	if op := s.operation(isa.Word(w)); op.Form != isa.NoForm {
		return decode.Op(op.Op).String()
	}
	return fmt.Sprintf("opcode %#02x", s.set.Opcode.Get(isa.Word(w)))
}

func (s *Space) operation(w isa.Word) *isa.Operation { return &s.set.Operations[s.set.Opcode.Get(w)] }

func (s *Space) isCompacted(w isa.Word) bool { return s.set.Compacted.Get(w) != 0 }

// Field is a part of a word.
type Field struct {
	Name string
	Mask decode.Word

	simplest isa.Word
}

// Simplest returns w with the field's least valid encoding.
func (f Field) Simplest(w decode.Word) decode.Word {
	return decode.Word(isa.Word(w).AndNot(isa.Word(f.Mask)).Or(f.simplest))
}

// Nudge returns w with the field's lowest bit flipped.
func (f Field) Nudge(w decode.Word) decode.Word {
	if f.Mask[0] != 0 {
		w[0] ^= f.Mask[0] & -f.Mask[0]
	} else {
		w[1] ^= f.Mask[1] & -f.Mask[1]
	}
	return w
}

// Fields takes any word apart, but for its opcode and its compaction bit. The
// first field holds the bits that belong to no other.
func (s *Space) Fields(w decode.Word) []Field {
	word := isa.Word(w)
	unused := isa.Word{^uint64(0), ^uint64(0)}.AndNot(s.set.Opcode.Mask()).AndNot(s.set.Compacted.Mask())
	fields := make([]Field, 1, 32)
	add := func(name string, bits isa.Bits, simplest uint64) {
		if mask := bits.Mask(); mask.And(unused) != (isa.Word{}) {
			fields = append(fields, Field{name, decode.Word(mask), bits.With(isa.Word{}, simplest)})
			unused = unused.AndNot(mask)
		}
	}
	if s.isCompacted(word) {
		unused[1] = 0
		s.compactedFields(word, func(name string, bits isa.Bits) { add(name, bits, 0) })
	} else {
		s.set.Walk(&word, func(f isa.Field) { add(f.Name.String(), f.Bits, leastValid(f)) })
	}
	if unused == (isa.Word{}) {
		return fields[1:]
	}
	fields[0] = Field{Name: "unused bits", Mask: decode.Word(unused)}
	return fields
}

// compactedFields visits an immediate before the fields that it replaces.
func (s *Space) compactedFields(w isa.Word, visit func(string, isa.Bits)) {
	c := s.set.Compactions[s.operation(w).Form]
	if c == nil {
		return
	}
	if s.hasCompactedImmediate(w, c) {
		visit("immediate", c.Immediate)
	}
	for _, f := range c.Copies {
		visit(f.Name.String(), f.From)
	}
	for _, t := range c.Tables {
		visit(t.Name+"_index", t.Index)
	}
}

func (s *Space) hasCompactedImmediate(w isa.Word, c *isa.Compaction) bool {
	if len(c.Immediate) == 0 {
		return false
	}
	in := s.Decoder.DecodeWord(decode.Word(w))
	return in.Src[0].Kind == decode.Immediate || in.Src[1].Kind == decode.Immediate
}

func leastValid(f isa.Field) uint64 {
	for encoding := range uint64(len(f.Values)) {
		if f.Valid(encoding) {
			return encoding
		}
	}
	return 0
}

func overlap(a, b isa.Word) bool { return a.And(b) != isa.Word{} }

// WithTargets returns the branch w with the given JIP and UIP, as far as it has them.
func (s *Space) WithTargets(w decode.Word, targets [2]int) decode.Word {
	word := isa.Word(w)
	s.set.Walk(&word, func(f isa.Field) {
		if f.Role == isa.Target {
			word = f.Bits.With(word, uint64(targets[f.Owner-isa.Src0]))
		}
	})
	return decode.Word(word)
}
