package report

import (
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/stats"
)

type comparisonJSON struct {
	Verdict  string            `json:"verdict"`
	Steps    []stepJSON        `json:"steps"`
	Failures []failureJSON     `json:"failures"`
	Net      []netJSON         `json:"net,omitzero"`
	Causes   []sharedCauseJSON `json:"causes"`
	Accepted int               `json:"accepted,omitzero"`
	errorsJSON
}

type sharedCauseJSON struct {
	Step int `json:"step"`
	causeJSON
	Kernels []string    `json:"kernels"`
	Details []causeJSON `json:"details"`
}

type causeJSON struct {
	Reason  string   `json:"reason"`
	Count   int      `json:"count"`
	Classes []string `json:"classes,omitzero"`
}

type alarmJSON struct {
	Kind string `json:"kind"`
	Why  string `json:"why"`
}

type mainLoopJSON struct {
	Before uint32     `json:"before"`
	After  uint32     `json:"after"`
	Moved  []moveJSON `json:"moved"`
}

type netJSON struct {
	Kernel   string   `json:"kernel"`
	Verdict  string   `json:"verdict"`
	Added    int      `json:"added"`
	Removed  int      `json:"removed"`
	Modified int      `json:"modified"`
	Classes  []string `json:"classes"`
}

type failureJSON struct {
	Condition string `json:"condition"`
	Kernel    string `json:"kernel"`
	Why       string `json:"why"`
}

type stepJSON struct {
	Before  string `json:"before"`
	After   string `json:"after"`
	Verdict string `json:"verdict"`
}

type pairJSON struct {
	Name      string   `json:"name"`
	Platform  string   `json:"platform"`
	Step      int      `json:"step"`
	Verdict   string   `json:"verdict"`
	Added     int      `json:"added"`
	Removed   int      `json:"removed"`
	Modified  int      `json:"modified"`
	Classes   []string `json:"classes"`
	Numerics  string   `json:"numerics"`
	NewHazard bool     `json:"new_hazard"`
	CutShort  bool     `json:"cut_short"`

	Before      *kernelJSON `json:"before,omitzero"`
	After       *kernelJSON `json:"after,omitzero"`
	Renamed     bool        `json:"renamed,omitzero"`
	Doubt       string      `json:"doubt,omitzero"`
	DuplicateOf *kernelJSON `json:"duplicate_of,omitzero"`

	Run *trialJSON `json:"run,omitzero"`

	Alarms      []alarmJSON       `json:"alarms"`
	Causes      []causeJSON       `json:"causes"`
	MainLoop    *mainLoopJSON     `json:"main_loop,omitzero"`
	Regenerated *regenerationJSON `json:"regenerated,omitzero"`
	// These are of an added kernel.
	Figures      map[string]float64 `json:"figures,omitzero"`
	MissingWaits int                `json:"missing_waits,omitzero"`

	SetAside     setAsideJSON  `json:"set_aside"`
	Moved        []moveJSON    `json:"moved"`
	Changes      []changeJSON  `json:"changes,omitzero"`
	SetAsideRows []noiseJSON   `json:"set_aside_rows,omitzero"`
	Lines        []*lineChange `json:"lines,omitzero"`
}

type setAsideJSON struct {
	Registers  int `json:"registers"`
	Order      int `json:"order"`
	Waits      int `json:"waits"`
	Compaction int `json:"compaction"`
	Spelling   int `json:"spelling"`
	UnreadBits int `json:"unread_bits"`
	Filler     int `json:"filler"`
}

type moveJSON struct {
	Key        string      `json:"key"`
	Basis      stats.Basis `json:"basis"`
	Before     float64     `json:"before"`
	After      float64     `json:"after"`
	LoopBefore *uint32     `json:"loop_before,omitzero"`
	LoopAfter  *uint32     `json:"loop_after,omitzero"`
}

type changeJSON struct {
	Kind    string           `json:"kind"`
	Classes []string         `json:"classes"`
	Reason  string           `json:"reason,omitzero"`
	Cause   string           `json:"cause"`
	Before  *instructionJSON `json:"before,omitzero"`
	After   *instructionJSON `json:"after,omitzero"`
}

type noiseJSON struct {
	Kinds  []string         `json:"kinds"`
	Before *instructionJSON `json:"before,omitzero"`
	After  *instructionJSON `json:"after,omitzero"`
}

// JSON returns the pair's object, or nil if it is unreadable.
func (p *Pair) JSON(l Layout) []byte {
	if p.Err != nil {
		return nil
	}
	k := p.Kernel()
	j := pairJSON{
		Name: k.Name, Platform: k.PlatformName(), Step: p.Step + 1, Verdict: p.Status.String(),
		Added: p.Added, Removed: p.Removed, Modified: p.Modified, Classes: p.Classes.Names(), Numerics: "unproved",
		Before: describeKernel(p.Pair.A), After: describeKernel(p.Pair.B), Renamed: p.Renamed, Doubt: p.Doubt,
		Moved: p.movesJSON(p.Moved), Regenerated: describeRegeneration(p.Regenerated), Run: p.trialJSON(),
	}
	if first := p.DuplicateOf; first != nil {
		j.DuplicateOf = describeKernel(first.Kernel())
	}
	p.addSummary(&j)
	if !l.Brief {
		j.Changes = []changeJSON{}
	}
	if r := p.Diff; r != nil {
		j.Numerics = [...]string{diff.NumericsUnproved: "unproved", diff.NumericsChanged: "changed", diff.NumericsSame: "same"}[r.Numerics]
		j.NewHazard, j.CutShort, j.SetAside = r.NewHazard, r.CutShort, setAsideJSON(r.SetAside)
		if !l.Brief {
			p.addRows(&j, l.Strict)
		}
		if l.ByLine {
			j.Lines = p.byLine()
		}
	}
	return marshal(j)
}

func (p *Pair) movesJSON(moves []stats.Move) []moveJSON {
	all := make([]moveJSON, len(moves))
	for n, m := range moves {
		all[n] = moveJSON{m.Key, m.Basis, m.Before, m.After, p.A.loopJSON(m.LoopA), p.B.loopJSON(m.LoopB)}
	}
	return all
}

func (p *Pair) addSummary(j *pairJSON) {
	j.Alarms, j.Causes = []alarmJSON{}, []causeJSON{}
	for _, alarm := range p.Alarms() {
		j.Alarms = append(j.Alarms, alarmJSON{alarm.String(), concern(&p.Outcome, alarm)})
	}
	for _, c := range p.Causes {
		j.Causes = append(j.Causes, causeJSON{CauseText(c), c.Count, c.Classes.Names()})
	}
	if loops := p.MainLoop; loops != nil {
		j.MainLoop = &mainLoopJSON{p.A.loopPC(loops.A), p.B.loopPC(loops.B), p.movesJSON(loops.Moved(p.Before.Stats, p.After.Stats))}
	}
	if p.Status == compare.Added {
		j.Figures, j.MissingWaits = describeScope(&p.After.Stats.Scope).Figures, len(p.MissingWaits)
	}
}

func describeSharedCauses(step int, outcomes compare.Outcomes) (all []sharedCauseJSON) {
	for _, t := range outcomes.SharedThemes() {
		j := sharedCauseJSON{Step: step + 1, causeJSON: causeJSON{t.Title, t.Count, t.Classes.Names()}, Details: []causeJSON{}}
		for _, n := range t.Kernels {
			j.Kernels = append(j.Kernels, rawTitle(outcomes[n].Pair))
		}
		for _, d := range t.Details {
			if d.Text != "" {
				j.Details = append(j.Details, causeJSON{Reason: d.Text, Count: d.Count})
			}
		}
		all = append(all, j)
	}
	return all
}

func (p *Pair) addRows(j *pairJSON, strict bool) {
	for n, c := range p.Diff.Changes {
		row, kind := diff.Row{A: int32(c.A), B: int32(c.B)}, "kernel"
		if c.A != diff.None || c.B != diff.None {
			kind = fateOfRow(row)
		}
		j.Changes = append(j.Changes, changeJSON{kind, c.Classes.Names(), c.Reason, p.ThemeOf[n], p.A.instructionJSON(row.A), p.B.instructionJSON(row.B)})
	}
	for _, row := range p.Diff.Rows {
		if strict && row.Noise != 0 {
			j.SetAsideRows = append(j.SetAsideRows, noiseJSON{row.Noise.Names(), p.A.instructionJSON(row.A), p.B.instructionJSON(row.B)})
		}
	}
}

// CloseJSON ends a document of what Pair.JSON returned.
func CloseJSON(d *Document, c *compare.Comparison) {
	outcomes := c.Outcomes()
	var errs []error
	for _, o := range outcomes {
		if o.Err != nil {
			errs = append(errs, o.Err)
		}
	}
	j := comparisonJSON{Verdict: outcomes.Verdict().String(), Failures: []failureJSON{}, Causes: []sharedCauseJSON{}, Accepted: c.Accepted, errorsJSON: describeErrors(errs)}
	for _, f := range c.Failures {
		j.Failures = append(j.Failures, failureJSON{f.Condition, rawTitle(f.Outcome.Pair), Why(f)})
	}
	for step, outcomes := range c.Steps {
		j.Steps = append(j.Steps, stepJSON{c.Paths[step], c.Paths[step+1], outcomes.Verdict().String()})
		j.Causes = append(j.Causes, describeSharedCauses(step, outcomes)...)
	}
	for _, o := range c.Net {
		if o != nil {
			j.Net = append(j.Net, netJSON{rawTitle(o.Pair), o.Status.String(), o.Added, o.Removed, o.Modified, o.Classes.Names()})
		}
	}
	closeDocument(d, j)
}
