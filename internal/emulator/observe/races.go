package observe

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// RaceDetector finds two accesses to one byte by different threads, at least
// one a write and at most one an atomic, that nothing puts in order.
//
// Each thread has a vector clock (Lamport, Mattern): for every thread of its
// group, the last period of that thread which it knows to be over. A period ends
// when a thread signals a barrier, and whoever waits for that round learns all
// that its producers knew. Each byte remembers its last write and two reads,
// which is enough to find a race wherever plain barriers leave one.
//
// Kernels also synchronise by atomics, as in a lock. That is followed loosely,
// so as to miss races rather than invent them: once a group has passed a fence,
// an atomic publishes all that its thread knows, and an atomic that returns a
// value makes its thread know all that anyone has published.
type RaceDetector struct {
	findings *Findings
	item     func(group, thread, channel int) [3]int
	room     int // in cells

	group     uint32 // its number plus one
	clocks    []clock
	rounds    map[[2]int]*clock // by barrier and round
	fenced    bool
	published map[uint32]*clock // by group

	shared history
	global []history
}

type clock struct {
	periods  []uint32
	acquired bool
}

func (c *clock) join(other *clock) {
	for i, period := range other.periods {
		c.periods[i] = max(c.periods[i], period)
	}
	c.acquired = c.acquired || other.acquired
}

// An access is one to a byte. Its group is zero if there was none.
type access struct {
	group, period, index uint32
	thread, channel      uint8
	atomic               bool
}

type cell struct {
	write access
	reads [2]access
}

// A history has the cells of a memory. A page has one for each dword until an
// access splits a dword, and from then on one for each byte.
type history struct{ pages [][]cell }

const (
	pageBytes = 1 << 10
	cellBytes = 48

	// MaxRaceMemory is the most that a run's detectors may take together.
	MaxRaceMemory = 2 << 30
)

// ErrRaceMemory says that a run reaches too much memory to look for races.
var ErrRaceMemory = fmt.Errorf("the check of races needs more than its limit of %d GiB; run without it", MaxRaceMemory>>30)

// NewRaceDetector returns an observer that makes the check of races, as one of
// several that share MaxRaceMemory. item gives the work-item of a channel.
func NewRaceDetector(item func(group, thread, channel int) [3]int, several int, findings *Findings) *RaceDetector {
	return &RaceDetector{findings: findings, item: item, room: MaxRaceMemory / cellBytes / several, rounds: map[[2]int]*clock{}, published: map[uint32]*clock{}}
}

// Begin implements machine.Observer.
func (r *RaceDetector) Begin(g *machine.Group) {
	r.group, r.fenced, r.clocks = uint32(g.Number)+1, false, make([]clock, len(g.Threads))
	for i := range r.clocks {
		r.clocks[i].periods = make([]uint32, len(g.Threads))
		r.clocks[i].periods[i] = 1
	}
	for _, page := range r.shared.pages {
		clear(page)
	}
	clear(r.rounds)
}

// Step implements machine.Observer.
func (r *RaceDetector) Step(s *machine.Step) error {
	own, b := &r.clocks[s.Thread.Number], s.Barrier
	switch {
	case b.Produces:
		const kept = 4 // rounds: a consumer signals each one, and so cannot fall further behind
		delete(r.rounds, [2]int{b.Number, b.Round - kept})
		release(r.rounds, [2]int{b.Number, b.Round}, own, s.Thread)
	case b.Waits:
		if round := r.rounds[[2]int{b.Number, b.Round}]; round != nil {
			own.join(round)
		}
	case s.Message == nil:
	case s.Message.Op == message.OpFence:
		r.fenced = true
	case s.Message.Kind == message.KindAtomic:
		own.acquired = own.acquired || len(s.Writes) > 0
		err := r.access(s)
		if r.fenced {
			release(r.published, r.group, own, s.Thread)
		}
		return err
	default:
		return r.access(s)
	}
	return nil
}

// release adds what a thread knows to one of some clocks, and ends the thread's period.
func release[K comparable](clocks map[K]*clock, key K, own *clock, t *machine.Thread) {
	if to := clocks[key]; to != nil {
		to.join(own)
	} else {
		clocks[key] = &clock{slices.Clone(own.periods), own.acquired}
	}
	own.periods[t.Number]++
}

// over reports whether the thread that has a clock knows an access to be over.
func (r *RaceDetector) over(a *access, own *clock) bool {
	return a.group == r.group && a.period <= own.periods[a.thread] || a.group == 0 || own.acquired && r.isPublished(a)
}

func (r *RaceDetector) isPublished(a *access) bool {
	c := r.published[a.group]
	return c != nil && a.period <= c.periods[a.thread]
}

func (r *RaceDetector) access(s *machine.Step) error {
	own, kind := &r.clocks[s.Thread.Number], s.Message.Kind
	now := access{group: r.group, period: own.periods[s.Thread.Number], index: uint32(s.Index), thread: uint8(s.Thread.Number), atomic: kind == message.KindAtomic}
	writes, reported := kind != message.KindLoad && s.Message.Op != message.OpAtomicLoad, false
	for i := range s.Transfers {
		t := &s.Transfers[i]
		if t.Reach != machine.Inside || !t.Memory.Global() && t.Memory.Kind != machine.Shared {
			continue
		}
		h := r.historyOf(t.Memory)
		for start, end := int(t.Offset), int(t.Offset)+int(t.Size); start < end; {
			cells, unit := r.cells(h, start, min(end, start&^(pageBytes-1)+pageBytes))
			if r.room < 0 {
				return ErrRaceMemory
			}
			for c := range cells {
				var other *access
				if now.channel = s.FirstChannel + uint8(t.ChannelAt(start-int(t.Offset))); writes {
					other = r.write(&cells[c], &now, own)
				} else {
					other = r.read(&cells[c], &now, own)
				}
				if other != nil && !reported && !(kind == message.KindStore && changesNothing(s, t, start, unit)) {
					reported = true
					r.report(s, t, start, writes, *other)
				}
				if writes {
					cells[c].write = now
				}
				start += unit
			}
		}
	}
	return nil
}

// changesNothing reports whether a store writes what memory holds already.
// Kernels let threads with overlapping tiles do that, and either order gives the same.
func changesNothing(s *machine.Step, t *machine.Transfer, start, size int) bool {
	return bytes.Equal(t.Memory.Bytes[start:][:size], s.Thread.Registers[int(t.Register)+start-int(t.Offset):][:size])
}

// read notes a read, and returns the write that it races with, if any.
func (r *RaceDetector) read(c *cell, now *access, own *clock) (other *access) {
	if r.over(&c.reads[0], own) {
		c.reads[0] = *now
	} else {
		c.reads[1] = *now
	}
	if r.over(&c.write, own) || c.write.atomic && now.atomic {
		return nil
	}
	return &c.write
}

// write returns an access that a write races with, if any.
func (r *RaceDetector) write(c *cell, now *access, own *clock) (other *access) {
	for _, earlier := range [...]*access{&c.reads[1], &c.reads[0], &c.write} {
		if !r.over(earlier, own) && !(earlier.atomic && now.atomic) {
			other = earlier
		}
	}
	return other
}

func (r *RaceDetector) historyOf(m *machine.Memory) *history {
	h := &r.shared
	if m.Global() {
		for len(r.global) <= m.Number {
			r.global = append(r.global, history{})
		}
		h = &r.global[m.Number]
	}
	if h.pages == nil {
		h.pages = make([][]cell, m.Size/pageBytes+1)
	}
	return h
}

// cells returns those of some bytes within one page, and how many bytes each stands for.
func (r *RaceDetector) cells(h *history, start, end int) (cells []cell, unit int) {
	page := &h.pages[start/pageBytes]
	if *page == nil {
		*page, r.room = make([]cell, pageBytes/4), r.room-pageBytes/4
	}
	if len(*page) < pageBytes && (start|end)%4 == 0 {
		return (*page)[start%pageBytes/4:][:(end-start)/4], 4
	}
	if len(*page) < pageBytes {
		split := make([]cell, pageBytes)
		for i := range split {
			split[i] = (*page)[i/4]
		}
		*page, r.room = split, r.room-pageBytes*3/4
	}
	return (*page)[start%pageBytes:][:end-start], 1
}

func (r *RaceDetector) report(s *machine.Step, t *machine.Transfer, offset int, writes bool, other access) {
	cause := Site{int(other.index), r.item(int(other.group-1), int(other.thread), int(other.channel))}
	r.findings.report(Races, siteOf(s, t.ChannelAt(offset-int(t.Offset))), &cause, func() string {
		verb, who := "reads", "another thread, with no barrier between"
		if writes {
			verb = "writes"
		}
		if other.group != r.group {
			who = "another work-group"
		}
		return fmt.Sprintf("%s byte %d of %s in a race with %s", verb, offset, t.Memory.Name, who)
	})
}
