// Package parallel spreads work over all cores and keeps its results in order.
package parallel

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// lead is how many results for each core may wait for an earlier, slower one.
// It bounds memory.
const lead = 8

// Map yields f of each item, in order. When the loop over it ends, early or
// not, no call of f is still running.
func Map[T, R any](items []T, f func(T) R) iter.Seq[R] {
	return func(yield func(R) bool) {
		workers := min(runtime.GOMAXPROCS(0), len(items))
		if workers > 1 {
			spread(workers, items, f, yield)
			return
		}
		for _, item := range items {
			if !yield(f(item)) {
				return
			}
		}
	}
}

// Do calls f on each item and returns when all are done.
func Do[T any](items []T, f func(T)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			f(items[i])
		}
	}
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		running.Go(work)
	}
	work()
	running.Wait()
}

func spread[T, R any](workers int, items []T, f func(T) R, yield func(R) bool) {
	// Item i has slot i%len(slots), and is not started before that is free.
	slots := make([]chan R, min(workers*lead, len(items)))
	started := make(chan int, len(slots))
	for i := range slots {
		slots[i] = make(chan R, 1)
		started <- i
	}
	var running sync.WaitGroup
	var stopped atomic.Bool
	for range workers {
		running.Go(func() {
			for i := range started {
				if !stopped.Load() {
					slots[i%len(slots)] <- f(items[i])
				}
			}
		})
	}
	defer running.Wait()
	defer close(started)
	defer stopped.Store(true)
	for i := range items {
		result := <-slots[i%len(slots)]
		if next := i + len(slots); next < len(items) {
			started <- next
		}
		if !yield(result) {
			return
		}
	}
}
