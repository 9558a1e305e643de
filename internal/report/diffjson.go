package report

import (
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/stats"
)

type comparisonJSON struct {
	Verdict  string     `json:"verdict"`
	Steps    []stepJSON `json:"steps"`
	Failures []Failure  `json:"failures"`
	errorsJSON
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

	SetAside     setAsideJSON `json:"set_aside"`
	Moved        []moveJSON   `json:"moved"`
	Changes      []changeJSON `json:"changes,omitzero"`
	SetAsideRows []noiseJSON  `json:"set_aside_rows,omitzero"`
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
	Before  *instructionJSON `json:"before,omitzero"`
	After   *instructionJSON `json:"after,omitzero"`
}

type noiseJSON struct {
	Kinds  []string         `json:"kinds"`
	Before *instructionJSON `json:"before,omitzero"`
	After  *instructionJSON `json:"after,omitzero"`
}

// JSON returns the pair's object, or nil if it is unreadable. Steps count from 0.
func (p *Pair) JSON(step int, l Layout) []byte {
	if p.Err != nil {
		return nil
	}
	k := p.Pairing.Kernel()
	j := pairJSON{
		Name: k.Name, Platform: k.PlatformName(), Step: step + 1, Verdict: p.Status.String(),
		Added: p.Added, Removed: p.Removed, Modified: p.Modified, Classes: p.Classes.Names(), Numerics: "unproved",
		Before: describeKernel(p.Pairing.A), After: describeKernel(p.Pairing.B), Renamed: p.Pairing.Renamed, Doubt: p.Pairing.Doubt,
		Moved: make([]moveJSON, len(p.Moved)),
	}
	if first := p.Pairing.DuplicateOf; first != nil {
		j.DuplicateOf = describeKernel(first.Kernel())
	}
	for n, m := range p.Moved {
		j.Moved[n] = moveJSON{m.Key, m.Basis, m.Before, m.After, p.A.loopJSON(m.LoopA), p.B.loopJSON(m.LoopB)}
	}
	if !l.Brief {
		j.Changes = []changeJSON{}
	}
	if r := p.Result; r != nil {
		j.Numerics = [...]string{diff.NumericsUnproved: "unproved", diff.NumericsChanged: "changed", diff.NumericsSame: "same"}[r.Numerics]
		j.NewHazard, j.CutShort, j.SetAside = r.NewHazard, r.CutShort, setAsideJSON(r.SetAside)
		if !l.Brief {
			p.addRows(&j, l.Strict)
		}
	}
	return marshal(j)
}

func (p *Pair) addRows(j *pairJSON, strict bool) {
	for _, c := range p.Result.Changes {
		row, kind := diff.Row{A: int32(c.A), B: int32(c.B)}, "kernel"
		if c.A != diff.None || c.B != diff.None {
			kind = kindOfRow(row)
		}
		j.Changes = append(j.Changes, changeJSON{kind, c.Classes.Names(), c.Reason, p.A.instructionJSON(row.A), p.B.instructionJSON(row.B)})
	}
	for _, row := range p.Result.Rows {
		if strict && row.Noise != 0 {
			j.SetAsideRows = append(j.SetAsideRows, noiseJSON{row.Noise.Names(), p.A.instructionJSON(row.A), p.B.instructionJSON(row.B)})
		}
	}
}

// CloseJSON ends a document of what Pair.JSON returned.
func (c *Comparison) CloseJSON(d *Document) {
	entries := c.Entries()
	var errs []error
	for _, e := range entries {
		if e.Err != nil {
			errs = append(errs, e.Err)
		}
	}
	j := comparisonJSON{Verdict: Verdict(entries).String(), Failures: append([]Failure{}, c.Failures...), errorsJSON: describeErrors(errs)}
	for step, entries := range c.Steps {
		j.Steps = append(j.Steps, stepJSON{c.Paths[step], c.Paths[step+1], Verdict(entries).String()})
	}
	closeDocument(d, j)
}
