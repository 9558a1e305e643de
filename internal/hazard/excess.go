package hazard

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/flow"
)

// Excesses finds the first register, token and accumulator that a kernel uses
// beyond what its container or listing gives it. The functions in IGC's
// placeholder kernel run on what their callers are given.
func Excesses(g *flow.Graph) []Finding {
	if r := &g.Kernel.Resources; r.Registers > 0 && g.Kernel.Name != container.LibraryName {
		return excesses(g, r.Registers)
	}
	return nil
}

// NeedsLargeGRF reports whether a kernel is given more than the usual registers
// or, as raw code, uses something that comes only with them.
func NeedsLargeGRF(g *flow.Graph) bool {
	if r := &g.Kernel.Resources; r.Registers > 0 {
		return r.Registers > arch.UsualRegisters
	}
	return len(excesses(g, arch.UsualRegisters)) > 0
}

func excesses(g *flow.Graph, registers int) (findings []Finding) {
	given := arch.Of(g.Kernel.Platform).Given(registers)
	if g.Kernel.Platform == decode.XeHPC && IsFromNgen(g) { // whose shipped kernels use them all in either mode
		given.Tokens = arch.Of(decode.XeHPC).Tokens
	}
	files := []struct {
		name, prefix string
		given        int
		needed       func(g *flow.Graph, i int32) int
	}{
		{"registers", "r", registers, func(g *flow.Graph, i int32) int { return registersNeeded(g, i, flow.GRFBase, flow.AccBase) }},
		{"accumulators", "acc", given.Accumulators, func(g *flow.Graph, i int32) int { return registersNeeded(g, i, flow.AccBase, flow.UpperBase) }},
		{"tokens", "$", given.Tokens, tokensNeeded},
	}
	for _, file := range files {
		for i := range int32(len(g.Code)) {
			if needed, pc := file.needed(g, i), g.Code[i].PC; needed > file.given {
				findings = append(findings, Finding{
					Race: Race{Kind: Excess, Producer: i, Consumer: i}, ProducerPC: pc, ConsumerPC: pc,
					Bytes: fmt.Sprint(file.prefix, needed-1), Missing: fmt.Sprintf("%s beyond the %d that the kernel is given", file.name, file.given),
				})
				break
			}
		}
	}
	return findings
}

// registersNeeded is how many registers of one file instruction i needs there to be.
func registersNeeded(g *flow.Graph, i int32, base, end flow.Address) (needed int) {
	size := g.Kernel.Platform.RegisterSize()
	for _, a := range g.Accesses(i) {
		if a.Start >= base && a.Start < end && a.IsNamed() {
			needed = max(needed, (a.End()-int(base)+size-1)/size)
		}
	}
	return needed
}

// tokensNeeded leaves out the lists of sync, in which generators set spare bits.
func tokensNeeded(g *flow.Graph, i int32) int {
	if in := &g.Code[i]; in.SWSB.Mode != decode.TokenNone {
		return int(in.SWSB.Token) + 1
	}
	return 0
}
