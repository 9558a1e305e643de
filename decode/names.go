package decode

import (
	"math/bits"
	"strconv"
	"strings"
)

var opNames = [...]string{
	Invalid: "invalid", Add: "add", Add3: "add3", Addc: "addc", And: "and", Asr: "asr",
	Avg: "avg", Bfe: "bfe", Bfi1: "bfi1", Bfi2: "bfi2", Bfn: "bfn", Bfrev: "bfrev",
	Brc: "brc", Brd: "brd", Break: "break", Call: "call", Calla: "calla", Cbit: "cbit",
	Cmp: "cmp", Cmpn: "cmpn", Cont: "cont", Csel: "csel", Dp4a: "dp4a", Dpas: "dpas",
	Dpasw: "dpasw", Else: "else", Endif: "endif", Fbh: "fbh", Fbl: "fbl", Frc: "frc",
	Goto: "goto", Halt: "halt", If: "if", Illegal: "illegal", Jmpi: "jmpi", Join: "join",
	Lzd: "lzd", Mac: "mac", Mach: "mach", Macl: "macl", Mad: "mad", Madm: "madm",
	Math: "math", Mov: "mov", Movi: "movi", Mul: "mul", Nop: "nop", Not: "not",
	Or: "or", Ret: "ret", Rndd: "rndd", Rnde: "rnde", Rndu: "rndu", Rndz: "rndz",
	Rol: "rol", Ror: "ror", Sel: "sel", Send: "send", Sendc: "sendc", Shl: "shl",
	Shr: "shr", Srnd: "srnd", Subb: "subb", Sync: "sync", While: "while", Xor: "xor",
}

var mathNames = [...]string{
	MathNone: "none", MathInv: "inv", MathLog: "log", MathExp: "exp", MathSqrt: "sqt",
	MathRsqrt: "rsqt", MathSin: "sin", MathCos: "cos", MathFdiv: "fdiv", MathPow: "pow",
	MathIdiv: "idiv", MathIquot: "iqot", MathIrem: "irem", MathInvm: "invm", MathRsqrtm: "rsqtm",
}

var syncNames = [...]string{
	SyncNone: "none", SyncNop: "nop", SyncAllRd: "allrd", SyncAllWr: "allwr",
	SyncFlush: "flush", SyncFence: "fence", SyncBar: "bar", SyncHost: "host",
}

var predicateNames = [...]string{
	PredicateNone: "none", PredicateSeq: "seq", PredicateAnyV: "anyv", PredicateAllV: "allv",
	PredicateAny2H: "any2h", PredicateAll2H: "all2h", PredicateAny4H: "any4h", PredicateAll4H: "all4h",
	PredicateAny8H: "any8h", PredicateAll8H: "all8h", PredicateAny16H: "any16h", PredicateAll16H: "all16h",
	PredicateAny32H: "any32h", PredicateAll32H: "all32h", PredicateAny: "any", PredicateAll: "all",
}

var conditionNames = [...]string{
	ConditionNone: "none", ConditionEQ: "eq", ConditionNE: "ne", ConditionGT: "gt", ConditionGE: "ge",
	ConditionLT: "lt", ConditionLE: "le", ConditionOV: "ov", ConditionUN: "un", ConditionEO: "eo",
}

var pipeNames = [...]string{
	PipeNone: "none", PipeOwn: "own", PipeAll: "all", PipeFloat: "float",
	PipeInt: "int", PipeLong: "long", PipeMath: "math", PipeScalar: "scalar",
}

var tokenModeNames = [...]string{
	TokenNone: "none", TokenSet: "set", TokenSrc: "src", TokenDst: "dst",
}

var kindNames = [...]string{
	Absent: "absent", Direct: "direct", Indirect: "indirect", Immediate: "immediate", Label: "label",
}

var fileNames = [...]string{
	FileNull: "null", FileGRF: "r", FileA: "a", FileAcc: "acc", FileMME: "mme", FileFlag: "f",
	FileCE: "ce", FileMsg: "msg", FileSP: "sp", FileSR: "sr", FileCR: "cr", FileN: "n",
	FileIP: "ip", FileTDR: "tdr", FileTM: "tm", FileFC: "fc", FileDbg: "dbg", FileS: "s",
}

var typeNames = [...]string{
	TypeNone: "none", U1: "u1", U2: "u2", U4: "u4", S2: "s2", S4: "s4", UB: "ub",
	B: "b", UW: "uw", W: "w", UD: "ud", D: "d", UQ: "uq", Q: "q",
	V: "v", UV: "uv", HF8: "hf8", BF8: "bf8", HF: "hf", BF: "bf", TF32: "tf32",
	F: "f", DF: "df", NF: "nf", VF: "vf",
}

var modifierNames = [...]string{
	0: "none", Abs: "abs", Negate: "negate", Abs | Negate: "negate_abs",
}

var macroNames = [...]string{
	MacroNone: "none", MME0: "mme0", MME0 + 1: "mme1", MME0 + 2: "mme2", MME0 + 3: "mme3",
	MME0 + 4: "mme4", MME0 + 5: "mme5", MME0 + 6: "mme6", MME0 + 7: "mme7", NoMME: "nomme",
}

// optionNames is in the order of the options' bits.
var optionNames = [...]string{
	"NoMask", "Saturate", "BranchControl", "AccWrEn", "Atomic", "Breakpoint",
	"EOT", "Serialize", "ExBSO", "CPS", "NoAccSBSet",
}

// nameOf returns a constant's name, or one like "Op(99)" for a value that has none.
func nameOf[T ~uint8](names []string, kind string, value T) string {
	if int(value) < len(names) {
		return names[value]
	}
	return kind + "(" + strconv.Itoa(int(value)) + ")"
}

func (o Options) names() []string {
	var names []string
	for o &= 1<<len(optionNames) - 1; o != 0; o &= o - 1 {
		names = append(names, optionNames[bits.TrailingZeros16(uint16(o))])
	}
	return names
}

// String lists the options with commas between them.
func (o Options) String() string { return strings.Join(o.names(), ",") }

func (o Op) String() string               { return nameOf(opNames[:], "Op", o) }
func (f MathFunc) String() string         { return nameOf(mathNames[:], "MathFunc", f) }
func (f SyncFunc) String() string         { return nameOf(syncNames[:], "SyncFunc", f) }
func (c PredicateControl) String() string { return nameOf(predicateNames[:], "PredicateControl", c) }
func (c Condition) String() string        { return nameOf(conditionNames[:], "Condition", c) }
func (p Pipe) String() string             { return nameOf(pipeNames[:], "Pipe", p) }
func (m TokenMode) String() string        { return nameOf(tokenModeNames[:], "TokenMode", m) }
func (k OperandKind) String() string      { return nameOf(kindNames[:], "OperandKind", k) }
func (f File) String() string             { return nameOf(fileNames[:], "File", f) }
func (t Type) String() string             { return nameOf(typeNames[:], "Type", t) }
func (m Modifier) String() string         { return nameOf(modifierNames[:], "Modifier", m) }
func (m Macro) String() string            { return nameOf(macroNames[:], "Macro", m) }

func (o Op) MarshalText() ([]byte, error)               { return []byte(o.String()), nil }
func (f MathFunc) MarshalText() ([]byte, error)         { return []byte(f.String()), nil }
func (f SyncFunc) MarshalText() ([]byte, error)         { return []byte(f.String()), nil }
func (c PredicateControl) MarshalText() ([]byte, error) { return []byte(c.String()), nil }
func (c Condition) MarshalText() ([]byte, error)        { return []byte(c.String()), nil }
func (p Pipe) MarshalText() ([]byte, error)             { return []byte(p.String()), nil }
func (m TokenMode) MarshalText() ([]byte, error)        { return []byte(m.String()), nil }
func (k OperandKind) MarshalText() ([]byte, error)      { return []byte(k.String()), nil }
func (f File) MarshalText() ([]byte, error)             { return []byte(f.String()), nil }
func (t Type) MarshalText() ([]byte, error)             { return []byte(t.String()), nil }
func (m Modifier) MarshalText() ([]byte, error)         { return []byte(m.String()), nil }
func (m Macro) MarshalText() ([]byte, error)            { return []byte(m.String()), nil }
func (p Platform) MarshalText() ([]byte, error)         { return []byte(p.String()), nil }
