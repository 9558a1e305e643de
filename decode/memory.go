package decode

import "github.com/xeisa/xeisa/internal/isa"

// A memory decodes a run of words faster than its Decoder does one by one.
// GPU code is unrolled: four words in five differ from a recent one only in
// their register numbers and waits, and need only those decoded.
type memory struct {
	*Decoder
	shapes [1 << shapeBits]shape

	allocated isa.Word // all bits that are allocated in some plan
	numbers   isa.Word // those of them that number registers
	registers [4]uint8 // where each operand's number starts: in the lower half, then the upper
	swsb      move
}

const shapeBits = 8

// A shape is a decoded word whose allocated bits are 0.
type shape struct {
	allocated, word isa.Word
	waits           isa.Values // nil in an empty entry
	in              Instruction
}

func newMemory(d *Decoder) *memory {
	t := &d.set.Ternary
	m := &memory{Decoder: d, swsb: appendMoves(nil, d.set.SWSB, place{})[0]}
	for i, o := range [...]*isa.Operand{&t.Dst, &t.Src0, &t.Src1, &t.Src2} {
		m.numbers, m.registers[i] = m.numbers.Or(o.Register.Mask()), placeInWord(o.Register).shift
	}
	m.allocated = m.numbers.Or(d.set.SWSB.Mask())
	return m
}

// hash returns a number of the given width that depends on all bits of a word.
func hash(low, high uint64, width int) uint64 {
	return (low*0x9E3779B97F4A7C15 + (high^high>>29)*0xC2B2AE3D27D4EB4F) >> (64 - width)
}

// decode has the same result as Decoder.decode. It returns the word's shape, or
// nil if it is undecodable.
func (m *memory) decode(in *Instruction, raw isa.Word, pc uint32) *shape {
	w, fault := raw, Fault(0)
	if raw[0]&m.compacted != 0 {
		w, fault = m.fullSize(raw)
	}
	low, high := w[0], w[1]
	s := &m.shapes[hash(low&^m.allocated[0], high&^m.allocated[1], shapeBits)]
	known := low&^s.allocated[0] == s.word[0] && high&^s.allocated[1] == s.word[1] && s.waits != nil
	if fault != 0 || !known && !m.learn(s, w) {
		m.Decoder.decode(in, raw, pc)
		return nil
	}
	low, high = low&s.allocated[0], high&s.allocated[1]
	wait := s.waits.At(m.swsb.of(low))
	if wait == isa.Reserved {
		m.Decoder.decode(in, raw, pc)
		return nil
	}
	*in = s.in
	in.setWait(isa.Wait(wait))
	in.Dst.Reg = s.in.Dst.Reg | uint8(low>>(m.registers[0]&63))
	in.Src[0].Reg = s.in.Src[0].Reg | uint8(high>>(m.registers[1]&63))
	in.Src[1].Reg = s.in.Src[1].Reg | uint8(high>>(m.registers[2]&63))
	in.Src[2].Reg = s.in.Src[2].Reg | uint8(high>>(m.registers[3]&63))
	m.place(in, raw, pc)
	return s
}

// learn makes s the shape of w, if that is decodable.
func (m *memory) learn(s *shape, w isa.Word) bool {
	p := m.planFor(w)
	s.allocated, s.word, s.waits = p.allocated, w.AndNot(p.allocated), nil
	if m.decodeFields(&s.in, p, s.word) != 0 {
		return false
	}
	s.waits = m.set.Waits[p.form]
	return true
}
