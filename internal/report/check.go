package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/internal/advice"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
)

// CheckText shows a kernel's findings, and its first note of each kind.
func (s *Side) CheckText(r *hazard.Report, colour Colour) string {
	var b strings.Builder
	for _, f := range r.Findings {
		headline := fmt.Sprintf("%v hazard on %s: missing %s", f.Kind, f.Bytes, f.Missing)
		if f.Kind == hazard.Excess {
			headline = fmt.Sprintf("uses %s, and so %s", f.Bytes, f.Missing)
		}
		b.WriteString(s.findingText(f, colour.paint(red, headline), colour))
	}
	alike := map[hazard.Doubt]int{}
	for _, f := range r.Notes {
		alike[f.Doubt]++
	}
	for _, f := range r.Notes {
		if n := alike[f.Doubt]; n > 0 {
			headline := fmt.Sprintf("note: %v on %s without %s", f.Kind, f.Bytes, f.Missing)
			if n > 1 {
				headline += fmt.Sprintf(", and %d like it", n-1)
			}
			b.WriteString(s.findingText(f, headline+"\n  "+colour.paint(faint, f.Doubt.String()), colour))
			delete(alike, f.Doubt)
		}
	}
	return b.String()
}

// longestPath is how many blocks of a path are named.
const longestPath = 12

func (s *Side) findingText(f hazard.Finding, headline string, colour Colour) string {
	t := table{columns: []column{{kind: words}, {kind: numbers}, {kind: words}, {kind: words}}, indent: "  "}
	add := func(role string, i int32) {
		t.add(cell{role, faint}, cell{text: Hex(s.Graph.Code[i].PC)}, cell{text: s.Text(i)}, cell{s.whereabouts(i), faint})
	}
	if f.Kind == hazard.Excess {
		add("first at", f.Consumer)
	} else {
		add("producer", f.Producer)
		add("consumer", f.Consumer)
	}
	text := colour.paint(bold, plain.Text(s.Kernel.Where()+": "+s.Kernel.Demangled()+":")) + " " + headline + "\n" + t.text(colour)
	if len(f.Path) > 0 {
		var blocks []string
		for _, pc := range f.Path {
			blocks = append(blocks, Hex(pc))
		}
		text += "  " + colour.paint(faint, "path") + "      through the blocks at " + abridged(blocks, longestPath) + "\n"
	}
	return text + "\n"
}

// whereabouts is the Place of instruction i, and its source line.
func (s *Side) whereabouts(i int32) string {
	if at, ok := s.Position(i); ok {
		return strings.TrimPrefix(s.Place(i)+", "+shortPosition(at), ", ")
	}
	return s.Place(i)
}

// CheckTotals counts what the reports of some kernels hold.
type CheckTotals struct{ Findings, Excesses, KernelsWithFindings, Notes, KernelsWithAdvice int }

// Add counts one more kernel's report.
func (t *CheckTotals) Add(r *hazard.Report) {
	t.Findings, t.KernelsWithFindings, t.Notes = t.Findings+len(r.Findings), t.KernelsWithFindings+min(len(r.Findings), 1), t.Notes+len(r.Notes)
	for _, f := range r.Findings {
		if f.Kind == hazard.Excess {
			t.Excesses++
		}
	}
}

// WriteCheckText writes what CheckText returned for each kernel, and sums it up.
func WriteCheckText(w *bufio.Writer, texts []string, t CheckTotals) {
	sum, noun := "no missing wait", "missing wait"
	if t.Excesses > 0 {
		noun = "finding"
	}
	if t.Findings > 0 {
		sum = fmt.Sprintf("%s in %d of them", plain.Count(t.Findings, noun), t.KernelsWithFindings)
	}
	if t.Notes > 0 {
		sum += "; " + plain.Count(t.Notes, "note")
	}
	if t.KernelsWithAdvice > 0 {
		sum += fmt.Sprintf("; advice for %d", t.KernelsWithAdvice)
	}
	fmt.Fprintf(w, "%s%s checked: %s\n", strings.Join(texts, ""), plain.Count(len(texts), "kernel"), sum)
}

type checkJSON struct {
	*kernelJSON
	Findings []findingJSON `json:"findings"`
	Notes    []findingJSON `json:"notes"`
	CutShort bool          `json:"cut_short"`

	Advice  []adviceJSON       `json:"advice,omitzero"`
	Figures map[string]float64 `json:"figures,omitzero"`
}

type findingJSON struct {
	Kind     string           `json:"kind"`
	Bytes    string           `json:"bytes"`
	Missing  string           `json:"missing"`
	Producer *instructionJSON `json:"producer"`
	Consumer *instructionJSON `json:"consumer"`
	Path     []uint32         `json:"path"`
	Why      string           `json:"why,omitempty"`
}

// CheckJSON returns a kernel's object with its missing waits and, if advising, its advice.
func (s *Side) CheckJSON(r *hazard.Report, advising bool, all []advice.Advice) []byte {
	j := checkJSON{kernelJSON: describeKernel(s.Kernel), Findings: s.findingsJSON(r.Findings), Notes: s.findingsJSON(r.Notes), CutShort: r.Incomplete}
	if advising {
		s.addAdvice(&j, all)
	}
	return marshal(j)
}

func (s *Side) findingsJSON(findings []hazard.Finding) []findingJSON {
	all := make([]findingJSON, len(findings))
	for n, f := range findings {
		all[n] = findingJSON{f.Kind.String(), f.Bytes, f.Missing, s.instructionJSON(f.Producer), s.instructionJSON(f.Consumer), append([]uint32{}, f.Path...), f.Doubt.String()}
	}
	return all
}
