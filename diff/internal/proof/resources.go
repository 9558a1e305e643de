package proof

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/hazard"
)

// sameResources confirms that the kernels ask the same of the hardware and the
// driver. A listing may state its registers and nothing else. Of raw code only
// one thing can be told: whether it needs large-register mode.
func (p *proof) sameResources() Outcome {
	a, b := p.A.Kernel, p.B.Kernel
	x, y := a.Resources, b.Resources
	same := a.Platform == b.Platform && slices.EqualFunc(a.Entries, b.Entries, SameRole)
	if BothStateRegisters(&x, &y) {
		same = same && x.Registers == y.Registers
	} else {
		same, x.Registers = same && hazard.NeedsLargeGRF(p.A.Graph) == hazard.NeedsLargeGRF(p.B.Graph), y.Registers
	}
	if x.Format != y.Format {
		x.Format, x.FormatSpecific = y.Format, y.FormatSpecific
	}
	if !x.SpillKnown || !y.SpillKnown {
		x.Spill, x.SpillKnown = y.Spill, y.SpillKnown
	}
	if p.anyCachePolicy {
		isCachePolicy := func(s decode.Setting) bool { return strings.HasSuffix(s.Name, "cache_policy") }
		x.Settings, y.Settings = slices.DeleteFunc(slices.Clone(x.Settings), isCachePolicy), slices.DeleteFunc(slices.Clone(y.Settings), isCachePolicy)
	}
	return passIf(same && (x.Known != y.Known || reflect.DeepEqual(normalized(x), normalized(y))), OtherResources)
}

// BothStateRegisters reports whether two counts of registers can be compared.
func BothStateRegisters(x, y *decode.Resources) bool {
	return (x.Known || x.Registers > 0) && (y.Known || y.Registers > 0)
}

// normalized puts the settings in order of their names, and makes empty lists nil.
func normalized(r decode.Resources) decode.Resources {
	byName := func(a, b decode.Setting) int { return cmp.Compare(a.Name, b.Name) }
	r.Arguments = slices.SortedStableFunc(slices.Values(r.Arguments), byName)
	r.Settings = slices.SortedStableFunc(slices.Values(r.Settings), byName)
	r.FormatSpecific = slices.SortedStableFunc(slices.Values(r.FormatSpecific), byName)
	r.Data = slices.Collect(slices.Values(r.Data))
	return r
}

// SameRole reports whether two entries serve the same. The loader finds them by name.
func SameRole(a, b decode.Entry) bool { return a.Function == b.Function && a.Name == b.Name }

// withinLimits confirms that neither kernel uses what it is not given. What such a register, token or accumulator stands for is not known.
func (p *proof) withinLimits() Outcome {
	return passIf(len(hazard.Excesses(p.A.Graph)) == 0 && len(hazard.Excesses(p.B.Graph)) == 0, BeyondLimits)
}
