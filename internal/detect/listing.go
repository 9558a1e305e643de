package detect

import (
	"bytes"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/arch"
)

// TryListing weighs the code that each platform makes of one listing. Text
// hides what bits would tell, so the lengths of block loads count too: they
// show the size of a register. Platforms agree on a listing if their registers
// are of one size and they read its messages alike; or, with sameBytes, only if
// they also encode it alike.
func TryListing(codes map[decode.Platform][]byte, sameBytes bool) Trial {
	t := Trial{words: 1, listed: true}
	messages := map[decode.Platform][]byte{}
	for p, code := range codes {
		if t.live |= arch.Only(p); len(codes) == 1 {
			return t
		}
		for in := range arch.Decoder(p).Instructions(code) {
			if t.words++; in.Op == decode.Invalid {
				t.invalid[p]++
			} else if m := in.Message(); m.Unit != message.UnitNull {
				messages[p] = append(m.AppendDescription(messages[p]), '\n')
				if hasUnexplainedMessage(in) || hasOddLength(&m, p) {
					t.unexplained[p]++
				}
			}
		}
	}
	for p := range codes {
		for q := range codes {
			if p.RegisterSize() != q.RegisterSize() || !bytes.Equal(messages[p], messages[q]) || sameBytes && !bytes.Equal(codes[p], codes[q]) {
				t.differs[p] |= arch.Only(q)
			}
		}
	}
	return t
}

// hasOddLength reports whether a block load's result has more or fewer registers than its data fill.
func hasOddLength(m *message.Message, p decode.Platform) bool {
	size := int(m.Vector) * m.Data.RegisterBytes()
	return m.Understood && m.Op == message.OpLoad && m.Kind == message.KindLoad && m.Transposed && m.Unit != message.UnitDC1 &&
		int(m.DstLen) != (size+p.RegisterSize()-1)/p.RegisterSize()
}
