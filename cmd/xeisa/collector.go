package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is how much garbage may always gather between collections. Go's
// own 4 MiB is less than one large kernel, and most runs need no collection.
const headroom = 32 << 20

// tuneCollector gives small heaps their headroom and leaves large ones to Go's default.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the collector for a live heap of the given size, and again after each collection.
func pace(live uint64) {
	const defaultPercent, smallestHeap = 100, 4 << 20
	debug.SetGCPercent(max(defaultPercent, int(defaultPercent*headroom/max(live, smallestHeap))))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
