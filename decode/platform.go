package decode

// Platform is one of the supported instruction sets.
type Platform uint8

// The platforms. The zero value is none.
const (
	XeHPG Platform = iota + 1 // DG2, Meteor Lake, Arrow Lake
	XeHPC                     // Ponte Vecchio
	Xe2                       // Battlemage, Lunar Lake
	Xe3                       // Panther Lake, Wildcat Lake
)

func (p Platform) String() string {
	switch p {
	case XeHPG:
		return "xehpg"
	case XeHPC:
		return "xehpc"
	case Xe2:
		return "xe2"
	case Xe3:
		return "xe3"
	}
	return "unknown"
}

// RegisterSize is the size of one general register in bytes.
func (p Platform) RegisterSize() int {
	if p == XeHPG {
		return 32
	}
	return 64
}
