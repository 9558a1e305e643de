package hazard

import (
	"cmp"
	"math/bits"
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

// progress is how far a producer is sure to have come, whatever the path.
type progress struct {
	distance uint8 // in order: its distance in its own pipe
	read     bool  // out of order: it has read its sources
	// A wait for any of readBy proves that it has read its sources, and a
	// .dst wait for any of doneBy that it has finished.
	readBy, doneBy tokens
}

func (p progress) meet(q progress) progress {
	return progress{min(p.distance, q.distance), p.read && q.read, p.readBy & q.readBy, p.doneBy & q.doneBy}
}

// arrival is the least progress with which a walk has entered a block.
type arrival struct {
	progress
	walk   int32
	queued bool
}

type search struct {
	g        *flow.Graph
	steps    []step
	arrivals []arrival // for each block
	walk     int32
	queue    []int32
	work     int
	races    []Race
	fences   []OpenFence
}

// A scanner follows a producer through the instructions from start up to end,
// and reports whether it may be in flight after them.
type scanner func(producer, start, end int32, p progress) (progress, bool)

func newSearch(g *flow.Graph) *search {
	return &search{
		g: g, steps: newSteps(g), arrivals: make([]arrival, len(g.Blocks)),
		work: baseWork + workPerInstruction*len(g.Code),
	}
}

func (s *search) exhausted() bool { return s.work < 0 }

// followAll finds the races of every instruction.
func (s *search) followAll() {
	var lasting []departure
	for i := range int32(len(s.steps)) {
		st := &s.steps[i]
		if st.pipe == noPipe || st.footprint == (footprint{}) || s.exhausted() {
			continue
		}
		if st.pipe.inOrder() {
			s.follow(i)
		} else if p, inFlight := s.leave(i, s.scanOutOfOrder); inFlight {
			lasting = append(lasting, departure{i, p})
		}
	}
	slices.SortStableFunc(lasting, s.compareDepartures)
	for len(lasting) > 0 {
		n := 1
		for n < len(lasting) && s.compareDepartures(lasting[0], lasting[n]) == 0 {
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
}

// compareDepartures gives 0 for producers that race with the same instructions.
func (s *search) compareDepartures(a, b departure) int {
	x, y := &s.steps[a.producer], &s.steps[b.producer]
	if c := cmp.Or(cmp.Compare(x.token, y.token), cmp.Compare(x.pipe, y.pipe)); c != 0 {
		return c
	}
	key := func(a flow.Access) uint64 {
		return uint64(a.Start)<<48 | uint64(a.End())<<32 | uint64(a.Size)<<16 | uint64(a.Role)<<8 | uint64(a.Traits)
	}
	return slices.CompareFunc(s.g.Accesses(a.producer), s.g.Accesses(b.producer), func(a, b flow.Access) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a.Stride, b.Stride))
	})
}

// followAlike clears like producers in one walk. A thousand conditional stores
// can each stay in flight to the end, and a walk for each would be quadratic.
func (s *search) followAlike(alike []departure) {
	before := len(s.races)
	s.spread(alike, s.scanOutOfOrder)
	if len(s.races) == before || len(alike) == 1 {
		return
	}
	s.races = s.races[:before]
	for i := range alike {
		s.spread(alike[i:i+1], s.scanOutOfOrder)
	}
}

// follow finds the races of one producer.
func (s *search) follow(producer int32) {
	if s.steps[producer].pipe.inOrder() {
		s.trace(producer, s.scanInOrder)
	} else {
		s.trace(producer, s.scanOutOfOrder)
	}
}

func (s *search) trace(producer int32, scan scanner) {
	if p, inFlight := s.leave(producer, scan); inFlight {
		s.spread([]departure{{producer, p}}, scan)
	}
}

// leave follows a producer to the end of its block.
func (s *search) leave(producer int32, scan scanner) (progress, bool) {
	var token tokens
	if s.g.Code[producer].SWSB.Mode == decode.TokenSet {
		token = s.steps[producer].token
	}
	end := s.g.Blocks[s.g.Facts[producer].Block].End
	return scan(producer, producer+1, end, progress{distance: 1, readBy: token, doneBy: token})
}

// spread follows like producers from the ends of their blocks along every path.
func (s *search) spread(from []departure, scan scanner) {
	s.walk++
	s.queue = s.queue[:0]
	for _, d := range from {
		s.enterSuccessors(s.g.Facts[d.producer].Block, d.progress)
	}
	for next := 0; next < len(s.queue) && !s.exhausted(); next++ {
		b := s.queue[next]
		s.arrivals[b].queued = false
		block := &s.g.Blocks[b]
		if p, inFlight := scan(from[0].producer, block.Start, block.End, s.arrivals[b].progress); inFlight {
			s.enterSuccessors(b, p)
		}
	}
}

func (s *search) enterSuccessors(block int32, p progress) {
	for _, b := range s.g.Blocks[block].Succs {
		s.work--
		a := &s.arrivals[b]
		if a.walk != s.walk {
			*a = arrival{progress: p, walk: s.walk}
		} else if least := a.meet(p); least != a.progress {
			a.progress = least
		} else {
			continue
		}
		if !a.queued {
			a.queued = true
			s.queue = append(s.queue, b)
		}
	}
}

func (s *search) scanInOrder(producer, start, end int32, p progress) (progress, bool) {
	early := &s.steps[producer]
	own := early.pipe
	for i := start; i < end; i++ {
		late := &s.steps[i]
		if p.distance >= late.done[own] {
			s.work -= int(i - start)
			return p, false
		}
		if late.mayDependOn(&early.footprint) {
			if race, ok := s.race(producer, i, false); ok {
				race.Wait = decode.SWSB{Pipe: decode.PipeFloat + decode.Pipe(own), Distance: min(p.distance, maxDistance)}
				s.record(race)
			}
		}
		if late.pipe == own {
			p.distance++
		}
	}
	s.work -= int(end - start)
	return p, true
}

func (s *search) scanOutOfOrder(producer, start, end int32, p progress) (progress, bool) {
	early := &s.steps[producer]
	for i := start; i < end; i++ {
		late := &s.steps[i]
		if late.srcWaits&p.readBy != 0 {
			p.read, p.readBy = true, allTokens
			if late.dstWaits&p.doneBy != 0 || early.writes == (registers{}) {
				s.work -= int(i - start)
				return p, false
			}
		}
		if late.mayDependOn(&early.footprint) {
			if race, ok := s.race(producer, i, p.read); ok {
				race.Wait = tokenWait(early.token, race.Kind)
				s.record(race)
			}
		}
		if late.pipe == early.pipe {
			p = s.behind(producer, i, p)
		}
	}
	s.work -= int(end - start)
	return p, true
}

func tokenWait(token tokens, kind Kind) decode.SWSB {
	if token == 0 {
		return decode.SWSB{}
	}
	wait := decode.SWSB{Mode: decode.TokenDst, Token: uint8(bits.TrailingZeros32(uint32(token)))}
	if kind == WAR {
		wait.Mode = decode.TokenSrc
	}
	return wait
}

func (s *search) record(race Race) {
	s.races = append(s.races, race)
	s.work -= workPerResult
}

func (s *search) openFences() []OpenFence {
	for i := range int32(len(s.steps)) {
		if s.g.Facts[i].Effect == flow.Fence && !s.exhausted() {
			s.trace(i, s.scanFence)
		}
	}
	slices.SortFunc(s.fences, func(a, b OpenFence) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Fence, b.Fence))
	})
	return slices.Compact(s.fences)
}

func (s *search) scanFence(fence, start, end int32, p progress) (progress, bool) {
	for i := start; i < end; i++ {
		s.work--
		if s.steps[i].dstWaits&p.doneBy != 0 {
			return p, false
		}
		switch s.g.Facts[i].Effect {
		case flow.Load, flow.Store, flow.Atomic, flow.Fence, flow.Barrier, flow.End:
			s.fences = append(s.fences, OpenFence{fence, i})
			s.work -= workPerResult
		}
	}
	return p, true
}
