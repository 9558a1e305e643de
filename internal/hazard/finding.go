package hazard

import (
	"fmt"
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Finding is a missing wait.
type Finding struct {
	Race
	ProducerPC, ConsumerPC uint32
	Bytes                  string   // from the first shared byte to the last
	Path                   []uint32 // where each block starts that a path from the one to the other enters
	Missing                string   // such as "$3.dst" or "I@2"
}

func (f Finding) String() string {
	if f.Kind == Excess {
		return fmt.Sprintf("%v: %#x uses %s, and so %s", f.Kind, f.ConsumerPC, f.Bytes, f.Missing)
	}
	verbs := [...][2]string{RAW: {"reads", "writing"}, WAW: {"writes", "writing"}, WAR: {"writes", "reading"}}[f.Kind]
	return fmt.Sprintf("%v: %#x %s %s while %#x may still be %s it; missing %s",
		f.Kind, f.ConsumerPC, verbs[0], f.Bytes, f.ProducerPC, verbs[1], f.Missing)
}

func describe(g *flow.Graph, race Race, blocks []int32) Finding {
	var path []uint32
	for _, b := range blocks {
		path = append(path, g.Code[g.Blocks[b].Start].PC)
	}
	first, last := race.sharedSpan()
	return Finding{
		Race:       race,
		ProducerPC: g.Code[race.Producer].PC,
		ConsumerPC: g.Code[race.Consumer].PC,
		Bytes:      flow.Name(g.Kernel.Platform, flow.Address(first), last-first+1),
		Path:       path,
		Missing:    WaitText(race.Wait),
	}
}

// WaitText spells a wait for one token or one pipe.
func WaitText(wait decode.SWSB) string {
	switch {
	case wait.Mode == decode.TokenSrc:
		return fmt.Sprintf("$%d.src", wait.Token)
	case wait.Mode == decode.TokenDst:
		return fmt.Sprintf("$%d.dst", wait.Token)
	case wait.Distance > 0:
		return fmt.Sprintf("%c@%d", "FILMS"[wait.Pipe-decode.PipeFloat], wait.Distance)
	}
	return "a token on the producer"
}

// sharedSpan gives the first and last address that the race is for.
func (r Race) sharedSpan() (first, last int) {
	first = -1
	for cell, mask := range r.early.Cells() {
		if mask &= r.late.Mask(cell * flow.CellSize); mask != 0 {
			last = cell*flow.CellSize + bits.Len64(mask) - 1
			if first < 0 {
				first = cell*flow.CellSize + bits.TrailingZeros64(mask)
			}
		}
	}
	if first < 0 { // two byte writes race for the words that they share
		return int(r.late.Start), r.late.End() - 1
	}
	return first, last
}
