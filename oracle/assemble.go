package oracle

import (
	"bytes"
	"errors"
	"strings"
	"unsafe"

	"github.com/xeisa/xeisa/decode"
)

// AssembleOptions selects what IGA adds to the text. With the zero value it
// encodes just what is written.
type AssembleOptions struct {
	AutoCompact bool // compact every instruction that can be
	NoCompact   bool // compact none, not even those marked {Compacted}
	AutoSWSB    bool // work out the scoreboard annotations
	Tokens      int  // how many tokens AutoSWSB may use; 16 if zero
}

func (o AssembleOptions) flags() uint32 {
	const failIfNotCompactable = 0x4
	return bitIf(o.AutoCompact, 0x1) | bitIf(o.AutoSWSB, 0x2) | failIfNotCompactable | bitIf(o.NoCompact, 0x10)
}

// Assemble encodes assembly text. If IGA refuses the text, the error is a
// [*RejectedError].
func (l *Library) Assemble(p decode.Platform, text string, o AssembleOptions) ([]byte, error) {
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("assembly text contains a NUL byte")
	}
	c, err := l.newContext(p)
	if err != nil {
		return nil, err
	}
	defer c.release()
	if o.Tokens <= 0 {
		o.Tokens = 16
	}
	options := [8]uint32{0: 8 * 4, 2: o.flags(), 6: uint32(o.Tokens)} // iga_assemble_options_t
	source := append([]byte(text), 0)
	var code *byte
	var size uint32
	s := status(l.api.assemble.call(c.handle, uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&source[0])),
		uintptr(unsafe.Pointer(&code)), uintptr(unsafe.Pointer(&size))))
	if err := c.outcome(s); err != nil {
		return nil, err
	}
	return bytes.Clone(unsafe.Slice(code, size)), nil
}
