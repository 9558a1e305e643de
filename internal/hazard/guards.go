package hazard

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// Guards says what each of a kernel's waits is for. It follows every instruction
// once to see which waits it meets in flight. Asked about a wait, it takes that away
// and follows those instructions again: the races that are new are what the wait
// prevents. No finding and no verdict depends on it.
type Guards struct {
	search  *search
	awaited map[int32][]int32 // by the instruction that waits
	racing  map[[2]int32]bool // the producers and consumers that race even with all waits
}

// A Guard is an instruction that may be in flight until some wait.
type Guard struct {
	Producer int32
	// Race is the first that it would be in without the wait, or nil.
	Race *Finding
}

// NewGuards prepares to explain the waits of g.
func NewGuards(g *flow.Graph) *Guards {
	w := &Guards{NewScoreboard(g).newSearch(), map[int32][]int32{}, map[[2]int32]bool{}}
	for i := range int32(len(g.Code)) {
		w.record(i)
	}
	return w
}

// record follows a producer, and notes the waits that it meets and the races that it is in.
func (w *Guards) record(producer int32) {
	s := w.search
	s.pass = func(f *Flight, i int32) {
		before := f.reached
		if _, kinds := s.passRegisters(f, i); kinds != 0 {
			w.racing[[2]int32{producer, i}], s.work = true, s.work-workPerResult
		}
		met := !f.Airborne || f.reached&^before&(sourcesRead|likelyRead|likelyDone) != 0
		if pipe := s.code[producer].pipe; pipe.InOrder() {
			met = !f.Airborne && s.code[i].waits.Finished[pipe] <= arch.MaxDistance
		}
		if met && !slices.Contains(w.awaited[i], producer) {
			s.work -= len(w.awaited[i])
			w.awaited[i] = append(w.awaited[i], producer)
		}
	}
	s.follow(s.Issue, producer)
}

// Of lists what instruction i waits for, whether it says so or sets a token
// again. It fails once the bound on work is reached.
func (w *Guards) Of(i int32) (guards []Guard, ok bool) {
	s := w.search
	waits := s.code[i].waits
	s.code[i].waits = arch.WaitsOf(new(decode.Instruction))
	for _, producer := range w.awaited[i] {
		guard := Guard{Producer: producer}
		s.pass = func(f *Flight, at int32) {
			if race, kinds := s.passRegisters(f, at); kinds != 0 && guard.Race == nil && !w.racing[[2]int32{producer, at}] {
				guard.Race = new(describe(s.g, race, nil))
			}
			f.Airborne = f.Airborne && guard.Race == nil
		}
		s.follow(s.Issue, producer)
		guards = append(guards, guard)
	}
	s.code[i].waits = waits
	return guards, s.work >= 0
}

// Suppose makes later answers those for a kernel in which instruction i has another annotation.
func (w *Guards) Suppose(i int32, annotation decode.SWSB) {
	edited := *w.search.code[i].Instruction
	edited.SWSB = annotation
	w.search.code[i].waits = arch.WaitsOf(&edited)
	producers := w.awaited[i]
	delete(w.awaited, i)
	for _, producer := range producers {
		w.record(producer)
	}
}
