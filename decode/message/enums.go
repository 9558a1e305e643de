package message

import "strconv"

// A Generation is a family of GPUs that share their descriptors' layout.
type Generation uint8

// The values of Generation.
const (
	XeHPG Generation = iota // DG2
	XeHPC                   // PVC
	Xe2
	Xe3
)

// registerBytes returns the size of a general register.
func (g Generation) registerBytes() int {
	if g == XeHPG {
		return 32
	}
	return 64
}

// halfWidth returns the narrower of the two SIMD widths that messages have:
// as many lanes as there are dwords in a register.
func (g Generation) halfWidth() uint8 { return uint8(g.registerBytes() / 4) }

// A Kind is the broad effect of a message.
type Kind uint8

// The values of Kind.
const (
	KindUnknown Kind = iota // may do anything
	KindLoad
	KindPrefetch // a load with no result
	KindStore
	KindAtomic
	KindFence
	KindBarrier // a signal; sync.bar does the waiting
	KindEndOfThread
	KindSample
	KindOther // a known message with some other effect
)

var kindNames = [...]string{
	KindUnknown:     "unknown",
	KindLoad:        "load",
	KindPrefetch:    "prefetch",
	KindStore:       "store",
	KindAtomic:      "atomic",
	KindFence:       "fence",
	KindBarrier:     "barrier",
	KindEndOfThread: "end of thread",
	KindSample:      "sample",
	KindOther:       "other",
}

func (k Kind) String() string { return nameOf(kindNames[:], "Kind", k) }

// MarshalText returns the name that String gives.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// A Space is the memory that a message reaches.
type Space uint8

// The values of Space.
const (
	SpaceUnknown Space = iota // any memory, or none
	SpaceNone
	SpaceGlobal // buffers, by pointer or by surface
	SpaceSLM
	SpaceScratch // the thread's own, for spills and private arrays
	SpaceTyped   // images and render targets, which may overlap global buffers
	SpaceURB
)

var spaceNames = [...]string{
	SpaceUnknown: "unknown",
	SpaceNone:    "none",
	SpaceGlobal:  "global",
	SpaceSLM:     "SLM",
	SpaceScratch: "scratch",
	SpaceTyped:   "typed",
	SpaceURB:     "URB",
}

func (s Space) String() string { return nameOf(spaceNames[:], "Space", s) }

// MarshalText returns the name that String gives.
func (s Space) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Model says what addresses are relative to.
type Model uint8

// The values of Model.
const (
	ModelNone Model = iota
	ModelFlat       // nothing: they are pointers, or offsets into the Space
	ModelBSS        // a bindless surface state
	ModelSS         // a surface state
	ModelBTI        // an entry of the binding table
)

var modelNames = [...]string{
	ModelNone: "none",
	ModelFlat: "flat",
	ModelBSS:  "bss",
	ModelSS:   "ss",
	ModelBTI:  "bti",
}

func (m Model) String() string { return nameOf(modelNames[:], "Model", m) }

// MarshalText returns the name that String gives.
func (m Model) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// A DataSize is the size of an element in memory, and how a register holds it.
type DataSize uint8

// The values of DataSize.
const (
	DataNone DataSize = iota
	D8
	D16
	D32
	D64
	D8U32   // 8 bits in the low end of a dword
	D16U32  // 16 bits in the low half of a dword
	D16U32H // 16 bits in the high half of a dword
	reservedDataSize
	D128 // an oword
	D256 // an hword
)

var dataSizeNames = [...]string{
	DataNone:         "none",
	D8:               "d8",
	D16:              "d16",
	D32:              "d32",
	D64:              "d64",
	D8U32:            "d8u32",
	D16U32:           "d16u32",
	D16U32H:          "d16u32h",
	reservedDataSize: "reserved",
	D128:             "d128",
	D256:             "d256",
}

func (d DataSize) String() string { return nameOf(dataSizeNames[:], "DataSize", d) }

// MarshalText returns the name that String gives.
func (d DataSize) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

var dataSizes = [...]struct{ memory, register uint8 }{
	D8: {1, 1}, D16: {2, 2}, D32: {4, 4}, D64: {8, 8},
	D8U32: {1, 4}, D16U32: {2, 4}, D16U32H: {2, 4},
	D128: {16, 16}, D256: {32, 32},
}

// MemoryBytes returns the size of an element in memory.
func (d DataSize) MemoryBytes() int { return int(at(dataSizes[:], d).memory) }

// RegisterBytes returns the room that an element takes in a register.
func (d DataSize) RegisterBytes() int { return int(at(dataSizes[:], d).register) }

// Channels is a set of the components x, y, z and w, with x in bit 0.
type Channels uint8

func (c Channels) String() string { return string(c.append(nil)) }

// MarshalText returns the letters that String gives.
func (c Channels) MarshalText() ([]byte, error) { return c.append(nil), nil }

func (c Channels) append(dst []byte) []byte {
	for i, letter := range []byte("xyzw") {
		if c>>i&1 != 0 {
			dst = append(dst, letter)
		}
	}
	return dst
}

// A Cache says how an access uses one level of the cache.
type Cache uint8

// The values of Cache.
const (
	CacheDefault Cache = iota // as the surface's state says
	Uncached
	Cached
	Streaming
	ReadInvalidate
	ConstantCached
	WriteThrough
	WriteBack
)

var cacheNames = [...]string{
	CacheDefault:   "default",
	Uncached:       "uncached",
	Cached:         "cached",
	Streaming:      "streaming",
	ReadInvalidate: "read-invalidate",
	ConstantCached: "constant-cached",
	WriteThrough:   "write-through",
	WriteBack:      "write-back",
}

func (c Cache) String() string { return nameOf(cacheNames[:], "Cache", c) }

// MarshalText returns the name that String gives.
func (c Cache) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// A Scope says which threads observe a fence.
type Scope uint8

// The values of Scope.
const (
	ScopeNone Scope = iota
	ScopeGroup
	ScopeLocal
	ScopeTile
	ScopeGPU
	ScopeGPUs
	ScopeSystemRelease
	ScopeSystemAcquire
)

var scopeNames = [...]string{
	ScopeNone:          "none",
	ScopeGroup:         "group",
	ScopeLocal:         "local",
	ScopeTile:          "tile",
	ScopeGPU:           "gpu",
	ScopeGPUs:          "gpus",
	ScopeSystemRelease: "sysrel",
	ScopeSystemAcquire: "sysacq",
}

func (s Scope) String() string { return nameOf(scopeNames[:], "Scope", s) }

// MarshalText returns the name that String gives.
func (s Scope) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Flush is what a fence does to the cache.
type Flush uint8

// The values of Flush.
const (
	FlushNone Flush = iota
	FlushEvict
	FlushInvalidate
	FlushDiscard
	FlushClean
	FlushL3
	flushWorkaround // unknown to IGA, but compilers put it before an end of thread on DG2
)

var flushNames = [...]string{
	FlushNone:       "none",
	FlushEvict:      "evict",
	FlushInvalidate: "invalidate",
	FlushDiscard:    "discard",
	FlushClean:      "clean",
	FlushL3:         "flushl3",
	flushWorkaround: "type 6",
}

func (f Flush) String() string { return nameOf(flushNames[:], "Flush", f) }

// MarshalText returns the name that String gives.
func (f Flush) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// at returns table[i], or the zero value when the table is too short.
func at[T any, I ~uint8 | ~uint32](table []T, i I) T {
	if uint(i) < uint(len(table)) {
		return table[i]
	}
	var zero T
	return zero
}

func nameOf[E ~uint8](names []string, typeName string, value E) string {
	if name := at(names, value); name != "" {
		return name
	}
	return typeName + "(" + strconv.Itoa(int(value)) + ")"
}
