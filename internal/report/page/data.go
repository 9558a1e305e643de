package page

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

// kernelData is what assets/script/model.js reads. Where there is a value for
// each instruction or row, it is kept by column, which is smaller.
type kernelData struct {
	Sides []sideData `json:"sides"`
	Rows  *rowsData  `json:"rows,omitzero"` // nil for a listing
}

type rowsData struct {
	At     [2][]int32 `json:"at"`
	Change []int32    `json:"change"` // index in Changes, or diff.None
	Noise  []int      `json:"noise"`  // a bit for each of NoiseNames
	// Marks has, by row, the starts and ends of what differs in each side's text.
	Marks      map[int][2][]int `json:"marks"`
	Changes    []changeData     `json:"changes"`
	NoiseNames []string         `json:"noiseNames"`
	// View is how the rows are shown at first.
	View struct {
		Context  int  `json:"context"`
		Unfolded bool `json:"unfolded"`
		SetAside bool `json:"setAside"`
	} `json:"view"`
}

type changeData struct {
	Reason  string   `json:"reason,omitzero"`
	Classes []string `json:"classes"`
}

// packFrom is the size from which a kernel's data is compressed. Less than that stays readable.
const packFrom = 128 << 10

// data embeds a kernel. Neither form can end its element: encoding/json
// escapes every <, and base64 has none.
func (m *markup) data(k kernelData) {
	if len(k.Sides) == 1 && len(k.Sides[0].Text) == 0 || k.Rows != nil && len(k.Rows.Change) == 0 {
		return
	}
	text, _ := json.Marshal(k) // numbers and strings cannot fail
	if len(text) < packFrom {
		m.write(`<script type="application/json">`)
		m.Write(text)
	} else {
		m.write(`<script type="application/gzip">`)
		encoder := base64.NewEncoder(base64.StdEncoding, m)
		packer, _ := gzip.NewWriterLevel(encoder, gzip.BestSpeed)
		packer.Write(text)
		packer.Close()
		encoder.Close()
	}
	m.write(`</script>`)
}

func describeRows(p *report.Pair, v report.View) *rowsData {
	d := &rowsData{Marks: map[int][2][]int{}, Changes: []changeData{}, NoiseNames: (^diff.Noise(0)).Names()}
	d.View.Context, d.View.Unfolded, d.View.SetAside = v.Context, v.Unfold, v.Strict
	for r, row := range p.Diff.Rows {
		d.At[0], d.At[1] = append(d.At[0], row.A), append(d.At[1], row.B)
		d.Change, d.Noise = append(d.Change, row.Change), append(d.Noise, int(row.Noise))
		if row.A != diff.None && row.B != diff.None && (row.Change != diff.None || row.Noise != 0) {
			inA, inB := p.Marks(row)
			d.Marks[r] = [2][]int{flatten(inA), flatten(inB)}
		}
	}
	for _, c := range p.Diff.Changes {
		d.Changes = append(d.Changes, changeData{plain.Text(c.Reason), c.Classes.Names()})
	}
	return d
}

func flatten(spans []report.Span) []int {
	flat := make([]int, 0, 2*len(spans))
	for _, s := range spans {
		flat = append(flat, s.Start, s.End)
	}
	return flat
}
