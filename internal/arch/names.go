package arch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// Unsupported is the name of hardware whose code cannot be read.
type Unsupported string

func (u Unsupported) Error() string { return "built for " + string(u) + ", which is not supported" }

// UnknownPlatformError is a name that no hardware is known by.
type UnknownPlatformError struct{ Name string }

func (e *UnknownPlatformError) Error() string { return fmt.Sprintf("unknown platform %q", e.Name) }

// PlatformNames lists the names that ParsePlatform takes, the platforms' own first.
func PlatformNames() []string {
	names := All.names()
	for _, p := range platforms {
		names = append(names, strings.Fields(p.aliases)...)
	}
	return names
}

// ParsePlatform is OfName for a name that the user gave, which may also be a PCI device id.
func ParsePlatform(name string) (decode.Platform, error) {
	p, err := OfName(name)
	if id, ok := parseDeviceID(name); ok {
		if p, err = OfDevice(fmt.Sprintf("[%#04x]", id)); p == 0 && err == nil {
			return 0, fmt.Errorf("%s is no PCI device id that is known; name the platform: %s", name, All.List("or"))
		}
	}
	if other, ok := errors.AsType[Unsupported](err); ok {
		return 0, fmt.Errorf("platform %s is %s, which is not supported; only %s can be read", name, string(other), All.List("and"))
	}
	return p, err
}

// parseDeviceID takes an id as ocloc or lspci writes it. Bare digits would not do: a730 is a product.
func parseDeviceID(name string) (id uint64, ok bool) {
	for _, prefix := range [...]string{"0x", "8086:"} {
		if digits, ok := strings.CutPrefix(strings.Trim(strings.ToLower(name), "[]"), prefix); ok {
			id, err := strconv.ParseUint(digits, 16, 16)
			return id, err == nil
		}
	}
	return 0, false
}

// OfName returns the platform with the given name or product name. Letter
// case, blanks, hyphens and underscores do not matter.
func OfName(name string) (decode.Platform, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	want := strings.TrimPrefix(plain(strings.ToLower(name)), "arc")
	isAmong := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(alias string) bool { return plain(alias) == want })
	}
	for _, p := range platforms {
		if want == p.ID.String() || isAmong(p.aliases) {
			return p.ID, nil
		}
	}
	for _, other := range otherHardware {
		if isAmong(other.aliases) {
			return 0, other.name
		}
	}
	return 0, &UnknownPlatformError{name}
}

// OfFamily returns the platform that a container's numbers name, or none when
// both are zero. A container may leave either out.
func OfFamily(product, core uint32) (decode.Platform, error) {
	if product == 0 && core == 0 {
		return 0, nil
	}
	fits := func(id identity) bool {
		return slices.Contains(id.products, product) || slices.Contains(id.cores, core)
	}
	for _, p := range platforms {
		if fits(p.identity) {
			return p.ID, nil
		}
	}
	for _, other := range otherHardware {
		if fits(other.identity) {
			return 0, other.name
		}
	}
	return 0, Unsupported(fmt.Sprintf("unknown hardware (product family %d, core family %d)", product, core))
}

// OfDevice returns the platform of a device as OpenCL or Level Zero names it, or none.
func OfDevice(name string) (decode.Platform, error) {
	name = strings.NewReplacer("(r)", "", "(tm)", "", "®", "", "™", "").Replace(strings.ToLower(name))
	fits := func(id identity) bool { return id.devices != "" && regexp.MustCompile(id.devices).MatchString(name) }
	// Other hardware comes first: Arc B390 is Xe3, though it is named like Battlemage.
	for _, other := range otherHardware {
		if fits(other.identity) {
			return 0, other.name
		}
	}
	for _, p := range platforms {
		if fits(p.identity) {
			return p.ID, nil
		}
	}
	return 0, nil
}
