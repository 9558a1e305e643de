package main

import (
	"encoding/binary"
	"slices"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
)

// fullSize is the size of an instruction that is not compacted.
const fullSize = 16

// lastDword is where a full-size instruction has a jump's distance, or an immediate of up to 32 bits.
func lastDword(word []byte) []byte { return word[fullSize-4 : fullSize] }

func encode(k *decode.Kernel) (code []byte) {
	for i := range k.Instructions {
		code = append(code, k.Instructions[i].Bytes()...)
	}
	return code
}

// A linker joins kernels into one.
type linker struct {
	decoder *decode.Decoder
	jump    []byte // to the next instruction
	drain   []byte // waits for all that a kernel leaves in flight at its end
}

func newLinker(p decode.Platform) (*linker, error) {
	code, err := asm.Assemble(p, "(W) jmpi NEXT\nNEXT:\nsync.nop null {A@1}\nsync.allwr null")
	if err != nil {
		return nil, err
	}
	return &linker{arch.Decoder(p), code[:fullSize], code[fullSize:]}, nil
}

// chain returns a kernel in which every path runs through all the given ones.
func (l *linker) chain(kernels [][]byte) (code []byte) {
	for _, kernel := range kernels[:len(kernels)-1] {
		linked := slices.Clone(kernel)
		for in := range l.decoder.Instructions(kernel) {
			if in.Options.Has(decode.EOT) {
				word := linked[in.PC:]
				copy(word, l.jump)
				beyondNext := uint32(len(word) - fullSize)
				binary.LittleEndian.PutUint32(lastDword(word), binary.LittleEndian.Uint32(lastDword(word))+beyondNext)
			}
		}
		code = append(append(code, linked...), l.drain...)
	}
	return append(code, kernels[len(kernels)-1]...)
}

// A constant is an integer immediate that can be given another value in place.
type constant struct {
	pc   uint32
	word bool // of 16 bits, and so written twice
}

// constants leaves out those after the last EOT, which may be filler.
func constants(d dump) (found []constant) {
	beforeEnd := 0
	for in := range arch.Decoder(d.platform).Instructions(d.code) {
		if in.Options.Has(decode.EOT) {
			beforeEnd = len(found)
		}
		source := in.Src[1]
		if in.Op == decode.Mov {
			source = in.Src[0]
		} else if in.Op != decode.Add && in.Op != decode.Mul && in.Op != decode.Cmp {
			continue
		}
		word := source.Type == decode.W || source.Type == decode.UW
		if in.Size == fullSize && source.Kind == decode.Immediate && (word || source.Type == decode.D || source.Type == decode.UD) {
			found = append(found, constant{in.PC, word})
		}
	}
	return found[:beforeEnd]
}

// flip inverts some of the constant's low bits.
func (c constant) flip(code []byte, bits uint16) {
	mask := uint32(bits)
	if c.word {
		mask |= mask << 16
	}
	place := lastDword(code[c.pc:])
	binary.LittleEndian.PutUint32(place, binary.LittleEndian.Uint32(place)^mask)
}
