package page

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/stats"
)

// sideData is one kernel.
type sideData struct {
	Path      string `json:"path"`
	Registers int    `json:"registers"`

	// These have a value for each instruction.
	PC   []uint32 `json:"pc"`
	Text []string `json:"text"`
	// Operands has a flow.Role, a start and an end in Text for each register operand.
	Operands [][]int `json:"operands"`
	// Defs has the reader's role, the writer and its role for each definition read.
	Defs [][]int32 `json:"defs"`
	// Accesses has the role, start, size, stride and count of each flow.Access that Defs links.
	Accesses [][]int32 `json:"accesses"`
	Live     []uint16  `json:"live"`
	Executed []int64   `json:"executed,omitzero"` // if the kernel was run

	Parting *int `json:"parting,omitzero"` // the instruction at which the runs part

	Tags    map[int32]string `json:"tags"`    // by instruction
	Regions map[int32]string `json:"regions"` // by their first instruction
	Places  []placeData      `json:"places"`
	Blocks  []blockData      `json:"blocks"`
	Loops   []loopData       `json:"loops"`
	Tables  []run            `json:"tables"` // the blocks that hold each table's jumps
	sourceData
}

// run is the instructions, or blocks, from Start up to End.
type run struct {
	Start int32 `json:"start"`
	End   int32 `json:"end"`
}

// placeData names the code from Start up to the next place.
type placeData struct {
	Start int32  `json:"start"`
	Name  string `json:"name"`
}

type blockData struct {
	run
	Succs []int32 `json:"succs"`
	Loop  int32   `json:"loop"`
}

type loopData struct {
	run
	Name    string `json:"name"`
	Figures string `json:"figures"`
	Depth   int32  `json:"depth"`
}

func describeSide(s *report.Side) sideData {
	g, figures := s.Graph, s.Stats()
	d := sideData{
		Path: plain.Text(s.Kernel.Where()), Registers: int(figures.Value(stats.Registers)), sourceData: describeSource(s),
		PC: []uint32{}, Text: []string{}, Live: append([]uint16{}, figures.Live...), Tags: map[int32]string{}, Regions: map[int32]string{},
		Places: []placeData{}, Blocks: []blockData{}, Loops: []loopData{}, Tables: []run{},
	}
	d.addInstructions(s)
	for _, b := range g.Blocks {
		d.Blocks = append(d.Blocks, blockData{run{b.Start, b.End}, append([]int32{}, b.Succs...), b.Loop})
	}
	for n := range figures.Loops {
		loop := &figures.Loops[n]
		d.Loops = append(d.Loops, loopData{run{loop.First, loop.Last + 1}, s.LoopName(int32(n)), loopFigures(loop), loop.Depth})
	}
	for _, t := range g.Tables {
		// The last entry is the code after the jumps.
		d.Tables = append(d.Tables, run{g.Facts[t.Entries[0]].Block, g.Facts[t.Entries[len(t.Entries)-1]].Block})
	}
	return d
}

func (d *sideData) addInstructions(s *report.Side) {
	g, chains := s.Graph, defuse.Of(s.Graph)
	for i := range int32(len(g.Code)) {
		text := s.Text(i)
		d.PC, d.Text = append(d.PC, g.Code[i].PC), append(d.Text, text)
		d.Operands, d.Defs = append(d.Operands, operandsOf(g, i, text)), append(d.Defs, defsOf(chains, i))
		d.Accesses = append(d.Accesses, accessesOf(g, i))
		if tag := tagOf(s, i); tag != "" {
			d.Tags[i] = tag
		}
		if region := s.Region(i); region != "" && (i == 0 || region != s.Region(i-1)) {
			d.Regions[i] = region
		}
		if i == g.Blocks[g.Facts[i].Block].Start || d.Regions[i] != "" {
			if name := s.Place(i); i == 0 || name != d.Places[len(d.Places)-1].Name {
				d.Places = append(d.Places, placeData{i, name})
			}
		}
	}
}

func tagOf(s *report.Side, i int32) string {
	if s.Graph.Code[i].Op == decode.Invalid {
		return "undecodable"
	}
	return [...]string{stats.SpillStore: "spill", stats.SpillLoad: "fill"}[s.Stats().Spill[i]]
}

// operandsOf finds the operands of instruction i that touch a register in text,
// which is its line of the listing with other blanks.
func operandsOf(g *flow.Graph, i int32, text string) []int {
	var buffer [256]byte
	line, spans := decode.Syntax{}.AppendSpans(buffer[:0], &g.Code[i])
	found := []int{}
	from, to := 0, 0 // the same place in line and in text
	for _, operand := range [...]struct {
		role flow.Role
		decode.Span
	}{
		{flow.PredicateFlag, spans.Predicate}, {flow.ConditionFlag, spans.Condition}, {flow.Dst, spans.Dst},
		{flow.Src0, spans.Src[0]}, {flow.Src1, spans.Src[1]}, {flow.Src2, spans.Src[2]},
		{flow.Descriptor, spans.ExDesc}, {flow.Descriptor, spans.Desc},
	} {
		touches := slices.ContainsFunc(g.Accesses(i), func(a flow.Access) bool { return a.Role == operand.role })
		if !touches || operand.Start == operand.End || operand.role == flow.Descriptor && line[operand.Start] != 'a' {
			continue
		}
		start := skip(text, to, line[from:operand.Start+1]) - 1
		from, to = operand.End, skip(text, start, line[operand.Start:operand.End])
		found = append(found, int(operand.role), start, to)
	}
	return found
}

// skip returns the place in text after passed, which comes next from at on but for blanks.
func skip(text string, at int, passed []byte) int {
	for _, c := range passed {
		if c == ' ' {
			continue
		}
		for at < len(text) && text[at] == ' ' {
			at++
		}
		at++
	}
	return at
}

func defsOf(chains *defuse.Chains, i int32) []int32 {
	var links [][3]int32
	for _, def := range chains.Defs(i) {
		if link := [3]int32{int32(def.Reader), def.Instr, int32(def.Writer)}; !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	flat := make([]int32, 0, 3*len(links))
	for _, link := range links {
		flat = append(flat, link[:]...)
	}
	return flat
}

func accessesOf(g *flow.Graph, i int32) []int32 {
	flat := []int32{}
	for _, a := range g.Accesses(i) {
		if a.Traits&(flow.Anywhere|flow.Hidden) == 0 {
			flat = append(flat, int32(a.Role), int32(a.Start), int32(a.Size), int32(a.Stride), int32(a.Count))
		}
	}
	return flat
}
