package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// Fact is a topic of a summary with its lines, which may hold the user's text.
type Fact struct {
	Topic string
	Lines []string
}

// How much a summary shows unless it is unfolded.
const mostCauses, mostScopes, figuresWidth = 5, 4, 84

// Summary returns what a pair's report opens with.
func (p *Pair) Summary(unfold bool) []Fact {
	var facts []Fact
	add := func(topic string, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			facts = append(facts, Fact{topic, lines})
		}
	}
	if label := p.Pairing.Label(); label != nil {
		add("primitive", label.String())
	}
	add("pairing", p.Remarks()...)
	switch {
	case p.Err != nil:
		add("error", p.Err.Error())
	case p.Result == nil:
		add("figures", outline(cmp.Or(p.B, p.A).Stats()))
	case p.Status == compare.Identical:
		add("set aside", setAside(p.Result.SetAside))
	default:
		add("figures", p.movedLines(unfold)...)
		add("causes", p.causeLines(unfold)...)
		add("numerics", p.Result.Numerics.String())
		add("set aside", setAside(p.Result.SetAside))
		if p.Result.CutShort {
			add("cut short", "a bound on work ended the search; the real difference may be smaller")
		}
	}
	return facts
}

func setAside(s diff.SetAside) string {
	return tallies(
		tally{s.Registers, "in registers"}, tally{s.Order, "in order"}, tally{s.Waits, "in waits"}, tally{s.Compaction, "in compaction"},
		tally{s.Spelling, "in spelling"}, tally{s.UnreadBits, "in unread bits"}, tally{s.Filler, "in filler"})
}

func (p *Pair) causeLines(unfold bool) []string {
	var lines []string
	most := mostCauses + min(countFunc(p.Causes, func(c Cause) bool { return c.wholesale }), mostCauses)
	for n, c := range p.Causes {
		if n == most && len(p.Causes) > n+1 && !unfold {
			rest, classes := 0, diff.Classes(0)
			for _, c := range p.Causes[n:] {
				rest, classes = rest+c.Count, classes|c.Classes
			}
			return append(lines, plain.Count(rest, "other change")+classList(classes))
		}
		lines = append(lines, c.String()+classList(c.Classes))
	}
	return lines
}

// outline gives the main figures of a kernel that has no counterpart.
func outline(s *stats.Stats) string {
	var parts []string
	for _, m := range [...]stats.Metric{stats.SpillSize, stats.Spills, stats.Instructions, stats.Loops, stats.Dpas, stats.RegistersUsed} {
		if f, ok := s.Figure(m); ok && f.Value != 0 {
			parts = append(parts, f.Label+" "+Value(f.Definition, f.Value)+Unit(f.Definition))
		}
	}
	return strings.Join(parts, ", ")
}

// Value shows a heuristic figure with a tilde.
func Value(d stats.Definition, v float64) string {
	if d.Basis == stats.Heuristic && v != 0 {
		return "~" + number(v)
	}
	return number(v)
}

// Unit is what follows a value, where its label does not say what it counts.
func Unit(d stats.Definition) string {
	switch d.Unit {
	case "%":
		return d.Unit
	case "bytes":
		return " " + d.Unit
	}
	return ""
}

// movedLines gives a line to the spills, to each loop and to the kernel.
func (p *Pair) movedLines(unfold bool) []string {
	var lines []string
	hidden := 0
	moves := p.Moved
	if !unfold {
		moves = slices.DeleteFunc(slices.Clone(moves), isSlight)
	}
	for len(moves) > 0 {
		n := 1
		for n < len(moves) && SameScope(moves[0], moves[n]) {
			n++
		}
		if isLoop := moves[0].LoopA != stats.NoLoop || moves[0].LoopB != stats.NoLoop; isLoop && len(lines) >= mostScopes-1 && !unfold {
			hidden++
		} else {
			lines = append(lines, p.scopeLine(moves[:n], unfold))
		}
		moves = moves[n:]
	}
	if hidden > 0 {
		lines = append(lines, "and those of "+plain.Count(hidden, "more loop"))
	}
	switch {
	case len(p.Moved) == 0:
		return []string{"none moved"}
	case len(lines) == 0:
		return []string{"only estimates moved, by under 5%"}
	}
	return lines
}

// isSlight is true of an estimate that moved by less than it can be trusted.
func isSlight(m stats.Move) bool {
	return m.Basis == stats.Heuristic && !isSpill(m) && math.Abs(m.After-m.Before) < 0.05*m.Before
}

func isSpill(m stats.Move) bool { return m.Metric <= stats.FillBytes }

// SameScope says whether two moves are of one loop, both of the spills, or both of the rest of the kernel.
func SameScope(a, b stats.Move) bool {
	return a.LoopA == b.LoopA && a.LoopB == b.LoopB && (a.LoopA != stats.NoLoop || isSpill(a) == isSpill(b))
}

func (p *Pair) scopeLine(moves []stats.Move, unfold bool) string {
	first, scope := moves[0], "kernel: "
	switch {
	case first.LoopA == stats.NoLoop && first.LoopB != stats.NoLoop:
		return p.B.LoopName(first.LoopB) + ": new, " + plain.Count(int(first.After), "instruction")
	case first.LoopB == stats.NoLoop && first.LoopA != stats.NoLoop:
		return p.A.LoopName(first.LoopA) + ": gone, " + plain.Count(int(first.Before), "instruction")
	case first.LoopB != stats.NoLoop:
		scope = p.B.LoopName(first.LoopB) + ": "
	case isSpill(first):
		scope = ""
	}
	moves = slices.Clone(moves)
	slices.SortStableFunc(moves, func(a, b stats.Move) int { return cmp.Compare(Interest(a.Metric), Interest(b.Metric)) })
	parts := make([]string, len(moves))
	for n, m := range moves {
		parts[n] = MoveText(m)
	}
	if unfold {
		return scope + strings.Join(parts, ", ")
	}
	return scope + fitting(parts, figuresWidth)
}

// MoveText is "spill space 0 -> 3072 bytes".
func MoveText(m stats.Move) string {
	return fmt.Sprintf("%s %s -> %s%s", m.Label, Value(m.Definition, m.Before), Value(m.Definition, m.After), Unit(m.Definition))
}

// Interest ranks the figures that tell most about speed before those that follow from them.
func Interest(m stats.Metric) int {
	telling := [...]stats.Metric{
		stats.SpillSize, stats.Spills, stats.Fills, stats.Registers, stats.SIMD, stats.Instructions, stats.Dpas, stats.Movs, stats.Sends,
		stats.Barriers, stats.SLMSize, stats.ResultWaits, stats.NearestWait, stats.BankConflicts, stats.BundleConflicts,
		stats.MeanChain, stats.GlobalLoaded, stats.GlobalStored, stats.GlobalPrefetched, stats.SourceWaits, stats.RegistersUsed, stats.PeakLive,
	}
	if rank := slices.Index(telling[:], m); rank >= 0 {
		return rank
	}
	return len(telling)
}
