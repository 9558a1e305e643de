package campaign

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/space"
)

// Xeisa is the project's own decoder.
func Xeisa() Side {
	return ownSide(func(p decode.Platform) *decode.Decoder { return space.Of(p).Decoder })
}

// WithoutAssembler returns a side that only reads.
func (s Side) WithoutAssembler() Side {
	s.decoder = nil
	return s
}

func ownSide(decoder func(decode.Platform) *decode.Decoder) Side {
	read := func(p decode.Platform, w fuzz.Word) (Reading, error) { return ownReading(decoder(p), w), nil }
	return Side{Name: "xeisa", Kind: Own, decoder: decoder, New: func() Decoder { return readFunc(read) }}
}

func ownReading(d *decode.Decoder, w fuzz.Word) (r Reading) {
	defer func() {
		if cause := recover(); cause != nil {
			r = Reading{Verdict: Died, Text: fmt.Sprint("panic: ", cause)}
		}
	}()
	r.fields = d.DecodeWord(decode.Word(w))
	if r.fields.Op == decode.Invalid {
		return Reading{Verdict: Refused, Text: "invalid " + r.fields.Fault.String()}
	}
	r.Verdict, r.Text = Accepted, lineOf(&r.fields, false)
	if r.fields.Op == decode.Send {
		r.LoadStore = lineOf(&r.fields, true)
	}
	return r
}

func lineOf(in *decode.Instruction, loadStore bool) string {
	var line [256]byte
	return string(decode.Syntax{NumericLabels: true, LoadStore: loadStore}.Append(line[:0], in))
}
