package machine

import (
	"fmt"
	"math/bits"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/alu"
)

func (s *Send) isLegacy() bool {
	return s.Unit == message.UnitDC0 || s.Unit == message.UnitDC1 || s.Unit == message.UnitDCRO
}

// legacyType returns the message type of a data port from before the LSC.
func (s *Send) legacyType() uint32 { return s.desc >> 14 & 0x1F }

// layOutAccess finds where a load, a store or an atomic has its addresses and
// its data. It leaves send.plan nil for one that is not modelled.
func (m *Machine) layOutAccess(in *Instruction, send *Send) error {
	size := m.Platform.RegisterSize()
	send.dstEnd = send.dst + int(send.DstLen)*size
	var dataBytes int
	switch op := send.Op; {
	case op == message.OpLoadBlock2D || op == message.OpStoreBlock2D:
		if send.DstLen == 31 {
			send.dstEnd += size // 31 stands for 32, which the field cannot hold
		}
		send.plan = (*Machine).planBlock2D
		send.decide(send.src0, block2DHeaderBytes)
	case op == message.OpLoadStatus, op == message.OpLoadStrided, op == message.OpStoreStrided:
		return nil
	case send.Kind != message.KindLoad && send.Kind != message.KindStore && send.Kind != message.KindAtomic:
		return nil
	case send.Transposed && send.Kind != message.KindAtomic:
		dataBytes = layOutBlock(send)
	case send.Header || send.Transposed:
		return nil
	default:
		dataBytes = m.layOutLanes(in, send)
	}
	end := m.Registers * size
	if send.src0+max(int(send.Src0Len), 1)*size > end || send.dstEnd > end && in.Dst.File != decode.FileNull ||
		send.Kind == message.KindLoad && send.dst+dataBytes > send.dstEnd || send.Kind != message.KindLoad && send.src1+dataBytes > end {
		return errPayload
	}
	return nil
}

// layOutBlock is for one address and contiguous data. It returns the size of the data.
func layOutBlock(send *Send) int {
	const owordRead, owordWrite, scratchBit, highOword = 0, 8, 1 << 4, 1
	send.plan = (*Machine).planBlock
	bytes := int(send.Vector) * send.Data.MemoryBytes()
	if !send.isLegacy() {
		if send.Data.MemoryBytes() != send.Data.RegisterBytes() {
			send.plan = nil
		}
		send.address = place(alu.Unsigned(int(send.AddrBytes)), send.src0, strided(0), 1).Span
		send.deciders = append(send.deciders, send.address)
		return bytes
	}
	switch kind := send.legacyType(); {
	case send.AddrBytes == 8:
		send.address = Span{send.src0, send.src0 + 8}
	case kind&scratchBit != 0: // the descriptor has all of the address
		return bytes
	case kind == owordRead || kind == owordWrite:
		send.addressUnit = 16
		fallthrough
	default:
		send.address = Span{send.src0 + 8, send.src0 + 12}
	}
	send.deciders = append(send.deciders, send.address)
	if send.Data == message.D128 && send.desc>>8&7 == highOword {
		send.dst, send.src1 = send.dst+bytes, send.src1+bytes
	}
	return bytes
}

// layOutLanes is for an address in each channel. It returns the size of the data.
func (m *Machine) layOutLanes(in *Instruction, send *Send) int {
	const dwordRead, dwordWrite = 3, 0xB
	size, channels, element := m.Platform.RegisterSize(), int(in.ExecSize), send.Data.RegisterBytes()
	// Each component starts a register, and a narrow message is laid out like one of half width.
	room := func(bytes int) int { return (max(channels, int(send.Lanes), size/4)*bytes + size - 1) / size * size }
	send.plan, send.pitch = (*Machine).planLanes, room(element)
	send.pointers = []Operand{place(alu.Unsigned(int(send.AddrBytes)), send.src0, strided(1), channels)}
	send.pointers[0].values = &m.sources[2] // the first two are for an atomic's operands
	if send.onePayload {
		send.src1 = send.src0 + room(int(send.AddrBytes))
	}
	if kind := send.legacyType(); send.Unit != message.UnitDC1 && send.isLegacy() && (kind == dwordRead || kind == dwordWrite) {
		send.addressUnit = 4
	}
	components := int(send.Vector)
	if send.Kind == message.KindAtomic {
		var known bool
		const counters = 0xB
		send.atomic, known = alu.AtomicOf(send.Op)
		if !known || send.Vector != 1 || send.Data == message.D16U32H || send.Unit == message.UnitDC1 && send.legacyType()-counters < 2 {
			send.plan = nil
		}
		components = send.atomic.Operands
		operand := func(start int, values *alu.Vector) Operand {
			o := place(alu.Unsigned(element), start, strided(1), channels)
			o.values = values
			return o
		}
		for i := range components {
			o := operand(send.src1+i*send.pitch, &m.sources[i])
			o.Type, o.Size = alu.Unsigned(send.Data.MemoryBytes()), send.Data.MemoryBytes()
			send.reads = append(send.reads, o)
		}
		if in.Dst.File != decode.FileNull && send.DstLen > 0 {
			send.writes = []Operand{operand(send.dst, &m.channels.Result)}
		}
	}
	return (components-1)*send.pitch + channels*element
}

// A target is what the addresses of the current message count from.
type target struct {
	flat    bool // they are pointers
	memory  *Memory
	offset  int64
	ignored uint32 // bits of an address
}

func (m *Machine) findSurface(t *Thread, send *Send) error {
	const (
		stateless = 255     // the index through which the payload is loaded
		sharedTag = 1 << 28 // compilers set it, so that no local pointer is null
	)
	surfaces, index := m.Space.Bindings, int(send.Surface)
	switch {
	case send.Space == message.SpaceSLM:
		m.target = target{memory: &m.group.Shared, ignored: sharedTag}
		return nil
	case send.Space == message.SpaceScratch:
		m.target = target{memory: &t.Scratch[0]}
		if send.SurfaceInRegister && send.exDesc>>6 != ScratchPointer>>10 {
			m.target.memory = &t.Scratch[1]
		}
		return nil
	case send.Model == message.ModelFlat && send.AddrBytes == 8:
		m.target = target{flat: true}
		return nil
	case send.Model == message.ModelBSS && send.SurfaceInRegister:
		surfaces, index = m.Space.Bindless, int(send.exDesc>>handleShift)-1
	case send.Model == message.ModelBTI && send.SurfaceInRegister:
		index = int(send.exDesc >> 24)
	case send.Model == message.ModelBSS || send.Model == message.ModelSS:
		return notModelled("a surface state at a fixed offset")
	}
	switch {
	case send.Model == message.ModelFlat, send.Model == message.ModelBTI && index == stateless:
		m.target = target{memory: &m.Space.Payload}
	case index < 0 || index >= len(surfaces):
		return fmt.Errorf("the launch has no %s surface %d", send.Model, index)
	case surfaces[index].Number < 0:
		m.target = target{}
	default:
		m.target = target{memory: m.Space.Global[surfaces[index].Number], offset: int64(surfaces[index].Offset)}
	}
	return nil
}

// locate returns the memory and the offset that an address of the current message stands for.
func (m *Machine) locate(send *Send, address uint64) (*Memory, int64) {
	address = address*uint64(send.addressUnit) + uint64(int64(send.Offset))
	if m.target.flat {
		return m.Space.locate(m.step.Thread, address)
	}
	return m.target.memory, m.target.offset + int64(uint32(address)&^m.target.ignored)
}

// data returns where the bytes to load or store start in the registers.
func (s *Send) data() int {
	if s.Kind == message.KindLoad {
		return s.dst
	}
	return s.src1
}

func (m *Machine) planBlock(send *Send) error {
	s := &m.step
	var address uint64
	if size := send.address.End - send.address.Start; size > 0 {
		address = number(s.Thread.Registers[send.address.Start:], size)
	}
	memory, offset := m.locate(send, address)
	bytes := int(send.Vector) * send.Data.MemoryBytes()
	if !send.isLegacy() || s.Enabled == s.channels {
		s.transfer(memory, offset, send.data(), bytes, 0)
		return nil
	}
	// The older ports mask a block dword by dword.
	for at := 0; at < bytes; at += 4 {
		if channel := at / 4 % int(s.ExecSize); s.Enabled>>channel&1 != 0 {
			s.transfer(memory, offset+int64(at), send.data()+at, 4, channel)
		}
	}
	return nil
}

func (m *Machine) planLanes(send *Send) error {
	s, addresses := &m.step, &send.pointers[0]
	size, room := send.Data.MemoryBytes(), send.Data.RegisterBytes()
	components := uint64(1)<<send.Vector - 1
	if send.Channels != 0 {
		components = uint64(send.Channels)
	}
	data, padding := send.data(), send.data()+size
	if send.Data == message.D16U32H {
		data, padding = padding, data
	}
	joins := room == size && send.Kind != message.KindAtomic && components&(components+1) == 0 && send.addressUnit == 1
	addresses.read(s.Thread, int(s.ExecSize))
	for left := s.Enabled; left != 0; {
		n := bits.TrailingZeros32(left)
		memory, offset := m.locate(send, addresses.values[n])
		// One long run costs far less than many short ones, and a channel's components are one. So, mostly, are neighbouring channels.
		channels, pitch := 1, send.pitch
		if send.Vector == 1 && joins {
			channels, pitch = neighbours(addresses.values[n:n+bits.TrailingZeros32(^(left>>n))], size), 0
		}
		if bytes := channels * int(send.Vector) * size; joins && memory.holds(offset, bytes) {
			t := s.add(memory, offset, data+n*room, bytes, n)
			t.element, t.pitch = uint8(size), uint16(pitch)
			left &^= 1<<(n+channels) - 1
			continue
		}
		for rest, at := components, n*room; rest != 0; rest, at = rest&(rest-1), at+send.pitch {
			s.transfer(memory, offset+int64(bits.TrailingZeros64(rest)*size), data+at, size, n)
			if room > size && send.Kind == message.KindLoad {
				s.fill(padding+at, room-size, n)
			}
		}
		left &= left - 1
	}
	return nil
}

// neighbours returns how many addresses, from the first on, are step apart.
func neighbours(addresses []uint64, step int) int {
	n := 1
	for n < len(addresses) && addresses[n] == addresses[n-1]+uint64(step) {
		n++
	}
	return n
}
