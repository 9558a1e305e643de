package flow

import (
	"math/bits"
	"unsafe"

	"github.com/xeisa/xeisa/decode"
)

// Repeats reports whether two instructions are sure to be equal but for their
// PC. Comparing their bytes is much faster than ==, and misses no field.
func Repeats(a, b *decode.Instruction) bool {
	type beforePC = [unsafe.Offsetof(a.PC)]byte
	const _ = unsafe.Offsetof(a.PC) + unsafe.Sizeof(a.PC) - unsafe.Sizeof(*a) // PC is the last field
	return a.Raw == b.Raw && *(*beforePC)(unsafe.Pointer(a)) == *(*beforePC)(unsafe.Pointer(b))
}

// SameAccesses is a faster slices.Equal. An Access has no padding.
func SameAccesses(a, b []Access) bool {
	const size = int(unsafe.Sizeof(Access{}))
	bytesOf := func(list []Access) string {
		return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(list))), size*len(list))
	}
	return bytesOf(a) == bytesOf(b)
}

// sightings has, by a hash of its word, 1 + the latest instruction that others may repeat.
type sightings []int32

const sightingBits = 14 // at most

func newSightings(instructions int) sightings {
	return make(sightings, 1<<min(bits.Len(uint(instructions)), sightingBits))
}

func (s sightings) of(in *decode.Instruction) *int32 {
	hash := (in.Raw[0]*0x9E3779B97F4A7C15 + (in.Raw[1]^in.Raw[1]>>29)*0xC2B2AE3D27D4EB4F) >> (64 - sightingBits)
	return &s[int(hash)&(len(s)-1)]
}

func (g *Graph) countCopies() {
	g.copies = make([]int32, len(g.Originals))
	for i := range g.Facts {
		g.copies[g.Facts[i].Original]++
	}
}

// standsAlone reports whether instruction i has its footprint wherever it is.
// Otherwise that may depend on its place, or on what its block has put in a0
// and the accumulators.
func (g *Graph) standsAlone(i int32) bool {
	for _, a := range g.Accesses(i) {
		if a.Start >= AccBase && (a.Start < FlagBase || a.Start >= A0Base && a.Start < ControlBase) {
			return false
		}
	}
	return g.Facts[i].Effect < Volatile
}
