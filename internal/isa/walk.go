package isa

// Walk calls visit for each field of the full-size word *w, and returns the
// bits that decided which fields those are. Words that agree in these bits
// have the same fields.
//
// No bit decides anything before its field has been visited, so visit may
// fill in *w as it goes.
func (s *Set) Walk(w *Word, visit func(Field)) (selectors Word) {
	k := walker{Set: s, word: w, visit: visit}
	k.number(Opcode, s.Opcode)
	k.op = &s.Operations[k.choose(s.Opcode)]
	switch k.op.Form {
	case NoForm, FormIllegal:
	case FormNop:
		k.enum(SWSB, Enum{s.SWSB, s.Waits[FormNop]})
		k.number(Breakpoint, s.Breakpoint)
	default:
		k.header()
		k.body()
	}
	for _, f := range s.Unlisted[k.op.Form] {
		if f.Bits.Mask().And(k.visited) == (Word{}) {
			visit(f)
		}
	}
	return k.selectors
}

// Build returns a full-size word of the given opcode, with the encodings that
// pick chooses. It is decodable if each of them is Valid.
func (s *Set) Build(opcode uint8, pick func(Field) uint64) Word {
	w := s.Opcode.With(Word{}, uint64(opcode))
	s.Walk(&w, func(f Field) {
		switch {
		case f.Role == Opcode || f.Unlisted:
		case f.Role == ImmediateCopy:
			w = f.Bits.With(w, s.Basic.Immediate16.Get(w))
		default:
			w = f.Bits.With(w, pick(f))
		}
	})
	return w
}

type walker struct {
	*Set
	word      *Word
	visit     func(Field)
	visited   Word
	selectors Word
	op        *Operation
	owner     Owner
}

// Fields of one bit that must have one value.
var (
	mustBeClear = Values{0}
	mustBeSet   = Values{Reserved, 1}
)

// choose returns the value of bits on which later fields depend.
func (k *walker) choose(b Bits) uint64 {
	k.selectors = k.selectors.Or(b.Mask())
	return b.Get(*k.word)
}

// chooseIn reports whether the value of b is in a set of encodings.
func (k *walker) chooseIn(b Bits, set uint16) bool { return set>>k.choose(b)&1 != 0 }

// branch visits a field of one bit on which later fields depend.
func (k *walker) branch(role Role, e Enum) bool {
	k.enum(role, e)
	return k.choose(e.Bits) != 0
}

func (k *walker) field(role Role, e Enum, listed bool) {
	if len(e.Bits) > 0 {
		k.visited = k.visited.Or(e.Bits.Mask())
		k.visit(Field{Name{k.owner, role}, e.Bits, e.Values, !listed})
	}
}

func (k *walker) enum(role Role, e Enum)     { k.field(role, e, true) }
func (k *walker) number(role Role, b Bits)   { k.field(role, Enum{Bits: b}, true) }
func (k *walker) unlisted(role Role, b Bits) { k.field(role, Enum{Bits: b}, false) }
func (k *walker) has(t Traits) bool          { return k.op.Traits&t != 0 }

// optional visits a field that is listed only for operations with a trait.
func (k *walker) optional(t Traits, role Role, e Enum) { k.field(role, e, k.has(t)) }

func (k *walker) header() {
	k.enum(SWSB, Enum{k.SWSB, k.Waits[k.op.Form]})
	size := k.ExecSize
	if k.has(Scalar) {
		size.Values = size.Values[:1]
	}
	k.enum(ExecSize, size)
	k.field(FirstChannel, k.FirstChannel, !k.has(Scalar))
	k.number(Flag, k.Flag)
	k.optional(Predicated, Predicate, k.Predicate)
	k.optional(Predicated, Invert, Enum{Bits: k.Invert})
	k.number(Breakpoint, k.Breakpoint)
	k.number(NoMask, k.NoMask)
	k.field(Atomic, Enum{Bits: k.Atomic}, k.op.Form != FormSend || !k.Send.LacksAtomic)
}

func (k *walker) body() {
	switch k.op.Form {
	case FormUnary:
		k.unary()
	case FormBinary:
		k.binary()
	case FormMath:
		k.math()
	case FormTernary, FormMadm, FormBfn:
		k.ternary()
	case FormDpas:
		k.dpas()
	case FormSync:
		k.sync()
	case FormSend:
		k.send()
	case FormJump, FormCall, FormBranch:
		k.jump()
	}
}
