// Package terms proves that two runs leave the same bytes, whatever their
// buffers held. docs/comparing.md lists its identities and assumptions.
//
// Beside each byte it keeps the term that computed it. A byte of a buffer starts
// as a leaf. A byte that depends on no buffer is just its value. A copy keeps
// its term, and any other operation makes a new one from its kind and its
// operands' terms. If no term decides a branch or an address, then every run of
// the launch executes the same steps, and so computes the same terms. Two kernels
// that end with equal terms are then one function of their buffers, however
// the hardware really rounds.
package terms

import (
	"encoding/binary"
	"hash/maphash"

	"github.com/xeisa/xeisa/decode"
)

var le = binary.LittleEndian

// A term says how a byte, or a flag's bit, came about. The zero value is a constant.
type term struct {
	hash [16]byte
	kind kind
	part uint8 // which byte of the hashed value this is; of an undefined term, the bits that are
	// value is that of a constant, or of the defined bits of an undefined term.
	// Shadows do not keep it up to date: see holding.
	value uint8
	of    decode.Type // of the hashed value
}

// A kind says what a term depends on. That of a result is the greatest of its operands'.
type kind uint8

const (
	constant kind = iota
	modelled      // on constants alone, but by way of an operation that the emulator approximates
	leaf          // it is a byte of a buffer, as that was at the start
	computed
	undefined // on bits that nothing wrote. It equals no term, not even itself
)

var unwritten = term{kind: undefined, part: 0xFF}

func leafOf(buffer, offset int) (t term) {
	le.PutUint64(t.hash[:], uint64(buffer))
	le.PutUint64(t.hash[8:], uint64(offset))
	t.kind = leaf
	return t
}

func (t *term) buffer() int { return int(le.Uint64(t.hash[:])) }

// holding completes a term with the byte that it stands beside.
func (t term) holding(value uint8) term {
	t.value = value &^ t.varying()
	return t
}

// varying has the bits that are not the same in every run.
func (t *term) varying() uint8 {
	switch t.kind {
	case constant:
		return 0
	case undefined:
		return t.part
	}
	return 0xFF
}

// partlyUndefined is a constant but for some bits.
func partlyUndefined(bits uint8) term {
	if bits == 0 {
		return term{}
	}
	return term{kind: undefined, part: bits}
}

// byteOf returns a byte of the value that t stands for as a whole.
func (t term) byteOf(n int) term {
	if t.kind != constant && t.kind != undefined {
		t.part = uint8(n)
	}
	return t
}

// A formula spells out an operation and its operands, to be hashed into a term.
// No two read alike: each starts with its form, which settles what follows.
type formula struct {
	text []byte
	kind kind
}

type form uint8

const (
	operationForm form = iota
	impliedForm
	signForm
	choiceForm
	logicForm
	testForm
	bitForm
	bitsForm
	factorsForm
	productForm
)

func (f *formula) start(how form, details ...uint8) *formula {
	f.text, f.kind = append(append(f.text[:0], uint8(how)), details...), constant
	return f
}

func (f *formula) add(terms ...term) *formula {
	for i := range terms {
		t := &terms[i]
		if f.text, f.kind = append(f.text, uint8(t.kind), t.part, t.value), max(f.kind, t.kind); t.kind != constant {
			f.text = append(f.text, t.hash[:]...)
		}
	}
	return f
}

// Each process has seeds of its own, so no kernel can be made to collide.
var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// hashed is the formula's term even where that is a constant, for use in another.
func (f *formula) hashed() (t term) {
	le.PutUint64(t.hash[:], maphash.Bytes(seeds[0], f.text))
	le.PutUint64(t.hash[8:], maphash.Bytes(seeds[1], f.text))
	t.kind = max(f.kind, modelled)
	return t
}

func (f *formula) term(of decode.Type) term {
	switch f.kind {
	case constant:
		return term{}
	case undefined:
		return unwritten
	case leaf:
		f.kind = computed
	}
	t := f.hashed()
	t.of = of
	return t
}
