package message_test

import (
	"encoding/binary"
	"iter"
	"math/rand/v2"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/xe2"
	"github.com/xeisa/xeisa/xe3"
	"github.com/xeisa/xeisa/xehpc"
	"github.com/xeisa/xeisa/xehpg"
)

type platform struct {
	decoder *decode.Decoder
	tables  *isa.Set
}

func platforms() []platform {
	return []platform{
		{xehpg.Decoder(), xehpg.Tables()}, {xehpc.Decoder(), xehpc.Tables()}, {xe2.Decoder(), xe2.Tables()},
		{xe3.Decoder(), xe3.Tables()},
	}
}

// sweep yields one piece of code for each unit. In it every eight neighbouring
// bits of the descriptors take all their values, with the other bits random.
func (p platform) sweep(seed uint64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		r := rand.New(rand.NewPCG(seed, uint64(p.decoder.Platform())))
		for unit := range uint64(16) {
			var code []byte
			for shift := 0; shift <= 56; shift += 4 {
				for value := range uint64(256) {
					w := p.send(r, unit, sparse(r)&^(0xFF<<shift)|value<<shift)
					if p.decoder.DecodeWord(decode.Word(w)).Op != decode.Invalid {
						code = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(code, w[0]), w[1])
					}
				}
			}
			if !yield(code) {
				return
			}
		}
	}
}

// sparse returns random bits, often with few or many of them set, since
// all-zero and all-one fields have meanings of their own.
func sparse(r *rand.Rand) uint64 {
	switch bits := r.Uint64(); r.IntN(4) {
	case 0:
		return bits & r.Uint64() & r.Uint64()
	case 1:
		return bits | r.Uint64()&0xFFFFF | 0xFC
	default:
		return bits
	}
}

// send returns a send to a unit with the descriptors ExDesc:Desc. All else is
// random, or left at zero to keep most words valid.
func (p platform) send(r *rand.Rand, unit, descriptors uint64) isa.Word {
	const (
		sendOpcode, sendcOpcode = 0x31, 0x32
		controls                = 0xFFFFFFFF // the scoreboard, predicate and execution size
		compacted               = 1 << 29
		registerFiles0          = 1 << 50
		registerFiles1          = 1<<(66-64) | 1<<(98-64)
	)
	f := &p.tables.Send
	w := isa.Word{r.Uint64() &^ controls, r.Uint64()}
	if r.IntN(8) == 0 {
		w[0] |= r.Uint64() & controls &^ (compacted | 0x7F)
	}
	w[0] |= [...]uint64{sendOpcode, sendOpcode, sendOpcode, sendcOpcode}[r.IntN(4)]
	w[0], w[1] = w[0]|registerFiles0, w[1]|registerFiles1
	if r.IntN(4) == 0 { // some operands are null
		for _, operand := range []isa.Word{{registerFiles0 | 0xFF<<56, 0}, {0, 0xFF04}, {0, 0xFF04 << 32}} {
			if r.IntN(2) == 0 {
				w = w.AndNot(operand)
			}
		}
	}
	w = p.tables.ExecSize.Bits.With(w, r.Uint64N(6))
	w = f.Unit.Bits.With(f.ExDesc.With(f.Desc.With(w, descriptors), descriptors>>32), unit)
	return f.DescInRegister.With(w, r.Uint64N(16)/15)
}
