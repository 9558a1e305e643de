package terms

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// multiply follows a dpas. Each element of the result is a function of a row,
// a column and an addend, wherever they lie in their tiles.
func (o *Observer) multiply() {
	p := o.Product
	rows, columns := make([]factors, p.Rows), make([]factors, p.Columns)
	for row := range rows {
		rows[row] = o.factorsOf(p.A, func(k int) (*machine.Thread, int) { return p.Left(row, k) })
	}
	for column := range columns {
		columns[column] = o.factorsOf(p.B, func(k int) (*machine.Thread, int) { return o.Thread, p.Right(k, column) })
	}
	details := le.AppendUint32([]byte{uint8(o.Platform), uint8(p.C), uint8(p.D)}, uint32(o.Mode()))
	if !p.Approximate {
		details[0] = 0
	}
	sums := make([]term, 0, p.Rows*p.Columns)
	for row := range rows {
		for column := range columns {
			f := o.formula.start(productForm, details...).add(rows[row].term, columns[column].term)
			if !p.Approximate && rows[row].isConstant && columns[column].isConstant {
				f.kind = constant
			}
			for at := p.Addend(row, column).Start; at < p.Addend(row, column).End; at++ {
				var addend term // null is zero
				if p.Addends != (machine.Span{}) {
					addend = o.read(at)
				}
				o.consume(addend, p.C)
				f.add(addend)
			}
			sums = append(sums, f.term(p.D))
		}
	}
	for row := range rows {
		for column := range machine.Channels(o.Enabled) {
			for span, n := p.Result(row, column), 0; span.Start+n < span.End; n++ {
				o.write(span.Start+n, sums[row*p.Columns+column].byteOf(n))
			}
		}
	}
}

// factors is a row of the left matrix, or a column of the right.
type factors struct {
	term
	isConstant bool
}

// factorsOf is given the thread that holds each factor, and the bit where it starts.
func (o *Observer) factorsOf(t decode.Type, place func(k int) (*machine.Thread, int)) factors {
	f := o.formula.start(factorsForm, uint8(t), uint8(o.Product.Terms))
	for k := range o.Product.Terms {
		thread, bit := place(k)
		f.text = append(f.text, uint8(bit%8))
		for at := bit / 8; at < (bit+t.Bits()+7)/8; at++ {
			factor := o.shadow.Registers(thread)[at].holding(thread.Registers[at])
			o.consume(factor, t)
			f.add(factor)
		}
	}
	return factors{f.hashed(), f.kind == constant}
}
