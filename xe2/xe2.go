// Package xe2 decodes the machine code of Xe2: Battlemage (Arc B-series) and Lunar Lake.
// Its tables are differences from those of Xe-HPC.
package xe2

import (
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/xehpc"
)

var decoder = sync.OnceValue(func() *decode.Decoder { return decode.NewDecoder(Tables()) })

// Decoder returns the platform's decoder.
func Decoder() *decode.Decoder { return decoder() }

// Decode decodes a whole kernel; see [decode.Decoder.Decode].
func Decode(code []byte) (*decode.Kernel, error) { return decoder().Decode(code) }

// Tables returns a new copy of the platform's tables. It serves the other
// packages of this module, and its result is no part of the public API.
func Tables() *isa.Set {
	s := xehpc.Tables()
	s.Platform = uint8(decode.Xe2)
	fields(s)
	send(s)
	operations(s)
	compaction(s)
	return s
}
