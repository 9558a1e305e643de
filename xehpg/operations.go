package xehpg

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

const (
	pred   = isa.Predicated
	cond   = isa.Conditional
	sat    = isa.Saturating
	mods   = isa.Modified
	all    = pred | cond | sat | mods
	ctrl   = isa.Controlled
	scalar = isa.Scalar
	paired = isa.PairedTargets
)

// basicTypes returns the types of one- and two-source operations: plain, with
// bf, and both again with immediates of 64 bits.
func basicTypes() (plain, mixed, unary, mov isa.Types) {
	register := isa.List(
		decode.UB, decode.UW, decode.UD, decode.UQ,
		decode.B, decode.W, decode.D, decode.Q,
		gap, decode.HF, decode.F, decode.DF)
	withBF := isa.With(register, 13, decode.BF)
	narrow := isa.List(
		decode.UV, decode.UW, decode.UD, gap,
		decode.V, decode.W, decode.D, gap,
		decode.VF, decode.HF, decode.F)
	wide := isa.With(isa.With(isa.With(narrow, 3, decode.UQ), 7, decode.Q), 11, decode.DF)
	return isa.Uniform(register, narrow), isa.Uniform(withBF, narrow), isa.Uniform(register, wide), isa.Uniform(withBF, wide)
}

func ternaryTypes() (three, mad, dpas isa.Types) {
	register := isa.List(
		decode.UB, decode.UW, decode.UD, decode.UQ, decode.B, decode.W, decode.D, decode.Q,
		gap, decode.HF, decode.F, decode.DF, gap, gap, gap, decode.NF)
	withBF := isa.With(register, 13, decode.BF)
	sum := isa.With(withBF[:14], 11, decode.Type(gap))

	const signed, float = 16, 32
	factor := isa.List(decode.UB, decode.U4, decode.U2, decode.U1)
	// The last is a signed type of one bit, for which IGA has no name.
	for i, t := range []decode.Type{decode.B, decode.S4, decode.S2, decode.TypeNone} {
		factor = isa.With(factor, signed+i, t)
	}
	factor = isa.With(isa.With(factor, float+4, decode.HF), float+20, decode.BF)
	return isa.Uniform(register, nil), isa.Uniform(withBF, nil), isa.Types{Dst: sum, Src0: sum, Src1: factor, Src2: factor}
}

func operations(s *isa.Set) {
	var none isa.Types
	plain, mixed, unary, mov := basicTypes()
	three, mad, dpas := ternaryTypes()

	isa.Define(s, 0x00, decode.Illegal, isa.FormIllegal, 0, none)
	isa.Define(s, 0x01, decode.Sync, isa.FormSync, 0, plain)
	isa.Define(s, 0x20, decode.Jmpi, isa.FormJump, pred|scalar, none)
	isa.Define(s, 0x21, decode.Brd, isa.FormJump, pred, none)
	isa.Define(s, 0x22, decode.If, isa.FormBranch, pred|ctrl, none)
	isa.Define(s, 0x23, decode.Brc, isa.FormBranch, pred|paired, none)
	isa.Define(s, 0x24, decode.Else, isa.FormBranch, ctrl, none)
	isa.Define(s, 0x25, decode.Endif, isa.FormJump, 0, none)
	isa.Define(s, 0x27, decode.While, isa.FormJump, pred, none)
	isa.Define(s, 0x28, decode.Break, isa.FormBranch, pred, none)
	isa.Define(s, 0x29, decode.Cont, isa.FormBranch, pred, none)
	isa.Define(s, 0x2A, decode.Halt, isa.FormBranch, pred, none)
	isa.Define(s, 0x2B, decode.Calla, isa.FormCall, pred, none)
	isa.Define(s, 0x2C, decode.Call, isa.FormCall, pred, none)
	isa.Define(s, 0x2D, decode.Ret, isa.FormJump, pred, none)
	isa.Define(s, 0x2E, decode.Goto, isa.FormBranch, pred|ctrl, none)
	isa.Define(s, 0x2F, decode.Join, isa.FormJump, pred, none)
	isa.Define(s, 0x31, decode.Send, isa.FormSend, pred, none)
	isa.Define(s, 0x32, decode.Sendc, isa.FormSend, pred, none)
	isa.Define(s, 0x38, decode.Math, isa.FormMath, pred|sat|mods, plain)
	isa.Define(s, 0x40, decode.Add, isa.FormBinary, all, mixed)
	isa.Define(s, 0x41, decode.Mul, isa.FormBinary, all, mixed)
	isa.Define(s, 0x42, decode.Avg, isa.FormBinary, all, plain)
	isa.Define(s, 0x43, decode.Frc, isa.FormUnary, pred|cond|mods, unary)
	isa.Define(s, 0x44, decode.Rndu, isa.FormUnary, all, unary)
	isa.Define(s, 0x45, decode.Rndd, isa.FormUnary, all, unary)
	isa.Define(s, 0x46, decode.Rnde, isa.FormUnary, all, unary)
	isa.Define(s, 0x47, decode.Rndz, isa.FormUnary, all, unary)
	isa.Define(s, 0x48, decode.Mac, isa.FormBinary, all, mixed)
	isa.Define(s, 0x49, decode.Mach, isa.FormBinary, pred|mods, plain)
	isa.Define(s, 0x4A, decode.Lzd, isa.FormUnary, pred|cond|mods, unary)
	isa.Define(s, 0x4B, decode.Fbh, isa.FormUnary, pred, unary)
	isa.Define(s, 0x4C, decode.Fbl, isa.FormUnary, pred, unary)
	isa.Define(s, 0x4D, decode.Cbit, isa.FormUnary, pred, unary)
	isa.Define(s, 0x4E, decode.Addc, isa.FormBinary, pred|cond, plain)
	isa.Define(s, 0x4F, decode.Subb, isa.FormBinary, pred|cond|sat, plain)
	isa.Define(s, 0x52, decode.Add3, isa.FormTernary, all, three)
	isa.Define(s, 0x58, decode.Dp4a, isa.FormTernary, pred|cond|sat, three)
	isa.Define(s, 0x59, decode.Dpas, isa.FormDpas, 0, dpas)
	isa.Define(s, 0x5A, decode.Dpasw, isa.FormDpas, 0, dpas)
	isa.Define(s, 0x5B, decode.Mad, isa.FormTernary, all, mad)
	isa.Define(s, 0x5D, decode.Madm, isa.FormMadm, pred|mods, three)
	isa.Define(s, 0x60, decode.Nop, isa.FormNop, 0, none)
	isa.Define(s, 0x61, decode.Mov, isa.FormUnary, all, mov)
	isa.Define(s, 0x62, decode.Sel, isa.FormBinary, all, mixed)
	isa.Define(s, 0x63, decode.Movi, isa.FormBinary, pred|sat|mods, plain)
	isa.Define(s, 0x64, decode.Not, isa.FormUnary, pred|cond|mods, unary)
	isa.Define(s, 0x65, decode.And, isa.FormBinary, pred|cond|mods, plain)
	isa.Define(s, 0x66, decode.Or, isa.FormBinary, pred|cond|mods, plain)
	isa.Define(s, 0x67, decode.Xor, isa.FormBinary, pred|cond|mods, plain)
	isa.Define(s, 0x68, decode.Shr, isa.FormBinary, all, plain)
	isa.Define(s, 0x69, decode.Shl, isa.FormBinary, all, plain)
	isa.Define(s, 0x6B, decode.Bfn, isa.FormBfn, pred|cond, three)
	isa.Define(s, 0x6C, decode.Asr, isa.FormBinary, all, plain)
	isa.Define(s, 0x6E, decode.Ror, isa.FormBinary, pred|cond, plain)
	isa.Define(s, 0x6F, decode.Rol, isa.FormBinary, pred|cond, plain)
	isa.Define(s, 0x70, decode.Cmp, isa.FormBinary, pred|cond|mods, mixed)
	isa.Define(s, 0x71, decode.Cmpn, isa.FormBinary, pred|cond|mods, plain)
	isa.Define(s, 0x72, decode.Csel, isa.FormTernary, cond|sat|mods, three)
	isa.Define(s, 0x77, decode.Bfrev, isa.FormUnary, pred, unary)
	isa.Define(s, 0x78, decode.Bfe, isa.FormTernary, pred, three)
	isa.Define(s, 0x79, decode.Bfi1, isa.FormBinary, pred, plain)
	isa.Define(s, 0x7A, decode.Bfi2, isa.FormTernary, pred, three)
}
