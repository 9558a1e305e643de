package compare

import "github.com/xeisa/xeisa/internal/catalog"

// Series is a base and its patches, each compared with the one before.
type Series struct {
	// Steps has, for each patch, the pairs of Match for it and the input before it.
	Steps [][]*Pair
	// Tracks follow each kernel through the steps, in order of first appearance.
	Tracks []Track
}

// Track is one kernel's pair at each step, or nil where it is on neither side.
type Track []*Pair

// Kernel returns the kernel as it was last seen.
func (t Track) Kernel() *catalog.Kernel {
	var last *catalog.Kernel
	for _, p := range t {
		if p != nil {
			last = p.Kernel()
		}
	}
	return last
}

// MatchSeries pairs each input's kernels with those of the next.
func MatchSeries(inputs []*catalog.Input) *Series {
	s := new(Series)
	open := map[*catalog.Kernel]Track{} // by the kernel that a track has reached
	for step := range len(inputs) - 1 {
		pairs := Match(inputs[step], inputs[step+1])
		s.Steps = append(s.Steps, pairs)
		next := map[*catalog.Kernel]Track{}
		for _, p := range pairs {
			track := open[p.A]
			if track == nil || track[step] != nil {
				track = make(Track, len(inputs)-1)
				s.Tracks = append(s.Tracks, track)
			}
			track[step] = p
			if p.B != nil {
				next[p.B] = track
			}
		}
		open = next
	}
	return s
}
