// Package message decodes the descriptors of send instructions.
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
)
