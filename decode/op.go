package decode

// Op is an operation.
type Op uint8

// The operations. Invalid marks a word that could not be decoded; Illegal is
// the instruction that zero bytes decode as.
const (
	Invalid Op = iota
	Add
	Add3
	Addc
	And
	Asr
	Avg
	Bfe
	Bfi1
	Bfi2
	Bfn
	Bfrev
	Brc
	Brd
	Break
	Call
	Calla
	Cbit
	Cmp
	Cmpn
	Cont
	Csel
	Dp4a
	Dpas
	Dpasw
	Else
	Endif
	Fbh
	Fbl
	Frc
	Goto
	Halt
	If
	Illegal
	Jmpi
	Join
	Lzd
	Mac
	Mach
	Macl
	Mad
	Madm
	Math
	Mov
	Movi
	Mul
	Nop
	Not
	Or
	Ret
	Rndd
	Rnde
	Rndu
	Rndz
	Rol
	Ror
	Sel
	Send
	Sendc
	Shl
	Shr
	Srnd
	Subb
	Sync
	While
	Xor
)

// MathFunc is the function of a math instruction.
type MathFunc uint8

// The math functions.
const (
	MathNone MathFunc = iota
	MathInv
	MathLog
	MathExp
	MathSqrt
	MathRsqrt
	MathSin
	MathCos
	MathFdiv
	MathPow
	MathIdiv
	MathIquot
	MathIrem
	MathInvm
	MathRsqrtm
)

// SyncFunc is the function of a sync instruction.
type SyncFunc uint8

// The sync functions.
const (
	SyncNone SyncFunc = iota
	SyncNop
	SyncAllRd
	SyncAllWr
	SyncFlush
	SyncFence
	SyncBar
	SyncHost
)

func (f MathFunc) isMacro() bool { return f == MathInvm || f == MathRsqrtm }

// IsBranch reports whether the operation takes a target, in a label or a register.
func (o Op) IsBranch() bool { return o.is(branch) }

// opClass is a set of kinds of operation that the syntax treats alike.
type opClass uint8

const (
	branch     opClass = 1 << iota
	logic              // Negate is a bitwise not
	noExecSize         // the execution size is not printed
	noRegions          // the sources' regions are not printed
	systolic
	sends
	suffixed

	// irregular is the operations whose register sources lack a part of the usual syntax.
	irregular = branch | systolic | noRegions
	// functions is the operations that may have a dot after their mnemonic.
	functions = branch | systolic | sends | suffixed
)

var opClasses = [256]opClass{
	Brc: branch, Brd: branch, Break: branch, Call: branch, Calla: branch, Cont: branch, Else: branch, Endif: branch,
	Goto: branch, Halt: branch, If: branch, Join: branch, Ret: branch, While: branch, Jmpi: branch | noExecSize,
	And: logic, Or: logic, Xor: logic, Not: logic, Bfn: logic | suffixed, Math: suffixed,
	Invalid: noExecSize, Illegal: noExecSize, Nop: noExecSize, Sync: noExecSize | suffixed,
	Madm: noRegions, Dpas: systolic, Dpasw: systolic, Send: sends, Sendc: sends,
}

func (o Op) is(class opClass) bool { return opClasses[o]&class != 0 }
