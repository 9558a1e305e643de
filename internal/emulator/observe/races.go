package observe

import (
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
	// ChangesNothing tells the bytes of a store that need no order. It starts as a comparison of values.
	ChangesNothing func(s *machine.Step, t *machine.Transfer, start, size int) bool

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

// is reports whether two accesses are alike in all that decides a race.
func (a *access) is(other *access) bool {
	return a.period == other.period && a.thread == other.thread && a.group == other.group && a.atomic == other.atomic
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
	return &RaceDetector{ChangesNothing: changesNothing, findings: findings, item: item, room: MaxRaceMemory / cellBytes / several, rounds: map[[2]int]*clock{}, published: map[uint32]*clock{}}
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
		if last := &s.Transfers[max(i-1, 0)]; !writes && i > 0 && last.Offset == t.Offset && last.Memory == t.Memory && last.Size == t.Size {
			continue // channels often all read the same
		}
		h := r.historyOf(t.Memory)
		for start, end := int(t.Offset), int(t.Offset)+int(t.Size); start < end; {
			cells, unit := r.cells(h, start, min(end, start&^(pageBytes-1)+pageBytes))
			if r.room < 0 {
				return ErrRaceMemory
			}
			for c := range cells {
				cell := &cells[c]
				if !writes && (cell.reads[0].is(&now) || cell.reads[1].is(&now)) && r.over(&cell.write, own) {
					continue // the commonest case by far, and nothing new
				}
				at := start + c*unit
				now.channel = s.FirstChannel + uint8(t.Channel(at-int(t.Offset)))
				other := r.conflict(cell, &now, own, writes)
				if other != nil && !reported && !(kind == message.KindStore && r.ChangesNothing(s, t, at, unit)) {
					reported = true
					r.report(s, t, at, writes, *other)
				}
				r.note(cell, &now, own, writes)
			}
			start += len(cells) * unit
		}
	}
	return nil
}

// changesNothing reports whether a store writes what memory holds already.
// Kernels let threads with overlapping tiles do that, and either order gives the same.
func changesNothing(s *machine.Step, t *machine.Transfer, start, size int) bool {
	for at := start; at < start+size; at++ {
		if t.Memory.Bytes[at] != s.Thread.Registers[t.Register(at-int(t.Offset))] {
			return false
		}
	}
	return true
}

// conflict returns an earlier access that one now races with, if any.
func (r *RaceDetector) conflict(c *cell, now *access, own *clock, writes bool) *access {
	if !r.over(&c.write, own) && !(c.write.atomic && now.atomic) {
		return &c.write
	}
	for i := 0; writes && i < len(c.reads); i++ {
		if read := &c.reads[i]; !r.over(read, own) && !(read.atomic && now.atomic) {
			return read
		}
	}
	return nil
}

// note records an access. A read gives way only to one that comes after it.
func (r *RaceDetector) note(c *cell, now *access, own *clock, writes bool) {
	to := &c.reads[1]
	if writes {
		to = &c.write
	} else if r.over(&c.reads[0], own) {
		to = &c.reads[0]
	}
	to.group, to.period, to.index, to.thread, to.channel, to.atomic = now.group, now.period, now.index, now.thread, now.channel, now.atomic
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
	r.findings.report(Races, siteOf(s, t.Channel(offset-int(t.Offset))), &cause, func() string {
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
