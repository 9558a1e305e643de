package message

// The phrases in this file are IGA's output, kept so that listings match; see NOTICE.

// The fields of messages to the fixed-function units.
var (
	gatewayOpcode     = bits{3, 0}
	gatewayKeepHandle = bits{4, 4}   // of an end of thread, as the thread spawner had it
	gatewayActiveOnly = bits{11, 11} // of a barrier, from Xe2

	spawnerOpcode = bits{2, 0}

	rayOpcode = bits{17, 14} // of ray tracing and of bindless thread dispatch
	rayWide   = bits{8, 8}

	urbOpcode  = bits{3, 0}
	urbOffset  = bits{14, 4}
	urbMasked  = bits{15, 15}
	urbPerSlot = bits{17, 17}
)

// The values of rayOpcode.
const rayTrace, raySpawn, raySpawnOverdispatched = 0, 1, 2

var gatewayOps = [16]struct {
	op   Op
	text string
}{
	0x0: {OpEndOfThread, "end of thread"},
	0x1: {OpSignalEvent, "signal event"},
	0x2: {OpMonitorEvent, "monitor event"},
	0x3: {OpUnmonitorEvent, "unmonitor event"},
	0x4: {OpBarrier, "signal barrier"},
	0x6: {OpWaitForEvent, "wait for event"},
	0x8: {OpSaveBarrier, "save barrier"},
	0x9: {OpRestoreBarrier, "restore barrier"},
	0xA: {OpEndOfRestore, "end of thread replay"},
	0xB: {OpRestoreStack, "restore stack"},
	0xC: {OpSystemBarrier, "system routine barrier"},
}

var urbOps = [16]Op{7: OpStore, 8: OpLoad, 9: OpFence}

func (m *Message) decodeFixedFunction() {
	m.Header = m.readFlag(header)
	switch m.Unit {
	case UnitGTWY:
		m.Op = gatewayOps[m.read(gatewayOpcode)].op
		if m.Op == OpBarrier && m.from.Generation >= Xe2 {
			m.read(gatewayActiveOnly)
		}
		if m.Op == OpEndOfThread {
			m.read(gatewayKeepHandle)
		}
	case UnitTS:
		if m.read(spawnerOpcode) == 0 {
			m.Op, m.Space = OpEndOfThread, SpaceNone
		}
	case UnitRTA, UnitBTD:
		m.decodeRay()
	case UnitURB:
		m.decodeURB()
	case UnitSMPL:
		m.decodeSampler()
	case UnitRC:
		m.decodeRender()
	}
}

func (m *Message) decodeRay() {
	m.Lanes = 8 << m.read(rayWide)
	switch opcode := m.read(rayOpcode); {
	case m.Unit == UnitRTA && opcode == rayTrace:
		m.Op = OpTraceRay
		m.require(m.Lanes == 16 || m.from.Generation < Xe2)
	case m.Unit == UnitBTD && (opcode == raySpawn || opcode == raySpawnOverdispatched):
		m.Op = OpSpawn
		m.require(m.Lanes == 16 || m.from.Generation < XeHPC)
	}
}

func (m *Message) decodeURB() {
	m.Op = urbOps[m.read(urbOpcode)]
	if m.Op != OpLoad && m.Op != OpStore {
		return
	}
	m.Model, m.AddrBytes, m.Data, m.Lanes = ModelFlat, 4, D32, m.from.Generation.halfWidth()
	m.Offset = int32(m.read(urbOffset)) * int32(D128.MemoryBytes())
	m.read(urbPerSlot)
	if m.Op == OpStore {
		m.read(urbMasked)
	}
}

func (m *Message) describeFixedFunction(t text) text {
	switch {
	case m.Unit == UnitSMPL:
		return m.describeSampler(t)
	case m.Unit == UnitRC:
		return m.describeRender(t)
	case m.Op == OpUnknown:
		return t.add("?")
	case m.Unit == UnitGTWY:
		return t.add(gatewayOps[m.peek(gatewayOpcode)].text)
	case m.Unit == UnitTS:
		return t.add("end of thread")
	case m.Op == OpTraceRay:
		return t.add("simd").decimal(uint32(m.Lanes)).add(" trace ray")
	case m.Op == OpSpawn:
		t = t.add("bindless simd").decimal(uint32(m.Lanes)).add(" spawn thread")
		return t.addIf(m.peek(rayOpcode) == raySpawnOverdispatched, " overdispatched")
	case m.Op == OpFence:
		return t.add("urb fence")
	}
	t = t.add("urb dword ").addIf(m.Op == OpStore && m.has(urbMasked), "masked ").add(direction(m.Op))
	return t.addIf(m.has(urbPerSlot), " with per-slot offset enabled")
}
