package trial

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/emulator/terms"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
)

// prove returns nil only if both runs left equal terms in every byte of every buffer.
func (s *scenario) prove(p *pair) error {
	a, b := p.runs[before], p.runs[after]
	if err := cmp.Or(p.obstacle(before), p.obstacle(after)); err != nil {
		return err
	}
	for n, buffer := range s.buffers {
		if !a.usage.stored[n] && !b.usage.stored[n] {
			continue
		}
		for offset := range a.left[n] {
			if !terms.Same(a.terms, b.terms, n, offset, a.left[n][offset], b.left[n][offset]) {
				return fmt.Errorf("byte %d of %s is computed in another way", offset, buffer.name)
			}
		}
	}
	return nil
}

// doubtOfWaits says why hardware may not do what the emulator did, which finishes
// each instruction before the next. Only a difference stands in spite of that.
func (t *trial) doubtOfWaits(s *scenario) error {
	for side, d := range s.dispatches {
		g := flow.Build(d.Linked)
		switch report, open := hazard.Analyze(g), hazard.OpenFences(g); {
		case len(report.Findings) > 0:
			return fmt.Errorf("%s fails check: %v", sideNames[side], report.Findings[0])
		case report.Incomplete:
			return fmt.Errorf("the waits of %s could not all be checked", sideNames[side])
		case len(open) > 0:
			return fmt.Errorf("at %#x, %s has not waited for the message at %#x", g.Code[open[0].At].PC, sideNames[side], g.Code[open[0].Fence].PC)
		}
	}
	if t.static.Classes&diff.ClassHazard != 0 {
		return errors.New("the kernels wait differently, which a run does not show")
	}
	return nil
}
