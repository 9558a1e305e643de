package main

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for the next few MiB of the heap in huge pages. A short
// run spends much of its time on first touching small ones.
//
// Go maps its heap in steps of 4 MiB, and forgets advice that was given before.
// Allocating just over a step makes it map two. That block is never touched, so
// costs nothing, and what follows it is where the heap goes on. Should the
// runtime work otherwise, the advice does nothing.
func preferHugePages() {
	const step, hugePage = 4 << 20, 2 << 20
	const probe = 256 << 10 // too large for the pages that Go keeps at hand
	next := address(make([]byte, probe)) + probe
	skipped := make([]byte, step+hugePage-next%hugePage)
	end := address(skipped) + uintptr(len(skipped))
	unix.Syscall(unix.SYS_MADVISE, end, step+hugePage, unix.MADV_HUGEPAGE)
}

func address(block []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(block))) }
