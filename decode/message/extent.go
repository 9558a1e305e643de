package message

// An Extent is the bytes of a payload or result that carry data: Runs runs of
// Bytes bytes. The first starts Offset bytes into the operand's first register,
// and each of the others Stride bytes after the one before.
//
// Where the layout is not known for certain, the extent is the operand's whole
// registers. It is empty when the operand's length is zero or UnknownLen.
type Extent struct {
	Offset, Bytes, Stride, Runs int
}

const (
	block2DHeaderBytes = 32 // base, width, height, pitch, position and shape
	threadHeaderBytes  = 32 // the part of r0 that identifies a thread
	block2DLongestLen  = 31 // stands for 32, which the field cannot hold
	highOword          = 1  // the blockSize that moves a register's second oword
)

// thirdDword is where barriers and A32 blocks keep all that they need.
var thirdDword = Extent{Offset: 8, Bytes: 4, Runs: 1}

// Src0 returns what the message reads of its first payload: addresses or a header.
func (m Message) Src0() Extent {
	if m.Understood && m.Src0Len > 0 {
		if e := m.addresses(); e.Runs > 0 && m.registers(e) <= int(m.Src0Len) {
			return e
		}
	}
	return m.whole(int(m.Src0Len))
}

// Src1 returns what the message reads of its second payload: the data to store.
func (m Message) Src1() Extent {
	switch m.Kind {
	case KindStore:
		return m.data(m.Src1Len, int(m.Vector))
	case KindAtomic:
		return m.data(m.Src1Len, int(m.Vector)*m.Op.operands())
	}
	return m.whole(int(m.Src1Len))
}

// Dst returns the bytes of the result that hold what was asked for. Whether the
// rest of its DstLen registers keep their values is not defined.
func (m Message) Dst() Extent {
	if m.Kind == KindLoad && m.Op != OpLoadStatus || m.Kind == KindAtomic {
		return m.data(m.DstLen, int(m.Vector))
	}
	return m.whole(int(m.DstLen))
}

// addresses returns the used part of the first payload, or nothing if unsure.
func (m *Message) addresses() Extent {
	if m.Op == OpBarrier {
		return thirdDword
	}
	if m.Op == OpEndOfThread {
		return Extent{Bytes: threadHeaderBytes, Runs: 1}
	}
	if !m.isUntypedAccess() || m.Op == OpLoadStrided || m.Op == OpStoreStrided {
		return Extent{}
	}
	// The older ports take data after the addresses when there is no second payload.
	if m.isDataPort() && m.Src1Len <= 0 && m.Kind != KindLoad {
		return Extent{}
	}
	switch {
	case m.Op.isBlock2D():
		return Extent{Bytes: block2DHeaderBytes, Runs: 1}
	case m.Header:
		return m.blockHeader()
	case m.isDataPort() && (m.Transposed || int(m.Src0Len) != m.laneRegisters(int(m.AddrBytes))):
		return Extent{} // a structured buffer has two coordinates
	}
	return Extent{Bytes: m.activeLanes() * int(m.AddrBytes), Runs: 1}
}

func (m *Message) blockHeader() Extent {
	switch {
	case !m.Transposed || m.Src0Len != 1:
		return Extent{}
	case m.AddrBytes == 8:
		return Extent{Bytes: 8, Runs: 1}
	case m.Model == ModelFlat && m.Space != SpaceSLM:
		return Extent{} // the header has a base address too
	}
	return thirdDword
}

// data returns where an operand of the given length keeps count elements for
// each address.
func (m *Message) data(length int8, count int) Extent {
	size, e := m.Data.RegisterBytes(), Extent{}
	switch {
	case m.Op.isBlock2D() && length == block2DLongestLen:
		return m.whole(block2DLongestLen + 1)
	case !m.Understood || !m.isUntypedAccess() || count == 0:
	case m.Transposed:
		e = Extent{Bytes: count * size, Runs: 1}
		if m.Data == D128 && m.peek(blockSize) == highOword {
			e.Offset = size
		}
	case size >= 4 && (count == 1 || m.isLSC() || m.Op.isQuad() || m.Kind == KindAtomic):
		e = Extent{Bytes: m.activeLanes() * size, Runs: count}
		if count > 1 {
			e.Stride = m.laneRegisters(size) * m.from.Generation.registerBytes()
		}
	}
	// A length that disagrees with the layout shows that we have misread one of them.
	needed, padded := m.registers(e), e.Runs*m.laneRegisters(size)
	if e.Runs == 0 || int(length) < needed || int(length) > max(needed, padded) {
		return m.whole(int(length))
	}
	return e
}

func (m *Message) isUntypedAccess() bool {
	return m.isAccess() && m.Space != SpaceTyped && m.Space != SpaceURB && !m.Op.isCounter() && !m.form().counter
}

func (m *Message) activeLanes() int { return int(min(m.Lanes, m.from.ExecSize)) }

// laneRegisters returns the registers that a value of size bytes in each lane
// takes. A narrow message is laid out like one of half width.
func (m *Message) laneRegisters(size int) int {
	lanes := max(m.Lanes, m.from.Generation.halfWidth())
	return m.registers(Extent{Bytes: int(lanes) * size, Runs: 1})
}

// registers returns how many registers e reaches into.
func (m *Message) registers(e Extent) int {
	size := m.from.Generation.registerBytes()
	return (e.Offset + (e.Runs-1)*e.Stride + e.Bytes + size - 1) / size
}

func (m *Message) whole(registers int) Extent {
	if registers <= 0 {
		return Extent{}
	}
	return Extent{Bytes: registers * m.from.Generation.registerBytes(), Runs: 1}
}
