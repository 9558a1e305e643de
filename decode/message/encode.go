package message

import (
	"fmt"
	"slices"
	"strings"
)

// Encode returns the descriptors of a load, store or atomic instruction: the
// inverse of [Message.AppendMnemonic] and [Decode]. The unit comes from the
// mnemonic, and the model, surface, offsets, DstLen and Src0Len from m. All else
// is as in d, which says whether a register holds the extended descriptor.
func Encode(d Descriptor, mnemonic string, m Message) (Descriptor, error) {
	d.Desc, d.ExDesc = 0, 0
	d.write(lscModel, uint32(m.Model-ModelFlat))
	d.write(dstLen, uint32(m.DstLen))
	d.write(src0Len, uint32(m.Src0Len))
	if !d.writeMnemonic(mnemonic) {
		return d, fmt.Errorf("there is no message %s with such an address", mnemonic)
	}
	d.writeAddress(&m)
	switch got := Decode(d); {
	case got.DstLen != m.DstLen || got.Src0Len != m.Src0Len:
		return d, fmt.Errorf("the lengths %d and %d do not fit a descriptor", m.DstLen, m.Src0Len)
	case got.Surface != m.Surface:
		return d, fmt.Errorf("the surface %#x does not fit a descriptor", m.Surface)
	case got.Offset != m.Offset || got.OffsetX != m.OffsetX || got.OffsetY != m.OffsetY || !got.HasSyntax():
		return d, fmt.Errorf("%s has no room for this offset", mnemonic)
	}
	return d, nil
}

// write sets a field to as much of value as fits.
func (d *Descriptor) write(b bits, value uint32) {
	word := (uint64(d.ExDesc)<<exDesc0|uint64(d.Desc))&^b.mask() | uint64(value)<<b.lo&b.mask()
	d.Desc, d.ExDesc = uint32(word), uint32(word>>exDesc0)
}

// writeMnemonic tries the values of the fields that a mnemonic shows, until one
// prints as it. The caching comes last in the text, and so is tried last.
func (d *Descriptor) writeMnemonic(mnemonic string) bool {
	name, rest, _ := strings.Cut(mnemonic, ".")
	unitName, _, _ := strings.Cut(rest, ".")
	opcode := slices.IndexFunc(lscOps[:], func(op Op) bool { return op.String() == name })
	unit := slices.Index(unitNames[:], unitName)
	if opcode < 0 || unit < 0 {
		return false
	}
	d.Unit = Unit(unit)
	d.write(lscOpcode, uint32(opcode))
	var buffer [64]byte
	printed := func() []byte {
		if m := Decode(*d); m.HasSyntax() {
			return m.AppendMnemonic(buffer[:0])
		}
		return nil
	}
	layout := bits{lscTranspose.hi, lscAddrSize.lo}
	for value := range layout.count() {
		d.write(layout, value)
		if start := printed(); start == nil || !strings.HasPrefix(mnemonic, string(start)) {
			continue
		}
		for caching := range lscCacheXe2.count() {
			if d.write(lscCacheXe2, caching); string(printed()) == mnemonic {
				return true
			}
		}
		d.write(lscCacheXe2, 0)
	}
	return false
}

func (d *Descriptor) writeAddress(m *Message) {
	switch {
	case m.Model == ModelFlat && m.Offset == 0:
		d.write(lscBlockOffsetX, uint32(m.OffsetX))
		d.write(lscBlockOffsetY, uint32(m.OffsetY))
	case m.Model == ModelFlat:
		d.write(lscFlatOffset, uint32(m.Offset))
	case d.ExDescInRegister:
		d.write(lscStateOffsetHigh, uint32(m.Offset>>4))
		d.write(lscStateOffsetLow, uint32(m.Offset))
	case m.Model == ModelBTI:
		d.write(lscBindingIndex, m.Surface)
		d.write(lscBindingOffset, uint32(m.Offset))
	default:
		d.write(lscSurfaceState, m.Surface>>(lscSurfaceState.lo-exDesc0))
	}
}
