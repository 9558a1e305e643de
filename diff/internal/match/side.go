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
	// argumentsMoved is set when the kernels lay their arguments out differently.
	argumentsMoved bool
	prints         []fingerprint
	// ancestry is a digest of a free step's kind and of all that feeds it.
	ancestry []uint64
	free     []int32
}

// fingerprint is a digest of a shape that commuting its sources does not alter.
type fingerprint struct {
	shape uint64
	slots [3]uint32 // of each source; sources that commute and look alike share one
	zone  int32
}

func newSide(o *form.Outline, partner []int32, isB bool) *side {
	s := &side{
		Outline: o, chains: flow.DefUse(o.Graph), partner: partner, isB: isB,
		prints: make([]fingerprint, len(o.Code)), ancestry: make([]uint64, len(o.Code)), free: slices.Clone(o.Steps),
	}
	for _, i := range o.Steps {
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

func fingerprintOf(in *decode.Instruction) fingerprint {
	s := form.Shape(in)
	if flow.IsCopy(in) && in.Src[0].Kind != decode.Immediate {
		// Compilers choose a copy's type to balance the pipes.
		s.Dst.Type = decode.Type(in.Dst.Type.Bits())
		s.Src[0].Type = s.Dst.Type
	}
	h := mix(pack(uint8(s.Op), uint8(s.Math), uint8(s.Sync), s.Table, s.Depth, s.Repeat, s.ExecSize, s.FirstChannel), operandDigest(&s.Dst))
	h = mix(h, uint64(s.Options)|uint64(s.Predicate.Control)<<16|uint64(s.Condition)<<24|uint64(s.Send.Unit)<<32|uint64(uint8(s.Send.Src1Len))<<40)
	h = mix(h, uint64(s.Send.Desc.Value)<<32|uint64(s.Send.ExDesc.Value^s.Send.ExOffset)^s.Raw[0]^s.Raw[1])
	if s.Predicate.Invert {
		h++
	}
	var print fingerprint
	first, end := form.Commuting(in)
	for src := range s.Src {
		place := src
		if src >= first && src < end {
			place = first
		}
		slot := mix(uint64(place), operandDigest(&s.Src[src]))
		print.slots[src] = uint32(slot)
		h += slot
	}
	print.shape = h
	return print
}

func operandDigest(o *decode.Operand) uint64 {
	return mix(o.Imm+uint64(o.Reg)<<48+uint64(o.Offset)<<56,
		pack(uint8(o.Kind), uint8(o.File), uint8(o.Type), uint8(o.Modifier), o.Region.Vertical, o.Region.Width, o.Region.Horizontal, uint8(o.Macro)))
}

func pack(a, b, c, d, e, f, g, h uint8) uint64 {
	return uint64(a) | uint64(b)<<8 | uint64(c)<<16 | uint64(d)<<24 | uint64(e)<<32 | uint64(f)<<40 | uint64(g)<<48 | uint64(h)<<56
}

// mix combines two numbers into a digest. It has no seed, so that results repeat.
func mix(a, b uint64) uint64 {
	h := (a ^ a>>29 + 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15
	h = (h ^ h>>32 ^ b) * 0xD6E8FEB86659FD93
	return h ^ h>>32
}

// kind is equal for steps that could stand for each other.
func (s *side) kind(i int32) uint64 { return mix(s.prints[i].shape, uint64(s.prints[i].zone)) }

// freeSteps lists the steps that have no partner yet.
func (s *side) freeSteps() []int32 {
	s.free = slices.DeleteFunc(s.free, func(i int32) bool { return s.partner[i] != form.None })
	return s.free
}

// leadsToFree reports whether a link is evidence about an unpaired step. The
// float mode feeds nearly everything, and so tells nothing.
func (s *side) leadsToFree(link flow.Link) bool {
	return link.Instr != flow.Entry && s.partner[link.Instr] == form.None && link.Reader != flow.FloatMode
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
		link.Shift = 0
	}
	slot := uint64(link.Reader)
	if link.Reader <= flow.Src2 {
		slot = uint64(s.prints[reader].slots[link.Reader])
	}
	return slot<<32 | uint64(uint16(link.Shift))<<8 | uint64(link.Wrote)
}

// mayReadArgument reports whether a link reads a scalar that no arithmetic has made.
func (s *side) mayReadArgument(reader int32, link flow.Link) bool {
	if link.Reader > flow.Src2 || link.Instr != flow.Entry && s.Facts[link.Instr].Effect != flow.Load {
		return false
	}
	region := s.Code[reader].Src[link.Reader].Region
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
		h := s.kind(i)
		for _, link := range s.chains.Feeds(i) {
			var source uint64
			switch def := link.Instr; {
			case link.Reader == flow.FloatMode:
				continue
			case def == flow.Entry:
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
