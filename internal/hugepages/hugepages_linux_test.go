package hugepages

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// A release of Go that lays out its heap in another way fails this.
func TestHeapGoesOnWhereItWasAdvised(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	wantHuge := func(at uintptr) {
		if flags := flagsAt(t, at); !slices.Contains(flags, "hg") {
			t.Errorf("the mapping at %#x has the flags %v, without hg", at, flags)
		}
	}
	block := make([]byte, advised/2)
	wantHuge(uintptr(unsafe.Pointer(&block[0])))
	wantHuge(uintptr(unsafe.Pointer(&block[len(block)-1])))
	More()
	wantHuge(start + mapped - 2*hugePage)
}

func flagsAt(t *testing.T, address uintptr) []string {
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	var start, end uintptr
	for line := range strings.Lines(string(mappings)) {
		if flags, ok := strings.CutPrefix(line, "VmFlags:"); ok && start <= address && address < end {
			return strings.Fields(flags)
		}
		if first, _, _ := strings.Cut(line, " "); strings.Contains(first, "-") {
			fmt.Sscanf(first, "%x-%x", &start, &end)
		}
	}
	return nil
}
