package proof

import (
	"maps"

	"github.com/xeisa/xeisa/internal/hazard"
)

// sameWaits confirms that both kernels leave the same dependencies unordered,
// which is usually none, and the same fences open.
func (p *proof) sameWaits() Outcome {
	ours, theirs := hazard.AnalyzeBeside(p.A.Graph, p.B.Graph), hazard.AnalyzeBeside(p.B.Graph, p.A.Graph)
	inB, itself := func(a int32) int32 { return p.ToB[a] }, func(b int32) int32 { return b }
	return passIf(!ours.Incomplete && !theirs.Incomplete && maps.Equal(exposures(ours, inB), exposures(theirs, itself)), OtherWaits)
}

type exposure struct {
	early, late     int32
	kind            hazard.Kind
	doubtful, fence bool
}

func exposures(r hazard.Report, name func(int32) int32) map[exposure]bool {
	all := map[exposure]bool{}
	for _, race := range r.Races {
		all[exposure{early: name(race.Producer), late: name(race.Consumer), kind: race.Kind, doubtful: race.Doubtful}] = true
	}
	for _, open := range r.OpenFences {
		all[exposure{early: name(open.Fence), late: name(open.At), fence: true}] = true
	}
	return all
}
