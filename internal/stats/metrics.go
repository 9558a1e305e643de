package stats

// Metric names a figure. docs/stats.md gives the method and limits of each.
type Metric uint8

// The metrics, in the order in which they are listed.
const (
	SpillSize Metric = iota
	Spills
	Fills
	SpillBytes
	FillBytes

	Instructions
	CodeBytes
	Compacted
	Filler
	Undecodable
	Blocks
	Loops

	Dpas
	DpasDensity
	DpasMACs
	OtherMACs
	Chains
	MeanChain
	LongestChain

	Movs
	DpasCopies
	FloatPipe
	IntPipe
	LongPipe
	MathPipe
	Sends
	Branches
	Syncs

	GlobalLoaded
	GlobalStored
	GlobalPrefetched
	SLMLoaded
	SLMStored
	ScratchLoaded
	ScratchStored
	Atomics
	Unsized

	Barriers
	Fences
	ResultWaits
	SourceWaits
	DistanceWaits
	AllPipeWaits
	ReuseWaits
	NearestWait
	MeanWait

	Registers
	LargeGRF
	RegistersUsed
	PeakLive
	BankConflicts
	BundleConflicts

	SIMD
	SLMSize
	ScratchSize
	PrivateSize

	// These only serve to work out others.
	waitedLoads
	fillerBytes
	fillerCompacted
	fillerBlocks
	metrics
	listed = waitedLoads
)

var definitions = [listed]Definition{
	SpillSize:  {"spill_size", "spill space", "bytes", "spills", Metadata},
	Spills:     {"spills", "spills", "", "spills", Heuristic},
	Fills:      {"fills", "fills", "", "spills", Heuristic},
	SpillBytes: {"spill_bytes", "spilled", "bytes", "spills", Heuristic},
	FillBytes:  {"fill_bytes", "filled", "bytes", "spills", Heuristic},

	Instructions: {"instructions", "instructions", "", "size", Counted},
	CodeBytes:    {"bytes", "code", "bytes", "size", Counted},
	Compacted:    {"compacted", "compacted instructions", "", "size", Counted},
	Filler:       {"filler", "filler instructions", "", "size", Counted},
	Undecodable:  {"undecodable", "undecodable words", "", "size", Counted},
	Blocks:       {"blocks", "blocks", "", "size", Counted},
	Loops:        {"loop_count", "loops", "", "size", Counted},

	Dpas:         {"dpas", "dpas", "", "multiplication", Counted},
	DpasDensity:  {"dpas_density", "dpas density", "%", "multiplication", Counted},
	DpasMACs:     {"dpas_macs", "dpas multiply-accumulates", "", "multiplication", Counted},
	OtherMACs:    {"other_macs", "other multiply-accumulates", "", "multiplication", Counted},
	Chains:       {"dpas_chains", "dpas chains", "", "multiplication", Counted},
	MeanChain:    {"dpas_chain_mean", "mean dpas chain", "instructions", "multiplication", Counted},
	LongestChain: {"dpas_chain_max", "longest dpas chain", "instructions", "multiplication", Counted},

	Movs:       {"movs", "movs", "", "pipes", Counted},
	DpasCopies: {"dpas_copies", "copies into dpas operands", "", "pipes", Heuristic},
	FloatPipe:  {"pipe_float", "float pipe", "instructions", "pipes", Counted},
	IntPipe:    {"pipe_int", "integer pipe", "instructions", "pipes", Counted},
	LongPipe:   {"pipe_long", "long pipe", "instructions", "pipes", Counted},
	MathPipe:   {"pipe_math", "math pipe", "instructions", "pipes", Counted},
	Sends:      {"sends", "sends", "", "pipes", Counted},
	Branches:   {"branches", "branches", "", "pipes", Counted},
	Syncs:      {"syncs", "syncs", "", "pipes", Counted},

	GlobalLoaded:     {"global_loaded", "global loads", "bytes", "memory", Counted},
	GlobalStored:     {"global_stored", "global stores", "bytes", "memory", Counted},
	GlobalPrefetched: {"global_prefetched", "global prefetches", "bytes", "memory", Heuristic},
	SLMLoaded:        {"slm_loaded", "SLM loads", "bytes", "memory", Counted},
	SLMStored:        {"slm_stored", "SLM stores", "bytes", "memory", Counted},
	ScratchLoaded:    {"scratch_loaded", "scratch loads", "bytes", "memory", Counted},
	ScratchStored:    {"scratch_stored", "scratch stores", "bytes", "memory", Counted},
	Atomics:          {"atomics", "atomics", "", "memory", Counted},
	Unsized:          {"unsized_accesses", "accesses of unknown size", "", "memory", Counted},

	Barriers:      {"barriers", "barriers", "", "waits", Counted},
	Fences:        {"fences", "fences", "", "waits", Counted},
	ResultWaits:   {"result_waits", "waits for a result", "", "waits", Counted},
	SourceWaits:   {"source_waits", "waits for sources to be read", "", "waits", Counted},
	DistanceWaits: {"distance_waits", "in-order waits", "", "waits", Counted},
	AllPipeWaits:  {"all_pipe_waits", "A@ waits", "", "waits", Counted},
	ReuseWaits:    {"reuse_waits", "waits by token reuse", "", "waits", Heuristic},
	NearestWait:   {"load_to_wait_min", "least distance from a load to its wait", "instructions", "waits", Heuristic},
	MeanWait:      {"load_to_wait_mean", "mean distance from a load to its wait", "instructions", "waits", Heuristic},

	Registers:       {"registers", "register file", "registers", "registers", Metadata},
	LargeGRF:        {"large_grf", "needs large GRF", "", "registers", Counted},
	RegistersUsed:   {"registers_used", "registers used", "", "registers", Counted},
	PeakLive:        {"peak_live", "peak live registers", "", "registers", Heuristic},
	BankConflicts:   {"bank_conflicts", "bank conflicts outside dpas", "", "registers", Heuristic},
	BundleConflicts: {"bundle_conflicts", "bundle conflicts outside dpas", "", "registers", Heuristic},

	SIMD:        {"simd", "SIMD width", "", "resources", Metadata},
	SLMSize:     {"slm_size", "SLM", "bytes", "resources", Metadata},
	ScratchSize: {"scratch_size", "scratch space", "bytes", "resources", Metadata},
	PrivateSize: {"private_size", "private memory", "bytes", "resources", Metadata},
}
