package container

import "fmt"

// Limit is the most bytes that one thing may have.
type Limit struct {
	Bytes int64
	Err   *Refusal // refuses what is larger
	name  string
}

const cureHugeKernel = "check that it is one kernel's code: real ones are far smaller"

// The limits. A file is read in parts, so only the others bound memory.
var (
	KernelLimit   = limit(32, "MiB", "one kernel", cureHugeKernel)
	ComparedLimit = limit(16, "MiB", "a kernel that is compared", cureHugeKernel)
	ListingLimit  = limit(256, "MiB", "a listing", "give each kernel a file")
	ProgramLimit  = limit(512, "MiB", "one program", "build it in parts, as with -fsycl-device-code-split=per_kernel")
	StreamLimit   = limit(512, "MiB", "a pipe or one compressed stream", "save or unpack it first, and give the file")
	FileLimit     = limit(16, "GiB", "a file, or all that it unpacks to", "give its parts")
)

func limit(n int64, unit, of, cure string) Limit {
	name := fmt.Sprintf("the limit of %d %s for %s", n, unit, of)
	return Limit{n * map[string]int64{"MiB": 1 << 20, "GiB": 1 << 30}[unit], &Refusal{Cause: "larger than " + name, Cure: cure}, name}
}

func (l Limit) String() string { return l.name }

// Unread is Err for a file that a folder may hold for another purpose.
func (l Limit) Unread() error { return Unread(l.Err.Cause, l.Err.Cure) }

// Check refuses a size above the limit.
func (l Limit) Check(size int64) error {
	if size > l.Bytes {
		return l.Err
	}
	return nil
}
