package space

import (
	"math"
	"math/rand"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// Valid returns a decodable word. Each format of each opcode is as likely as
// any other, except that sends, with all their messages, get an eighth.
func (s *Space) Valid(rng *rand.Rand) decode.Word {
	a := s.atlas()
	if rng.Intn(8) == 0 {
		return s.send(rng, a.byKind[Messages][rng.Intn(len(a.byKind[Messages]))].witness)
	}
	witness := a.byKind[Opcodes][rng.Intn(len(a.byKind[Opcodes]))].witness
	return s.retry(witness, func() isa.Word {
		if s.isCompacted(witness) {
			return s.compacted(rng, uint8(s.set.Opcode.Get(witness)))
		}
		return s.full(rng, uint8(s.set.Opcode.Get(witness)))
	})
}

// retry builds until a word decodes, since fields that are valid apart may not
// be together: most rows of a compaction table suit only some opcodes.
func (s *Space) retry(fallback isa.Word, build func() isa.Word) decode.Word {
	const attempts = 50
	for range attempts {
		if w := decode.Word(build()); s.Decodes(w) {
			return w
		}
	}
	return decode.Word(fallback)
}

func (s *Space) full(rng *rand.Rand, opcode uint8) isa.Word {
	return s.set.Build(opcode, func(f isa.Field) uint64 { return pick(rng, f) })
}

// compacted returns a word of an opcode that has a compacted form.
func (s *Space) compacted(rng *rand.Rand, opcode uint8) isa.Word {
	form := s.set.Operations[opcode].Form
	c, w := s.set.Compactions[form], s.set.Compacted.Mask()
	for _, t := range c.Tables {
		w = t.Index.With(w, rng.Uint64())
	}
	for _, f := range c.Copies {
		field := isa.Field{Name: f.Name, Bits: f.From}
		if f.Name.Role == isa.SWSB {
			field.Values = s.set.Waits[form]
		}
		w = f.From.With(w, pick(rng, field))
	}
	return s.set.Opcode.With(w, uint64(opcode))
}

// send returns a send to the witness's unit, with a message near its own.
func (s *Space) send(rng *rand.Rand, witness isa.Word) decode.Word {
	return s.retry(witness, func() isa.Word {
		return s.set.Build(uint8(s.set.Opcode.Get(witness)), func(f isa.Field) uint64 {
			switch f.Role {
			case isa.Unit, isa.DescInRegister:
				return f.Bits.Get(witness)
			case isa.Desc:
				const lengths = 0x1FF << 20
				return f.Bits.Get(witness) ^ rng.Uint64()&lengths ^ sparse(rng)
			}
			return pick(rng, f)
		})
	})
}

// pick chooses a valid encoding, if the field has one.
func pick(rng *rand.Rand, f isa.Field) uint64 {
	switch {
	case f.Role == isa.IsGRF && f.Valid(1) && rng.Intn(2) == 0:
		return 1
	case len(f.Values) > 0:
		for range 64 {
			if encoding := uint64(rng.Intn(len(f.Values))); f.Valid(encoding) {
				return encoding
			}
		}
		return leastValid(f)
	case f.Role == isa.Immediate && rng.Intn(2) == 0:
		return floatBits(rng, f.Bits.Width())
	}
	return number(rng, f.Bits.Width())
}

// number favours the ends of a range, where the special cases are.
func number(rng *rand.Rand, width uint8) uint64 {
	if width == 1 {
		return rng.Uint64() & 1
	}
	switch rng.Intn(8) {
	case 0:
		return 0
	case 1:
		return uint64(rng.Intn(33) - 16)
	case 2:
		return 1<<rng.Intn(int(width)) - uint64(rng.Intn(2))
	case 3:
		return sparse(rng)
	}
	return rng.Uint64()
}

// sparse returns bits of which about an eighth are set.
func sparse(rng *rand.Rand) uint64 {
	bits := rng.Uint64()
	return bits & rng.Uint64() & rng.Uint64()
}

// floatBits returns a float that random bits rarely are: a short decimal, a
// denormal, an infinity or a NaN.
func floatBits(rng *rand.Rand, width uint8) uint64 {
	decimal := float64(rng.Intn(2000)-1000) * math.Pow10(rng.Intn(24)-12)
	fraction := 10
	switch short := rng.Intn(4) != 0; {
	case width == 64 && short:
		return math.Float64bits(decimal)
	case width == 32 && short:
		return uint64(math.Float32bits(float32(decimal)))
	case width == 64:
		fraction = 52
	case width == 32:
		fraction = 23
	}
	exponent := (uint64(1)<<(width-1) - 1) >> fraction << fraction
	return number(rng, width)&^exponent | exponent*uint64(rng.Intn(2))
}

// Damage returns w with one field set to anything at all, or with the bits
// outside its fields set, to find what the tables refuse or ignore wrongly.
func (s *Space) Damage(rng *rand.Rand, w decode.Word) decode.Word {
	word := isa.Word(w)
	mask := isa.Word{sparse(rng)}.AndNot(s.set.Opcode.Mask()).AndNot(s.set.Compacted.Mask())
	if !s.isCompacted(word) {
		mask = s.anyField(rng, word)
	}
	return decode.Word(word.AndNot(mask).Or(mask.And(isa.Word{rng.Uint64(), rng.Uint64()})))
}

// anyField returns the mask of a random field, or of the bits that are in none.
func (s *Space) anyField(rng *rand.Rand, w isa.Word) (chosen isa.Word) {
	used, seen := s.set.Compacted.Mask(), 0
	s.set.Walk(&w, func(f isa.Field) {
		mask := f.Bits.Mask()
		if seen++; rng.Intn(seen) == 0 {
			chosen = mask
		}
		if !f.Unlisted {
			used = used.Or(mask)
		}
	})
	if rng.Intn(4) == 0 {
		return isa.Word{^used[0], ^used[1]}
	}
	return chosen
}

// Aim returns a word that reaches a goal.
func (s *Space) Aim(rng *rand.Rand, g *Goal) decode.Word {
	if g.kind != FieldValues {
		return decode.Word(g.witness)
	}
	witness := g.witness
	selectors := s.set.Walk(&witness, func(isa.Field) {})
	return s.retry(witness, func() isa.Word {
		return s.set.Build(uint8(s.set.Opcode.Get(witness)), func(f isa.Field) uint64 {
			if f.Name == g.field || overlap(f.Bits.Mask(), selectors) {
				return f.Bits.Get(witness)
			}
			return pick(rng, f)
		})
	})
}
