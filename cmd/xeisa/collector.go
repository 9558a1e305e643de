package main

import (
	"os"
	"runtime"
	"runtime/debug"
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
	percent := max(defaultPercent, defaultPercent*headroom/max(live, smallestHeap))
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		pace(m.NextGC * 100 / (100 + percent))
	}, struct{}{})
}
