package match

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
)

// side is what the matcher knows of one kernel. Its slices are by instruction.
type side struct {
	*form.Outline
	chains  *defuse.Chains
	partner []int32
	isB     bool
	// argumentsMoved is set when the kernels lay their arguments out differently.
	argumentsMoved bool
	prints         []fingerprint
	// ancestry is a digest of a free operation's kind and of all that feeds it.
	ancestry []uint64
	free     []int32
}

func newSide(o *form.Outline) *side {
	s := &side{
		Outline: o, chains: defuse.Of(o.Graph),
		prints: make([]fingerprint, len(o.Code)), ancestry: make([]uint64, len(o.Code)),
	}
	for _, i := range o.Ops {
		s.prints[i] = fingerprintOf(&o.Code[i])
	}
	for _, r := range o.Kernel.Relocations {
		if i, ok := o.IndexAt(r.PC); ok {
			for _, c := range r.Symbol {
				s.prints[i].shape = mix(s.prints[i].shape, uint64(c))
			}
		}
	}
	return s
}

// kind is equal for operations that could stand for each other.
func (s *side) kind(i int32) uint64 {
	print := &s.prints[i]
	return print.shape + uint64(print.zone)*0x9E3779B97F4A7C15
}

// freeOps lists the operations that have no partner yet.
func (s *side) freeOps() []int32 {
	s.free = slices.DeleteFunc(s.free, func(i int32) bool { return s.partner[i] != form.None })
	return s.free
}

// leadsToFree reports whether a link is evidence about an unpaired operation. The
// float mode feeds nearly everything, and so tells nothing.
func (s *side) leadsToFree(link defuse.Link) bool {
	return link.Instr != defuse.Entry && s.partner[link.Instr] == form.None && link.Reader != flow.FloatMode
}

// pairName is a number that a paired operation shares with its partner alone.
func (s *side) pairName(i int32) uint64 {
	if s.isB {
		return uint64(s.partner[i])
	}
	return uint64(i)
}

// edge is a digest of how a link's reader reads its writer.
func (s *side) edge(reader int32, link defuse.Link) uint64 {
	if s.argumentsMoved && s.mayReadArgument(reader, link) {
		link.Shift = 0
	}
	operand := uint64(link.Reader)
	if link.Reader <= flow.Src2 {
		operand = uint64(s.prints[reader].slots[link.Reader]) << 32
	}
	return operand | uint64(link.Writer)<<8 | uint64(uint16(link.Shift))<<16
}

// mayReadArgument reports whether a link reads a scalar that no arithmetic has made.
func (s *side) mayReadArgument(reader int32, link defuse.Link) bool {
	if link.Reader > flow.Src2 || link.Instr != defuse.Entry && s.Facts[link.Instr].Effect != flow.Load {
		return false
	}
	region := s.Code[reader].Src[link.Reader].Region
	return region.Horizontal == 0 && (region.Vertical == 0 || region.Vertical == decode.NoStride)
}

func (s *side) defKey(reader int32, link defuse.Link) uint64 {
	return mix(s.kind(link.Instr), s.edge(reader, link))
}

func (s *side) useKey(writer int32, link defuse.Link) uint64 {
	reader := link.Instr
	link.Instr = writer
	return mix(s.kind(reader), s.edge(reader, link))
}

// operandsKey is a digest of a link's reader and of all that it reads.
func (s *side) operandsKey(_ int32, use defuse.Link) uint64 {
	h := s.kind(use.Instr)
	for _, link := range s.chains.Defs(use.Instr) {
		if link.Instr != defuse.Entry && s.partner[link.Instr] != form.None {
			h += mix(s.pairName(link.Instr), s.edge(use.Instr, link))
		}
	}
	return h
}

// traceAncestry works out the ancestry of each free operation, back to paired operations
// and the kernel's inputs. A definition that comes later in the code, round a
// loop, counts by its kind alone.
func (s *side) traceAncestry() {
	for _, i := range s.freeOps() {
		h := s.kind(i)
		for _, link := range s.chains.Defs(i) {
			var source uint64
			switch def := link.Instr; {
			case link.Reader == flow.FloatMode:
				continue
			case def == defuse.Entry:
			case s.partner[def] != form.None:
				source = s.pairName(def) + 1
			case def < i:
				source = s.ancestry[def]
			default:
				source = s.kind(def)
			}
			h += mix(source, s.edge(i, link))
		}
		s.ancestry[i] = h
	}
}
