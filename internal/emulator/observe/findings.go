// Package observe holds the observers of a run: the checks, the counts and the trace.
package observe

import (
	"fmt"

	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// A Check is a set of kinds of fault to look for.
type Check uint8

// The checks.
const (
	Bounds Check = 1 << iota
	Uninitialised
	Tokens
	Races
	Barriers

	AllChecks = 1<<iota - Bounds
)

// CheckNames is in the order of the checks' bits.
var CheckNames = []string{"bounds", "uninitialised", "tokens", "races", "barriers"}

// Names lists the checks in the set.
func (c Check) Names() []string {
	names := []string{}
	for i := range machine.Channels(uint32(c & AllChecks)) {
		names = append(names, CheckNames[i])
	}
	return names
}

// A Site is an instruction, as one work-item executes it.
type Site struct {
	Index int // in the program's code
	Item  [3]int
}

func siteOf(s *machine.Step, channel int) Site {
	return Site{s.Index, s.Thread.Item(int(s.FirstChannel) + channel)}
}

// A Finding is the first time that an instruction failed a check.
type Finding struct {
	Check Check
	Site
	Text string
	// Cause is the other instruction that has a part in it, if there is one: a
	// load outside its buffer, the holder of a token, the earlier access of a race.
	Cause *Site
	Times int64 // how many of the instruction's executions failed
}

// Findings gathers those of a run, in the order in which they first occur.
type Findings struct {
	List []Finding

	places map[findingKey]int
}

type findingKey struct {
	check Check
	index int
}

// Add counts a finding.
func (f *Findings) Add(finding Finding) {
	key := findingKey{finding.Check, finding.Index}
	if i, known := f.places[key]; known {
		f.List[i].Times += finding.Times
		return
	}
	if f.places == nil {
		f.places = map[findingKey]int{}
	}
	f.places[key], f.List = len(f.List), append(f.List, finding)
}

// report counts a failure of one execution. It words only the first of each instruction.
func (f *Findings) report(check Check, at Site, cause *Site, text func() string) {
	finding := Finding{Check: check, Site: at, Cause: cause, Times: 1}
	if _, known := f.places[findingKey{check, at.Index}]; !known {
		finding.Text = text()
	}
	f.Add(finding)
}

// Stuck reports the threads of a group that wait at a barrier which never completes.
func (f *Findings) Stuck(g *machine.Group) {
	ended := 0
	for _, t := range g.Threads {
		if t.Ended() {
			ended++
		}
	}
	for _, t := range g.Threads {
		if !t.Ended() {
			f.report(Barriers, Site{t.Next(), t.Items[0]}, nil, func() string {
				return fmt.Sprintf("waits at a barrier that never completes: %d of the group's %d threads have ended, and the others wait", ended, len(g.Threads))
			})
		}
	}
}

// where names the bytes of a transfer.
func where(memory *machine.Memory, offset int64) string {
	if memory == nil {
		return fmt.Sprintf("address %#x, which is in no buffer", uint64(offset))
	}
	return fmt.Sprintf("byte %d of %s, which has %d", offset, memory.Name, memory.Size)
}
