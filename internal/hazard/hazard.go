// Package hazard finds the dependencies of a kernel that no scoreboard wait
// covers. docs/hazards.md gives the rules and their sources.
package hazard

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Report is what a kernel leaves unordered. Instructions are named by their
// index, and each list is in order of the later instruction.
type Report struct {
	// Findings has one entry for each missing wait: once reported, a wait
	// counts as made. Notes is the same for the waits that are in dispute.
	Findings, Notes []Finding
	// Races has the pairs that may be unordered: those above, the pairs that
	// the same waits would cover, and the doubtful ones.
	Races []Race
	// Incomplete says that the bound on work cut the search short.
	Incomplete bool
}

// Kind is the kind of a dependency.
type Kind uint8

// The kinds: read after write, write after write, write after read. Excess is
// no dependency, but the use of something that the kernel is not given.
const (
	RAW Kind = iota
	WAW
	WAR
	Excess
	inFlight // of an effect, at a later one
)

func (k Kind) String() string { return [...]string{"RAW", "WAW", "WAR", "limit", "in flight"}[k] }

// Doubt is why a race may be harmless.
type Doubt uint8

// The doubts. Those between None and Unknown are notes.
const (
	None Doubt = iota
	ElapsedTime
	OtherChannels
	SharedWord
	PayloadTail
	StateDuringDpas
	// Unknown rests on an unknown address, or on a rule that shipped kernels count on.
	Unknown
)

func (d Doubt) String() string {
	return [...]string{
		ElapsedTime:     "DG2's systolic kernels count on the time that the instructions between take",
		OtherChannels:   "IGC waits within one unit if the predicate or mask differs, and ngen does not",
		SharedWord:      "IGC waits between a byte and a word written in one pipe, and ngen does not",
		PayloadTail:     "the message does not read these bytes of its payload, and only some generators wait",
		StateDuringDpas: "recent IGC waits for every dpas before it writes an architecture register, and ngen does not",
		Unknown:         "doubtful",
	}[d]
}

// Race is a Consumer that may issue while Producer still uses the same bytes.
type Race struct {
	Kind               Kind
	Doubt              Doubt
	Producer, Consumer int32
	// Wait, placed before Consumer, would end the race. It is zero when
	// Producer has no token to wait for.
	Wait decode.SWSB

	early, late flow.Access
}

// Check returns the waits that a kernel lacks.
func Check(g *flow.Graph) []Finding { return Analyze(g).Findings }

// Analyze finds a kernel's missing waits, and what it uses without being given it.
func Analyze(g *flow.Graph) Report {
	s := NewScoreboard(g).findRaces()
	report := Report{Races: tidyRaces(s.races), Incomplete: s.work < 0}
	s.work = s.Work()
	report.Findings = s.causes(report.Races, func(d Doubt) bool { return d == None })
	report.Incomplete = report.Incomplete || s.work < 0
	report.Notes = s.causes(report.Races, func(d Doubt) bool { return d != None && d != Unknown })
	report.Findings = append(report.Findings, Excesses(g)...)
	slices.SortStableFunc(report.Findings, byConsumer)
	slices.SortStableFunc(report.Notes, byConsumer)
	return report
}

func byConsumer(a, b Finding) int { return cmp.Compare(a.Consumer, b.Consumer) }

// tidyRaces keeps the most pressing race of each pair. It puts a consumer's
// nearest producer first, whose wait is likely to cover the others.
func tidyRaces(races []Race) []Race {
	slices.SortStableFunc(races, func(a, b Race) int {
		return cmp.Or(
			cmp.Compare(a.Consumer, b.Consumer),
			cmp.Compare(uint32(a.Consumer-a.Producer-1), uint32(b.Consumer-b.Producer-1)),
			cmp.Compare(a.rank(), b.rank()))
	})
	return slices.CompactFunc(races, func(a, b Race) bool {
		return a.Producer == b.Producer && a.Consumer == b.Consumer
	})
}

// rank is lower for the race that is more certain, or needs the stronger wait.
func (r Race) rank() int { return int(r.Doubt)<<16 | int(r.Kind)<<8 | int(r.Wait.Distance) }

// causes picks the wanted races that remain when the waits of those before are made.
func (s *search) causes(races []Race, wanted func(Doubt) bool) (findings []Finding) {
	// A lost wait shows first after its producer, and only then round a loop.
	for _, backward := range [...]bool{false, true} {
		for n, race := range races {
			if !wanted(race.Doubt) || backward != (race.Consumer <= race.Producer) {
				continue
			}
			path, remains := s.witness(race)
			if !remains {
				if len(findings) == 0 {
					races[n].Doubt = Unknown // no one path has it
				}
				continue
			}
			findings = append(findings, describe(s.g, race, path))
			s.code[race.Consumer].waits.Add(race.Wait)
			if race.Wait == (decode.SWSB{}) {
				s.code[race.Producer].reads, s.code[race.Producer].writes = nil, nil
			}
		}
	}
	return findings
}
