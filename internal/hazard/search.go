package hazard

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// The bound on work, in instructions passed. Real kernels need a hundredth of it.
const (
	baseWork           = 1 << 22
	workPerInstruction = 1 << 10
	workPerResult      = 1 << 7
)

// Work is how many instructions one search of the kernel may pass.
func (s *Scoreboard) Work() int { return baseWork + workPerInstruction*len(s.code) }

// A search follows each instruction, as a producer, along every path for as
// long as it may be in flight, and tests each instruction that it passes, as a
// consumer. That is a short way in all but contrived code. Where paths meet it
// goes on with the least progress that they have in common, and it enters a
// block again only if that has become less.
//
// A thousand conditional stores can each stay in flight to the end. So kin,
// producers that race with the same instructions, are followed one after
// another, the last first, and none goes where one has been with no more progress.
type search struct {
	*Scoreboard
	arrivals  []arrival // by block: without a taken jump, then with one
	kin, walk int32
	queue     []int32
	work      int
	pass      func(f *Flight, i int32) // takes a flight past an instruction, and records what it meets
	races     []Race
	racing    []int32 // the producers of races, with all their kin
}

// arrival is the least progress with which the latest walk has entered a block.
type arrival struct {
	progress
	kin, walk int32
	queued    bool
}

// Racing returns every instruction that may be the producer of a race, however
// doubtful. It reports false if the bound on work cut the search short.
func (s *Scoreboard) Racing() (producers []int32, complete bool) {
	found := s.findRaces()
	return found.racing, found.work >= 0
}

func (s *Scoreboard) newSearch() *search {
	return &search{Scoreboard: s, arrivals: make([]arrival, 2*len(s.g.Blocks)), work: s.Work()}
}

// findRaces follows the registers of every instruction.
func (s *Scoreboard) findRaces() *search {
	found := s.newSearch()
	found.pass = func(f *Flight, i int32) {
		if race, kinds := s.passRegisters(f, i); kinds != 0 {
			found.races, found.work = append(found.races, race), found.work-workPerResult
		}
	}
	follow := func(kin ...int32) {
		before := len(found.races)
		if found.follow(s.Issue, kin...); len(found.races) > before {
			found.racing = append(found.racing, kin...)
		}
	}
	var tracked []int32
	for i := range int32(len(s.code)) {
		if in := &s.code[i]; in.token != 0 && !in.pipe.InOrder() {
			tracked = append(tracked, i)
		} else {
			follow(i)
		}
	}
	compare := func(a, b int32) int { return compareProducers(&s.code[a], &s.code[b]) }
	slices.SortFunc(tracked, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(b, a)) })
	for start, end := 0, 0; start < len(tracked); start = end {
		for end < len(tracked) && compare(tracked[start], tracked[end]) == 0 {
			end++
		}
		follow(tracked[start:end]...)
	}
	return found
}

// compareProducers gives 0 for two out-of-order producers that are kin.
func compareProducers(x, y *instruction) int {
	if order := cmp.Or(cmp.Compare(x.token, y.token), cmp.Compare(x.pipe, y.pipe)); order != 0 {
		return order
	}
	compare := func(a, b flow.Access) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Stride, b.Stride),
			cmp.Compare(a.Count, b.Count), cmp.Compare(a.Role, b.Role), cmp.Compare(a.Traits, b.Traits))
	}
	ours, theirs := x.payloads(), y.payloads()
	if order := cmp.Or(slices.CompareFunc(x.writes, y.writes, compare), slices.CompareFunc(x.sources(), y.sources(), compare), slices.CompareFunc(ours[:], theirs[:], compare)); order != 0 {
		return order
	}
	return cmp.Compare(x.channels(), y.channels())
}

// follow takes some kin along every path.
func (s *search) follow(issue func(int32) Flight, kin ...int32) {
	s.kin++
	for _, producer := range kin {
		f := issue(producer)
		s.walk, s.queue = s.walk+1, s.queue[:0]
		s.throughBlock(f, producer+1, s.g.Facts[producer].Block)
		for next := 0; next < len(s.queue); next++ {
			a, b := &s.arrivals[s.queue[next]], s.queue[next]/2
			a.queued, f.progress = false, a.progress
			s.throughBlock(f, s.g.Blocks[b].Start, b)
		}
	}
}

// throughBlock takes a flight from instruction start to the end of block b, and on over its edges.
func (s *search) throughBlock(f Flight, start, b int32) {
	block := &s.g.Blocks[b]
	for i := start; i < block.End && f.Airborne && s.work >= 0; i++ {
		s.work--
		s.pass(&f, i)
	}
	for n := 0; n < len(block.Succs) && f.Airborne && s.work >= 0; n++ {
		s.work--
		if next := s.Cross(f, b, n); next.Airborne {
			s.enter(block.Succs[n], next.progress)
		}
	}
}

func (s *search) enter(block int32, p progress) {
	slot := 2 * block
	if p.has(jumped) {
		slot++
	}
	a := &s.arrivals[slot]
	switch {
	case a.kin == s.kin && a.meet(p) == a.progress:
		return
	case a.walk == s.walk:
		a.progress = a.meet(p)
	default:
		*a = arrival{progress: p, kin: s.kin, walk: s.walk}
	}
	if !a.queued {
		a.queued, s.queue = true, append(s.queue, slot)
	}
}

// witness looks for a shortest path on which a race is as certain as it was
// found to be. It returns the blocks that the path enters.
func (s *search) witness(wanted Race) (path []int32, found bool) {
	type visit struct {
		Flight
		block int32
	}
	visits, from := []visit{{s.Issue(wanted.Producer), s.g.Facts[wanted.Producer].Block}}, []int{0}
	seen := map[visit]bool{}
	for n := 0; n < len(visits) && s.work >= 0; n++ {
		f, block := visits[n].Flight, &s.g.Blocks[visits[n].block]
		start := block.Start
		if n == 0 {
			start = wanted.Producer + 1
		}
		for i := start; i < block.End && f.Airborne; i++ {
			s.work--
			if race, kinds := s.passRegisters(&f, i); kinds != 0 && i == wanted.Consumer && race.Doubt <= wanted.Doubt {
				for ; n > 0; n = from[n] {
					path = append(path, visits[n].block)
				}
				slices.Reverse(path)
				return path, true
			}
		}
		for edge, next := range block.Succs {
			if v := (visit{s.Cross(f, visits[n].block, edge), next}); v.Airborne && !seen[v] {
				seen[v], visits, from, s.work = true, append(visits, v), append(from, n), s.work-1
			}
		}
	}
	return nil, false
}
