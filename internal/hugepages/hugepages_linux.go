package hugepages

import (
	"iter"
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20
	advised  = 24 << 20
)

func init() {
	start := skipToHugePage()
	mapHeap()
	syscall.Syscall(syscall.SYS_MADVISE, start, advised, syscall.MADV_HUGEPAGE)
	moveStack(0)
}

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

// Passing a ballast needs a stack of the advised size, since Go makes a copy first.
type ballast [advised / 2]byte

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
