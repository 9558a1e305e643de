package hugepages

import (
	"iter"
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20
	advised  = 16 << 20
	mapped   = 2 * advised
)

var start = skipToHugePage()

func init() {
	mapHeap()
	advise(advised)
	moveStack(0)
}

// More asks for twice as much in huge pages.
func More() { advise(mapped) }

func advise(size uintptr) { syscall.Syscall(syscall.SYS_MADVISE, start, size, syscall.MADV_HUGEPAGE) }

// moveStack moves the main stack into the advised heap, at a size that a run
// does not outgrow. Later moves would have deep calls to adjust.
//
//go:noinline
func moveStack(zero int) byte {
	var room [48 << 10]byte
	return room[zero]
}

// skipToHugePage uses up the part of the heap that has small pages already, and
// returns where it ends. Blocks that are never touched cost no memory.
func skipToHugePage() uintptr {
	const size = 72 << 10 // just too large for the stack
	take := func() uintptr { return uintptr(unsafe.Pointer(new([size]byte))) }
	block := take()
	end := block&^(hugePage-1) + hugePage
	for n := 0; n < hugePage/size && block+size < end; n++ {
		block = take()
	}
	return end
}

// mapHeap has Go map the heap now, since mapping it later would undo the advice.
// It borrows a stack: nothing else goes back to the heap without a collection.
func mapHeap() {
	run, stop := iter.Pull(func(func(struct{}) bool) { growStack(nil) })
	defer stop()
	run()
}

// Passing a ballast needs a stack of the mapped size: Go makes a copy first, and rounds up to a power of two.
type ballast [mapped * 3 / 8]byte

// growStack makes room for an argument that is never passed.
//
//go:noinline
func growStack(never *ballast) {
	if never != nil {
		receive(*never)
	}
}

//go:noinline
func receive(ballast) {}
