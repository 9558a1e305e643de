// Package arch is the one list of platforms, with what is known of each
// beside its encoding, and of the hardware that is refused by name.
package arch

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/xe2"
	"github.com/xeisa/xeisa/xe3"
	"github.com/xeisa/xeisa/xehpc"
	"github.com/xeisa/xeisa/xehpg"
)

// Platform is one row of the list. The platform's name and the size of its
// registers are part of IGA's syntax, and so are methods of ID.
type Platform struct {
	ID      decode.Platform
	Decoder func() *decode.Decoder
	Tables  func() *isa.Set // a new copy on each call

	Registers   int // the most general registers that a thread can have
	Tokens      int // of the software scoreboard, in large-register mode
	UsualTokens int
	LargeFrom   int    // the fewest general registers that mean large-register mode
	IGA         uint32 // its iga_gen_t

	// ReadsPredicateAtIssue is true where a flag may be overwritten, without a
	// wait, right after an instruction of any pipe has taken it as its predicate.
	ReadsPredicateAtIssue bool

	// Extends is the platform that this one adds so little to that most code is
	// the same on both. Such code is taken for that one's, unless something says otherwise.
	Extends decode.Platform

	identity
}

// identity is how users, drivers and containers name some hardware.
type identity struct {
	aliases string // what -p takes, beside a platform's own name
	// devices is a regular expression for a part of a device's name, in lower
	// case. A driver that has no name for a device shows its PCI id in brackets.
	// Plain "Arc Graphics" is both Meteor Lake and Lunar Lake, so nothing matches it.
	devices         string
	cores, products []uint32 // families, as containers number them
}

// platforms is in the order of ID.
var platforms = [...]Platform{
	{
		ID: decode.XeHPG, Decoder: xehpg.Decoder, Tables: xehpg.Tables,
		Registers: 256, Tokens: 16, UsualTokens: 16, LargeFrom: 129, IGA: 0x1000002,
		identity: identity{
			aliases: "dg2 acm alchemist acm-g10 acm-g11 acm-g12 dg2-g10 dg2-g11 dg2-g12 ats-m flex a310 a380 a580 a750 a770 " +
				"xelpg mtl mtl-h mtl-u meteorlake arl arl-h arl-s arl-u arrowlake 12p71 12.71",
			devices: `arc (pro )?(a\d\d|1\d0t)|gpu flex|\[0x(56|4f8|7d)`,
			cores:   []uint32{3079}, products: []uint32{1270, 1272, 1273},
		},
	},
	{
		ID: decode.XeHPC, Decoder: xehpc.Decoder, Tables: xehpc.Tables,
		Registers: 256, Tokens: 32, UsualTokens: 16, LargeFrom: 129, IGA: 0x1000004,
		identity: identity{
			aliases: "pvc pvc-vg pvcxt pontevecchio max1100 max1550 12p72 12.72",
			devices: `gpu max|\[0x0b[6d]`,
			cores:   []uint32{3080}, products: []uint32{1271},
		},
	},
	{
		ID: decode.Xe2, Decoder: xe2.Decoder, Tables: xe2.Tables,
		Registers: 256, Tokens: 32, UsualTokens: 16, LargeFrom: 129, IGA: 0x2000000,
		identity: identity{
			aliases: "xe2hpg xe2lpg bmg bmg-g21 bmg-g31 battlemage b570 b580 b50 b60 lnl lnl-m lunarlake 130v 140v 2",
			devices: `arc (pro )?b(\d\d\b|[5-9]\d\d)|arc 1\d0v|\[0x(e2|64)`,
			cores:   []uint32{3081}, products: []uint32{1274, 1275},
		},
	},
	{
		ID: decode.Xe3, Decoder: xe3.Decoder, Tables: xe3.Tables,
		Registers: 256, Tokens: 32, UsualTokens: 32, LargeFrom: 193, IGA: 0x3000000,
		ReadsPredicateAtIssue: true, Extends: decode.Xe2,
		identity: identity{
			aliases: "xe3lpg ptl ptl-h ptl-u pantherlake wcl wildcatlake nvl-s nvl-u b370 b390 3",
			devices: `arc (pro )?b3\d0|\[0x(b0[89ab]|fd8|d74)`,
			cores:   []uint32{7680}, products: []uint32{1300, 1340},
		},
	},
}

// Xe3P follows Xe3, with a new encoding.
const Xe3P Unsupported = "Xe3P"

// otherHardware is what is recognised only to be refused by name.
var otherHardware = [...]struct {
	name Unsupported
	identity
}{
	{"Gen8", identity{aliases: "gen8 bdw 8", cores: []uint32{11}}},
	{"Gen9", identity{aliases: "gen9 skl kbl cfl 9", devices: `hd graphics p?[56]\d\d`, cores: []uint32{12}}},
	{"Gen11", identity{aliases: "gen11 icl icllp ehl 11", cores: []uint32{15, 16}}},
	{"Xe-HP", identity{aliases: "xehp 12p5", cores: []uint32{3077}}},
	{Xe3P, identity{
		aliases: "xe3p xe3p-cri xe3p-graphics xe3p-xpc 3pxpc cri crescentisland nvl nvl-p",
		devices: `\[0x(d75|674[c-f]|6750)`,
		cores:   []uint32{8960}, products: []uint32{1360, 1380},
	}},
	{"Xe-LP", identity{
		aliases: "xelp gen12 gen12lp tgl tgllp rkl adl rpl dg1 12p1",
		devices: `iris xe|uhd graphics 7|\[0x(9a|46|a7|4c8|490)`,
		cores:   []uint32{17, 18}, products: []uint32{29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 1210},
	}},
}

// Count is the number of platforms. Their IDs run from 1 to Count.
const Count = len(platforms)

// Platforms lists the platforms, oldest first.
func Platforms() []decode.Platform { return All.Members() }

// Of returns a platform's row. It panics if p is not a platform.
func Of(p decode.Platform) *Platform {
	if !All.Has(p) {
		panic(fmt.Sprintf("xeisa: %d is not a platform", p))
	}
	return &platforms[p-1]
}

// UsualRegisters is how many general registers a thread has unless it asks for more.
const UsualRegisters = 128

// Share is what a thread has beside its general registers.
type Share struct{ Tokens, Accumulators int }

// Given returns the share of a thread that has so many general registers. Half
// as many threads run in large-register mode, and each takes the share of two.
// Xe3 has steps of 32 registers up to 192 before it, all with the usual share.
func (p *Platform) Given(registers int) Share {
	if registers >= p.LargeFrom {
		return Share{p.Tokens, 8}
	}
	return Share{p.UsualTokens, 4}
}

// Decoder returns a platform's decoder.
func Decoder(p decode.Platform) *decode.Decoder { return Of(p).Decoder() }
