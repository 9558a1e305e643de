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
	// counts as made.
	Findings []Finding
	// Races has every pair that may be unordered: the findings, the pairs that
	// the same waits would cover, and the doubtful ones. A proof compares these,
	// since one finding can stand in front of another.
	Races      []Race
	OpenFences []OpenFence
	// Incomplete says that the bound on work cut the search short.
	Incomplete bool
}

// Kind is the kind of a dependency.
type Kind uint8

// The kinds: read after write, write after write, write after read.
const (
	RAW Kind = iota
	WAW
	WAR
)

func (k Kind) String() string { return [...]string{"RAW", "WAW", "WAR"}[k] }

// Race is a Consumer that may issue while Producer still uses the same bytes.
type Race struct {
	Kind               Kind
	Producer, Consumer int32
	// Doubtful races rest on an unknown address, or on a rule that only some
	// of Intel's code generators keep. They are never findings.
	Doubtful bool
	// Wait, placed before Consumer, would end the race. It is zero when
	// Producer has no token to wait for.
	Wait decode.SWSB

	early, late *flow.Access // nil where no operand is shared
}

// OpenFence is a fence that may be incomplete when the barrier signal or wait,
// memory access, fence or EOT at At issues. Fence may also be a load from
// shared local memory that no fence orders before the barrier signal at At.
type OpenFence struct{ Fence, At int32 }

// Check returns the waits that a kernel lacks.
func Check(g *flow.Graph) []Finding { return Analyze(g).Findings }

// Analyze finds a kernel's missing waits and open fences.
func Analyze(g *flow.Graph) Report { return newSearch(g, trustsJumps(g)).report() }

// AnalyzeBeside is Analyze for a kernel that is to be compared with other, and
// so must be held to the same rules.
func AnalyzeBeside(g, other *flow.Graph) Report {
	return newSearch(g, trustsJumps(g) || trustsJumps(other)).report()
}

// trustsJumps reports whether the kernel is from IGC, which counts on a taken
// jump to empty the in-order pipes. ngen does not. It never compacts, and ends
// a kernel with nops.
func trustsJumps(g *flow.Graph) bool {
	const ngenTail = 8
	isPadding := func(in *decode.Instruction) bool { return in.Op == decode.Nop || in.Op == decode.Illegal }
	nops := 0
	for i := len(g.Code) - 1; i >= 0 && isPadding(&g.Code[i]); i-- {
		if g.Code[i].Op == decode.Nop {
			nops++
		}
	}
	for i := 0; i < len(g.Code) && nops < ngenTail; i++ {
		if in := &g.Code[i]; in.Size == 8 && !isPadding(in) {
			return true
		}
	}
	return false
}

func (s *search) report() Report {
	s.followAll()
	report := Report{Races: tidyRaces(s.races), OpenFences: s.openFences()}
	report.Findings = s.causes(report.Races)
	report.Incomplete = s.exhausted()
	return report
}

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
func (r Race) rank() int {
	rank := int(r.Kind)<<8 | int(r.Wait.Distance)
	if r.Doubtful {
		rank |= 1 << 16
	}
	return rank
}

// causes picks the races that remain when the waits of those before are made.
func (s *search) causes(races []Race) []Finding {
	// A lost wait shows first after its producer, and only then round a loop.
	isBackward := func(r Race) bool { return r.Consumer <= r.Producer }
	forward := slices.DeleteFunc(slices.Clone(races), isBackward)
	backward := slices.DeleteFunc(slices.Clone(races), func(r Race) bool { return !isBackward(r) })
	var findings []Finding
	for _, race := range append(forward, backward...) {
		if race.Doubtful || len(findings) > 0 && !s.remains(race) {
			continue
		}
		findings = append(findings, describe(s.g, race))
		s.code[race.Consumer].waits.Add(race.Wait)
		if race.Wait == (decode.SWSB{}) {
			s.code[race.Producer].reads, s.code[race.Producer].writes = nil, nil
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Consumer, b.Consumer) })
	return findings
}

func (s *search) remains(race Race) bool {
	if s.exhausted() {
		return false
	}
	s.races = nil
	s.follow(race.Producer)
	return slices.ContainsFunc(s.races, func(r Race) bool { return r.Consumer == race.Consumer && !r.Doubtful })
}
