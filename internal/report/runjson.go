package report

import (
	"fmt"

	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
)

type runJSON struct {
	*kernelJSON
	Launch       string           `json:"launch"`
	Global       []int            `json:"global_size"`
	Local        []int            `json:"local_size"`
	Checks       []string         `json:"checks"`
	Findings     []runFindingJSON `json:"findings"`
	Buffers      []agreementJSON  `json:"buffers"`
	Approximated []string         `json:"approximated"`
	Counts       countsJSON       `json:"counts"`
}

type runFindingJSON struct {
	Check string    `json:"check"`
	Text  string    `json:"text"`
	Times int64     `json:"times"`
	At    *siteJSON `json:"at"`
	Cause *siteJSON `json:"cause,omitzero"`
}

type siteJSON struct {
	*instructionJSON
	Item []int `json:"work_item"`
}

type agreementJSON struct {
	Argument  int              `json:"argument"`
	Type      string           `json:"type"`
	Elements  int              `json:"elements"`
	Differing int              `json:"differing"`
	Tolerated int              `json:"tolerated"`
	First     []differenceJSON `json:"first"`
}

// differenceJSON has numbers as text, since JSON has no NaN and few readers keep 64 bits.
type differenceJSON struct {
	Index        int    `json:"index"`
	Got          string `json:"got"`
	Expected     string `json:"expected"`
	GotBits      string `json:"got_bits"`
	ExpectedBits string `json:"expected_bits"`
}

type countsJSON struct {
	Groups       int64          `json:"groups"`
	Threads      int64          `json:"threads"`
	Instructions int64          `json:"instructions"`
	MultiplyAdds int64          `json:"multiply_adds"`
	Global       movedJSON      `json:"global_bytes"`
	Shared       movedJSON      `json:"slm_bytes"`
	Scratch      movedJSON      `json:"scratch_bytes"`
	Loops        []executedJSON `json:"loops"`
	Blocks       []executedJSON `json:"blocks"`
}

type movedJSON struct {
	Loaded int64 `json:"loaded"`
	Stored int64 `json:"stored"`
}

type executedJSON struct {
	PC           uint32 `json:"pc"`
	Times        int64  `json:"times"`
	Instructions int64  `json:"instructions"`
}

// JSON returns the kernel's object with its run.
func (r *Run) JSON() []byte {
	d := r.Dispatch
	j := runJSON{
		kernelJSON: describeKernel(r.Kernel), Launch: r.Launch, Global: d.Global[:d.Dimensions], Local: d.Local[:d.Dimensions], Checks: r.Checks.Names(),
		Findings: []runFindingJSON{}, Buffers: []agreementJSON{}, Approximated: append([]string{}, r.Counts.Approximated...), Counts: r.countsJSON(),
	}
	for _, f := range r.Findings {
		j.Findings = append(j.Findings, runFindingJSON{f.Check.Names()[0], f.Text, f.Times, r.siteJSON(&f.Site), r.siteJSON(f.Cause)})
	}
	for _, a := range r.Agreements {
		first := []differenceJSON{}
		for _, d := range a.First {
			first = append(first, differenceJSON{d.Index, observe.Element(d.Got, a.Type), observe.Element(d.Expected, a.Type), fmt.Sprintf("%#x", d.Got), fmt.Sprintf("%#x", d.Expected)})
		}
		j.Buffers = append(j.Buffers, agreementJSON{a.Argument, launch.TypeName(a.Type), a.Elements, a.Differing, a.Tolerated, first})
	}
	return marshal(j)
}

func (r *Run) siteJSON(at *observe.Site) *siteJSON {
	if at == nil {
		return nil
	}
	return &siteJSON{r.instructionJSON(int32(at.Index)), at.Item[:r.Dispatch.Dimensions]}
}

func (r *Run) countsJSON() countsJSON {
	c := r.Counts
	j := countsJSON{c.Groups, c.Threads, c.Instructions, c.MultiplyAdds, movedJSON(c.Global()), movedJSON(c.Shared()), movedJSON(c.Scratch()), []executedJSON{}, nil}
	for _, l := range r.Profile.Loops {
		j.Loops = append(j.Loops, executedJSON{r.loopPC(l.Loop), l.Iterations, l.Instructions})
	}
	for _, b := range r.Profile.Blocks {
		j.Blocks = append(j.Blocks, executedJSON{r.Graph.Code[b.Start].PC, b.Entered, b.Instructions})
	}
	return j
}
