package match

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// side is what the matcher knows of one kernel. Its slices are by instruction.
type side struct {
	*form.Outline
	chains  *flow.Chains
	partner []int32
	isB     bool
	// steps leaves out those that were paired from the start and have no links.
	steps []int32
	// argumentsMoved is set when the kernels lay their arguments out differently.
	argumentsMoved bool
	prints         []fingerprint
	// ancestry is a digest of a free step's kind and of all that feeds it.
	ancestry []uint64
	free     []int32
	nearFree []nearness // kept for A only
}

func newSide(o *form.Outline, cells *flow.CellSet, partner []int32, recent *recentPrints) *side {
	s := &side{
		Outline: o, chains: flow.DefUseThrough(o.Graph, cells), partner: partner, steps: make([]int32, 0, len(o.Steps)),
		prints: make([]fingerprint, len(o.Code)), ancestry: make([]uint64, len(o.Code)),
	}
	for _, i := range o.Steps {
		if partner[i] == form.None || s.chains.Involves(i) {
			s.steps, s.prints[i] = append(s.steps, i), *recent.of(&o.Code[i])
		}
	}
	s.free = slices.Clone(s.steps)
	for _, r := range o.Kernel.Relocations {
		if i, ok := o.IndexAt(r.PC); ok {
			for _, c := range r.Symbol {
				s.prints[i].shape = mix(s.prints[i].shape, uint64(c))
			}
		}
	}
	return s
}

// kind is equal for steps that could stand for each other.
func (s *side) kind(i int32) uint64 {
	print := &s.prints[i]
	return print.shape + uint64(print.zone)*0x9E3779B97F4A7C15
}

// freeSteps lists the steps that have no partner yet.
func (s *side) freeSteps() []int32 {
	free, n := s.free, 0
	for _, i := range free {
		if s.partner[i] == form.None {
			free[n], n = i, n+1
		}
	}
	s.free = free[:n]
	return s.free
}

// leadsToFree reports whether a link is evidence about an unpaired step. The
// float mode feeds nearly everything, and so tells nothing.
func (s *side) leadsToFree(link flow.Link) bool {
	return link.Instr != flow.Entry && s.partner[link.Instr] == form.None && link.Reader() != flow.FloatMode
}

// A nearness says which of a step's links may lead to a free step.
type nearness uint8

const (
	byFeed nearness = 1 << iota
	byUse
)

// markNearFree finds the steps that have a link to a free one. Most have none, once there are anchors.
func (s *side) markNearFree() {
	clear(s.nearFree)
	for _, i := range s.steps {
		if s.partner[i] != form.None {
			continue
		}
		for _, link := range s.chains.Uses(i) {
			if link.Reader() != flow.FloatMode {
				s.nearFree[link.Instr] |= byFeed
			}
		}
		for _, link := range s.chains.Feeds(i) {
			if link.Instr != flow.Entry && link.Reader() != flow.FloatMode {
				s.nearFree[link.Instr] |= byUse
			}
		}
	}
}

// pairName is a number that a paired step shares with its partner alone.
func (s *side) pairName(i int32) uint64 {
	if s.isB {
		return uint64(s.partner[i])
	}
	return uint64(i)
}

// edge is a digest of how a link's reader reads its writer.
func (s *side) edge(reader int32, link flow.Link) uint64 {
	if s.argumentsMoved && s.mayReadArgument(reader, link) {
		link.Route = link.Unshifted()
	}
	return s.prints[reader].edge(link.Route)
}

func (f *fingerprint) edge(route flow.Route) uint64 {
	if reader := route.Reader(); reader <= flow.Src2 {
		return uint64(f.slots[reader])<<32 | uint64(route.ReadAs(flow.Src0))
	}
	return uint64(route)
}

// mayReadArgument reports whether a link reads a scalar that no arithmetic has made.
func (s *side) mayReadArgument(reader int32, link flow.Link) bool {
	if link.Reader() > flow.Src2 || link.Instr != flow.Entry && s.Facts[link.Instr].Effect != flow.Load {
		return false
	}
	region := s.Code[reader].Src[link.Reader()].Region
	return region.Horizontal == 0 && (region.Vertical == 0 || region.Vertical == decode.NoStride)
}

func (s *side) feedKey(reader int32, link flow.Link) uint64 {
	return mix(s.kind(link.Instr), s.edge(reader, link))
}

func (s *side) useKey(writer int32, link flow.Link) uint64 {
	reader := link.Instr
	link.Instr = writer
	return mix(s.kind(reader), s.edge(reader, link))
}

// operandsKey is a digest of a link's reader and of all that it reads.
func (s *side) operandsKey(_ int32, use flow.Link) uint64 {
	h := s.kind(use.Instr)
	for _, link := range s.chains.Feeds(use.Instr) {
		if link.Instr != flow.Entry && s.partner[link.Instr] != form.None {
			h += mix(s.pairName(link.Instr), s.edge(use.Instr, link))
		}
	}
	return h
}

// traceAncestry works out the ancestry of each free step, back to paired steps
// and the kernel's inputs. A definition that comes later in the code, round a
// loop, counts by its kind alone.
func (s *side) traceAncestry() {
	for _, i := range s.freeSteps() {
		h, print := s.kind(i), &s.prints[i]
		for _, link := range s.chains.Feeds(i) {
			var source uint64
			switch def := link.Instr; {
			case link.Reader() == flow.FloatMode:
				continue
			case def == flow.Entry:
			case s.partner[def] != form.None:
				source = s.pairName(def) + 1
			case def < i:
				source = s.ancestry[def]
			default:
				source = s.kind(def)
			}
			edge := print.edge(link.Route)
			if s.argumentsMoved {
				edge = s.edge(i, link)
			}
			h += mix(source, edge)
		}
		s.ancestry[i] = h
	}
}
