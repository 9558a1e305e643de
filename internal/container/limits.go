package container

import "fmt"

// Limit is the most bytes that one thing may have.
type Limit struct {
	Bytes int64
	Err   error // refuses what is larger
	name  string
}

// The limits. A file is read in parts, so only the others bound memory.
var (
	KernelLimit  = limit(32, "MiB", "one kernel", "check that it is one kernel's code: no compiler writes one so large")
	ListingLimit = limit(256, "MiB", "a listing", "give each kernel a file")
	ProgramLimit = limit(512, "MiB", "one program", "build it in parts, as with -fsycl-device-code-split=per_kernel")
	StreamLimit  = limit(512, "MiB", "a pipe or one compressed stream", "save or unpack it first, and give the file")
	FileLimit    = limit(16, "GiB", "a file, or all that it unpacks to", "give its parts")
)

func limit(n int64, unit, of, cure string) Limit {
	name := fmt.Sprintf("the limit of %d %s for %s", n, unit, of)
	return Limit{n * map[string]int64{"MiB": 1 << 20, "GiB": 1 << 30}[unit], &Refusal{Cause: "larger than " + name, Cure: cure}, name}
}

func (l Limit) String() string { return l.name }

// Check refuses a size above the limit.
func (l Limit) Check(size int64) error {
	if size > l.Bytes {
		return l.Err
	}
	return nil
}
