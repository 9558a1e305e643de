package stats

import (
	"math"
	"math/bits"
)

// Basis is where a figure comes from.
type Basis uint8

// The bases.
const (
	Counted   Basis = iota // in the code, exactly
	Metadata               // stated by the kernel's container
	Heuristic              // estimated from the code
)

func (b Basis) String() string { return [...]string{"counted", "metadata", "heuristic"}[b] }

// MarshalText returns the name that String gives.
func (b Basis) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// Definition is what a report needs to show a figure.
type Definition struct {
	Key   string `json:"key"` // never changes
	Label string `json:"label"`
	Unit  string `json:"unit,omitempty"` // empty for a plain count
	Group string `json:"group"`          // a heading; its figures are listed together
	Basis Basis  `json:"basis"`
}

// Figure is one measurement. Means and percentages have one decimal, and the
// other values are whole numbers.
type Figure struct {
	Metric Metric `json:"-"`
	Definition
	Value float64 `json:"value"`
}

// Metrics lists every metric.
func Metrics() []Metric {
	all := make([]Metric, listed)
	for m := range all {
		all[m] = Metric(m)
	}
	return all
}

// Definition describes the metric.
func (m Metric) Definition() Definition { return definitions[m] }

// InLoops reports whether a loop can have the figure.
func (m Metric) InLoops() bool {
	return definitions[m].Basis != Metadata && m != Loops && m != LargeGRF
}

// Lookup returns the metric with the given key.
func Lookup(key string) (Metric, bool) {
	for m := range listed {
		if definitions[m].Key == key {
			return m, true
		}
	}
	return 0, false
}

// Figures lists the figures that s has, those that are zero included.
func (s *Scope) Figures() []Figure {
	figures := make([]Figure, 0, listed)
	for m := range listed {
		if f, ok := s.Figure(m); ok {
			figures = append(figures, f)
		}
	}
	return figures
}

// Value returns a figure's value, or 0 if s does not have it.
func (s *Scope) Value(m Metric) float64 {
	f, _ := s.Figure(m)
	return f.Value
}

// Figure returns one figure. A loop has no metadata, raw code states none, and
// there is no mean of nothing.
func (s *Scope) Figure(m Metric) (f Figure, ok bool) {
	f, ok = Figure{m, definitions[m], float64(s.totals[m])}, true
	switch m {
	case DpasDensity:
		f.Value, ok = ratio(100*s.totals[Dpas], s.totals[Instructions])
	case MeanChain:
		f.Value, ok = ratio(s.totals[Dpas], s.totals[Chains])
	case MeanWait:
		f.Value, ok = ratio(s.totals[MeanWait], s.totals[waitedLoads])
	case LongestChain, NearestWait:
		ok = f.Value > 0
	case RegistersUsed:
		f.Value = float64(s.used.count())
	case Loops:
		ok = s.stated != nil
	case LargeGRF:
		if ok = s.stated != nil; ok && s.used.isLarge() {
			f.Value = 1
		}
	default:
		if f.Basis == Metadata {
			return s.metadata(f)
		}
	}
	return f, ok
}

func ratio(sum, n int64) (float64, bool) {
	if n == 0 {
		return 0, false
	}
	return math.Round(float64(10*sum)/float64(n)) / 10, true
}

func (s *Scope) metadata(f Figure) (Figure, bool) {
	r := s.stated
	if r == nil {
		return f, false
	}
	value, ok := 0, r.Known
	switch f.Metric {
	case SpillSize:
		value, ok = r.Spill, r.SpillKnown
	case Registers:
		if value, ok = r.Registers, true; value == 0 {
			value, f.Basis = s.used.fileSize(), Heuristic
		}
	case SIMD:
		value, ok = r.SIMD, r.SIMD > 0
	case SLMSize:
		value = r.SLM
	case ScratchSize:
		value = r.Scratch
	case PrivateSize:
		value = r.Private
	}
	f.Value = float64(value)
	return f, ok
}

// The sizes of the register file.
const smallFile, largeFile = 128, 256

type registerSet [largeFile / 64]uint64

func (r *registerSet) addRun(first, last int) {
	for ; first <= last; first = first | 63 + 1 {
		r[first/64] |= 2<<(min(last, first|63)&63) - 1<<(first&63)
	}
}

func (r *registerSet) count() (n int) {
	for _, word := range r {
		n += bits.OnesCount64(word)
	}
	return n
}

func (r *registerSet) isLarge() bool { return r[2]|r[3] != 0 }

// fileSize is the smallest register file that has all of the set.
func (r *registerSet) fileSize() int {
	if r.isLarge() {
		return largeFile
	}
	return smallFile
}
