package flow_test

import (
	"flag"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/oracle"
)

var igaEvery = flag.Int("iga-every", 40, "compare every nth file of the corpus with IGA's dependencies")

// byteSet has a bit for each byte of the general registers.
type byteSet [flow.AccBase / flow.CellSize]uint64

func (s *byteSet) add(start, end int) {
	for at := start; at < end && at < int(flow.AccBase); at++ {
		s[at/flow.CellSize] |= 1 << (at % flow.CellSize)
	}
}

func (s *byteSet) within(other *byteSet) bool {
	for cell, mask := range s {
		if mask&^other[cell] != 0 {
			return false
		}
	}
	return true
}

// igaBytes adds the registers of a comment such as "s0:{r4:2}, s1:{r7[0-3,8]}".
func igaBytes(set *byteSet, registers *regexp.Regexp, comment string, size int) {
	for _, match := range registers.FindAllStringSubmatch(comment, -1) {
		register, _ := strconv.Atoi(match[1])
		count, _ := strconv.Atoi(match[2])
		if match[3] == "" {
			set.add(register*size, (register+max(count, 1))*size)
			continue
		}
		for span := range strings.SplitSeq(match[3], ",") {
			from, to, _ := strings.Cut(span, "-")
			first, _ := strconv.Atoi(from)
			last, _ := strconv.Atoi(to)
			set.add(register*size+first, register*size+max(first, last)+1)
		}
	}
}

func isPadding(g *flow.Graph, i int32, a flow.Access) bool {
	return g.Code[i].Op == decode.Send && a.Traits&flow.Conditional != 0
}

// ourBytes returns what instruction i reads and writes of the general registers.
func ourBytes(g *flow.Graph, i int32) (read, written byteSet) {
	for _, a := range g.Accesses(i) {
		if a.Start >= flow.AccBase || a.Traits&flow.Anywhere != 0 || isPadding(g, i, a) {
			continue
		}
		for cell, mask := range a.Cells() {
			if a.IsWrite() {
				written[cell] |= mask
			} else {
				read[cell] |= mask
			}
		}
	}
	return read, written
}

func TestFootprintsAgreeWithIGA(t *testing.T) {
	registers := regexp.MustCompile(`\br(\d+)(?::(\d+))?(?:\[([-,\d]+)\])?`)
	compared := 0
	kerneltest.EachInCorpus(t, *igaEvery, func(path string, k *decode.Kernel) {
		listing, err := igatest.For(t, k.Platform).Disassemble(k.Platform, kerneltest.Bytes(k), oracle.ListOptions{NumericLabels: true, Dependencies: true})
		if err != nil {
			t.Fatal(path, err)
		}
		g, i := flow.Build(k), int32(0)
		var read, written byteSet
		for _, line := range listing.Lines() {
			switch {
			case strings.HasPrefix(line, "// d"):
				igaBytes(&written, registers, line, k.Platform.RegisterSize())
			case strings.HasPrefix(line, "// s"):
				igaBytes(&read, registers, line, k.Platform.RegisterSize())
			default:
				if !agrees(g, i, &read, &written) {
					t.Errorf("%s: %s\nhas %s", path, line, describeFootprint(g, i))
				}
				read, written, i, compared = byteSet{}, byteSet{}, i+1, compared+1
			}
		}
	})
	t.Logf("compared %d instructions", compared)
}

func agrees(g *flow.Graph, i int32, igaRead, igaWritten *byteSet) bool {
	read, written := ourBytes(g, i)
	switch m, op := g.Message(i), g.Code[i].Op; {
	case op == decode.Call || op == decode.Calla || op == decode.Ret:
		return true // IGA counts a dword for each channel
	case op == decode.Dpasw: // IGA counts the other thread's half of src2
		return read.within(igaRead) && written == *igaWritten
	case op != decode.Send:
		return read == *igaRead && written == *igaWritten
	case m.Op == message.OpLoadBlock2D:
		return true // IGA counts one element
	case m.Header || m.Vector == 0 || m.Space == message.SpaceTyped: // IGA counts one plain address
		return written.within(igaWritten)
	}
	return read.within(igaRead) && written.within(igaWritten)
}
