package message

// Unit is the shared function that a send addresses.
type Unit uint8

// The units, named as in IGA's syntax.
const (
	UnitNull Unit = iota
	UnitUGML
	UnitSMPL
	UnitGTWY
	UnitDC2
	UnitRC
	UnitURB
	UnitTS
	UnitVME
	UnitDCRO
	UnitDC0
	UnitPIXI
	UnitDC1
	UnitCRE
	UnitSLM
	UnitUGM
	UnitBTD
	UnitRTA
	UnitTGM
	UnitReserved // a number that the platform gives to no unit
)

var unitNames = [...]string{
	UnitNull: "null", UnitUGML: "ugml", UnitSMPL: "smpl", UnitGTWY: "gtwy", UnitDC2: "dc2",
	UnitRC: "rc", UnitURB: "urb", UnitTS: "ts", UnitVME: "vme", UnitDCRO: "dcro",
	UnitDC0: "dc0", UnitPIXI: "pixi", UnitDC1: "dc1", UnitCRE: "cre", UnitSLM: "slm",
	UnitUGM: "ugm", UnitBTD: "btd", UnitRTA: "rta", UnitTGM: "tgm", UnitReserved: "reserved",
}

// String returns the unit's name as it follows "send.".
func (u Unit) String() string { return nameOf(unitNames[:], "Unit", u) }

// MarshalText returns the name that String gives.
func (u Unit) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// space returns the memory that the unit alone implies. An untyped global
// access may yet turn out to be to scratch, so it takes a descriptor to tell.
func (u Unit) space() Space {
	switch u {
	case UnitSLM:
		return SpaceSLM
	case UnitTGM, UnitSMPL, UnitRC:
		return SpaceTyped
	case UnitURB:
		return SpaceURB
	case UnitGTWY:
		return SpaceNone
	}
	return SpaceUnknown
}
