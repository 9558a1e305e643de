// Package xehpg decodes the machine code of Xe-HPG: DG2 (Arc A-series),
// Meteor Lake and Arrow Lake.
package xehpg

import (
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

var decoder = sync.OnceValue(func() *decode.Decoder { return decode.NewDecoder(Tables()) })

// Decoder returns the platform's decoder.
func Decoder() *decode.Decoder { return decoder() }

// Decode decodes a whole kernel; see [decode.Decoder.Decode].
func Decode(code []byte) (*decode.Kernel, error) { return decoder().Decode(code) }

// Tables returns a new copy of the platform's tables. It serves the other
// packages of this module, and its result is no part of the public API.
func Tables() *isa.Set {
	s := &isa.Set{Platform: uint8(decode.XeHPG)}
	header(s)
	scoreboard(s)
	registers(s)
	basic(s)
	ternary(s)
	special(s)
	send(s)
	operations(s)
	compaction(s)
	return s
}
