// Package reason says why an instruction or a kernel counts as changed, as
// values: a kind and its operands. Changes are grouped by these values, and
// only this package turns them into words. No verdict depends on a reason.
package reason

// Reason is one thing to say of a change. Its kind's wording shows which of
// the other fields it uses.
type Reason struct {
	Kind    Kind
	Operand Operand
	// Subject names what the reason is about: an option, an effect, a field, a resource.
	Subject       string
	Before, After Value
	Other         Instruction // that the reason refers to
	Count         int
	// Bytes and Token are what a hazard is on, and the wait that it needs.
	Bytes, Token string
}

// General returns what r has in common with the reasons of like changes: all
// but its numbers, offsets and registers.
func (r Reason) General() Reason {
	r.Before.number, r.After.number, r.Other.PC, r.Count, r.Bytes, r.Token = 0, 0, 0, 0, "", ""
	return r
}

// Value is a name or a number. The zero Value is "none".
type Value struct {
	name     string
	number   int
	isNumber bool
}

// Name returns the value that is called name.
func Name(name string) Value { return Value{name: name} }

// Number returns the value n.
func Number(n int) Value { return Value{number: n, isNumber: true} }

// Instruction refers to an instruction by what it does and where it is.
type Instruction struct {
	Name string
	PC   uint32
}

// Operand is the part that a value plays in an instruction.
type Operand uint8

// The operands.
const (
	Dst Operand = iota
	Src0
	Src1
	Src2
	AddressPayload
	DataPayload
	Predicate
	Accumulator
	Descriptor
	IndirectAddress
	FloatMode
)

// List is all that is said of one change, in the order in which it was found.
type List []Reason

// Lead returns the reasons that make the list's first clause: one by itself, a
// topic and the reason after it, or all the edits of an instruction.
func (l List) Lead() List {
	n := min(len(l), 1)
	for n < len(l) && (l[n-1].Kind.form == topic || l[n-1].Kind.form == edit && l[n].Kind.form == edit) {
		n++
	}
	return l[:n]
}

// Topic returns just the topic that the list begins with, or else all of it.
func (l List) Topic() List {
	if len(l) > 0 && l[0].Kind.form == topic {
		return l[:1]
	}
	return l
}
