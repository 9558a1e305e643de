package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
)

// macUnit is how many multiply-accumulates a cost is given for.
const macUnit = 1000

// scopeOfCosts names what two costs are of.
func scopeOfCosts(costs [2]compare.Cost) string {
	name := func(c compare.Cost) string {
		if c.InLoop {
			return "main loop"
		}
		return "whole kernel"
	}
	if costs[0].InLoop == costs[1].InLoop {
		return name(costs[0])
	}
	return name(costs[0]) + " -> " + name(costs[1])
}

// costText compares what the same work takes, and says whether that is for a macUnit or as it stands.
func costText(costs [2]compare.Cost) (parts []string, perMAC bool) {
	a, b := costs[0], costs[1]
	scaleA, scaleB := 1.0, 1.0
	if perMAC = a.MACs > 0 && b.MACs > 0; perMAC {
		scaleA, scaleB = macUnit/a.MACs, macUnit/b.MACs
	}
	add := func(what string, before, after float64) {
		if before+after > 0 {
			parts = append(parts, what+" "+rounded(before*scaleA)+" -> "+rounded(after*scaleB))
		}
	}
	add("instructions", a.Instructions, b.Instructions)
	add("bytes loaded", a.Loaded, b.Loaded)
	add("barriers", a.Barriers, b.Barriers)
	return parts, perMAC
}

// rounded keeps three digits, and all before the point.
func rounded(value float64) string {
	if value >= 100 {
		return number(math.Round(value))
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// strategyLines tells of a kernel that was generated anew.
func strategyLines(g *compare.Regeneration, unfold bool) []string {
	a, b := g.Costs[0], g.Costs[1]
	lines := []string{fmt.Sprintf("generated anew, with another tile or strategy; %.0f%% of the code is kept", 100*g.Kept)}
	if !unfold {
		lines[0] += " (--unfold shows the edits)"
	}
	scope := scopeOfCosts(g.Costs) + ": "
	if a.MACs+b.MACs > 0 {
		scope += "multiply-accumulates " + number(a.MACs) + " -> " + number(b.MACs) + ", "
	}
	parts, perMAC := costText(g.Costs)
	if perMAC {
		parts[0] = fmt.Sprintf("per %d of them: %s", macUnit, parts[0])
	}
	lines = append(lines, scope+"registers used "+number(a.Registers)+" -> "+number(b.Registers), strings.Join(parts, ", "))
	for n, when := range [...]string{"before: ", "after:  "} {
		var shapes []string
		for _, t := range g.Costs[n].Transfers {
			t.Bytes = 0 // which the shape tells
			shapes = append(shapes, strconv.Itoa(t.Count)+" x "+transferText(t.Transfer))
		}
		if unfold && shapes != nil {
			lines = append(lines, when+strings.Join(shapes, ", "))
		} else if shapes != nil {
			lines = append(lines, when+fitting(shapes, figuresWidth))
		}
	}
	return lines
}

type regenerationJSON struct {
	Kept   float64  `json:"kept"`
	Before costJSON `json:"before"`
	After  costJSON `json:"after"`
}

type costJSON struct {
	InLoop       bool           `json:"in_loop"`
	MACs         float64        `json:"macs"`
	Instructions float64        `json:"instructions"`
	Loaded       float64        `json:"loaded"`
	Barriers     float64        `json:"barriers"`
	Registers    float64        `json:"registers_used"`
	Transfers    []transferJSON `json:"transfers"`
}

type transferJSON struct {
	Shape string `json:"shape"`
	Count int    `json:"count"`
}

func describeRegeneration(g *compare.Regeneration) *regenerationJSON {
	if g == nil {
		return nil
	}
	describe := func(c compare.Cost) costJSON {
		j := costJSON{c.InLoop, c.MACs, c.Instructions, c.Loaded, c.Barriers, c.Registers, []transferJSON{}}
		for _, t := range c.Transfers {
			j.Transfers = append(j.Transfers, transferJSON{transferText(t.Transfer), t.Count})
		}
		return j
	}
	return &regenerationJSON{math.Round(100*g.Kept) / 100, describe(g.Costs[0]), describe(g.Costs[1])}
}
