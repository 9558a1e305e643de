package machine

import (
	"errors"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

// A Product is the data flow of a dpas. Element (row, column) of the result is
// a function of the same element of the addend, and for each k below Terms of
// elements (row, k) of the left factor and (k, column) of the right. Only the
// Enabled columns are written.
type Product struct {
	*alu.Systolic
	// The registers of the step's own thread that hold each matrix. Addends is
	// empty for null, which is zero.
	Lefts, Rights, Addends, Results Span

	suppliers    [2]*Thread // of the left factor: a dpasw has its first half from the even thread of a pair
	half         int        // the bits of that half
	registerSize int
	matrices     alu.Matrices
}

// Left returns the thread that holds an element of src2, and the bit of its Registers where that starts.
func (p *Product) Left(row, k int) (*Thread, int) {
	bit := (row*p.Terms + k) * p.A.Bits()
	if bit >= p.half {
		return p.suppliers[1], 8*p.Lefts.Start + bit - p.half
	}
	return p.suppliers[0], 8*p.Lefts.Start + bit
}

// Right returns the bit where an element of src1 starts. Each column runs down the dwords of one channel.
func (p *Product) Right(k, column int) int {
	bit := k * p.B.Bits()
	return 8*(p.Rights.Start+bit/32*p.registerSize+4*column) + bit%32
}

// Addend returns the bytes of an element of src0.
func (p *Product) Addend(row, column int) Span { return p.element(p.Addends, p.C, row, column) }

// Result returns the bytes of an element of the destination.
func (p *Product) Result(row, column int) Span { return p.element(p.Results, p.D, row, column) }

// Value returns the bits of an element of the result.
func (p *Product) Value(row, column int) uint64 {
	return p.matrices.Sum[row][column] & (1<<p.D.Bits() - 1)
}

func (p *Product) element(matrix Span, t decode.Type, row, column int) Span {
	start := matrix.Start + (row*p.Columns+column)*t.Bits()/8
	return Span{start, start + t.Bits()/8}
}

func (m *Machine) prepareProduct(in *Instruction) (err error) {
	if in.systolic, err = alu.CompileSystolic(in.Instruction); err != nil {
		return notModelled("%v", err)
	}
	for _, o := range []*decode.Operand{&in.Dst, &in.Src[0], &in.Src[1], &in.Src[2]} {
		if o.Kind != decode.Direct || o.File != decode.FileGRF && (o != &in.Src[0] || o.File != decode.FileNull) {
			return notModelled("%s outside the general registers", in.Op)
		}
	}
	p := m.layOut(in)
	if max(p.Lefts.End, p.Rights.End, p.Addends.End, p.Results.End) > m.Registers*p.registerSize {
		return errors.New("an operand runs past the thread's registers")
	}
	in.execute = (*Machine).multiply
	if in.Op == decode.Dpasw {
		in.execute = (*Machine).multiplyInPairs
	}
	return nil
}

func (m *Machine) layOut(in *Instruction) *Product {
	p, s, size := &m.product, in.systolic, m.Platform.RegisterSize()
	matrix := func(o *decode.Operand, bytes int) Span {
		if o.File == decode.FileNull {
			return Span{}
		}
		start := int(o.Reg)*size + int(o.Offset)
		return Span{start, start + bytes}
	}
	left := s.Rows * s.Terms * s.A.Bits() / 8
	if in.Op == decode.Dpasw {
		left = min(left, (left+2*size-1)/(2*size)*size)
	}
	p.Systolic, p.registerSize, p.half = s, size, 8*left
	p.Lefts, p.Rights = matrix(&in.Src[2], left), matrix(&in.Src[1], (s.Terms*s.B.Bits()+31)/32*size)
	p.Addends, p.Results = matrix(&in.Src[0], s.Rows*s.Columns*s.C.Bits()/8), matrix(&in.Dst, s.Rows*s.Columns*s.D.Bits()/8)
	return p
}

func (m *Machine) multiply(t *Thread, in *Instruction) error {
	return m.multiplyWith(t, in, [2]*Thread{t, t})
}

// multiplyInPairs holds a thread until the other of its pair is at the same dpasw, and then executes both.
func (m *Machine) multiplyInPairs(t *Thread, in *Instruction) error {
	threads := m.group.Threads
	if other := t.Number ^ 1; other >= len(threads) || threads[other].state != atDpasw || threads[other].next != in.Index {
		t.state = atDpasw
		return nil
	}
	pair := [2]*Thread(threads[t.Number&^1:])
	for _, t := range pair {
		t.state = running
		m.begin(t, in)
		if err := m.multiplyWith(t, in, pair); err != nil {
			return err
		}
	}
	return nil
}

func (m *Machine) multiplyWith(t *Thread, in *Instruction, suppliers [2]*Thread) error {
	p := m.layOut(in)
	p.suppliers, m.step.Product = suppliers, p
	x := &p.matrices
	for row := range p.Rows {
		supplier, bit := p.Left(row, 0)
		unpack(x.A[row][:p.Terms], supplier.Registers[bit/8:], 4, p.A)
		for column := range p.Columns {
			x.Sum[row][column] = 0
			if p.Addends != (Span{}) {
				x.Sum[row][column] = number(t.Registers[p.Addend(row, column).Start:], p.C.Bits()/8)
			}
		}
	}
	for column := range p.Columns {
		unpack(x.B[column][:p.Terms], t.Registers[p.Right(0, column)/8:], p.registerSize, p.B)
	}
	p.Run(x, t.Mode())
	if err := m.announce(); err != nil {
		return err
	}
	for row := range p.Rows {
		for column := range Channels(m.step.Enabled) {
			putNumber(t.Registers[p.Result(row, column).Start:], p.D.Bits()/8, x.Sum[row][column])
		}
	}
	return nil
}

// unpack reads elements, low bits first, from dwords that lie stride bytes apart.
func unpack(elements []uint64, from []byte, stride int, t decode.Type) {
	size, signed := uint(t.Bits())&63, alu.Signed(t)
	var dword, left uint64
	for k, at := 0, 0; k < len(elements); k++ {
		if left == 0 {
			dword, left, at = uint64(le.Uint32(from[at:])), 32, at+stride
		}
		if elements[k] = dword & (1<<size - 1); signed {
			elements[k] = alu.Extend(dword, t)
		}
		dword, left = dword>>size, left-uint64(size)
	}
}
