package isa

// Wait is the meaning of an SWSB field, packed to fit Values.
type Wait uint16

// NoAccSBSet is the wait that only says not to track the accumulator.
const NoAccSBSet Wait = 1 << 13

// PackWait returns the wait that has these parts, each cut to its size.
func PackWait(pipe, distance, mode, token uint8) Wait {
	return Wait(pipe&7) | Wait(distance&7)<<3 | Wait(mode&3)<<6 | Wait(token&31)<<8
}

// Pipe is a decode.Pipe.
func (w Wait) Pipe() uint8 { return uint8(w & 7) }

// Distance counts instructions back in the pipe.
func (w Wait) Distance() uint8 { return uint8(w >> 3 & 7) }

// Mode is a decode.TokenMode.
func (w Wait) Mode() uint8 { return uint8(w >> 6 & 3) }

// Token is the number of the scoreboard token.
func (w Wait) Token() uint8 { return uint8(w >> 8 & 31) }

// WaitRule describes a family of SWSB encodings: Code plus a distance in
// Pipe, a token in Mode, or both, with the distance above the token.
type WaitRule[P, M ~uint8] struct {
	Code uint16
	Pipe P
	Mode M
}

// Waits returns the meanings of an SWSB field of the given width.
func Waits[P, M ~uint8](width, tokenWidth uint8, rules ...[]WaitRule[P, M]) Values {
	values := make(Values, 1<<width)
	for i := range values {
		values[i] = Reserved
	}
	for _, group := range rules {
		for _, r := range group {
			r.fill(values, tokenWidth)
		}
	}
	return values
}

func (r WaitRule[P, M]) fill(values Values, tokenWidth uint8) {
	distances := uint16(8)
	if r.Pipe == 0 {
		distances = 1
	}
	if r.Mode == 0 {
		tokenWidth = 0
	}
	for distance := range distances {
		for token := range uint16(1) << tokenWidth {
			values[r.Code|distance<<tokenWidth|token] = uint16(PackWait(uint8(r.Pipe), uint8(distance), uint8(r.Mode), uint8(token)))
		}
	}
	if r.Mode == 0 {
		values[r.Code] = 0 // a distance of 0 waits for nothing
	}
}

// SetWaits gives every form the same meanings of the SWSB field.
func (s *Set) SetWaits(values Values) {
	for form := range s.Waits {
		s.Waits[form] = values
	}
}

// AddWait gives every form one more family of encodings, which has no token.
func AddWait[P, M ~uint8](s *Set, rule WaitRule[P, M]) {
	for _, values := range s.Waits {
		rule.fill(values, 0)
	}
}
