package hazard

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

func (s *search) openFences() []OpenFence {
	for i := range int32(len(s.code)) {
		s.kin++
		switch facts := &s.g.Facts[i]; {
		case facts.Effect == flow.Fence:
			s.trace(i, s.scanFence)
		case facts.Effect == flow.Load && facts.Spaces == flow.SLM:
			s.trace(i, s.scanSharedLoad)
		}
	}
	slices.SortFunc(s.fences, func(a, b OpenFence) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Fence, b.Fence))
	})
	return slices.Compact(s.fences)
}

func (s *search) scanFence(fence, i int32, _ *progress) bool {
	if s.code[i].waits.Results&s.code[fence].token != 0 {
		return false
	}
	switch s.code[i].effect {
	case flow.Load, flow.Store, flow.Atomic, flow.Fence, flow.Barrier, flow.End:
		s.fences, s.work = append(s.fences, OpenFence{fence, i}), s.work-workPerResult
	}
	return true
}

// scanSharedLoad looks for a signal that lets other threads overwrite what a
// load may not have read yet.
func (s *search) scanSharedLoad(load, i int32, _ *progress) bool {
	facts := &s.g.Facts[i]
	if s.code[i].waits.Results&s.code[load].token != 0 || facts.Effect == flow.Fence && facts.Spaces&flow.SLM != 0 {
		return false
	}
	if facts.Effect == flow.Barrier && s.code[i].Sync != decode.SyncBar {
		s.fences, s.work = append(s.fences, OpenFence{load, i}), s.work-workPerResult
	}
	return true
}
