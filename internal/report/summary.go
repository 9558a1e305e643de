package report

import (
	"cmp"
	"fmt"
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
const mostScopes, figuresWidth = 4, 84

// Summary returns what a pair's report opens with.
func (p *Pair) Summary(unfold bool) []Fact {
	var facts []Fact
	add := func(topic string, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			facts = append(facts, Fact{topic, lines})
		}
	}
	if label := p.Label(); label != nil {
		add("primitive", label.String())
	}
	add("pairing", Remarks(p.Pair)...)
	switch {
	case p.Err != nil:
		add("error", p.Err.Error())
	case p.Diff == nil:
		add("figures", outline(cmp.Or(p.B, p.A).Stats().WithoutFiller()))
	case p.Status == compare.Identical:
		add("set aside", setAside(p.Diff.SetAside))
	default:
		add("run", p.runLines(unfold)...)
		if p.Regenerated != nil {
			add("strategy", strategyLines(p.Regenerated, unfold)...)
		}
		add("figures", p.movedLines(unfold)...)
		add("causes", p.causeLines(unfold)...)
		add("numerics", p.Diff.Numerics.String())
		add("set aside", setAside(p.Diff.SetAside))
		if p.Diff.CutShort {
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
	most := compare.MainCauses + min(countFunc(p.Causes, func(c *compare.Cause) bool { return c.OfWholeKernel() }), compare.MainCauses)
	for n, c := range p.Causes {
		if p.Regenerated != nil && !unfold && !c.OfWholeKernel() && c.Classes&diff.ClassHazard == 0 {
			break // those come first
		}
		if n == most && len(p.Causes) > n+1 && !unfold {
			rest, classes := 0, diff.Classes(0)
			for _, c := range p.Causes[n:] {
				rest, classes = rest+c.Count, classes|c.Classes
			}
			return append(lines, plain.Count(rest, "other change")+classList(classes))
		}
		lines = append(lines, CauseLine(c)+classList(c.Classes))
	}
	return lines
}

// outline gives the main figures of a kernel that has no counterpart.
func outline(s *stats.Scope) string {
	return figureList(s, stats.SpillSize, stats.Spills, stats.Instructions, stats.Loops, stats.Dpas, stats.RegistersUsed)
}

// figureList words those of some figures that are not 0.
func figureList(s *stats.Scope, metrics ...stats.Metric) string {
	var parts []string
	for _, m := range metrics {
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
	for _, scope := range p.Scopes(unfold) {
		if scope.IsLoop() && len(lines) >= mostScopes-1 && !unfold {
			hidden++
		} else {
			lines = append(lines, p.scopeLine(scope, unfold))
		}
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

func (p *Pair) scopeLine(s compare.Scope, unfold bool) string {
	first, scope := s.Moves[0], "kernel: "
	switch {
	case first.LoopA == stats.NoLoop && first.LoopB != stats.NoLoop:
		return p.B.LoopName(first.LoopB) + ": new, " + plain.Count(int(first.After), "instruction")
	case first.LoopB == stats.NoLoop && first.LoopA != stats.NoLoop:
		return p.A.LoopName(first.LoopA) + ": gone, " + plain.Count(int(first.Before), "instruction")
	case first.LoopB != stats.NoLoop:
		scope = p.B.LoopName(first.LoopB) + ": "
	case s.Spills:
		scope = ""
	}
	parts := make([]string, len(s.Moves))
	for n, m := range s.Moves {
		parts[n] = moveText(m)
	}
	if unfold {
		return scope + strings.Join(parts, ", ")
	}
	return scope + fitting(parts, figuresWidth)
}

// moveText is "spill space 0 -> 3072 bytes".
func moveText(m stats.Move) string {
	return fmt.Sprintf("%s %s -> %s%s", m.Label, Value(m.Definition, m.Before), Value(m.Definition, m.After), Unit(m.Definition))
}
