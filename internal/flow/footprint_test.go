package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func TestFootprints(t *testing.T) {
	kerneltest.Check(t, "testdata/footprints.txt", func(k *decode.Kernel) (lines []string) {
		g := flow.Build(k)
		for i := range int32(len(g.Code)) {
			lines = append(lines, describeFootprint(g, i))
		}
		return lines
	})
}

var (
	roleNames   = [...]string{"src0", "src1", "src2", "predicate", "acc", "descriptor", "pointer", "mode", "dst", "condition", "accdst"}
	effectNames = [...]string{"", "wait", "prefetch", "load", "store", "atomic", "fence", "barrier", "volatile", "branch", "end"}
	spaceNames  = [...]string{"", " global", " slm", " global+slm", " scratch", " global+scratch", " slm+scratch", " all"}
)

func describeFootprint(g *flow.Graph, i int32) string {
	var parts []string
	for _, a := range g.Accesses(i) {
		parts = append(parts, describeAccess(g.Kernel.Platform, a))
	}
	text := strings.Join(parts, ", ")
	if facts := g.Facts[i]; facts.Effect != flow.Pure {
		text = effectNames[facts.Effect] + spaceNames[facts.Spaces] + ": " + text
	}
	return text
}

// describeAccess writes 16 runs, 4 apart, as "x16/4", and lanes of 4 bytes from
// channel 16 on as "lanes 4@16".
func describeAccess(p decode.Platform, a flow.Access) string {
	text := roleNames[a.Role] + " " + flow.Name(p, a.Start, int(a.Size))
	if a.Count > 1 {
		text += fmt.Sprintf(" x%d/%d", a.Count, a.Stride)
	}
	if a.LaneSize != 0 && a.Traits&flow.Masked != 0 {
		text += fmt.Sprintf(" lanes %d@%d", a.LaneSize, a.FirstLane)
	} else if a.Traits&flow.Masked != 0 {
		text += " masked"
	}
	if a.Traits&flow.Conditional != 0 {
		text += " conditional"
	}
	if a.Traits&flow.Possible != 0 {
		text += " possible"
	}
	if a.Traits&flow.Anywhere != 0 {
		text += " anywhere"
	}
	return text
}
