// Package decode holds the typed form of Intel GPU machine code, the decoder
// that produces it, and its printing in IGA's syntax.
package decode

import "github.com/xeisa/xeisa/decode/message"

// Word is the bits of an instruction: bits 0 to 63, then 64 to 127.
type Word [2]uint64

// Instruction is one decoded instruction. It holds no pointers and can be
// compared with ==. Fields that do not apply to its operation are zero.
type Instruction struct {
	Raw Word // as in the code; a compacted instruction fills only Raw[0]
	// Stray holds the set bits of the full-size form that no field explains.
	// Where a 16-bit immediate is repeated, it holds the bits that differ.
	Stray Word

	Dst Operand
	// Src holds the sources in the order they are printed. A branch has its
	// JIP in Src[0] and its UIP, if any, in Src[1].
	Src  [3]Operand
	Send SendFields

	Size     uint8 // 8 when compacted, else 16
	Platform Platform
	Op       Op

	Math   MathFunc // of math
	Sync   SyncFunc // of sync
	Table  uint8    // truth table of bfn
	Depth  uint8    // systolic depth of dpas and dpasw
	Repeat uint8    // repeat count of dpas and dpasw

	ExecSize     uint8 // number of channels, 1 to 32
	FirstChannel uint8 // the n of Mn
	Predicate    Predicate
	Condition    Condition
	Flag         Flag // used by Predicate and Condition; zero without either
	Options      Options
	SWSB         SWSB

	// Foreign says that some of Stray may matter although IGA ignores it: a
	// sibling platform gives it a meaning in a word like this one, as Xe2 does
	// to the offset bits of a PVC send, or it lies in a field that the
	// operation is not meant to use, such as the predicate of a sync.
	Foreign bool

	Fault Fault // why Op is Invalid

	PC uint32 // byte offset in the kernel
}

// Flag names a 16-bit half of a flag register: f1.0 is {1, 0}.
type Flag struct {
	Reg uint8 `json:"reg"`
	Sub uint8 `json:"sub"`
}

func (in *Instruction) usesFlag() bool {
	return in.Predicate.Control != PredicateNone || in.Condition != ConditionNone
}

// Predicate says which channels a flag register enables.
type Predicate struct {
	Control PredicateControl `json:"control"`
	Invert  bool             `json:"invert,omitzero"`
}

// PredicateControl is how flag bits are combined into a channel's predicate.
type PredicateControl uint8

// The predicate controls. PredicateSeq gives each channel its own bit.
const (
	PredicateNone PredicateControl = iota
	PredicateSeq
	PredicateAnyV
	PredicateAllV
	PredicateAny2H
	PredicateAll2H
	PredicateAny4H
	PredicateAll4H
	PredicateAny8H
	PredicateAll8H
	PredicateAny16H
	PredicateAll16H
	PredicateAny32H
	PredicateAll32H
	PredicateAny
	PredicateAll
)

// Condition is a flag modifier: the test whose outcome goes to the flag register.
type Condition uint8

// The conditions.
const (
	ConditionNone Condition = iota
	ConditionEQ
	ConditionNE
	ConditionGT
	ConditionGE
	ConditionLT
	ConditionLE
	ConditionOV // overflow
	ConditionUN // unordered
	ConditionEO // early out of a math macro
)

// Options is a set of an instruction's switches.
type Options uint16

// The options.
const (
	NoMask        Options = 1 << iota // (W): ignore the execution mask
	Saturate                          // (sat)
	BranchControl                     // .b
	AccWrEn
	Atomic
	Breakpoint
	EOT
	Serialize
	ExBSO
	CPS
	NoAccSBSet
)

// Has reports whether any of the options in want is set.
func (o Options) Has(want Options) bool { return o&want != 0 }

// SWSB is an instruction's software scoreboard annotation.
type SWSB struct {
	Pipe     Pipe  // the pipe that Distance counts in
	Distance uint8 // 0 when there is no in-order wait
	Mode     TokenMode
	Token    uint8
}

// Pipe is the in-order pipe that a distance wait names.
type Pipe uint8

// The pipes.
const (
	PipeNone   Pipe = iota
	PipeOwn         // @n: inferred from the waiting instruction
	PipeAll         // A@n
	PipeFloat       // F@n
	PipeInt         // I@n
	PipeLong        // L@n
	PipeMath        // M@n
	PipeScalar      // S@n
)

// TokenMode is what an instruction does with a scoreboard token.
type TokenMode uint8

// The token modes.
const (
	TokenNone TokenMode = iota
	TokenSet            // $n
	TokenSrc            // $n.src
	TokenDst            // $n.dst
)

// SendFields holds the fields of send and sendc.
type SendFields struct {
	Desc, ExDesc Descriptor
	ExOffset     uint32 // immediate bits beside a register ExDesc, from Xe2
	Unit         message.Unit
	// Lengths are in registers, and -1 when only a register holds them.
	DstLen, Src0Len, Src1Len int8
}

// Descriptor is a send descriptor: an immediate, or a dword of a0.
type Descriptor struct {
	Value      uint32
	InRegister bool
	Offset     uint8 // byte offset in a0
}
