package page

import (
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/trial"
)

// sideNames are what the page and its addresses call the two sides.
var sideNames = [2]string{"A", "B"}

// runResult writes what running the pair showed, with the way to where the runs part.
func (m *markup) runResult(p *report.Pair, lines []string, withCode bool) {
	m.write(`<section class="run"><h3>Run</h3><div>`)
	for n, line := range lines {
		if n == 0 && p.Answer() == trial.Differs {
			m.write(`<p class="alarm">%s</p>`, line)
		} else {
			m.write(`<p>%s</p>`, line)
		}
	}
	for n, side := range [...]*report.Side{p.A, p.B} {
		if at := parting(p.Run, n, side); at != nil && withCode {
			m.write(`<button data-place="%s">Go to where %s parts ›</button>`, place(n, side, int32(*at)), sideNames[n])
		}
	}
	m.write(`</div></section>`)
}

// place is the part of an instruction's address that follows the kernel, as assets/script/view.js reads it.
func place(n int, s *report.Side, i int32) string {
	return sideNames[n] + "/" + report.Hex(s.Graph.Code[i].PC)
}

// parting is the instruction at which side n parts from the other, if that is in the kernel's own code.
func parting(r *trial.Result, n int, s *report.Side) *int {
	if r.Difference == nil {
		return nil
	}
	if at := r.Difference.Parting[n]; at != nil && at.Index < len(s.Graph.Code) {
		return &at.Index
	}
	return nil
}

// describeSides gives both kernels of a pair, with what a run showed of their instructions.
func describeSides(p *report.Pair) (sides []sideData) {
	for n, s := range [...]*report.Side{p.A, p.B} {
		d := describeSide(s)
		if p.Run != nil {
			d.Parting = parting(p.Run, n, s)
			// The functions that a kernel calls are counted after its own code.
			if counts := p.Run.Counts[n]; counts != nil && len(counts.Executed) >= len(d.Text) {
				d.Executed = counts.Executed[:len(d.Text)]
			}
		}
		sides = append(sides, d)
	}
	return sides
}
