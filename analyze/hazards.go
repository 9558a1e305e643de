package analyze

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
)

// Hazard is a dependency that no scoreboard wait covers.
type Hazard struct {
	// Kind is "RAW", "WAW" or "WAR"; "limit" for a register, token or accumulator
	// that the kernel is not given; or "unchecked" where it could not be checked
	// in full, so that an empty list always means a clean kernel.
	Kind string
	// Consumer may issue while Producer is in flight. Both are byte offsets.
	Producer, Consumer uint32
	Missing            string // the wait, such as "$3.dst" or "I@2"

	text string
}

// String describes the hazard as xeisa check does.
func (h Hazard) String() string { return h.text }

// Hazards returns the waits that k lacks, in code order. docs/hazards.md gives the rules.
func Hazards(k *decode.Kernel) []Hazard {
	var hazards []Hazard
	g := flow.Build(k)
	report := hazard.Analyze(g)
	for _, f := range report.Findings {
		hazards = append(hazards, Hazard{f.Kind.String(), f.ProducerPC, f.ConsumerPC, f.Missing, f.String()})
	}
	for _, opaque := range g.Opaque {
		pc := g.Code[opaque.At].PC
		hazards = append(hazards, Hazard{Kind: "unchecked", Producer: pc, Consumer: pc, text: fmt.Sprintf("unchecked: %#x: %s", pc, opaque.Why)})
	}
	if report.Incomplete {
		hazards = append(hazards, Hazard{Kind: "unchecked", text: "unchecked: the bound on work was reached"})
	}
	return hazards
}
