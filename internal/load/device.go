package load

import (
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// deviceRules lists parts of devices' names, in which # is any digit. A driver
// that has no name for a device shows its PCI id in brackets. Plain "Arc
// Graphics" is both Meteor Lake and Lunar Lake, so it has no rule.
var deviceRules = [...]struct {
	parts    string
	platform decode.Platform
	other    unsupported
}{
	{parts: "arc b3#0|[0xb0|[0xfd8", other: xe3},
	{parts: "arc b##|arc pro b##|arc 1#0v|[0xe2|[0x64", platform: decode.Xe2},
	{parts: "gpu max|[0x0b6|[0x0bd", platform: decode.XeHPC},
	{parts: "arc a##|arc pro a##|arc 1#0t|arc pro 1#0t|gpu flex|[0x56|[0x4f8|[0x7d", platform: decode.XeHPG},
	{parts: "iris xe|uhd graphics 7|[0x9a|[0x46|[0xa7|[0x4c8|[0x490", other: xeLP},
	{parts: "hd graphics 5##|hd graphics 6##|hd graphics p5##|hd graphics p6##", other: gen9},
}

// platformOfDevice returns the platform of a device as OpenCL or Level Zero
// names it, or none.
func platformOfDevice(name string) (decode.Platform, error) {
	name = strings.ToLower(name)
	for _, mark := range [...]string{"(r)", "(tm)", "®", "™"} {
		name = strings.ReplaceAll(name, mark, "")
	}
	for _, rule := range deviceRules {
		for part := range strings.SplitSeq(rule.parts, "|") {
			switch {
			case !hasPart(name, part):
			case rule.other != "":
				return 0, rule.other
			default:
				return rule.platform, nil
			}
		}
	}
	return 0, nil
}

func hasPart(name, part string) bool {
	for ; len(name) >= len(part); name = name[1:] {
		n := 0
		for n < len(part) && (part[n] != '#' && name[n] == part[n] || part[n] == '#' && leadingDigits(name[n:]) > 0) {
			n++
		}
		if n == len(part) {
			return true
		}
	}
	return false
}
