package hazard

// events has a bit for each thing that a step does outside the general
// registers: the tokens that it waits for, then the groups below.
type events uint64

// Where each group starts.
const (
	touchedFiles = 32 + 8*iota // read or written
	writtenFiles
	tokenPipes // its own, if it sets a token; pipes may share a bit
)

const (
	awaitsBarrier events = 1 << 62
	issues        events = 1 << 63 // as every step does
)

func setsTokenIn(p pipe) events { return 1 << (tokenPipes + p%(62-tokenPipes)) }

// summarize sets the fields of s that follow from the others.
func (s *step) summarize() {
	s.result = s.resultInAll()
	s.events = issues | events(s.srcWaits) | events(s.reads|s.writes)<<touchedFiles | events(s.writes)<<writtenFiles
	if s.setsToken {
		s.events |= setsTokenIn(s.pipe)
	}
	if s.barrier {
		s.events |= awaitsBarrier
	}
}

// A watch picks out the steps that may bear on a producer in flight. The
// others are nearly all, and passing them is most of the work of a search.
type watch struct {
	early  *step
	events events
}

// newWatch watches all that a producer reads or writes, and barriers.
func newWatch(early *step) watch {
	if early.steers {
		return watch{early, issues}
	}
	return watch{early, awaitsBarrier | events(early.writes)<<touchedFiles | events(early.reads)<<writtenFiles}
}

func (w watch) sees(late *step) bool {
	return (late.overlaps(w.early.result)|late.result.overlaps(w.early.spans))&(sources|result)|lanes(late.events&w.events) != 0
}

// passInOrder returns the first step from i on that w sees or by which the
// producer has finished, or else the end, with the producer's distance there.
// Inlined among calls, these loops would not keep their state in registers.
//
//go:noinline
func (w watch) passInOrder(steps []*step, i int32, distance uint8) (int32, uint8) {
	for own := w.early.pipe % noPipe; uint(i) < uint(len(steps)); i++ {
		late := steps[i]
		if distance >= late.done[own] || w.sees(late) {
			break
		}
		if late.pipe == own {
			distance++
		}
	}
	return i, distance
}

// passOutOfOrder returns the first step from i on that w sees or that can add
// to the producer's progress, or else the end.
//
//go:noinline
func (w watch) passOutOfOrder(steps []*step, i int32, p progress) int32 {
	early, follower := w.early, setsTokenIn(w.early.pipe)
	if w.events |= events(early.token | p.laterDpas); early.pipe == systolic {
		w.events |= follower
	}
	if p.reached&sourcesRead == 0 {
		w.events |= events(p.readBy)
	} else {
		follower = 0
	}
	for ; uint(i) < uint(len(steps)); i++ {
		if late := steps[i]; w.sees(late) || late.events&follower != 0 && early.meetsAny(late.spans, sources) {
			break
		}
	}
	return i
}
