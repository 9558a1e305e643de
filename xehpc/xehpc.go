// Package xehpc decodes the machine code of Xe-HPC: Ponte Vecchio (Data Center GPU Max).
// Its tables are differences from those of Xe-HPG.
package xehpc

import (
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/xehpg"
)

var decoder = sync.OnceValue(func() *decode.Decoder { return decode.NewDecoder(Tables()) })

// Decoder returns the platform's decoder.
func Decoder() *decode.Decoder { return decoder() }

// Decode decodes a whole kernel; see [decode.Decoder.Decode].
func Decode(code []byte) (*decode.Kernel, error) { return decoder().Decode(code) }

// Tables returns a new copy of the platform's tables. It serves the other
// packages of this module, and its result is no part of the public API.
func Tables() *isa.Set {
	s := xehpg.Tables()
	s.Platform = uint8(decode.XeHPC)
	header(s)
	scoreboard(s)
	wideRegisters(s)
	special(s)
	types(s)
	operations(s)
	compaction(s)
	return s
}
