package compare

import (
	"math"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/shape"
)

// sketch counts the shapes of a kernel's instructions, whatever their order.
// It is a few kilobytes for any real kernel.
type sketch struct {
	features []uint32 // hashes, in ascending order
	counts   []uint16
	total    int
}

// sketchAll sketches each distinct kernel once.
func sketchAll(items []*item) {
	var distinct []*item
	first := map[identity]*item{}
	for _, it := range items {
		if id := identityOf(it); first[id] == nil {
			first[id] = it
			distinct = append(distinct, it)
		}
	}
	parallel.Do(distinct, (*item).makeSketch)
	for _, it := range items {
		it.sketch = first[identityOf(it)].sketch
	}
}

// makeSketch leaves its error for Compare to meet again.
func (it *item) makeSketch() {
	if it.sketch != nil {
		return
	}
	var features []uint32
	if code, err := it.Code(); err == nil {
		features = featuresOfCode(arch.Decoder(it.Platform), code)
	}
	it.sketch = sketchOf(features)
}

// featuresOfCode counts each instruction twice: by its kind, which keeps two builds
// of one kernel close, and with its constants, which keep two problems apart.
func featuresOfCode(decoder *decode.Decoder, code []byte) []uint32 {
	all := make([]uint32, 0, len(code)/8)
	for in := range decoder.Instructions(code) {
		if in.Op != decode.Nop && in.Op != decode.Illegal && in.Op != decode.Sync {
			kind, detail := featuresOf(shape.Of(in))
			all = append(all, kind, detail)
		}
	}
	return all
}

func sketchOf(all []uint32) *sketch {
	slices.Sort(all)
	s := new(sketch)
	for start, end := 0, 0; start < len(all); start = end {
		for end < len(all) && all[end] == all[start] {
			end++
		}
		count := min(end-start, math.MaxUint16)
		s.features, s.counts, s.total = append(s.features, all[start]), append(s.counts, uint16(count)), s.total+count
	}
	s.features, s.counts = slices.Clone(s.features), slices.Clone(s.counts) // drops the spare capacity
	return s
}

// featuresOf hashes a shape, without a seed so that a pairing repeats.
func featuresOf(in decode.Instruction) (kind, detail uint32) {
	h := mix(0, uint64(in.Op)|uint64(in.Math)<<8|uint64(in.Send.Unit)<<16|uint64(in.Dst.Type)<<24|
		uint64(in.Src[0].Type)<<32|uint64(in.ExecSize)<<40|uint64(in.Repeat)<<48)
	kind = uint32(h >> 32)
	h = mix(h, uint64(in.Condition)|uint64(in.Predicate.Control)<<8|uint64(in.Table)<<16|uint64(in.Dst.Region.Horizontal)<<24)
	h = mix(h, uint64(in.Send.Desc.Value)<<32|uint64(in.Send.ExDesc.Value))
	for i := range in.Src {
		src := &in.Src[i]
		h = mix(h, uint64(src.Type)|uint64(src.Modifier)<<8|uint64(src.Region.Vertical)<<16|uint64(src.Region.Horizontal)<<24)
		h = mix(h, src.Imm)
	}
	return kind, uint32(h >> 32)
}

func mix(h, value uint64) uint64 {
	h = (h ^ value) * 0x9e3779b97f4a7c15
	return (h ^ h>>29) * 0xbf58476d1ce4e5b9
}

// likeness is the weighted Jaccard index: 1 for equal counts, 0 for nothing in common.
func (s *sketch) likeness(other *sketch) float64 {
	shared := 0
	for i, j := 0, 0; i < len(s.features) && j < len(other.features); {
		switch x, y := s.features[i], other.features[j]; {
		case x < y:
			i++
		case x > y:
			j++
		default:
			shared += int(min(s.counts[i], other.counts[j]))
			i, j = i+1, j+1
		}
	}
	return float64(shared) / float64(max(s.total+other.total-shared, 1))
}
