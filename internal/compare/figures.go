package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// telling are the figures that tell most about speed, before those that follow from them.
var telling = []stats.Metric{
	stats.SpillSize, stats.Spills, stats.Fills, stats.Registers, stats.SIMD, stats.Instructions, stats.Dpas, stats.Movs, stats.Sends,
	stats.Barriers, stats.SLMSize, stats.ResultWaits, stats.NearestWait, stats.BankConflicts, stats.BundleConflicts,
	stats.MeanChain, stats.GlobalLoaded, stats.GlobalStored, stats.GlobalPrefetched, stats.SourceWaits, stats.RegistersUsed, stats.PeakLive,
}

// ByInterest orders figures, the most telling first.
func ByInterest(a, b stats.Metric) int {
	rank := func(m stats.Metric) int {
		if n := slices.Index(telling, m); n >= 0 {
			return n
		}
		return len(telling)
	}
	return cmp.Compare(rank(a), rank(b))
}

// Scope is the figures that moved in one loop, in the kernel's spills, or in the rest of the kernel.
type Scope struct {
	LoopA, LoopB int32 // as in a stats.Move
	Spills       bool
	Moves        []stats.Move // the most telling first
}

// IsLoop says whether the scope is a loop of either kernel.
func (s Scope) IsLoop() bool { return s.LoopA != stats.NoLoop || s.LoopB != stats.NoLoop }

// Scopes groups the figures that moved. Unless all are wanted, it leaves out
// the estimates that moved by less than they can be trusted.
func (r *Result) Scopes(all bool) []Scope {
	var scopes []Scope
	for _, m := range r.Moved {
		isSpill := m.Metric <= stats.FillBytes
		if !all && m.Basis == stats.Heuristic && !isSpill && math.Abs(m.After-m.Before) < 0.05*m.Before {
			continue
		}
		s := Scope{LoopA: m.LoopA, LoopB: m.LoopB}
		s.Spills = isSpill && !s.IsLoop()
		if n := len(scopes) - 1; n < 0 || scopes[n].LoopA != s.LoopA || scopes[n].LoopB != s.LoopB || scopes[n].Spills != s.Spills {
			scopes = append(scopes, s)
		}
		last := &scopes[len(scopes)-1]
		last.Moves = append(last.Moves, m)
	}
	for _, s := range scopes {
		slices.SortStableFunc(s.Moves, func(a, b stats.Move) int { return ByInterest(a.Metric, b.Metric) })
	}
	return scopes
}

// HeaviestLoops orders a kernel's loops: the innermost first, by their arithmetic and then their size.
func HeaviestLoops(s *stats.Stats) []int32 {
	all := s.Loops
	loops := make([]int32, len(all))
	for n := range loops {
		loops[n] = int32(n)
	}
	weight := func(n int32) float64 {
		if !all[n].Innermost {
			return 0
		}
		return all[n].Value(stats.DpasMACs) + all[n].Value(stats.OtherMACs) + all[n].Value(stats.Instructions)
	}
	slices.SortStableFunc(loops, func(a, b int32) int { return cmp.Compare(weight(b), weight(a)) })
	return loops
}

// FigureKeys lists the names by which users know the figures.
func FigureKeys() []string {
	var keys []string
	for _, m := range stats.Metrics() {
		keys = append(keys, m.Definition().Key)
	}
	return keys
}

func parseFigure(key string) (stats.Metric, error) {
	metric, ok := stats.Lookup(strings.ReplaceAll(key, "-", "_"))
	if !ok {
		return 0, plain.Unknown("figure", key, FigureKeys())
	}
	return metric, nil
}

// Order ranks kernels by figures, the largest first, and then perhaps by name.
type Order struct {
	Metrics []stats.Metric
	byName  bool
}

// ParseOrder reads the keys of --sort. Without any, the heaviest arithmetic comes first.
func ParseOrder(keys []string) (Order, error) {
	if len(keys) == 0 {
		return Order{Metrics: []stats.Metric{stats.DpasMACs, stats.OtherMACs, stats.Instructions}}, nil
	}
	var o Order
	for _, key := range keys {
		if key = strings.ToLower(key); key == "name" || key == "kernel" {
			o.byName = true
			continue
		}
		metric, err := parseFigure(key)
		if err != nil {
			return o, err
		}
		if !o.byName {
			o.Metrics = append(o.Metrics, metric)
		}
	}
	return o, nil
}

// Rank is a kernel's place in an order.
type Rank struct {
	figures []float64
	name    string
}

// Rank returns the place of a kernel.
func (o Order) Rank(name string, s *stats.Stats) (r Rank) {
	for _, m := range o.Metrics {
		r.figures = append(r.figures, s.Value(m))
	}
	if o.byName {
		r.name = name
	}
	return r
}

// Compare is negative if r comes before other.
func (r Rank) Compare(other Rank) int {
	return cmp.Or(slices.Compare(other.figures, r.figures), cmp.Compare(r.name, other.name))
}
