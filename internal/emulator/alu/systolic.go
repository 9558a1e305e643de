package alu

import (
	"fmt"
	"math"

	"github.com/xeisa/xeisa/decode"
)

// The greatest sizes of a dpas.
const (
	maxRows, maxColumns, maxTerms = 8, 16, 64
)

// A Systolic is the arithmetic of a dpas: D = C + A×B, where A has Rows rows of
// Terms elements, and B has Terms rows of Columns.
//
// Integers are exact. Floats follow a model, since the hardware's rounding is
// not published: each stage of the array adds its few products to the sum in
// double precision, and rounds that to the nearest :f.
type Systolic struct {
	Rows, Columns, Terms int
	A, B, C, D           decode.Type
	Approximate          bool
	Modes                Mode // the bits of cr0 that the result may depend on

	perStage int
}

// Matrices holds the elements of a dpas, extended as in a Vector. B is
// transposed, and D replaces C.
type Matrices struct {
	A   [maxRows][maxTerms]uint64
	B   [maxColumns][maxTerms]uint64
	Sum [maxRows][maxColumns]uint64
}

// CompileSystolic returns the arithmetic of a dpas or dpasw, or an error that names what is not modelled.
func CompileSystolic(in *decode.Instruction) (*Systolic, error) {
	s := &Systolic{
		Rows: int(in.Repeat), Columns: int(in.ExecSize),
		A: in.Src[2].Type, B: in.Src[1].Type, C: in.Src[0].Type, D: in.Dst.Type,
	}
	if in.Src[0].File == decode.FileNull {
		s.C = s.D
	}
	s.Approximate = s.A.IsFloat()
	fits := func(sum decode.Type) bool {
		return sum.IsFloat() == s.Approximate && (sum.Bits() == 32 || sum == decode.HF || sum == decode.BF)
	}
	if s.A.Bits() < 2 || s.B.Bits() < 2 || s.B.IsFloat() != s.Approximate || s.Approximate && s.A.Bits() != s.B.Bits() || !fits(s.C) || !fits(s.D) {
		return nil, fmt.Errorf("%s of :%s and :%s into :%s", in.Op, s.B, s.A, s.D)
	}
	s.perStage = min(32/max(s.A.Bits(), s.B.Bits()), 8)
	s.Terms = int(in.Depth) * s.perStage
	if s.Rows > maxRows || s.Terms > maxTerms || s.Columns != in.Platform.RegisterSize()/4 {
		return nil, fmt.Errorf("%s.%dx%d in %d channels", in.Op, in.Depth, in.Repeat, in.ExecSize)
	}
	if s.Approximate && s.A != decode.HF && in.Platform >= decode.Xe2 {
		s.Modes = keepSystolic
	}
	return s, nil
}

// Run adds the product of m.A and m.B to m.Sum. It spoils the factors.
func (s *Systolic) Run(m *Matrices, mode Mode) {
	if s.Approximate {
		s.runFloats(m, mode)
		return
	}
	for row := range s.Rows {
		a := m.A[row][:s.Terms]
		for column := range s.Columns {
			sum, b := m.Sum[row][column], m.B[column][:s.Terms]
			for k := range a {
				sum += a[k] * b[k]
			}
			m.Sum[row][column] = sum
		}
	}
}

func (s *Systolic) runFloats(m *Matrices, mode Mode) {
	widen := func(elements []uint64, t decode.Type) {
		f := &formats[t]
		if t == decode.HF { // which is never flushed
			widenHalves(elements)
			return
		}
		for k, v := range elements {
			if s.Modes&^mode != 0 {
				v = f.flush(v)
			}
			elements[k] = math.Float64bits(f.decode(v))
		}
	}
	for column := range s.Columns {
		widen(m.B[column][:s.Terms], s.B)
	}
	for row := range s.Rows {
		a := m.A[row][:s.Terms]
		widen(a, s.A)
		for column := range s.Columns {
			sum, b := widened(m.Sum[row][column], s.C), m.B[column][:s.Terms]
			for k := range a {
				sum += asFloat(a[k]) * asFloat(b[k]) // the product is exact, fused or not
				if (k+1)&(s.perStage-1) == 0 {
					sum = float64(float32(sum))
				}
			}
			if sum != sum {
				sum = asFloat(defaultNaN)
			}
			m.Sum[row][column] = narrowed(sum, s.D)
		}
	}
}
