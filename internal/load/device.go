package load

import (
	"regexp"
	"strings"
	"sync"

	"github.com/xeisa/xeisa/decode"
)

type deviceRule struct {
	pattern  *regexp.Regexp
	platform decode.Platform
	other    unsupported
}

// A driver that has no name for a device shows its PCI id in brackets. Plain
// "Arc Graphics" is both Meteor Lake and Lunar Lake, so it has no rule.
var deviceRules = sync.OnceValue(func() []deviceRule {
	match := regexp.MustCompile
	return []deviceRule{
		{pattern: match(`arc b3\d0|\[0x(b0|fd8)`), other: xe3},
		{pattern: match(`arc (pro )?b\d\d|arc 1\d0v|\[0x(e2|64)`), platform: decode.Xe2},
		{pattern: match(`gpu max|\[0x0b[6d]`), platform: decode.XeHPC},
		{pattern: match(`arc (pro )?(a\d\d|1\d0t)|gpu flex|\[0x(56|4f8|7d)`), platform: decode.XeHPG},
		{pattern: match(`iris xe|uhd graphics 7|\[0x(9a|46|a7|4c8|490)`), other: xeLP},
		{pattern: match(`hd graphics p?[56]\d\d`), other: gen9},
	}
})

// platformOfDevice returns the platform of a device as OpenCL or Level Zero
// names it, or none.
func platformOfDevice(name string) (decode.Platform, error) {
	name = strings.NewReplacer("(r)", "", "(tm)", "", "®", "", "™", "").Replace(strings.ToLower(name))
	for _, rule := range deviceRules() {
		if !rule.pattern.MatchString(name) {
			continue
		}
		if rule.other != "" {
			return 0, rule.other
		}
		return rule.platform, nil
	}
	return 0, nil
}
