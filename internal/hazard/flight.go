package hazard

import (
	"math/bits"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// Scoreboard applies the rules to one kernel.
type Scoreboard struct {
	g           *flow.Graph
	code        []instruction
	asleepUntil []int32 // by block
	// What the kernel's generator counts on: a taken jump to empty the
	// in-order pipes, or the time that other instructions take.
	countsOnJumps, countsOnTime bool
	// jumpsDrain takes the first of those for a fact.
	jumpsDrain bool

	overlaps []byte // of the last call of race
}

// NewScoreboard prepares to follow the instructions of g.
func NewScoreboard(g *flow.Graph) *Scoreboard {
	asleep := asleepUntil(g)
	return &Scoreboard{g: g, code: instructionsOf(g, asleep), asleepUntil: asleep, countsOnJumps: isFromIGC(g), countsOnTime: isSystolicOnDG2(g)}
}

// NewScoreboards prepares to compare two kernels under one set of rules. Only
// between two of IGC's own binaries is a taken jump trusted.
func NewScoreboards(a, b *flow.Graph) (ours, theirs *Scoreboard) {
	ours, theirs = NewScoreboard(a), NewScoreboard(b)
	ours.jumpsDrain = ours.isAsIGCLeftIt() && theirs.isAsIGCLeftIt()
	theirs.jumpsDrain, ours.countsOnJumps, theirs.countsOnJumps = ours.jumpsDrain, false, false
	return ours, theirs
}

// A Flight is an instruction in flight along one path. The zero value has landed.
type Flight struct {
	Airborne bool
	producer int32
	effects  bool // it is followed for what it does to memory, and not for its registers
	progress
}

// An Exposure is what an instruction meets of a producer in flight. The zero value is nothing.
type Exposure struct {
	kinds    uint8 // a bit for each Kind of dependency
	reached  milestones
	distance uint8
	overlaps string // of a race: which operands meet, how they lie to each other, and how doubtful that is
	// Timed says that no rule is likely to cover it, so that the time between the two decides.
	Timed bool
}

// Like reports whether two exposures are to producers that have come equally far.
func (e Exposure) Like(other Exposure) bool {
	e.Timed = other.Timed
	return e == other
}

// IsRace reports whether the exposure is of registers.
func (e Exposure) IsRace() bool { return e.overlaps != "" }

func (e Exposure) String() string { return Kind(bits.TrailingZeros8(e.kinds)).String() }

// Issue starts to follow the registers of instruction i.
func (s *Scoreboard) Issue(i int32) Flight {
	return Flight{Airborne: s.code[i].canRace(), producer: i, progress: issued(&s.code[i])}
}

// Pass takes a flight past instruction i.
func (s *Scoreboard) Pass(f *Flight, i int32) Exposure {
	if !f.Airborne {
		return Exposure{}
	}
	if f.effects {
		return s.passEffects(f, i)
	}
	race, kinds := s.passRegisters(f, i)
	if kinds == 0 {
		return Exposure{}
	}
	e := Exposure{kinds: kinds, overlaps: string(s.overlaps), reached: f.reached & (sourcesRead | likelyRead | likelyDone), Timed: race.Doubt == None || race.Doubt == ElapsedTime}
	if !f.has(jumped) {
		e.distance = f.distance
	}
	return e
}

// passRegisters returns the most pressing race of instruction i with a flight, and the kinds of all.
func (s *Scoreboard) passRegisters(f *Flight, i int32) (race Race, kinds uint8) {
	producer, late, before := &s.code[f.producer], &s.code[i], f.progress
	if f.Airborne = f.await(producer, late); f.Airborne {
		race, kinds = s.race(f.producer, i, f.progress)
	}
	if late.setsToken && late.mayBeDropped && !producer.pipe.InOrder() {
		f.progress, f.Airborne = before.ifDropped(f.progress, f.Airborne), true
	}
	f.pass(producer, late)
	return race, kinds
}

// Cross takes a flight over the nth edge out of block b. It lands if that cannot be taken.
func (s *Scoreboard) Cross(f Flight, b int32, n int) Flight {
	if f.Airborne {
		f.progress, f.Airborne = s.cross(&s.code[f.producer], f.progress, b, n)
	}
	if !f.Airborne {
		return Flight{}
	}
	return f
}

// State is all of a flight that bears on what it will meet, and can be a map's key.
type State struct {
	Flight
	token                          arch.Tokens
	pipe                           arch.Pipe
	effect                         flow.Effect
	spaces                         flow.Spaces
	quiet, loadsPayload, hidesUnit bool
}

// StateOf returns the state of a flight. Effects of one kind that hold one token share theirs.
func (s *Scoreboard) StateOf(f Flight) State {
	if !f.effects {
		return State{Flight: f}
	}
	in := &s.code[f.producer]
	f.producer = 0
	return State{f, in.token, in.pipe, in.effect, in.spaces, len(in.writes) == 0, in.loadsPayload, in.hidesUnit()}
}
