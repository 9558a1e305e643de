package hazard

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// The bound on work, in steps taken. Real kernels need a hundredth of it.
const (
	baseWork           = 1 << 22
	workPerInstruction = 1 << 10
	workPerResult      = 1 << 7
)

// arrival is the least progress with which a walk has entered a block.
type arrival struct {
	progress
	walk   int32
	queued bool
}

type search struct {
	g          *flow.Graph
	steps      []*step
	arrivals   []arrival // for each block
	jumpsDrain bool
	exits      []exit // for each block
	walk       int32
	queue      []int32
	work       int
	races      []Race
	fences     []OpenFence
}

// exit marks the blocks of a path that cannot be taken. A goto to its own
// meeting point leaves all its channels there, and a join jumps only if it finds none.
type exit uint8

const (
	otherExit exit = iota
	gotoMeeting
	loneJoin
)

func exits(g *flow.Graph) []exit {
	all := make([]exit, len(g.Blocks))
	for b, block := range g.Blocks {
		switch last := &g.Code[block.End-1]; {
		case last.Op == decode.Goto && last.Src[0] == last.Src[1] && int64(last.Src[0].Imm) > 0:
			all[b] = gotoMeeting
		case last.Op == decode.Join && block.End-block.Start == 1:
			all[b] = loneJoin
		}
	}
	return all
}

func newSearch(g *flow.Graph, jumpsDrain bool) *search {
	return &search{
		g: g, jumpsDrain: jumpsDrain, steps: newSteps(g),
		exits: exits(g), arrivals: make([]arrival, len(g.Blocks)),
		work: baseWork + workPerInstruction*len(g.Code),
	}
}

func (s *search) exhausted() bool { return s.work < 0 }

// followAll finds the races of every instruction.
func (s *search) followAll() {
	var lasting []departure
	for i := range int32(len(s.steps)) {
		st := s.steps[i]
		if st.pipe == noPipe || st.touchesNothing() || s.exhausted() {
			continue
		}
		if st.pipe.inOrder() {
			s.follow(i)
		} else if p, inFlight := s.leave(i, (*search).scanOutOfOrder); inFlight {
			lasting = append(lasting, departure{i, p, s.key(i)})
		}
	}
	slices.SortFunc(lasting, func(a, b departure) int { return cmp.Compare(a.key, b.key) })
	for len(lasting) > 0 {
		n := 1
		for n < len(lasting) && s.alike(lasting[0].producer, lasting[n].producer) {
			n++
		}
		s.followAlike(lasting[:n])
		lasting = lasting[n:]
	}
}

// A departure is a producer that is in flight at the end of its block.
type departure struct {
	producer int32
	progress
	key uint64 // the same for like producers
}

func (s *search) key(producer int32) uint64 {
	const mixer = 0x9E3779B97F4A7C15
	key := uint64(s.steps[producer].token)<<8 | uint64(s.steps[producer].pipe)
	for _, a := range s.g.Accesses(producer) {
		if s.holds(producer, &a, 0) {
			key = key*mixer + uint64(a.Start)<<16 + uint64(a.Size)
		}
	}
	return key
}

// alike reports whether two producers race with the same instructions.
func (s *search) alike(a, b int32) bool {
	x, y := s.steps[a], s.steps[b]
	return x.token == y.token && x.pipe == y.pipe &&
		slices.EqualFunc(s.g.Accesses(a), s.g.Accesses(b), func(x, y flow.Access) bool {
			return x == y || !s.holds(a, &x, 0) && !s.holds(b, &y, 0)
		})
}

// followAlike clears like producers in one walk. A thousand conditional stores
// can each stay in flight to the end, and a walk for each would be quadratic.
func (s *search) followAlike(alike []departure) {
	before := len(s.races)
	s.spread(alike, (*search).scanOutOfOrder)
	if len(s.races) == before || len(alike) == 1 {
		return
	}
	s.races = s.races[:before]
	for i := range alike {
		s.spread(alike[i:i+1], (*search).scanOutOfOrder)
	}
}

// follow finds the races of one producer.
func (s *search) follow(producer int32) {
	if s.steps[producer].pipe.inOrder() {
		s.trace(producer, (*search).scanInOrder)
	} else {
		s.trace(producer, (*search).scanOutOfOrder)
	}
}

func (s *search) trace(producer int32, scan scanner) {
	if p, inFlight := s.leave(producer, scan); inFlight {
		s.spread([]departure{{producer: producer, progress: p}}, scan)
	}
}

// leave follows a producer to the end of its block.
func (s *search) leave(producer int32, scan scanner) (progress, bool) {
	p := progress{distance: 1}
	if st := s.steps[producer]; st.setsToken {
		p.reached, p.readBy = tokenSet, st.token
	}
	end := s.g.Blocks[s.g.Facts[producer].Block].End
	return scan(s, producer, producer+1, end, p)
}

// spread follows like producers from the ends of their blocks along every path.
func (s *search) spread(from []departure, scan scanner) {
	s.walk++
	inOrder := s.steps[from[0].producer].pipe.inOrder()
	s.queue = s.queue[:0]
	for _, d := range from {
		s.enterSuccessors(s.g.Facts[d.producer].Block, d.progress, inOrder)
	}
	for next := 0; next < len(s.queue) && !s.exhausted(); next++ {
		b := s.queue[next]
		s.arrivals[b].queued = false
		block := &s.g.Blocks[b]
		if p, inFlight := scan(s, from[0].producer, block.Start, block.End, s.arrivals[b].progress); inFlight {
			s.enterSuccessors(b, p, inOrder)
		}
	}
}

// enterSuccessors takes the edges out of a block that can be taken.
func (s *search) enterSuccessors(block int32, p progress, inOrder bool) {
	exit := s.exits[block]
	mustFallThrough := exit == loneJoin && p.reached&awake != 0
	for _, b := range s.g.Blocks[block].Succs {
		s.work--
		jumps := b != block+1
		if jumps && (mustFallThrough || inOrder && s.jumpsDrain) {
			continue
		}
		if p.reached &^= awake; jumps && exit == gotoMeeting {
			p.reached |= awake
		}
		s.enter(b, p)
	}
}

func (s *search) enter(block int32, p progress) {
	a := &s.arrivals[block]
	if a.walk != s.walk {
		*a = arrival{progress: p, walk: s.walk}
	} else if least := a.meet(p); least != a.progress {
		a.progress = least
	} else {
		return
	}
	if !a.queued {
		a.queued = true
		s.queue = append(s.queue, block)
	}
}

func (s *search) openFences() []OpenFence {
	for i := range int32(len(s.steps)) {
		switch facts := &s.g.Facts[i]; {
		case s.exhausted():
		case facts.Effect == flow.Fence:
			s.trace(i, (*search).scanFence)
		case facts.Effect == flow.Load && facts.Spaces == flow.SLM:
			s.trace(i, (*search).scanSharedLoad)
		}
	}
	slices.SortFunc(s.fences, func(a, b OpenFence) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Fence, b.Fence))
	})
	return slices.Compact(s.fences)
}
