package flow

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// sharedSpaces is the memory that other threads can see.
const sharedSpaces = Global | SLM

// The longest that the parts of a message can be, in registers.
const longestAddress, longestData = 15, 32

// endPayload is what an EOT hands back to the dispatcher: the first eight dwords of r0.
const endPayload = 32

func (t *tracer) send() {
	in := *t.in
	in.Send = t.a0.resolve(in.Send)
	t.facts.message, t.messages = int32(len(t.messages)), append(t.messages, in.Message())
	m := t.Message(t.at)
	t.facts.Effect, t.facts.Spaces = t.sendEffect(m)

	rows, isImage := t.imageRows(m)
	switch {
	case IsGather(t.in):
		t.gatherPayload(m)
	case isImage:
		t.imagePayloads(m, rows)
	default:
		t.addressPayload(m, m.Src0())
		t.dataPayload(m, m.Src1())
	}
	t.predicate()
	for _, d := range [...]decode.Descriptor{t.in.Send.Desc, t.in.Send.ExDesc} {
		if d.InRegister {
			s := block(4)
			t.within(Descriptor, int(A0Base), CellSize, int(d.Offset), &s, 0)
		}
	}
	if IsGather(t.in) {
		t.gatherPointer(m)
	}
	if isImage {
		t.imageResult(m, rows)
	} else {
		t.result(m, m.Dst())
	}
	if in.Options.Has(decode.EOT) {
		t.facts.Effect, t.facts.Spaces = End, AllSpaces
	}
}

// resolve fills in the parts of a send that a0 is known to hold.
func (a *addressRegister) resolve(send decode.SendFields) decode.SendFields {
	if desc, ok := a.value(int(send.Desc.Offset), 4); ok && send.Desc.InRegister {
		send.Desc = decode.Descriptor{Value: desc}
	}
	if exDesc, ok := a.value(int(send.ExDesc.Offset), 4); ok && send.ExDesc.InRegister && send.Src1Len < 0 {
		send.Src1Len = int8(exDesc >> 6 & 0x1F)
	}
	return send
}

var messageEffects = [...]Effect{
	message.KindLoad: Load, message.KindSample: Load, message.KindPrefetch: Prefetch,
	message.KindStore: Store, message.KindAtomic: Atomic,
	message.KindFence: Fence, message.KindBarrier: Barrier,
}

func (t *tracer) sendEffect(m *message.Message) (Effect, Spaces) {
	if int(m.Kind) >= len(messageEffects) || messageEffects[m.Kind] == Pure || t.in.Op == decode.Sendc {
		return Volatile, AllSpaces
	}
	switch effect := messageEffects[m.Kind]; {
	case effect == Barrier:
		return effect, sharedSpaces
	case m.Space == message.SpaceSLM:
		return effect, SLM
	case effect == Fence || !m.Understood:
		return effect, AllSpaces
	case m.Space == message.SpaceGlobal || m.Space == message.SpaceTyped:
		return effect, Global
	case m.Space != message.SpaceScratch:
		return effect, AllSpaces
	default: // a surface in a0 may be any buffer, and a pointer may lead into scratch
		return effect, Scratch | Global
	}
}

func (t *tracer) addressPayload(m *message.Message, e message.Extent) {
	o := &t.in.Src[0]
	lanes := min(int(m.Lanes), int(t.in.ExecSize))
	switch {
	case m.Src0Len == message.UnknownLen:
		t.upTo(Src0, o, longestAddress)
	case m.Understood && m.Op == message.OpFence && m.Scope != message.ScopeNone:
		// An LSC fence must send a register but ignores it: IGC may send null.
	case m.Op == message.OpEndOfThread && m.Src0Len == 1:
		t.payload(Src0, o, 0, block(endPayload), 0)
	case t.holdsData(m):
		t.payload(Src0, o, 0, block(int(m.Src0Len)*t.registerSize), t.read)
	case isScattered(m) && !m.Header && e.Bytes == lanes*int(m.AddrBytes):
		t.payload(Src0, o, 0, vector(int(m.AddrBytes), lanes, 1), t.read)
	default:
		t.payload(Src0, o, e.Offset, block(e.Bytes), t.read)
	}
}

// holdsData reports whether a store's first payload is longer than its addresses
// need. The two payloads are one message to the unit, so data may start there.
func (t *tracer) holdsData(m *message.Message) bool {
	if m.Kind != message.KindStore && m.Kind != message.KindAtomic {
		return false
	}
	// A narrow message may be laid out like a wider one, if its data has room elsewhere.
	lanes := min(int(m.Lanes), int(t.in.ExecSize))
	if int(m.Src1Len)*t.registerSize >= max(lanes*int(m.Vector)*m.Data.RegisterBytes(), 1) && !m.Transposed {
		lanes = max(int(m.Lanes), t.registerSize/4)
	}
	return int(m.Src0Len-1)*t.registerSize >= lanes*int(m.AddrBytes)
}

// isScattered reports whether each channel has an address of its own in a buffer.
func isScattered(m *message.Message) bool {
	if !m.Understood || m.Transposed || m.Vector == 0 || m.Space == message.SpaceTyped {
		return false
	}
	return m.Op != message.OpLoadStrided && m.Op != message.OpStoreStrided && m.Op != message.OpLoadStatus
}

// laneLayout is the layout of each run of e, if that has one element for each channel.
func (t *tracer) laneLayout(m *message.Message, e message.Extent) (layout, bool) {
	lanes, size := min(int(m.Lanes), int(t.in.ExecSize)), m.Data.RegisterBytes()
	complete := m.Vector == 1 || e.Runs >= int(m.Vector)
	return vector(size, lanes, 1), isScattered(m) && complete && size >= 4 && e.Bytes == lanes*size
}

func (t *tracer) dataPayload(m *message.Message, e message.Extent) {
	o := &t.in.Src[1]
	if m.Src1Len == message.UnknownLen {
		t.upTo(Src1, o, longestData)
		return
	}
	if e.Runs == 0 {
		return
	}
	s, byLane := t.laneLayout(m, e)
	if !byLane {
		s = block(e.Bytes)
	} else if m.Kind == message.KindStore {
		s.size = m.Data.MemoryBytes() // the rest of a padded element is not stored
		if m.Data == message.D16U32H {
			e.Offset += s.size
		}
	}
	for run := range e.Runs {
		t.payload(Src1, o, e.Offset+run*e.Stride, s, t.read)
	}
}

// result adds the writes of a message's reply: the data, and then the rest of
// its registers, which may or may not keep their bytes.
func (t *tracer) result(m *message.Message, e message.Extent) {
	o := &t.in.Dst
	if m.DstLen == message.UnknownLen {
		t.upTo(Dst, o, longestData)
		return
	}
	s, byLane := t.laneLayout(m, e)
	traits, unsure := t.kept, t.kept|Conditional
	if stated := int(m.DstLen) * t.registerSize; m.Op == message.OpLoadBlock2D {
		// Only the shape in its header tells how much a block fills: see confirmBlockLoads.
		t.payload(Dst, o, 0, block(stated), unsure)
		t.payload(Dst, o, stated, block(min(e.Bytes, (registers-int(o.Reg))*t.registerSize)-stated), unsure|Possible)
		return
	}
	if !byLane {
		s = block(e.Bytes)
		if !fillsExtent(m, e) {
			traits = unsure
		}
	} else if m.Unit == message.UnitDC0 || m.Unit == message.UnitDC1 || m.Unit == message.UnitDC2 {
		s.size = m.Data.MemoryBytes() // only the LSC pads with zeros
	}
	end := 0
	for run := range e.Runs {
		start := e.Offset + run*e.Stride
		t.payload(Dst, o, start, s, traits)
		if padding := s; byLane && s.size < s.stride {
			padding.size = s.stride - s.size
			t.payload(Dst, o, start+s.size, padding, unsure)
		}
		t.payload(Dst, o, end, block(start-end), unsure)
		end = start + e.Bytes
	}
	t.payload(Dst, o, end, block(int(m.DstLen)*t.registerSize-end), unsure)
}

// fillsExtent reports whether a block load is known to write every byte of e.
func fillsExtent(m *message.Message, e message.Extent) bool {
	if !m.Understood || m.Kind != message.KindLoad || m.Space == message.SpaceTyped {
		return false
	}
	return m.Transposed && e.Bytes == int(m.Vector)*m.Data.RegisterBytes()
}

// payload adds the access to a part of a send's operand.
func (t *tracer) payload(role Role, o *decode.Operand, offset int, s layout, traits Traits) {
	switch {
	case s.size <= 0 || s.width <= 0 || isRegister(o, decode.FileNull) || o.Kind == decode.Absent:
	case isRegister(o, decode.FileGRF):
		t.within(role, int(GRFBase), registers*t.registerSize, int(o.Reg)*t.registerSize+offset, &s, traits)
	default:
		t.everything(role)
		t.volatile()
	}
}

// upTo adds the access to an operand whose length is known only when the kernel runs.
func (t *tracer) upTo(role Role, o *decode.Operand, longest int) {
	t.payload(role, o, 0, block(t.registerSize), t.read|doubt(role))
	t.payload(role, o, t.registerSize, block((min(longest, registers-int(o.Reg))-1)*t.registerSize), t.read|doubt(role)|Possible)
}
