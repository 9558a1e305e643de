package decode

import "encoding/binary"

// Text is copied in pieces of a fixed size, which may run past the line's end.
// A window has room for a piece at any place that a byte can name.
type (
	piece  [128]byte
	window [256 + len(piece{})]byte
)

func windowAt(text []byte, at int) *window { return (*window)(text[at : at+len(window{})]) }

func (w *window) piece(at uint8) *piece { return (*piece)(w[at:]) }

// set is *p = *from without the call of memmove, which takes longer than the copy.
func (p *piece) set(from *piece) {
	inBetween := *from
	*p = inBetween
}

// A numeral is the digits of a number, with a mask of the bytes after them.
type numeral struct{ digits, rest uint32 }

// replace puts a numeral in place of one as long, and restores what follows it.
func (w *window) replace(old *window, at uint8, number numeral) {
	binary.LittleEndian.PutUint32(w[at:], binary.LittleEndian.Uint32(old[at:])&number.rest|number.digits)
}
