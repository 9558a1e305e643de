package decode

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"sync"
	"sync/atomic"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
)

// Decoder decodes one platform's machine code. Get one from the platform's
// package. It is safe for use from many goroutines.
type Decoder struct {
	set *isa.Set
	// plans holds a list for each kind of word. A plan is
	// made when its first word is met, so a short run pays for few.
	plans     [kindsOfWord]atomic.Pointer[plan]
	expanders [isa.Forms]func() *expander
	memories  sync.Pool // of *memory

	compacted, flag, invert uint64 // masks in the word's lower half
	immediates              uint8  // place of the two bits that announce immediates
}

// NewDecoder returns a decoder for a platform's tables, which must not change
// afterwards. It serves the platform packages of this module.
func NewDecoder(tables *isa.Set) *Decoder {
	d := &Decoder{
		set:        tables,
		compacted:  tables.Compacted.Mask()[0],
		flag:       tables.Flag.Mask()[0],
		invert:     tables.Invert.Mask()[0],
		immediates: tables.Basic.Src0.IsImmediate.Bits[0].Low,
	}
	d.memories.New = func() any { return newMemory(d) }
	for form, c := range tables.Compactions {
		if c != nil {
			d.expanders[form] = sync.OnceValue(func() *expander { return newExpander(tables, isa.Form(form)) })
		}
	}
	return d
}

// Platform returns the platform that d decodes.
func (d *Decoder) Platform() Platform { return Platform(d.set.Platform) }

// Tables returns the tables that d decodes by. It serves the other packages of
// this module, and its result is no part of the public API.
func (d *Decoder) Tables() *isa.Set { return d.set }

// TruncatedError says that code ends inside an instruction.
type TruncatedError struct {
	PC    uint32 // of the last, incomplete instruction
	Bytes int    // how many of its bytes there are
}

func (e *TruncatedError) Error() string {
	return fmt.Sprintf("code is truncated: the instruction at %#x has only %d of its bytes", e.PC, e.Bytes)
}

// Decode decodes a whole kernel. An undecodable word becomes an Instruction
// whose Op is Invalid, and decoding goes on. If the code ends inside an
// instruction, the error is a *TruncatedError and the kernel has all before it;
// but a tail of eight zero bytes is padding.
func (d *Decoder) Decode(code []byte) (*Kernel, error) {
	n, err := d.Count(code)
	k := &Kernel{Platform: d.Platform(), Instructions: make([]Instruction, n)}
	m := d.memories.Get().(*memory)
	defer d.memories.Put(m)
	pc := uint32(0)
	for i := range k.Instructions {
		in := &k.Instructions[i]
		m.decode(in, d.wordAt(code, pc), pc)
		pc += uint32(in.Size)
	}
	return k, err
}

// Count returns the number of whole words in code, and the error that Decode would.
func (d *Decoder) Count(code []byte) (words int, err error) {
	if err := checkSize(code); err != nil {
		return 0, err
	}
	for pc := 0; pc < len(code); words++ {
		size := d.sizeAt(code, pc)
		if size == 0 {
			return words, tailError(code, pc)
		}
		pc += size
	}
	return words, nil
}

func checkSize(code []byte) error {
	if uint64(len(code)) >= math.MaxInt32 {
		return fmt.Errorf("%d bytes of code are more than a branch can span", len(code))
	}
	return nil
}

// tailError judges what follows the last whole word. Eight zero bytes are how
// compilers fill up code that has an odd number of compacted words.
func tailError(code []byte, pc int) error {
	if tail := code[pc:]; len(tail) == 0 || len(tail) == 8 && binary.LittleEndian.Uint64(tail) == 0 {
		return nil
	}
	return &TruncatedError{uint32(pc), len(code) - pc}
}

// DecodeAt decodes the word at offset pc of code into in, without allocating.
// The only error is a *TruncatedError; for an undecodable word see Instruction.Err.
func (d *Decoder) DecodeAt(in *Instruction, code []byte, pc uint32) error {
	if uint64(pc) >= uint64(len(code)) {
		return &TruncatedError{PC: pc}
	}
	if d.sizeAt(code, int(pc)) == 0 {
		return &TruncatedError{pc, len(code) - int(pc)}
	}
	d.decode(in, d.wordAt(code, pc), pc)
	return nil
}

// DecodeWord decodes one word as if it stood at offset 0.
func (d *Decoder) DecodeWord(w Word) (in Instruction) {
	if w[0]&d.compacted != 0 {
		w[1] = 0
	}
	d.decode(&in, isa.Word(w), 0)
	return in
}

// Instructions yields the whole words of code one by one, always in the same
// Instruction. Count tells whether a truncated one follows them.
func (d *Decoder) Instructions(code []byte) iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		if checkSize(code) != nil {
			return
		}
		m := d.memories.Get().(*memory)
		defer d.memories.Put(m)
		var in Instruction
		for pc, size := 0, 0; ; pc += size {
			if size = d.sizeAt(code, pc); size == 0 {
				return
			}
			if m.decode(&in, d.wordAt(code, uint32(pc)), uint32(pc)); !yield(&in) {
				return
			}
		}
	}
}

// sizeAt returns the size of the word at pc, or 0 if it is not all there.
func (d *Decoder) sizeAt(code []byte, pc int) int {
	switch left := len(code) - pc; {
	case left < 8:
		return 0
	case binary.LittleEndian.Uint64(code[pc:])&d.compacted != 0:
		return 8
	case left < 16:
		return 0
	}
	return 16
}

func (d *Decoder) wordAt(code []byte, pc uint32) isa.Word {
	low := binary.LittleEndian.Uint64(code[pc:])
	if low&d.compacted != 0 {
		return isa.Word{low, 0}
	}
	return isa.Word{low, binary.LittleEndian.Uint64(code[pc+8:])}
}

// opcodeMask is the place of the opcode, which no layout of the family moves.
const opcodeMask = 0x7F

// kindOfWord numbers a full-size word's opcode and choice of immediates.
func (d *Decoder) kindOfWord(low uint64) uint64 { return low&opcodeMask<<2 | low>>(d.immediates&63)&3 }

const kindsOfWord = 4 << 7

func (d *Decoder) planFor(w isa.Word) *plan {
	list := &d.plans[d.kindOfWord(w[0])]
	for {
		first := list.Load()
		for p := first; p != nil; p = p.next {
			if (w[0]&p.selectors[0]^p.selected[0])|(w[1]&p.selectors[1]^p.selected[1]) == 0 {
				return p
			}
		}
		p := newPlan(d.set, w)
		if p.next = first; list.CompareAndSwap(first, p) {
			return p
		}
	}
}

// decode sets every field of in.
func (d *Decoder) decode(in *Instruction, raw isa.Word, pc uint32) {
	w, fault := d.fullSize(raw)
	if fault == 0 {
		p := d.planFor(w)
		fault = d.decodeFields(in, p, w)
		p.setImmediates(in, w)
	}
	if fault != 0 {
		*in = Instruction{Fault: fault}
	}
	d.place(in, raw, pc)
}

// fullSize returns a word in the full-size layout. If it was compacted, it still says so.
func (d *Decoder) fullSize(raw isa.Word) (isa.Word, Fault) {
	if raw[0]&d.compacted == 0 {
		return raw, 0
	}
	w, fault := d.expand(raw[0])
	w[0] |= d.compacted
	return w, fault
}

// place sets the fields that say where and how an instruction is encoded.
func (d *Decoder) place(in *Instruction, raw isa.Word, pc uint32) {
	in.Raw[0], in.Raw[1], in.PC, in.Size, in.Platform = raw[0], raw[1], pc, 16, d.Platform()
	if raw[0]&d.compacted != 0 {
		in.Size = 8
	}
}

// decodeFields sets all other fields but the immediates, unless there is a fault.
func (d *Decoder) decodeFields(in *Instruction, p *plan, w isa.Word) Fault {
	var s slots
	if fault := p.run(&s, w); fault != 0 {
		return fault
	}
	p.unpack(in, &s)
	d.findStray(in, p, w)
	in.Send, in.Fault = SendFields{}, 0
	if p.form == isa.FormSend {
		d.unpackSend(in, &s)
	}
	return 0
}

func (d *Decoder) findStray(in *Instruction, p *plan, w isa.Word) {
	stray := w.AndNot(p.listed)
	if in.Predicate.Control == PredicateNone && p.form > isa.FormNop {
		in.Predicate.Invert = false
		stray[0] |= w[0] & d.invert
		if in.Condition == ConditionNone {
			in.Flag = Flag{}
			stray[0] |= w[0] & d.flag
		}
	}
	if w[0]&d.compacted != 0 {
		// The tables fill in fields that the word at hand does not have.
		stray = stray.And(p.unlisted)
	}
	in.Foreign = stray.And(p.unlisted) != isa.Word{}
	in.Stray = Word(stray)
}

// widenTernary extends the 16 bits of a three-source immediate to its type's size.
func (o *Operand) widenTernary() {
	switch {
	case o.Kind != Immediate:
	case o.Type == D:
		o.Imm = uint64(uint32(int16(o.Imm)))
	case o.Type == Q:
		o.Imm = uint64(int16(o.Imm))
	}
}

func (d *Decoder) unpackSend(in *Instruction, s *slots) {
	f, send := s[slotSend], &in.Send
	send.Desc = Descriptor{Value: uint32(s[slotDescriptors]), InRegister: f>>56&1 != 0}
	send.ExDesc = Descriptor{Value: uint32(s[slotDescriptors] >> 32), InRegister: f>>57&1 != 0, Offset: uint8(f >> 40)}
	send.ExOffset, send.Unit, send.Src1Len = uint32(f), message.Unit(f>>32), int8(f>>48)
	send.DstLen, send.Src0Len = -1, -1
	if !send.Desc.InRegister {
		send.DstLen, send.Src0Len = int8(send.Desc.Value>>20&0x1F), int8(send.Desc.Value>>25&0xF)
	}
	if send.DstLen < 0 && in.Dst.File == FileNull {
		send.DstLen = 0
	}
	if send.Src0Len < 0 && in.Src[0].File == FileNull {
		send.Src0Len = 0
	}
	if in.Platform = d.Platform(); send.Src1Len < 0 && in.src1LenInWord() { // on Xe3, of what is no general register
		send.Src1Len = 0
	}
	if in.Src[1].File == FileNull {
		if send.Src1Len > 0 { // IGA takes it for 0
			in.Stray, in.Foreign = Word(d.set.Send.Src1Length.With(isa.Word(in.Stray), uint64(send.Src1Len))), true
		}
		send.Src1Len = 0
	}
}
