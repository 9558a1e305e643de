package main

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/internal/testkit/mutate"
)

// A shape is a kind of kernel whose cost must grow in step with its size.
// All are for the platform of the largest dump.
type shape struct {
	name, title string
	versions    func(*bench) ([]version, error)
}

var shapes = []shape{
	{"largest", "The largest dump", (*bench).largest},
	{"identical", "Identical instructions", repeated(identicalUnit)},
	{"scalar", "Small blocks under `jmpi`", repeated(scalarUnit)},
	{"divergent", "Small blocks under `goto` and `join`", repeated(divergentUnit)},
	{"calls", "Calls of one function", listed(kerneltest.Calls, 2)},
	{"nested", "Branches, each inside the one before", listed(kerneltest.Nested, 6)},
}

func shapeNames() (names []string) {
	for _, s := range shapes {
		names = append(names, s.name)
	}
	return names
}

// largest gives the largest dump, a copy with other registers, tokens and
// order, such a copy with one fault, and as much code of other kernels.
func (b *bench) largest() ([]version, error) {
	d := b.dumps[0]
	k, err := arch.Decoder(d.platform).Decode(d.code)
	if err != nil {
		return nil, err
	}
	renamed, edited, err := mutants(k)
	if err != nil {
		return nil, err
	}
	l, err := newLinker(d.platform)
	if err != nil {
		return nil, err
	}
	chained := func(name string, kernels ...[]byte) version {
		return version{name, func(times int) []byte { return l.chain(slices.Repeat(kernels, times)) }}
	}
	versions := []version{chained("original", d.code), chained("renamed", renamed), chained("edited", edited)}
	if others := b.unrelatedTo(d); others != nil {
		versions = append(versions, chained("unrelated", others...))
	}
	return versions, nil
}

func mutants(k *decode.Kernel) (renamed, edited []byte, err error) {
	m := mutate.New(k)
	noisy, err := m.Noisy(seeded(), mutate.AllNoise)
	if err != nil {
		return nil, nil, err
	}
	for _, fault := range mutate.Faults() {
		if faulty, err := m.Faulty(seeded(), mutate.AllNoise, fault); err == nil {
			return encode(noisy.Kernel), encode(faulty.Kernel), nil
		} else if !errors.Is(err, mutate.ErrNoPlace) {
			return nil, nil, err
		}
	}
	return nil, nil, mutate.ErrNoPlace
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// unrelatedTo returns kernels of other names that together are about as large as d.
func (b *bench) unrelatedTo(d dump) (kernels [][]byte) {
	room := d.instructions
	for _, other := range on(d.platform, b.dumps) {
		if other.name != d.name && other.instructions <= room {
			kernels, room = append(kernels, other.code), room-other.instructions
		}
	}
	return kernels
}

// The units that made-up kernels repeat. rA and rB stand for registers, and K for a constant.
const (
	identicalUnit = `(W) add (16|M0) rA.0<1>:d rA.0<1;1,0>:d K:w {I@1}`

	scalarUnit = `(W) cmp (1|M0) (lt)f0.0 null<1>:d rA.0<0;1,0>:d r1.0<0;1,0>:d {I@1}
(W&f0.0) jmpi END
(W) add (16|M0) rB.0<1>:d rB.0<1;1,0>:d K:w {I@1}
END:
(W) add (16|M0) rA.0<1>:d rA.0<1;1,0>:d rB.0<1;1,0>:d {I@1}`

	divergentUnit = `cmp (16|M0) (lt)f0.0 null<1>:d rA.0<1;1,0>:d r1.0<0;1,0>:d {I@1}
(f0.0) goto (16|M0) MEET MEET
add (16|M0) rB.0<1>:d rB.0<1;1,0>:d K:w {I@1}
MEET:
join (16|M0) END
END:
add (16|M0) rA.0<1>:d rA.0<1;1,0>:d rB.0<1;1,0>:d {I@1}`

	prologue = `(W) mov (16|M0) rA.0<1>:d r2.0<1;1,0>:d
(W) mov (16|M0) rB.0<1>:d r4.0<1;1,0>:d`

	epilogue = `(W) send.ugm (1|M0) null r6 rA:1 0x0 0x02008584 {A@1,$0}
(W) mov (8|M0) r127.0<1>:ud r0.0<1;1,0>:ud
(W) send.gtwy (8|M0) null r127 null:0 0x0 0x02000010 {EOT,A@1,$1}`
)

// listed gives a kernel of units that have so many instructions each, and a copy with another register.
func listed(listing func(units, register int) string, unitSize int) func(*bench) ([]version, error) {
	return func(b *bench) ([]version, error) {
		p := b.dumps[0].platform
		inRegister := func(name string, register int) version {
			return version{name, func(times int) []byte {
				code, _ := asm.Assemble(p, listing(times*b.size/unitSize, register))
				return code
			}}
		}
		_, err := asm.Assemble(p, listing(1, 20))
		return []version{inRegister("original", 20), inRegister("renamed", 30)}, err
	}
}

// repeated gives a kernel of one unit over and over, a copy with other
// registers, and such a copy with another constant in three of the units.
func repeated(unit string) func(*bench) ([]version, error) {
	return func(b *bench) (versions []version, err error) {
		p := b.dumps[0].platform
		assemble := func(text, a, second, constant string) []byte {
			text = strings.NewReplacer("rA", a, "rB", second, "K", constant).Replace(text)
			code, failure := asm.Assemble(p, text)
			err = errors.Join(err, failure)
			return code
		}
		for _, v := range [][4]string{{"original", "r20", "r24", "1"}, {"renamed", "r44", "r32", "1"}, {"edited", "r44", "r32", "2"}} {
			first, last := assemble(prologue, v[1], v[2], ""), assemble(epilogue, v[1], v[2], "")
			usual, odd := assemble(unit, v[1], v[2], "1"), assemble(unit, v[1], v[2], v[3])
			versions = append(versions, version{v[0], func(times int) []byte {
				quarter := bytes.Repeat(usual, times*b.size*fullSize/len(usual)/4)
				return slices.Concat(first, quarter, odd, quarter, odd, quarter, odd, quarter, last)
			}})
		}
		return versions, err
	}
}
