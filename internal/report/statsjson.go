package report

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/internal/stats"
)

type statsJSON struct {
	*kernelJSON
	scopeJSON
	Loops   []loopJSON   `json:"loops"`
	Regions []regionJSON `json:"regions,omitzero"`
	Lines   []*lineCount `json:"lines,omitzero"`
}

type scopeJSON struct {
	Opcodes map[string]int         `json:"opcodes"`
	Figures map[string]float64     `json:"figures"`
	Basis   map[string]stats.Basis `json:"basis,omitzero"`
}

type loopJSON struct {
	PC        uint32  `json:"pc"`
	FirstPC   uint32  `json:"first_pc"`
	LastPC    uint32  `json:"last_pc"`
	Parent    *uint32 `json:"parent,omitzero"`
	Depth     int32   `json:"depth"`
	Innermost bool    `json:"innermost"`
	scopeJSON
}

type regionJSON struct {
	Label   string `json:"label"`
	FirstPC uint32 `json:"first_pc"`
	LastPC  uint32 `json:"last_pc"`
}

// lineCount is the code of one source line, of one kind of region, or of neither.
type lineCount struct {
	sourceLine
	Text string `json:"text,omitzero"`
	lineSizes
}

// byLine counts the instructions that are not filler, in order of file and line.
func (s *Side) byLine() []*lineCount {
	var lines []*lineCount
	index := map[sourceLine]*lineCount{}
	for i, spill := range s.Stats().Spill {
		if s.Graph.Facts[i].Filler {
			continue
		}
		at := s.sourceLine(int32(i))
		l := index[at]
		if l == nil {
			l = &lineCount{sourceLine: at}
			if index[at], lines = l, append(lines, l); at.File != "" {
				l.Text, _ = s.SourceText(at.at())
			}
		}
		l.count(spill)
	}
	slices.SortStableFunc(lines, func(a, b *lineCount) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return lines
}

func describeScope(scope *stats.Scope) scopeJSON {
	j := scopeJSON{Opcodes: map[string]int{}, Figures: map[string]float64{}}
	for _, c := range scope.Opcodes() {
		j.Opcodes[c.Op.String()] = c.Count
	}
	for _, f := range scope.Figures() {
		j.Figures[f.Key] = f.Value
	}
	return j
}

// StatsJSON returns a kernel's object with its figures.
func (s *Side) StatsJSON(byLine bool) []byte {
	all, code := s.Stats(), s.Graph.Code
	j := statsJSON{kernelJSON: describeKernel(s.Kernel), scopeJSON: describeScope(&all.Scope), Loops: make([]loopJSON, len(all.Loops))}
	j.Basis = map[string]stats.Basis{}
	for _, f := range all.Figures() {
		j.Basis[f.Key] = f.Basis
	}
	for n, l := range all.Loops {
		j.Loops[n] = loopJSON{l.PC, code[l.First].PC, code[l.Last].PC, s.loopJSON(s.Graph.Loops[n].Parent), l.Depth, l.Innermost, describeScope(&l.Scope)}
	}
	s.findOrigins()
	for _, r := range s.regions {
		j.Regions = append(j.Regions, regionJSON{r.Label, code[r.Start].PC, code[r.End-1].PC})
	}
	if byLine {
		j.Lines = s.byLine()
	}
	return marshal(j)
}
