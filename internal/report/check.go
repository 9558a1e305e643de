package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
)

// CheckText shows a kernel's missing waits, each with its two instructions.
func (s *Side) CheckText(r *hazard.Report, colour Colour) string {
	var b strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "%s %s\n", colour.paint(bold, plain.Text(s.Kernel.Where()+": "+s.Kernel.Name+":")),
			colour.paint(red, fmt.Sprintf("%v hazard on %s: missing %s", f.Kind, f.Bytes, f.Missing)))
		t := table{columns: []column{{kind: words}, {kind: numbers}, {kind: words}, {kind: words}}, indent: "  "}
		for n, i := range [...]int32{f.Producer, f.Consumer} {
			place := s.Place(i)
			if at, ok := s.Position(i); ok {
				place = strings.TrimPrefix(place+", "+shortPosition(at), ", ")
			}
			t.add(cell{[...]string{"producer", "consumer"}[n], faint}, cell{text: Hex(s.Graph.Code[i].PC)}, cell{text: s.Text(i)}, cell{place, faint})
		}
		b.WriteString(t.text(colour) + "\n")
	}
	return b.String()
}

// WriteCheckText writes what CheckText returned for each kernel, and sums it up.
func WriteCheckText(w *bufio.Writer, texts []string, findings, kernelsWithFindings int) {
	sum := "no missing wait"
	if findings > 0 {
		sum = fmt.Sprintf("%s in %d of them", plain.Count(findings, "missing wait"), kernelsWithFindings)
	}
	fmt.Fprintf(w, "%s%s checked: %s\n", strings.Join(texts, ""), plain.Count(len(texts), "kernel"), sum)
}

type checkJSON struct {
	*kernelJSON
	Findings []findingJSON `json:"findings"`
	CutShort bool          `json:"cut_short"`
}

type findingJSON struct {
	Kind     string           `json:"kind"`
	Bytes    string           `json:"bytes"`
	Missing  string           `json:"missing"`
	Producer *instructionJSON `json:"producer"`
	Consumer *instructionJSON `json:"consumer"`
}

// CheckJSON returns a kernel's object with its missing waits.
func (s *Side) CheckJSON(r *hazard.Report) []byte {
	j := checkJSON{describeKernel(s.Kernel), make([]findingJSON, len(r.Findings)), r.Incomplete}
	for n, f := range r.Findings {
		j.Findings[n] = findingJSON{f.Kind.String(), f.Bytes, f.Missing, s.instructionJSON(f.Producer), s.instructionJSON(f.Consumer)}
	}
	return marshal(j)
}
