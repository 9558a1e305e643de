package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/xe2"
	"github.com/xeisa/xeisa/xehpc"
	"github.com/xeisa/xeisa/xehpg"
)

// platform is all that this package knows of one instruction set.
type platform struct {
	id       decode.Platform
	decoder  func() *decode.Decoder
	aliases  string   // what -p takes beside the platform's own name
	core     uint32   // core family, as containers number it
	products []uint32 // product families, likewise
}

// platforms is the list of platforms, in the order of their values.
var platforms = [...]platform{
	{
		id: decode.XeHPG, decoder: xehpg.Decoder, core: 3079, products: []uint32{1270, 1272, 1273},
		aliases: "dg2 acm alchemist acm-g10 acm-g11 acm-g12 dg2-g10 dg2-g11 dg2-g12 ats-m flex a310 a380 a580 a750 a770 " +
			"xelpg mtl mtl-h mtl-u meteorlake arl arl-h arl-s arl-u arrowlake 12p71 12.71",
	},
	{
		id: decode.XeHPC, decoder: xehpc.Decoder, core: 3080, products: []uint32{1271},
		aliases: "pvc pvc-vg pvcxt pontevecchio max1100 max1550 12p72 12.72",
	},
	{
		id: decode.Xe2, decoder: xe2.Decoder, core: 3081, products: []uint32{1274, 1275},
		aliases: "xe2hpg xe2lpg bmg bmg-g21 bmg-g31 battlemage b570 b580 b50 b60 lnl lnl-m lunarlake 130v 140v 2",
	},
}

// otherHardware is what is recognised only to be refused by name.
var otherHardware = [...]struct {
	name    unsupported
	aliases string
	cores   []uint32
}{
	{"Gen8", "gen8 bdw 8", []uint32{11}},
	{gen9, "gen9 skl kbl cfl 9", []uint32{12}},
	{"Gen11", "gen11 icl icllp ehl 11", []uint32{15, 16}},
	{xeLP, "xelp gen12 gen12lp tgl tgllp rkl adl rpl dg1 12p1", []uint32{17, 18}},
	{"Xe-HP", "xehp 12p5", []uint32{3077}},
	{xe3, "xe3 ptl pantherlake wcl 3", []uint32{7680}},
	{"Xe3P", "xe3p cri", []uint32{8960}},
}

// unsupported is the name of hardware whose code cannot be read.
type unsupported string

const (
	gen9 unsupported = "Gen9"
	xeLP unsupported = "Xe-LP"
	xe3  unsupported = "Xe3"
)

func (u unsupported) Error() string { return "built for " + string(u) + ", which is not supported" }

// Platforms lists the supported platforms, oldest first.
func Platforms() []decode.Platform { return allPlatforms.members() }

// Decoder returns the decoder of one of Platforms.
func Decoder(p decode.Platform) *decode.Decoder { return platforms[p-1].decoder() }

// PlatformNames lists the names that ParsePlatform takes, the platforms' own first.
func PlatformNames() []string {
	var own, aliases []string
	for _, p := range platforms {
		own = append(own, p.id.String())
		aliases = append(aliases, strings.Fields(p.aliases)...)
	}
	return append(own, aliases...)
}

// UnknownPlatformError is a name that no hardware is known by.
type UnknownPlatformError struct{ Name string }

func (e *UnknownPlatformError) Error() string { return fmt.Sprintf("unknown platform %q", e.Name) }

// ParsePlatform returns the platform with the given name or product name.
// Letter case, blanks, hyphens and underscores do not matter.
func ParsePlatform(name string) (decode.Platform, error) {
	p, err := platformNamed(name)
	if other, ok := err.(unsupported); ok {
		return 0, fmt.Errorf("platform %s is %s, which is not supported; only xehpg, xehpc and xe2 can be read", name, string(other))
	}
	return p, err
}

func platformNamed(name string) (decode.Platform, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	want := strings.TrimPrefix(plain(strings.ToLower(name)), "arc")
	isAmong := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(alias string) bool { return plain(alias) == want })
	}
	for _, p := range platforms {
		if want == p.id.String() || isAmong(p.aliases) {
			return p.id, nil
		}
	}
	for _, other := range otherHardware {
		if isAmong(other.aliases) {
			return 0, other.name
		}
	}
	return 0, &UnknownPlatformError{name}
}

// platformOfFamily returns the platform that a container's numbers name, or
// none when both are zero.
func platformOfFamily(product, core uint32) (decode.Platform, error) {
	for _, p := range platforms {
		if slices.Contains(p.products, product) || p.core == core {
			return p.id, nil
		}
	}
	for _, other := range otherHardware {
		if slices.Contains(other.cores, core) {
			return 0, other.name
		}
	}
	const firstXeLP, lastXeLP, dg1 = 29, 40, 1210 // early zebins leave the core family out
	switch {
	case product == 0 && core == 0:
		return 0, nil
	case firstXeLP <= product && product <= lastXeLP || product == dg1:
		return 0, xeLP
	}
	return 0, unsupported(fmt.Sprintf("unknown hardware (product family %d, core family %d)", product, core))
}

// platformSet has bit p for each platform p in it.
type platformSet uint8

const allPlatforms platformSet = 1<<(len(platforms)+1) - 2

func only(p decode.Platform) platformSet { return 1 << p & allPlatforms }

func (s platformSet) has(p decode.Platform) bool { return s&only(p) != 0 }

func (s platformSet) single() bool { return s != 0 && s&(s-1) == 0 }

func (s platformSet) members() []decode.Platform {
	var members []decode.Platform
	for _, p := range platforms {
		if s.has(p.id) {
			members = append(members, p.id)
		}
	}
	return members
}

func (s platformSet) newest() decode.Platform { return slices.Max(s.members()) }

func (s platformSet) String() string {
	var names []string
	for _, p := range s.members() {
		names = append(names, p.String())
	}
	return strings.Join(names, " or ")
}
