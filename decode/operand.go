package decode

// Operand is a destination or a source.
type Operand struct {
	// Imm is an immediate's bits, zero-extended from its type's size. A label
	// has its distance from the instruction's own PC here (from 0 for calla),
	// and an indirect operand its byte displacement, both sign-extended.
	Imm uint64

	Kind OperandKind
	File File
	Reg  uint8
	// Offset is in bytes from the start of the register; for an indirect
	// operand, from the start of a0.
	Offset   uint8
	Type     Type
	Modifier Modifier
	Region   Region
	Macro    Macro
}

// OperandKind is how an operand is addressed.
type OperandKind uint8

// The kinds of operand.
const (
	Absent OperandKind = iota
	Direct
	Indirect
	Immediate
	Label
)

// File is a register file.
type File uint8

// The register files, named as in IGA's syntax.
const (
	FileNull File = iota
	FileGRF
	FileA
	FileAcc
	FileMME
	FileFlag
	FileCE
	FileMsg
	FileSP
	FileSR
	FileCR
	FileN
	FileIP
	FileTDR
	FileTM
	FileFC
	FileDbg
	// FileS is the scalar register. As src0 of a send it makes a gather send, r[s0.n]:
	// each byte from Offset on is the number of one register of the payload.
	FileS
)

// Modifier is a source modifier. On logic operations Negate is a bitwise not.
type Modifier uint8

// The modifiers, which may be combined.
const (
	Abs Modifier = 1 << iota
	Negate
)

// Region is <Vertical;Width,Horizontal>, in elements. A part that the
// operand's format does not encode is NoStride: a destination has only
// Horizontal, and the sources of three-source instructions lack Width.
type Region struct{ Vertical, Width, Horizontal uint8 }

// Special values of a region's parts.
const (
	NoStride = 0xFF
	VxH      = 0xFE // as Vertical: each row has its own address in a0
)

// Macro is the extended-precision accumulator of a math macro's operand.
type Macro uint8

// The macro accumulators: MME0+n is mme<n>.
const (
	MacroNone Macro = 0
	MME0      Macro = 1
	NoMME     Macro = 9
)

// Type is an operand's data type.
type Type uint8

// The types, named as in IGA's syntax.
const (
	TypeNone Type = iota
	U1
	U2
	U4
	S2
	S4
	UB
	B
	UW
	W
	UD
	D
	UQ
	Q
	V
	UV
	HF8
	BF8
	HF
	BF
	TF32
	F
	DF
	NF // the accumulator's own float format
	VF
)

// Bits is the size of one element; for a packed vector, of the whole immediate.
func (t Type) Bits() int { return int(typeBits[t]) }

var typeBits = [256]uint8{
	U1: 1, U2: 2, S2: 2, U4: 4, S4: 4,
	UB: 8, B: 8, HF8: 8, BF8: 8,
	UW: 16, W: 16, HF: 16, BF: 16,
	UD: 32, D: 32, V: 32, UV: 32, TF32: 32, F: 32, NF: 32, VF: 32,
	UQ: 64, Q: 64, DF: 64,
}

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t >= HF8 && t <= VF }
