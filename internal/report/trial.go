package report

import (
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/trial"
)

func answerText(r *trial.Result) string {
	if r.Answer == trial.Differs && r.Difference.RoundingOnly {
		return "differs by rounding"
	}
	return r.Answer.String()
}

func runHeadline(r *trial.Result) string { return answerText(r) + ": " + r.Reason() }

func runCell(r *trial.Result) cell {
	if r == nil {
		return cell{}
	}
	return cell{answerText(r), [...]style{trial.Proved: green, trial.Same: green, trial.Unknown: yellow, trial.Differs: red}[r.Answer]}
}

func runTally(outcomes compare.Outcomes) string {
	var all []tally
	for _, answer := range [...]trial.Answer{trial.Differs, trial.Unknown, trial.Same, trial.Proved} {
		all = append(all, tally{outcomes.Answering(answer), answer.String()})
	}
	if text := tallies(all...); text != "" {
		return "results by running: " + text
	}
	return ""
}

// runLines tells what running the pair showed, if it was run.
func (p *Pair) runLines(unfold bool) []string {
	r := p.Run
	if r == nil {
		return nil
	}
	lines := []string{runHeadline(r)}
	switch d := r.Difference; {
	case r.Answer == trial.Differs:
		lines = []string{
			fmt.Sprintf("%s: %v; %s in all", answerText(r), d, plain.Count(d.Differing, "element")),
			"for " + r.Tried(),
		}
		lines = append(lines, p.differenceLines()...)
	case r.Answer == trial.Same:
		lines = append(lines, "not proved: "+r.Why)
		fallthrough
	case r.Answer == trial.Proved && r.Changed > 0:
		lines = append(lines, p.coverageLine(unfold))
		if r.Skipped > 0 {
			lines[len(lines)-1] += fmt.Sprintf("; a run skips %d more, which load local ids", r.Skipped)
		}
	}
	var moved []string
	for _, m := range executedMoves(r) {
		moved = append(moved, fmt.Sprintf("%s %d -> %d", m.label, m.Before, m.After))
	}
	if len(moved) > 0 {
		lines = append(lines, "executed: "+strings.Join(moved, ", "))
	}
	return lines
}

func (p *Pair) differenceLines() (lines []string) {
	r := p.Run
	if r.Why != "" {
		lines = append(lines, r.Why)
	}
	for n, side := range [...]*Side{p.A, p.B} {
		if at := r.Difference.Parting[n]; at != nil {
			lines = append(lines, fmt.Sprintf("%s %s", [...]string{"parts at -", "and at   +"}[n], side.partingText(at)))
		}
	}
	if r.Witness != "" {
		lines = append(lines, "witness saved in "+r.Witness)
	}
	return lines
}

func (s *Side) partingText(at *trial.Parting) string {
	if at.Index >= len(s.Graph.Code) {
		return "a function that it calls"
	}
	i := int32(at.Index)
	text := Hex(s.Graph.Code[i].PC) + " " + plain.Squeezed(withoutAnnotations(s.Text(i)))
	if at.Type != decode.TypeNone {
		text += " = " + observe.Element(at.Value, at.Type)
	}
	if position, ok := s.Position(i); ok {
		text += ", " + shortPosition(position)
		if line, ok := s.SourceText(position); ok {
			text += ": " + clipped(plain.Line(strings.TrimSpace(line)), labelWidth)
		}
	}
	return text
}

func withoutAnnotations(text string) string {
	text, _, _ = strings.Cut(text, "//")
	text, _, _ = strings.Cut(text, "{")
	return text
}

func (p *Pair) coverageLine(unfold bool) string {
	r := p.Run
	if len(r.Unreached) == 0 {
		return "every changed instruction was reached"
	}
	var places []string
	for _, c := range r.Unreached {
		if c.B != diff.None {
			places = append(places, "+"+Hex(p.B.Graph.Code[c.B].PC))
		} else {
			places = append(places, "-"+Hex(p.A.Graph.Code[c.A].PC))
		}
	}
	most := 4
	if unfold {
		most = len(places)
	}
	return fmt.Sprintf("%d of %s not reached: %s", len(places), plain.Count(r.Changed, "changed instruction"), abridged(places, most))
}

type executedMove struct {
	Key    string `json:"key"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`

	label string
}

// executedMoves lists the counts that differ between the two runs.
func executedMoves(r *trial.Result) []executedMove {
	moves := []executedMove{}
	a, b := r.Counts[0], r.Counts[1]
	if a == nil {
		return moves
	}
	both := func(t observe.Traffic) int64 { return t.Loaded + t.Stored }
	for _, m := range []executedMove{
		{"instructions", a.Instructions, b.Instructions, "instructions"},
		{"scratch_bytes", both(a.Scratch()), both(b.Scratch()), "spill and private bytes"},
		{"global_bytes_loaded", a.Global().Loaded, b.Global().Loaded, "bytes loaded"},
		{"global_bytes_stored", a.Global().Stored, b.Global().Stored, "bytes stored"},
		{"slm_bytes", both(a.Shared()), both(b.Shared()), "SLM bytes"},
	} {
		if m.Before != m.After {
			moves = append(moves, m)
		}
	}
	return moves
}

type trialJSON struct {
	Result       string `json:"result"`
	Reason       string `json:"reason"`
	RoundingOnly bool   `json:"rounding_only"`
	Remark       string `json:"remark,omitzero"`

	Launch    string            `json:"launch,omitzero"`
	Guessed   bool              `json:"guessed"`
	Launches  int               `json:"launches"`
	Inputs    int               `json:"inputs"`
	Changed   int               `json:"changed"`
	Reached   int               `json:"reached"`
	Skipped   int               `json:"skipped"`
	Unreached []unreachedJSON   `json:"unreached"`
	Executed  []executedMove    `json:"executed"`
	Element   *trialElementJSON `json:"difference,omitzero"`
	Witness   string            `json:"witness,omitzero"`
}

type unreachedJSON struct {
	Before *instructionJSON `json:"before,omitzero"`
	After  *instructionJSON `json:"after,omitzero"`
}

type trialElementJSON struct {
	Argument  int       `json:"argument"`
	Type      string    `json:"type"`
	Index     int       `json:"index"`
	Differing int       `json:"differing"`
	Input     string    `json:"input"`
	Before    valueJSON `json:"before"`
	After     valueJSON `json:"after"`
}

type valueJSON struct {
	Value    string           `json:"value"`
	Bits     string           `json:"bits"`
	PartsAt  *instructionJSON `json:"parts_at,omitzero"`
	WorkItem *[3]int          `json:"work_item,omitzero"`
}

func (p *Pair) trialJSON() *trialJSON {
	r := p.Run
	if r == nil {
		return nil
	}
	j := &trialJSON{
		Result: r.Answer.String(), Reason: r.Reason(), Launch: r.Launch, Guessed: r.Guessed, Launches: r.Launches, Inputs: r.Inputs,
		Changed: r.Changed, Skipped: r.Skipped, Reached: r.Changed - len(r.Unreached), Unreached: []unreachedJSON{}, Executed: executedMoves(r), Witness: r.Witness,
	}
	if r.Answer != trial.Unknown {
		j.Remark = r.Why
	}
	for _, c := range r.Unreached {
		j.Unreached = append(j.Unreached, unreachedJSON{p.A.instructionJSON(c.A), p.B.instructionJSON(c.B)})
	}
	if d := r.Difference; d != nil {
		j.RoundingOnly = d.RoundingOnly
		j.Element = &trialElementJSON{d.Argument, launch.TypeName(d.Type), d.Index, d.Differing, d.Input, p.A.valueJSON(d, 0), p.B.valueJSON(d, 1)}
	}
	return j
}

func (s *Side) valueJSON(d *trial.Difference, side int) valueJSON {
	j := valueJSON{Value: observe.Element(d.Values[side], d.Type), Bits: fmt.Sprintf("%#x", d.Values[side])}
	if at := d.Parting[side]; at != nil && at.Index < len(s.Graph.Code) {
		j.PartsAt, j.WorkItem = s.instructionJSON(int32(at.Index)), &at.Item
	}
	return j
}
