// Package stats counts what a kernel and each of its loops contain. Every
// figure is static: it says what is in the code, not how often that runs.
package stats

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Stats holds the figures of a kernel.
type Stats struct {
	Scope        // the whole kernel
	Loops []Loop // one for each of the graph's Loops, in the same order

	// Live is, for each instruction, how many registers hold a value after it.
	Live []uint16
	// Spill says, for each instruction, whether it is a spill or a fill.
	Spill []Spill

	graph  *flow.Graph
	blocks map[int32]Block // of each 2D block message
}

// Loop holds the figures of one pass through all of a loop's blocks, those of
// its inner loops included.
type Loop struct {
	Scope
	PC          uint32 // of the header
	First, Last int32  // the first and last instruction, in code order
	Depth       int32  // 1 for an outermost loop
	Innermost   bool   // there is no loop inside it
}

// Scope is the figures of a kernel or a loop.
type Scope struct {
	totals  [metrics]int64
	opcodes [operations]int32
	used    registerSet
	stated  *decode.Resources // nil for a loop
}

const operations = int(decode.Xor) + 1

// Of returns the figures of g.
func Of(g *flow.Graph) *Stats {
	s := &Stats{graph: g, Loops: make([]Loop, len(g.Loops)), Spill: make([]Spill, len(g.Code)), blocks: map[int32]Block{}}
	s.stated = &g.Kernel.Resources
	s.placeLoops()
	s.Live = liveRegisters(g, s.count())
	s.findPeaks()
	for n := len(s.Loops) - 1; n >= 0; n-- {
		s.scope(g.Loops[n].Parent).add(&s.Loops[n].Scope)
	}
	s.totals[Loops] = int64(len(s.Loops))
	return s
}

func (s *Stats) placeLoops() {
	g := s.graph
	for n, loop := range g.Loops {
		s.Loops[n] = Loop{
			PC: g.Code[g.Blocks[loop.Header].Start].PC, Depth: loop.Depth, Innermost: true,
			First: g.Blocks[loop.First].Start, Last: g.Blocks[loop.Last].End - 1,
		}
		if loop.Parent >= 0 {
			s.Loops[loop.Parent].Innermost = false
		}
	}
}

func (s *Stats) findPeaks() {
	for _, block := range s.graph.Blocks {
		var peak uint16
		for i := block.Start; i < block.End; i++ {
			if s.Live[i] > peak && !s.graph.Facts[i].Filler {
				peak = s.Live[i]
			}
		}
		s.scope(block.Loop).raise(PeakLive, int64(peak))
	}
}

// scope returns a loop's figures, or the kernel's for -1.
func (s *Stats) scope(loop int32) *Scope {
	if loop < 0 {
		return &s.Scope
	}
	return &s.Loops[loop].Scope
}

// loopOf returns the innermost loop around instruction i, or -1.
func (s *Stats) loopOf(i int32) int32 { return s.graph.Blocks[s.graph.Facts[i].Block].Loop }

// add takes in the figures of a loop inside s.
func (s *Scope) add(inner *Scope) {
	for m, value := range inner.totals {
		switch m := Metric(m); m {
		case PeakLive, LongestChain:
			s.raise(m, value)
		case NearestWait:
			s.lower(m, value)
		default:
			s.totals[m] += value
		}
	}
	for op, n := range inner.opcodes {
		s.opcodes[op] += n
	}
	for n, word := range inner.used {
		s.used[n] |= word
	}
}

func (s *Scope) raise(m Metric, value int64) { s.totals[m] = max(s.totals[m], value) }

// lower keeps the least value above zero, which stands for none.
func (s *Scope) lower(m Metric, value int64) {
	if value > 0 && (s.totals[m] == 0 || value < s.totals[m]) {
		s.totals[m] = value
	}
}

// OpcodeCount is how often an operation occurs.
type OpcodeCount struct {
	Op    decode.Op
	Count int
}

// Opcodes lists the operations that occur, filler included, the commonest first.
func (s *Scope) Opcodes() []OpcodeCount {
	var counts []OpcodeCount
	for op, n := range s.opcodes {
		if n > 0 && decode.Op(op) != decode.Invalid {
			counts = append(counts, OpcodeCount{decode.Op(op), int(n)})
		}
	}
	slices.SortStableFunc(counts, func(a, b OpcodeCount) int { return cmp.Compare(b.Count, a.Count) })
	return counts
}
