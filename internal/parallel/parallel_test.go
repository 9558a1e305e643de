package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestMapKeepsOrderAndStaysClose(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	items := make([]int, 1000)
	for i := range items {
		items[i] = i
	}
	var started atomic.Int64
	next := 0
	for got := range Map(items, func(i int) int { started.Add(1); runtime.Gosched(); return i }) {
		if got != next {
			t.Fatalf("got %d, want %d", got, next)
		}
		if next++; next == 500 {
			break
		}
	}
	if n := started.Load(); n > 500+4*lead {
		t.Errorf("%d items were started for 500 results", n)
	}
}

func TestDoVisitsEachOnce(t *testing.T) {
	for _, n := range []int{0, 1, 100} {
		visits := make([]*int, n)
		for i := range visits {
			visits[i] = new(int)
		}
		Do(visits, func(count *int) { *count++ })
		for i, count := range visits {
			if *count != 1 {
				t.Errorf("item %d of %d was visited %d times", i, n, *count)
			}
		}
	}
}
