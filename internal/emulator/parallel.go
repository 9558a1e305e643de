package emulator

import (
	"context"
	"errors"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

// errEntangled says that shares cannot run apart and give what they would one after another.
var errEntangled = errors.New("the work-groups depend on each other")

// runInShares gives each core a range of work-groups and the memory as it was
// before the run. If no share touched a byte that another wrote, the order could
// not have mattered, and their results are put together. Otherwise, or if any
// but the first meets trouble, the answer is errEntangled.
func runInShares(ctx context.Context, d *driver.Dispatch, o Options, count int) (*Result, error) {
	all, stop := context.WithCancel(ctx)
	defer stop()
	var finished atomic.Int64
	var running sync.WaitGroup
	shares := make([]*share, count)
	for i := range shares {
		s := newShare(d, o, i, count)
		shares[i] = s
		running.Go(func() {
			// The first share runs as it would alone, so its trouble is the run's.
			if s.err = s.run(all, func() { finished.Add(1) }); errors.Is(s.err, errEntangled) || s.err != nil && i == 0 {
				stop()
			}
		})
	}
	await(&running, func() {
		if o.Progress != nil {
			o.Progress(int(finished.Load()), d.Groups())
		}
	})
	whole := shares[0]
	switch err := whole.err; {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && (count == 1 || !errors.Is(err, errEntangled) && !errors.Is(err, context.Canceled) && !errors.Is(err, observe.ErrRaceMemory)):
		return nil, err
	}
	for _, s := range shares[1:] {
		if whole.err != nil || s.err != nil || !whole.absorb(s) || whole.counts.Instructions > o.MaxSteps {
			return nil, errEntangled
		}
	}
	return whole.result(d), nil
}

// await calls tick now and then until a group is done.
func await(running *sync.WaitGroup, tick func()) {
	done, ticker := make(chan struct{}), time.NewTicker(100*time.Millisecond)
	defer ticker.Stop()
	go func() {
		running.Wait()
		close(done)
	}()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			tick()
		}
	}
}

// absorb takes in the results of a later share, and reports whether the two were independent.
func (s *share) absorb(later *share) bool {
	for number, to := range s.loader.Space.Global {
		own, other := &s.footprint.memories[number], &later.footprint.memories[number]
		for word := range other.read {
			own.reach(to)
			read, written := other.read[word], other.written[word]
			if own.written[word]&(read|written) != 0 || own.read[word]&written != 0 {
				return false
			}
			own.read[word] |= read
			own.written[word] |= written
			for ; written != 0; written &= written - 1 {
				at := 64*word + bits.TrailingZeros64(written)
				to.Writable()[at] = later.loader.Space.Global[number].Bytes[at]
			}
		}
	}
	for _, f := range later.findings.List {
		s.findings.Add(f)
	}
	s.counts.Add(later.counts)
	return true
}

// A footprint is an observer that notes which bytes of Global memory a share reads and writes.
type footprint struct{ memories []reached }

// reached has a bit for each byte of a memory, once any is reached.
type reached struct{ read, written []uint64 }

func newFootprint(space *machine.Space) *footprint {
	return &footprint{make([]reached, len(space.Global))}
}

func (r *reached) reach(m *machine.Memory) {
	if r.read == nil {
		r.read, r.written = make([]uint64, m.Size/64+1), make([]uint64, m.Size/64+1)
	}
}

func (f *footprint) Begin(*machine.Group) {}

func (f *footprint) Step(s *machine.Step) error {
	if s.Message == nil || s.Message.Space != message.SpaceGlobal {
		return nil
	}
	for i := range s.Transfers {
		t := &s.Transfers[i]
		if t.Reach != machine.Inside || !t.Memory.Global() {
			continue
		}
		r := &f.memories[t.Memory.Number]
		r.reach(t.Memory)
		set := r.read
		switch s.Message.Kind {
		case message.KindAtomic: // nearly always meant for other groups, so give up at once
			return errEntangled
		case message.KindStore:
			set = r.written
		}
		for at, end := uint(t.Offset), uint(t.Offset)+uint(t.Size); at < end; at = at&^63 + 64 {
			set[at/64] |= (1<<(end-at) - 1) << (at % 64)
		}
	}
	return nil
}
