package decode

import "github.com/xeisa/xeisa/internal/isa"

// A memory decodes a run of words faster than its Decoder does one by one.
// GPU code is unrolled: four words in five differ from a recent one only in
// their register numbers, waits and immediates, and need only those decoded.
type memory struct {
	*Decoder
	shapes [1 << shapeBits]shape
	free   [kindsOfWord]varying // what some shape leaves open

	numbers isa.Word // the bits that number registers
	waits   uint64   // in the lower half
	swsb    move
}

const shapeBits = 9

// Where each operand's register number starts: in the lower half of the word,
// then the upper. No layout of the family moves them.
const dstNumber, src0Number, src1Number, src2Number = 56, 8, 40, 56

// A shape is a decoded word whose free bits are 0.
type shape struct {
	free, word isa.Word
	allocated  uint64 // the free bits of the upper half that are not of immediates
	plan       *plan  // nil in an empty entry
	in         Instruction
}

func newMemory(d *Decoder) *memory {
	m := &memory{Decoder: d, swsb: appendMoves(nil, d.set.SWSB, place{})[0]}
	clear(m.shapes[:]) // a fresh page that is read before it is written faults twice
	m.numbers = isa.Word{0xFF << dstNumber, 0xFF<<src0Number | 0xFF<<src1Number | 0xFF<<src2Number}
	m.waits = d.set.SWSB.Mask()[0]
	return m
}

// decode has the same result as Decoder.decode. It returns the word's shape, or
// nil if it is undecodable.
func (m *memory) decode(in *Instruction, raw isa.Word, pc uint32) *shape {
	w, fault := raw, Fault(0)
	if raw[0]&m.compacted != 0 {
		w, fault = m.fullSize(raw)
	}
	low, high := w[0], w[1]
	s := &m.shapes[hash(m.fixedLow(low), m.free[m.kindOfWord(low)].fixed(high), shapeBits)]
	known := low&^s.free[0] == s.word[0] && high&^s.free[1] == s.word[1] && s.plan != nil
	if fault != 0 || !known && !m.learn(s, w) {
		m.Decoder.decode(in, raw, pc)
		return nil
	}
	low, high = low&s.free[0], high&s.allocated
	wait := m.waitOf(s.plan.form, low)
	if wait == isa.Reserved {
		m.Decoder.decode(in, raw, pc)
		return nil
	}
	*in = s.in
	in.setWait(wait)
	in.Dst.Reg = s.in.Dst.Reg | uint8(low>>dstNumber)
	in.Src[0].Reg = s.in.Src[0].Reg | uint8(high>>src0Number)
	in.Src[1].Reg = s.in.Src[1].Reg | uint8(high>>src1Number)
	in.Src[2].Reg = s.in.Src[2].Reg | uint8(high>>src2Number)
	if len(s.plan.immediates) > 0 {
		s.plan.setImmediates(in, w)
	}
	m.place(in, raw, pc)
	return s
}

func (m *memory) waitOf(form isa.Form, low uint64) isa.Wait {
	return isa.Wait(m.set.Waits[form].At(m.swsb.of(low)))
}

// learn makes s the shape of w, if that is decodable.
func (m *memory) learn(s *shape, w isa.Word) bool {
	p := m.planFor(w)
	s.free, s.allocated = p.allocated.Or(isa.Word{0, p.literal}), p.allocated[1]
	s.word, s.plan = w.AndNot(s.free), nil
	if m.decodeFields(&s.in, p, s.word) != 0 {
		return false
	}
	s.plan = p
	m.free[m.kindOfWord(w[0])].add(p.literal, s.allocated&m.numbers[1])
	return true
}
