package decode

import "encoding/binary"

// Text is copied in pieces of a fixed size, which may run past the line's end.
// A window has room for a piece at any place that a byte can name.
type (
	piece  [32]byte
	window [256 + len(piece{})]byte
)

func windowAt(text []byte, at int) *window { return (*window)(text[at : at+len(window{})]) }

// copyPiece copies a piece to a place in w. A call of memmove would take longer than that.
func (w *window) copyPiece(to uint8, old *window, from uint8) {
	const half = len(piece{}) / 2 // the most that Go moves at once
	dst, src := (*piece)(w[to:]), (*piece)(old[from:])
	*(*[half]byte)(dst[:]) = *(*[half]byte)(src[:])
	*(*[half]byte)(dst[half:]) = *(*[half]byte)(src[half:])
}

// copyRest copies old from one place up to end, and perhaps more, to a place in w.
func (w *window) copyRest(to uint8, old *window, from, end uint8) {
	for at := int(from); at < int(end); at += len(piece{}) {
		w.copyPiece(to+uint8(at)-from, old, uint8(at))
	}
}

// putPair writes two characters.
func (w *window) putPair(at uint8, pair uint16) { binary.LittleEndian.PutUint16(w[at:], pair) }
