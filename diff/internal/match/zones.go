package match

import (
	"slices"

	"github.com/xeisa/xeisa/diff/internal/form"
)

// assignZones divides both kernels into zones, outside which no operation is paired.
// Where the control flow is the same a zone is one block of each. Elsewhere it
// takes in the blocks that have no clear counterpart, and their neighbours.
func (m *matcher) assignZones() {
	ours, theirs := m.a.contents(), m.b.contents()
	if blocks := m.walkBlocks(ours, theirs); blocks != nil {
		for a, b := range blocks {
			m.a.setZone(int32(a), int32(a)+1, int32(a))
			m.b.setZone(b, b+1, int32(a))
		}
		return
	}
	pairs := m.alignBlocks(ours, theirs)
	end := Pair{int32(len(ours)), int32(len(theirs))}
	zone, closed := int32(0), true
	for from, to := range gaps(pairs, end) {
		if from != to && closed {
			zone++
		}
		m.a.setZone(from.A, to.A, zone)
		m.b.setZone(from.B, to.B, zone)
		if to == end {
			break
		}
		if closed = ours[to.A] == theirs[to.B]; closed || from == to {
			zone++
		}
		m.a.setZone(to.A, to.A+1, zone)
		m.b.setZone(to.B, to.B+1, zone)
	}
}

func (s *side) setZone(from, to, zone int32) {
	for _, block := range s.Blocks[from:to] {
		for _, i := range block.Ops {
			s.prints[i].zone = zone
		}
	}
}

// contents gives a digest of each block's shapes, whatever their order.
func (s *side) contents() []uint64 {
	digests := make([]uint64, len(s.Blocks))
	for n, block := range s.Blocks {
		for _, i := range block.Ops {
			digests[n] += s.prints[i].shape
		}
	}
	return digests
}

// walkBlocks follows the edges of both kernels together, and gives B's block for
// each of A's. It returns nil unless they have one control flow, and each block
// either keeps its place or its content.
func (m *matcher) walkBlocks(ours, theirs []uint64) []int32 {
	if len(ours) != len(theirs) {
		return nil
	}
	blocks := slices.Repeat([]int32{form.None}, len(ours))
	taken := make([]bool, len(ours))
	var pending []Pair
	for first := range int32(len(ours)) {
		if blocks[first] == form.None {
			pending = append(pending, Pair{first, first})
		}
		for len(pending) > 0 {
			p := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if blocks[p.A] == p.B {
				continue
			}
			x, y := m.A.Blocks[p.A].Succs, m.B.Blocks[p.B].Succs
			if blocks[p.A] != form.None || taken[p.B] || len(x) != len(y) || p.A != p.B && ours[p.A] != theirs[p.B] {
				return nil
			}
			blocks[p.A], taken[p.B] = p.B, true
			for n := range x {
				pending = append(pending, Pair{x[n], y[n]})
			}
		}
	}
	return blocks
}

// alignBlocks pairs blocks in code order: those with a unique content first, then
// the most alike between them.
func (m *matcher) alignBlocks(ours, theirs []uint64) []Pair {
	m.table.reset(len(ours))
	for n, content := range ours {
		m.table.addA(content, int32(n))
	}
	for n, content := range theirs {
		m.table.addB(content, int32(n))
	}
	var anchors, pairs []Pair
	m.table.eachUnique(func(a, b int32) { anchors = append(anchors, Pair{a, b}) })
	end := Pair{int32(len(ours)), int32(len(theirs))}
	for from, to := range gaps(increasing(anchors), end) {
		x, y := ours[from.A:to.A], theirs[from.B:to.B]
		var within []Pair
		if len(x)*len(y) > maxWeighed || slices.Equal(x, y) {
			within = m.align(x, y)
		} else {
			within = mostAlike(m.a.sketches(from.A, x), m.b.sketches(from.B, y))
		}
		for _, p := range within {
			pairs = append(pairs, Pair{from.A + p.A, from.B + p.B})
		}
		if to != end {
			pairs = append(pairs, to)
		}
	}
	return pairs
}

// maxWeighed bounds the pairs of blocks whose likeness is weighed in one gap.
const maxWeighed = 1 << 14

// sketch counts a block's operations by a few bits of their shape.
type sketch struct {
	content uint64
	counts  [32]uint16
}

func (s *side) sketches(first int32, contents []uint64) []sketch {
	sketches := make([]sketch, len(contents))
	for n, content := range contents {
		sketches[n].content = content
		for _, i := range s.Blocks[int(first)+n].Ops {
			sketches[n].counts[s.looseKind(i)>>59]++
		}
	}
	return sketches
}

func (s *sketch) likeness(other *sketch) int32 {
	var common int32
	for n, count := range s.counts {
		common += int32(min(count, other.counts[n]))
	}
	if s.content == other.content {
		return 3 * common
	}
	return 2 * common
}

// mostAlike returns the rising pairs whose likeness has the greatest sum.
func mostAlike(ours, theirs []sketch) []Pair {
	width := len(theirs) + 1
	best := make([]int32, (len(ours)+1)*width) // for the blocks from a and from b on
	for a := len(ours) - 1; a >= 0; a-- {
		for b := len(theirs) - 1; b >= 0; b-- {
			at := a*width + b
			best[at] = max(best[at+1], best[at+width], best[at+width+1]+ours[a].likeness(&theirs[b]))
		}
	}
	var pairs []Pair
	for a, b := 0, 0; a < len(ours) && b < len(theirs); {
		switch at, likeness := a*width+b, ours[a].likeness(&theirs[b]); {
		case likeness > 0 && best[at] == best[at+width+1]+likeness:
			pairs = append(pairs, Pair{int32(a), int32(b)})
			a, b = a+1, b+1
		case best[at] == best[at+1]:
			b++
		default:
			a++
		}
	}
	return pairs
}
