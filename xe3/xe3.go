// Package xe3 decodes the machine code of Xe3: Panther Lake (Arc B370 and B390) and Wildcat Lake.
// Its tables are differences from those of Xe2.
package xe3

import (
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/xe2"
)

var decoder = sync.OnceValue(func() *decode.Decoder { return decode.NewDecoder(Tables()) })

// Decoder returns the platform's decoder.
func Decoder() *decode.Decoder { return decoder() }

// Decode decodes a whole kernel; see [decode.Decoder.Decode].
func Decode(code []byte) (*decode.Kernel, error) { return decoder().Decode(code) }

// Tables returns a new copy of the platform's tables. It serves the other
// packages of this module, and its result is no part of the public API.
func Tables() *isa.Set {
	s := xe2.Tables()
	s.Platform = uint8(decode.Xe3)
	scalarRegister(s)
	droppedFields(s)
	types(s)
	operations(s)
	return s
}
