package message

// An Op is the operation that a message asks for.
type Op uint8

// The values of Op. The block accesses of the older data ports are OpLoad and
// OpStore with Transposed set, as in LSC.
const (
	OpUnknown Op = iota

	OpLoad
	OpLoadStrided
	OpLoadQuad
	OpLoadBlock2D
	OpLoadMediaBlock
	OpLoadStatus

	OpStore
	OpStoreStrided
	OpStoreQuad
	OpStoreBlock2D
	OpStoreMediaBlock
	OpStoreUncompressed
	OpStoreUncompressedQuad

	OpAtomicLoad
	OpAtomicStore
	OpAtomicIInc
	OpAtomicIDec
	OpAtomicIPDec
	OpAtomicIAdd
	OpAtomicISub
	OpAtomicIRSub
	OpAtomicSMin
	OpAtomicSMax
	OpAtomicUMin
	OpAtomicUMax
	OpAtomicICAS
	OpAtomicFAdd
	OpAtomicFSub
	OpAtomicFMin
	OpAtomicFMax
	OpAtomicFCAS
	OpAtomicAnd
	OpAtomicOr
	OpAtomicXor
	OpCounterAdd
	OpCounterSub
	OpCounterStore

	OpFence
	OpBarrier
	OpSystemBarrier
	OpEndOfThread
	OpEndOfRestore
	OpSample

	OpReadState
	OpPageClear
	OpSectorClear
	OpPageUncompress
	OpSectorUncompress
	OpSignalEvent
	OpMonitorEvent
	OpUnmonitorEvent
	OpWaitForEvent
	OpSaveBarrier
	OpRestoreBarrier
	OpRestoreStack
	OpSamplerFlush
	OpRenderRead
	OpRenderWrite
	OpRenderDualWrite
	OpTraceRay
	OpSpawn

	// The quad accesses of a multi-sample render target, from Xe3.
	OpLoadQuadMSRT
	OpStoreQuadMSRT
)

var ops = [...]struct {
	name string
	kind Kind
}{
	OpUnknown:               {"unknown", KindUnknown},
	OpLoad:                  {"load", KindLoad},
	OpLoadStrided:           {"load_strided", KindLoad},
	OpLoadQuad:              {"load_quad", KindLoad},
	OpLoadBlock2D:           {"load_block2d", KindLoad},
	OpLoadMediaBlock:        {"load_media_block", KindLoad},
	OpLoadStatus:            {"load_status", KindLoad},
	OpStore:                 {"store", KindStore},
	OpStoreStrided:          {"store_strided", KindStore},
	OpStoreQuad:             {"store_quad", KindStore},
	OpStoreBlock2D:          {"store_block2d", KindStore},
	OpStoreMediaBlock:       {"store_media_block", KindStore},
	OpStoreUncompressed:     {"store_uncompressed", KindStore},
	OpStoreUncompressedQuad: {"store_uncompressed_quad", KindStore},
	OpAtomicLoad:            {"atomic_load", KindAtomic},
	OpAtomicStore:           {"atomic_store", KindAtomic},
	OpAtomicIInc:            {"atomic_iinc", KindAtomic},
	OpAtomicIDec:            {"atomic_idec", KindAtomic},
	OpAtomicIPDec:           {"atomic_ipdec", KindAtomic},
	OpAtomicIAdd:            {"atomic_iadd", KindAtomic},
	OpAtomicISub:            {"atomic_isub", KindAtomic},
	OpAtomicIRSub:           {"atomic_irsub", KindAtomic},
	OpAtomicSMin:            {"atomic_smin", KindAtomic},
	OpAtomicSMax:            {"atomic_smax", KindAtomic},
	OpAtomicUMin:            {"atomic_umin", KindAtomic},
	OpAtomicUMax:            {"atomic_umax", KindAtomic},
	OpAtomicICAS:            {"atomic_icas", KindAtomic},
	OpAtomicFAdd:            {"atomic_fadd", KindAtomic},
	OpAtomicFSub:            {"atomic_fsub", KindAtomic},
	OpAtomicFMin:            {"atomic_fmin", KindAtomic},
	OpAtomicFMax:            {"atomic_fmax", KindAtomic},
	OpAtomicFCAS:            {"atomic_fcas", KindAtomic},
	OpAtomicAnd:             {"atomic_and", KindAtomic},
	OpAtomicOr:              {"atomic_or", KindAtomic},
	OpAtomicXor:             {"atomic_xor", KindAtomic},
	OpCounterAdd:            {"atomic_acadd", KindAtomic},
	OpCounterSub:            {"atomic_acsub", KindAtomic},
	OpCounterStore:          {"atomic_acstore", KindAtomic},
	OpFence:                 {"fence", KindFence},
	OpBarrier:               {"signal_barrier", KindBarrier},
	OpSystemBarrier:         {"system_routine_barrier", KindBarrier},
	OpEndOfThread:           {"eot", KindEndOfThread},
	OpEndOfRestore:          {"eotr", KindEndOfThread},
	OpSample:                {"sample", KindSample},
	OpReadState:             {"read_state", KindOther},
	OpPageClear:             {"ccs_pc", KindOther},
	OpSectorClear:           {"ccs_sc", KindOther},
	OpPageUncompress:        {"ccs_pu", KindOther},
	OpSectorUncompress:      {"ccs_su", KindOther},
	OpSignalEvent:           {"signal", KindOther},
	OpMonitorEvent:          {"monitor", KindOther},
	OpUnmonitorEvent:        {"unmonitor", KindOther},
	OpWaitForEvent:          {"wait", KindOther},
	OpSaveBarrier:           {"save_barrier", KindOther},
	OpRestoreBarrier:        {"restore_barrier", KindOther},
	OpRestoreStack:          {"restore_stack", KindOther},
	OpSamplerFlush:          {"sample_flush", KindOther},
	OpRenderRead:            {"render_read", KindOther},
	OpRenderWrite:           {"render_write", KindOther},
	OpRenderDualWrite:       {"render_dual_write", KindOther},
	OpTraceRay:              {"trace_ray", KindOther},
	OpSpawn:                 {"spawn", KindOther},
	OpLoadQuadMSRT:          {"load_quad_msrt", KindLoad},
	OpStoreQuadMSRT:         {"store_quad_msrt", KindStore},
}

// String returns the operation's mnemonic.
func (o Op) String() string {
	if name := at(ops[:], o).name; name != "" {
		return name
	}
	return nameOf(nil, "Op", o)
}

// MarshalText returns the name that String gives.
func (o Op) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

func (o Op) kind() Kind { return ops[o].kind }

func (o Op) isQuad() bool {
	return o == OpLoadQuad || o == OpStoreQuad || o == OpStoreUncompressedQuad || o.isMultiSample()
}

func (o Op) isMultiSample() bool { return o == OpLoadQuadMSRT || o == OpStoreQuadMSRT }

func (o Op) isBlock2D() bool { return o == OpLoadBlock2D || o == OpStoreBlock2D }

func (o Op) isCounter() bool {
	return o == OpCounterAdd || o == OpCounterSub || o == OpCounterStore
}

func (o Op) isPage() bool { return o == OpPageClear || o == OpPageUncompress }

// operands returns how many values an atomic operation takes for each address.
func (o Op) operands() int {
	switch o {
	case OpAtomicLoad, OpAtomicIInc, OpAtomicIDec, OpAtomicIPDec:
		return 0
	case OpAtomicICAS, OpAtomicFCAS:
		return 2
	}
	return 1
}
