package flow

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
)

// stateNames has the register files from StateBase on, in the order of decode.File.
var stateNames = [...]string{"ce", "msg", "sp", "sr", "cr", "n", "ip", "tdr", "tm", "fc", "dbg"}

// Name describes size addresses from start on: "r12.0-31" for some bytes of a
// register, "r12" and "r12-r15" for whole ones, "f0.1" or "f0.1 bits 0-7" for flags.
func Name(p decode.Platform, start Address, size int) string {
	switch at := int(start); {
	case at+size > int(AccBase) && start < AccBase:
		return "any register"
	case start >= ScalarBase:
		return byteName("s", at-int(ScalarBase), size, CellSize)
	case start >= StateBase:
		return stateNames[min((at-int(StateBase))/CellSize, len(stateNames)-1)]
	case start >= ControlBase:
		return byteName("cr", at-int(ControlBase), size, CellSize)
	case start >= A0Base:
		return byteName("a", at-int(A0Base), size, CellSize)
	case start >= FlagBase:
		return flagName(at-int(FlagBase), size)
	case start >= MacroBase:
		return byteName("mme", at-int(MacroBase), size, CellSize)
	case start >= UpperBase:
		return "the upper bits of " + byteName("acc", at-int(UpperBase), size, p.RegisterSize())
	case start >= AccBase:
		return byteName("acc", at-int(AccBase), size, p.RegisterSize())
	default:
		return byteName("r", at, size, p.RegisterSize())
	}
}

func byteName(file string, start, size, registerSize int) string {
	last := start + size - 1
	first, final := start/registerSize, last/registerSize
	whole := start%registerSize == 0 && size%registerSize == 0
	switch {
	case whole && first == final:
		return fmt.Sprintf("%s%d", file, first)
	case whole:
		return fmt.Sprintf("%s%d-%[1]s%[3]d", file, first, final)
	case size == 1:
		return fmt.Sprintf("%s%d.%d", file, first, start%registerSize)
	case first == final:
		return fmt.Sprintf("%s%d.%d-%d", file, first, start%registerSize, last%registerSize)
	}
	return fmt.Sprintf("%s%d.%d-%[1]s%[4]d.%d", file, first, start%registerSize, final, last%registerSize)
}

func flagName(start, size int) string {
	const half = flagBits / 2
	last := start + size - 1
	name := fmt.Sprintf("f%d.%d", start/flagBits, start%flagBits/half)
	switch {
	case start%flagBits == 0 && size%flagBits == 0:
		return byteName("f", start, size, flagBits)
	case start/half != last/half:
		return fmt.Sprintf("%s-f%d.%d", name, last/flagBits, last%flagBits/half)
	case size == half:
		return name
	case size == 1:
		return fmt.Sprintf("%s bit %d", name, start%half)
	}
	return fmt.Sprintf("%s bits %d-%d", name, start%half, last%half)
}
