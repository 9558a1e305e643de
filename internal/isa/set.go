// Package isa is the schema that a platform's tables are written in.
//
// A Set says where each field lies and what its encodings mean. Set.Walk
// says which of those fields a given word has. Decoding, explaining and
// generating words all go through it, so each fact is stated once.
package isa

// Set is one platform's instruction set.
type Set struct {
	Platform   uint8 // a decode.Platform
	Operations [128]Operation

	// The fields that most instructions have.
	Opcode, Compacted, SWSB                      Bits
	ExecSize, FirstChannel, Predicate, Condition Enum
	Invert, Flag, NoMask, Atomic, Breakpoint     Bits
	Saturate, AccWrEn, BranchControl             Bits

	// Waits gives the meanings of the SWSB field for each form.
	Waits         [Forms]Values
	ArchRegisters Values

	Basic   BasicFields
	Ternary TernaryFields
	Math    MathFields
	Sync    SyncFields
	Dpas    DpasFields
	Bfn     BfnFields
	Send    SendFields
	Branch  BranchFields

	// Unlisted holds, for each form, the fields that IGA lacks here although a
	// sibling platform has them or ngen encodes them.
	Unlisted [Forms][]Field

	// Compactions holds the 8-byte layout of each form that has one.
	Compactions [Forms]*Compaction
}

// Operation is what an opcode stands for. The zero value is a reserved opcode.
type Operation struct {
	Op     uint8 // a decode.Op
	Form   Form
	Traits Traits
	Types  Types
}

// Form is an arrangement of operands.
type Form uint8

// The forms.
const (
	NoForm Form = iota
	FormIllegal
	FormNop
	FormUnary
	FormBinary
	FormMath
	FormTernary
	FormMadm
	FormBfn
	FormDpas
	FormSync
	FormSend
	FormJump   // one target, or a register that holds it
	FormCall   // the same, and a destination
	FormBranch // two targets
	Forms      // the number of forms
)

// Traits is a set of the optional features that an operation takes.
type Traits uint8

// The traits.
const (
	Predicated Traits = 1 << iota
	Conditional
	Saturating
	Modified      // sources take modifiers
	Controlled    // takes branch control
	Scalar        // always runs on one channel
	PairedTargets // a register source holds both targets
)

// Types gives the meanings of an operation's type fields. Three-source forms
// have the integer types first and the float types in the second half.
type Types struct{ Dst, Src0, Src1, Src2, Immediate Values }

// Uniform returns the Types of an operation whose registers all take the same types.
func Uniform(register, immediate Values) Types {
	return Types{register, register, register, register, immediate}
}

// Operand is the layout of an operand.
type Operand struct {
	IsImmediate, IsIndirect, IsGRF Enum
	Register, Offset               Bits
	Address, Displacement          Bits
	Type, Modifier, Immediate      Bits
	Vertical, Width, Horizontal    Enum
	Macro                          Enum
}

// BasicFields is the layout of one- and two-source instructions.
type BasicFields struct {
	Dst, Src0, Src1 Operand
	// FirstOfTwoIsImmediate replaces Src0.IsImmediate beside a second source, where it must be clear.
	FirstOfTwoIsImmediate Enum
	// Size is the part of a type's encoding that gives its size, in Src0 and Src1.
	Src0Size, Src1Size Bits
	// The places of the other sizes of immediate; the operands give that of 32 bits.
	Immediate16, ImmediateCopy, Immediate64 Bits
}

// TernaryFields is the layout of three-source instructions.
type TernaryFields struct {
	Dst, Src0, Src1, Src2 Operand
	IsFloat               Bits
}

// MathFields is how math differs from the basic layout.
type MathFields struct {
	Function Enum
	// Macros and Binary are sets of function encodings, one bit each: those
	// with macro operands, and those with two sources.
	Macros, Binary uint16
	// These replace the operands' own IsIndirect.
	DstIsIndirect, Src0IsIndirect, Src1IsIndirect Enum
}

// SyncFields is how sync differs from the basic layout.
type SyncFields struct {
	Function Enum
	// Immediate is the set of function encodings that take an immediate.
	Immediate uint16
	// ReadsRegister is false where a source in a register can only be null.
	ReadsRegister bool
}

// DpasFields is how dpas differs from the three-source layout.
type DpasFields struct {
	Depth, Repeat      Enum
	Src1Type, Src2Type Bits
}

// BfnFields is how bfn differs from the three-source layout.
type BfnFields struct {
	TruthTable Bits
	Condition  Enum
}

// SendFields is the layout of send. Its registers lie as in the basic layout.
type SendFields struct {
	Unit                                    Enum
	Desc, DescInRegister                    Bits
	ExDesc, ExDescInRegister, ExDescAddress Bits
	Src1Length, EOT, Serialize, ExBSO, CPS  Bits
	// ExOffset is the part of ExDesc that remains beside a register
	// descriptor, and WideExOffset the same for a unit without an ExBSO bit.
	ExOffset, WideExOffset Bits
	// HasExOffset is false where only a later platform reads the offset.
	HasExOffset bool
	// LacksAtomic is true where only other operations take Atomic.
	LacksAtomic bool
	// WideUnits is the set of unit encodings that always work as with ExBSO.
	WideUnits uint16
	// Where there is a GatherOffset, only a general register as src1 has a length.
	// Otherwise those bits are the offset of a src0 in the file numbered GatherFile.
	GatherFile   uint8
	GatherOffset Bits
}

// BranchFields is the layout of targets. Registers lie as in the three-source layout.
type BranchFields struct {
	JIP, UIP Bits
	// UIPBesideRegister is what is left of UIP when a register holds the JIP.
	UIPBesideRegister Bits
}

// Find returns the operation of op, for a platform to change.
func Find[T ~uint8](s *Set, op T) *Operation {
	for i := range s.Operations {
		if o := &s.Operations[i]; o.Form != NoForm && o.Op == uint8(op) {
			return o
		}
	}
	panic("isa: a table names an operation that its platform lacks")
}

// Define gives an opcode its operation.
func Define[T ~uint8](s *Set, opcode uint8, op T, form Form, traits Traits, types Types) {
	s.Operations[opcode] = Operation{uint8(op), form, traits, types}
}

// AddUnlisted gives forms a field that IGA ignores. It gives way to any other field in its place.
func (s *Set) AddUnlisted(owner Owner, role Role, b Bits, forms ...Form) {
	for _, form := range forms {
		s.Unlisted[form] = append(s.Unlisted[form], Field{Name: Name{owner, role}, Bits: b, Unlisted: true})
	}
}

// Registers describes architecture registers with consecutive encodings.
type Registers[T ~uint8] struct {
	File     T // a decode.File
	Encoding uint8
	Count    uint8
}

// SetRegisters replaces the encodings of the given files.
func SetRegisters[T ~uint8](s *Set, files []Registers[T]) {
	for len(s.ArchRegisters) < 256 {
		s.ArchRegisters = append(s.ArchRegisters, Reserved)
	}
	for _, f := range files {
		for i, meaning := range s.ArchRegisters {
			if meaning != Reserved && T(meaning) == f.File {
				s.ArchRegisters[i] = Reserved
			}
		}
		for n := range f.Count {
			s.ArchRegisters[f.Encoding+n] = uint16(n)<<8 | uint16(f.File)
		}
	}
}
