package isa

// Field is one field of a particular word.
type Field struct {
	Name
	Bits Bits
	// Values gives the meaning of each encoding. Without it every encoding is
	// valid and stands for itself.
	Values Values
	// Unlisted marks bits that IGA ignores in this instruction, although they
	// are a field that hardware, or a sibling platform, may read.
	Unlisted bool
}

// Valid reports whether the field may hold the encoding.
func (f Field) Valid(encoding uint64) bool {
	return f.Values == nil || f.Values.At(encoding) != Reserved
}

// Values maps a field's encodings to numbers or to constants of package
// decode. Encodings past its end are reserved.
type Values []uint16

const (
	// Reserved is the meaning of an encoding that makes a word undecodable.
	Reserved = 1 << 15
	// Gap stands for a reserved encoding in the arguments of List.
	Gap = 0xFD
)

// List returns the Values that give encoding n the nth meaning.
func List[T ~uint8](meanings ...T) Values {
	values := make(Values, len(meanings))
	for i, m := range meanings {
		values[i] = uint16(m)
		if m == Gap {
			values[i] = Reserved
		}
	}
	return values
}

// With returns a copy of values in which encoding has the given meaning.
func With[T ~uint8](values Values, encoding int, meaning T) Values {
	changed := make(Values, max(len(values), encoding+1))
	for i := range changed {
		changed[i] = values.At(uint64(i))
	}
	changed[encoding] = List(meaning)[0]
	return changed
}

// At returns the meaning of an encoding.
func (v Values) At(encoding uint64) uint16 {
	if encoding < uint64(len(v)) {
		return v[encoding]
	}
	return Reserved
}

// Enum is a field's place together with the meanings of its encodings.
type Enum struct {
	Bits   Bits
	Values Values
}

// Name identifies a field.
type Name struct {
	Owner Owner
	Role  Role
}

// String returns a name such as "exec_size" or "src0.type".
func (n Name) String() string {
	if n.Owner == Whole {
		return roleNames[n.Role]
	}
	return [...]string{Dst: "dst.", Src0: "src0.", Src1: "src1.", Src2: "src2."}[n.Owner] + roleNames[n.Role]
}

// Owner is the part of an instruction that a field describes.
type Owner uint8

// The owners.
const (
	Whole Owner = iota
	Dst
	Src0
	Src1
	Src2
)

// Role is what a field says about its owner.
type Role uint8

// The roles of an operand's fields.
const (
	NoRole Role = iota
	IsImmediate
	IsIndirect
	IsGRF
	Register
	ArchRegister // means number<<8 | file
	Offset       // in bytes
	OddOffset    // the lowest bit of an offset that otherwise counts words
	Address      // byte offset in a0 of an indirect operand's address
	Displacement
	Type
	Modifier
	Vertical
	Width
	Horizontal
	Macro
	Immediate
	ImmediateCopy // the repetition of a 16-bit immediate
	Target
	UnusedStride // which encoders set although there is no such operand
)

// The roles of the other fields.
const (
	Opcode Role = UnusedStride + 1 + iota
	Compacted
	SWSB // means a packed Wait
	ExecSize
	FirstChannel
	Predicate
	Invert
	Flag
	Condition
	NoMask
	Saturate
	BranchControl
	AccWrEn
	Atomic
	Breakpoint
	EOT
	Serialize
	ExBSO
	CPS
	MathFunction
	SyncFunction
	TruthTable
	Depth
	Repeat
	LongRepeat // adds 8 to the repeat count
	IsFloat
	Unit
	Desc
	DescInRegister
	ExDesc
	ExDescInRegister
	ExDescAddress
	ExOffset
	Src1Length
	Roles // the number of roles
)

var roleNames = [Roles]string{
	IsImmediate: "is_immediate", IsIndirect: "is_indirect", IsGRF: "is_grf",
	Register: "register", ArchRegister: "arch_register", Offset: "offset", OddOffset: "odd_offset",
	Address: "address", Displacement: "displacement", Type: "type", Modifier: "modifier",
	Vertical: "vertical_stride", Width: "width", Horizontal: "horizontal_stride",
	Macro: "macro", Immediate: "immediate", ImmediateCopy: "immediate_copy", Target: "target",
	UnusedStride: "unused_stride",

	Opcode: "opcode", Compacted: "compacted", SWSB: "swsb",
	ExecSize: "exec_size", FirstChannel: "first_channel",
	Predicate: "predicate", Invert: "predicate_invert", Flag: "flag", Condition: "condition",
	NoMask: "no_mask", Saturate: "saturate", BranchControl: "branch_control",
	AccWrEn: "acc_write", Atomic: "atomic", Breakpoint: "breakpoint",
	EOT: "eot", Serialize: "serialize", ExBSO: "ex_bso", CPS: "cps",
	MathFunction: "math_function", SyncFunction: "sync_function", TruthTable: "truth_table",
	Depth: "systolic_depth", Repeat: "repeat_count", LongRepeat: "long_repeat", IsFloat: "is_float",
	Unit: "unit", Desc: "desc", DescInRegister: "desc_in_register",
	ExDesc: "ex_desc", ExDescInRegister: "ex_desc_in_register", ExDescAddress: "ex_desc_address",
	ExOffset: "ex_offset", Src1Length: "src1_length",
}
