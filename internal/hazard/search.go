package hazard

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// The bound on work, in instructions passed. Real kernels need a hundredth of it.
const (
	baseWork           = 1 << 22
	workPerInstruction = 1 << 10
	workPerResult      = 1 << 7
)

// A search follows each instruction, as a producer, along every path for as
// long as it may be in flight, and tests each instruction that it passes, as a
// consumer. That is a short way in all but contrived code. Where paths meet it
// goes on with the least progress that they have in common, and it enters a
// block again only if that has become less.
type search struct {
	g          *flow.Graph
	code       []instruction
	arrivals   []arrival // by block
	jumpsDrain bool
	// kin numbers the producers being followed, which race with the same instructions.
	kin, walk int32
	queue     []int32
	work      int
	races     []Race
	fences    []OpenFence
}

// arrival is the least progress with which the latest walk has entered a block.
type arrival struct {
	progress
	kin, walk int32
	queued    bool
}

// A scanner takes a producer past one instruction, and reports whether it may still be in flight.
type scanner func(producer, i int32, p *progress) bool

func newSearch(g *flow.Graph, jumpsDrain bool) *search {
	return &search{
		g: g, jumpsDrain: jumpsDrain, code: instructionsOf(g), arrivals: make([]arrival, len(g.Blocks)),
		work: baseWork + workPerInstruction*len(g.Code),
	}
}

func (s *search) exhausted() bool { return s.work < 0 }

// followAll finds the races of every instruction. A thousand conditional stores
// can each stay in flight to the end, so producers that race with the same
// instructions are followed one after another, the last first, and none goes
// where one before it has been with no more progress.
func (s *search) followAll() {
	var tracked []int32
	for i := range int32(len(s.code)) {
		if in := &s.code[i]; in.token != 0 && !in.pipe.InOrder() {
			tracked = append(tracked, i)
		} else {
			s.follow(i)
		}
	}
	slices.SortFunc(tracked, func(a, b int32) int { return cmp.Or(compareProducers(&s.code[a], &s.code[b]), cmp.Compare(b, a)) })
	for n, producer := range tracked {
		if n == 0 || compareProducers(&s.code[tracked[n-1]], &s.code[producer]) != 0 {
			s.kin++
		}
		s.trace(producer, s.scanRaces)
	}
}

// compareProducers gives 0 for two producers that race with the same instructions.
func compareProducers(x, y *instruction) int {
	compare := func(a, b flow.Access) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Stride, b.Stride),
			cmp.Compare(a.Count, b.Count), cmp.Compare(a.Role, b.Role), cmp.Compare(a.Traits, b.Traits))
	}
	return cmp.Or(cmp.Compare(x.token, y.token), cmp.Compare(x.pipe, y.pipe),
		slices.CompareFunc(x.writes, y.writes, compare), slices.CompareFunc(x.sources(), y.sources(), compare))
}

// follow finds the races of one producer.
func (s *search) follow(producer int32) {
	if in := &s.code[producer]; in.canRace() {
		s.kin++
		s.trace(producer, s.scanRaces)
	}
}

func (s *search) scanRaces(producer, i int32, p *progress) bool {
	early, late := &s.code[producer], &s.code[i]
	if !p.await(early, late) {
		return false
	}
	if race, ok := s.race(producer, i, *p); ok {
		s.races, s.work = append(s.races, race), s.work-workPerResult
	}
	p.pass(early, late)
	return true
}

// trace takes a producer along every path.
func (s *search) trace(producer int32, scan scanner) {
	s.walk++
	s.queue = s.queue[:0]
	s.throughBlock(producer, producer+1, s.g.Facts[producer].Block, issued(&s.code[producer]), scan)
	for next := 0; next < len(s.queue); next++ {
		b := s.queue[next]
		s.arrivals[b].queued = false
		s.throughBlock(producer, s.g.Blocks[b].Start, b, s.arrivals[b].progress, scan)
	}
}

// throughBlock takes a producer from instruction start to the end of block b,
// and on over the edges that can be taken.
func (s *search) throughBlock(producer, start, b int32, p progress, scan scanner) {
	block := &s.g.Blocks[b]
	for i := start; i < block.End; i++ {
		if s.work--; s.exhausted() || !scan(producer, i, &p) {
			return
		}
	}
	// A goto to its own meeting point leaves all its channels there, and a join jumps only if it finds none.
	last := &s.g.Code[block.End-1]
	parksAtTarget := last.Op == decode.Goto && last.Src[0] == last.Src[1] && int64(last.Src[0].Imm) > 0
	mustFallThrough := last.Op == decode.Join && block.End-block.Start == 1 && p.has(awake)
	for _, next := range block.Succs {
		s.work--
		jumps := next != b+1
		if jumps && (mustFallThrough || s.code[producer].pipe.InOrder() && s.jumpsDrain) {
			continue
		}
		if p.reached &^= awake; jumps && parksAtTarget {
			p.reached |= awake
		}
		s.enter(next, p)
	}
}

func (s *search) enter(block int32, p progress) {
	switch a := &s.arrivals[block]; {
	case a.kin == s.kin && a.meet(p) == a.progress:
		return
	case a.walk == s.walk:
		a.progress = a.meet(p)
	default:
		*a = arrival{progress: p, kin: s.kin, walk: s.walk}
	}
	if a := &s.arrivals[block]; !a.queued {
		a.queued, s.queue = true, append(s.queue, block)
	}
}
