package diff

// None stands for the missing side of an added or removed instruction.
const None = -1

// Result is the comparison of kernel A with kernel B. Instructions are named
// by their index in their kernel.
type Result struct {
	Verdict Verdict
	// Added, Removed and Modified count the instructions among Changes.
	Added, Removed, Modified int
	Classes                  Classes // of all Changes
	Numerics                 Numerics
	// Changes are the root causes, those of the whole kernel first, then in
	// the order of Rows. An instruction that only consumes a changed value
	// has not changed.
	Changes []Change
	// Rows align the two kernels, in B's order. Each instruction of either is
	// in exactly one row.
	Rows     []Row
	SetAside SetAside
	// NewHazard says that B leaves something unordered that A waits for. A
	// change of ClassHazard without it is a hazard that has been mended.
	NewHazard bool
	// CutShort says that a bound on work ended a search early, so that there
	// may be a shorter account of the difference.
	CutShort bool
}

// Lines is the size of the report, comparable with the lines of a text diff.
func (r *Result) Lines() int { return r.Added + r.Removed + 2*r.Modified }

// Verdict is the outcome of a comparison.
type Verdict uint8

// The verdicts.
const (
	Changed    Verdict = iota // not proved to be the same
	Equivalent                // proved to differ only in what SetAside counts
	Identical                 // the same code but for filler
)

func (v Verdict) String() string {
	switch v {
	case Identical:
		return "identical"
	case Equivalent:
		return "equivalent"
	}
	return "changed"
}

// Numerics says what is known of the kernel's floating-point results.
type Numerics uint8

// The outcomes for floating-point results.
const (
	NumericsUnproved Numerics = iota // other changes, so not proved
	NumericsChanged                  // float arithmetic changed
	NumericsSame                     // proved the same
)

func (n Numerics) String() string {
	switch n {
	case NumericsSame:
		return "proved the same"
	case NumericsChanged:
		return "float arithmetic changed"
	}
	return "other changes, so not proved"
}

// Change is one root cause. With A and B it is a modified instruction, with
// one of them a removed or added one, and with neither it concerns the whole kernel.
type Change struct {
	A, B    int32
	Classes Classes
	Reason  string // may be empty, where the instructions speak for themselves
	Origins Origins
}

// Origins is the set of B's operands that come from somewhere else than A's.
type Origins uint8

// The operands that can have another origin.
const (
	OriginSrc0 Origins = 1 << iota
	OriginSrc1
	OriginSrc2
	OriginPredicate
	OriginImplicit // the accumulator, a0 or the float mode
)

// Classes is a set of kinds of change.
type Classes uint16

// The kinds of change. ClassNumerics comes beside another class, on every
// change that can alter a floating-point result.
const (
	ClassConstant Classes = 1 << iota
	ClassOperation
	ClassType
	ClassDataflow
	ClassMemory
	ClassControl
	ClassNumerics
	ClassHazard
	ClassResources
)

// Names lists the classes in the set.
func (c Classes) Names() []string {
	return setNames(uint(c), "constant", "operation", "type", "dataflow", "memory", "control", "numerics", "hazard", "resources")
}

// Row is an instruction of A beside its counterpart in B. Either may be None.
type Row struct {
	A, B   int32
	Change int32 // index in Result.Changes, or None
	Noise  Noise // what was set aside in this row
}

// Noise is a set of differences that do not change what a kernel computes.
type Noise uint8

// The kinds of noise.
const (
	NoiseRegisters  Noise = 1 << iota // other registers hold the same values
	NoiseOrder                        // the instruction moved
	NoiseWaits                        // scoreboard annotations, sync instructions, {Atomic}
	NoiseCompaction                   // compacted on one side only
	NoiseSpelling                     // commuted operands, or the same immediate in another type
	NoiseUnreadBits                   // bits that no platform reads
	NoiseFiller                       // padding and hashes
)

// Names lists the kinds of noise in the set.
func (n Noise) Names() []string {
	return setNames(uint(n), "registers", "order", "waits", "compaction", "spelling", "unread bits", "filler")
}

// SetAside counts the rows that have each kind of Noise.
type SetAside struct {
	Registers, Order, Waits, Compaction, Spelling, UnreadBits, Filler int
}

func setNames(set uint, all ...string) []string {
	names := []string{}
	for bit, name := range all {
		if set>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}
