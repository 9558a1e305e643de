package space

import (
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

// Coverage is the set of a space's goals that some words have reached.
type Coverage struct {
	space     *Space
	unreached []uint64 // a bit for each goal
}

// NewCoverage returns the coverage of no words.
func (s *Space) NewCoverage() *Coverage {
	goals := len(s.atlas().goals)
	c := &Coverage{s, make([]uint64, goals/64+1)}
	for i := range c.unreached {
		c.unreached[i] = 1<<min(goals-64*i, 64) - 1
	}
	return c
}

// Add counts a word, if it is decodable.
func (c *Coverage) Add(w decode.Word) {
	in, byKey := c.space.Decoder.DecodeWord(w), c.space.atlas().byKey
	if in.Op == decode.Invalid {
		return
	}
	c.space.reaches(&in, func(k key, _ isa.Field) {
		if g := byKey[k.packed()]; g != nil {
			c.unreached[g.number/64] &^= 1 << (g.number % 64)
		}
	})
}

// Merge counts the words of other too.
func (c *Coverage) Merge(other *Coverage) {
	for i, unreached := range other.unreached {
		c.unreached[i] &= unreached
	}
}

// Missing lists the goals that are still to be reached.
func (c *Coverage) Missing() []*Goal {
	var missing []*Goal
	goals := c.space.atlas().goals
	for i, unreached := range c.unreached {
		for ; unreached != 0; unreached &= unreached - 1 {
			missing = append(missing, goals[64*i+bits.TrailingZeros64(unreached)])
		}
	}
	return missing
}

// Count returns how many goals of a kind have been reached, and how many there are.
func (c *Coverage) Count(kind GoalKind) (reached, all int) {
	all = len(c.space.atlas().byKind[kind])
	reached = all
	for _, g := range c.Missing() {
		if g.kind == kind {
			reached--
		}
	}
	return reached, all
}
