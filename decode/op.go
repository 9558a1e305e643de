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
