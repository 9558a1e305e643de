// Package message decodes the descriptors of send instructions: what a thread
// asks of memory, the sampler, the gateway and the other shared units.
//
// [Decode] turns a [Descriptor] into a [Message], a plain value that costs no
// allocation. What a descriptor keeps in an address register cannot be read
// from the code, and is reported as unknown.
package message

// A Descriptor is what a send instruction itself says about its message.
type Descriptor struct {
	Generation Generation
	Unit       Unit
	ExecSize   uint8

	// Desc is the descriptor, unless DescInRegister puts it in a0.0.
	Desc           uint32
	DescInRegister bool

	// ExDesc is the extended descriptor. With ExDescInRegister that is in
	// a0.ExDescSubReg, and ExDesc holds the immediate offset that Xe2 adds.
	ExDesc           uint32
	ExDescInRegister bool
	ExDescSubReg     uint8

	// Src1Len is the number of registers in the second payload, or UnknownLen.
	Src1Len int8
}

// UnknownLen stands for a length that is known only when the kernel runs.
const UnknownLen = -1

// A Message is the meaning of a Descriptor. A field that the message does not
// have is zero.
type Message struct {
	Unit Unit `json:"unit"`
	Op   Op   `json:"op"`
	Kind Kind `json:"kind"`
	// Understood reports that the operation is known and that no field has a
	// reserved value. Without it, the other fields are a best reading.
	Understood bool `json:"understood"`

	Space Space `json:"space"`
	Model Model `json:"model,omitzero"`
	// Surface is a binding table index or a surface state's offset, by Model.
	Surface uint32 `json:"surface,omitzero"`
	// SurfaceInRegister reports that an address register names the surface.
	SurfaceInRegister bool `json:"surface_in_register,omitzero"`
	// AddrBytes is the size of one address.
	AddrBytes uint8 `json:"addr_bytes,omitzero"`
	// Offset is added to each address, in bytes.
	Offset int32 `json:"offset,omitzero"`
	// OffsetX and OffsetY are added to the position of a 2D block.
	OffsetX int16 `json:"offset_x,omitzero"`
	OffsetY int16 `json:"offset_y,omitzero"`

	// Data is the size of one element, in memory and in a register.
	Data DataSize `json:"data,omitzero"`
	// Vector is the number of elements for each address. It is zero for 2D and
	// media blocks, whose shape is in the payload.
	Vector uint8 `json:"vector,omitzero"`
	// Channels are the components that a quad message moves.
	Channels Channels `json:"channels,omitzero"`
	// Lanes is the number of addresses that the payload has room for.
	Lanes uint8 `json:"lanes,omitzero"`
	// Transposed marks a block access: one address, and its elements side by
	// side. In a 2D block, it exchanges rows and columns.
	Transposed bool `json:"transposed,omitzero"`
	// VNNI marks a 2D block whose rows are interleaved for dpas.
	VNNI bool `json:"vnni,omitzero"`
	// Header reports that the first payload starts with a header.
	Header bool `json:"header,omitzero"`

	L1 Cache `json:"l1,omitzero"`
	L3 Cache `json:"l3,omitzero"`

	// Scope and Flush belong to fences.
	Scope Scope `json:"scope,omitzero"`
	Flush Flush `json:"flush,omitzero"`

	// Sampler is the index of a sampler message's state.
	Sampler uint8 `json:"sampler,omitzero"`

	// The lengths of the result and the payloads, in registers, or UnknownLen.
	DstLen  int8 `json:"dst_len"`
	Src0Len int8 `json:"src0_len"`
	Src1Len int8 `json:"src1_len"`

	from      Descriptor
	explained uint64 // the bits of ExDesc:Desc that some field has read
	malformed bool   // a field has a reserved value
}

// Decode returns the meaning of d. Any descriptor may be given.
func Decode(d Descriptor) Message {
	m := Message{Unit: d.Unit, Space: d.Unit.space(), DstLen: UnknownLen, Src0Len: UnknownLen, Src1Len: d.Src1Len, from: d}
	if d.DescInRegister {
		return m
	}
	m.DstLen, m.Src0Len = int8(m.read(dstLen)), int8(m.read(src0Len))
	switch {
	case m.isLSC():
		m.decodeLSC()
	case m.isDataPort():
		m.decodeDataPort()
	default:
		m.decodeFixedFunction()
	}
	m.Kind = m.Op.kind()
	if m.Kind == KindLoad && m.DstLen == 0 {
		m.Kind = KindPrefetch
	}
	m.Understood = m.Op != OpUnknown && !m.malformed && m.Data != reservedDataSize
	return m
}

// Unexplained returns the set bits of each descriptor that no field of the
// message accounts for.
func (m Message) Unexplained() (desc, exDesc uint32) {
	if m.from.DescInRegister {
		return 0, m.from.ExDesc
	}
	return m.from.Desc &^ uint32(m.explained), m.from.ExDesc &^ uint32(m.explained>>exDesc0)
}

// require marks the message as malformed unless ok.
func (m *Message) require(ok bool) {
	if !ok {
		m.malformed = true
	}
}

func (m *Message) isAccess() bool {
	return m.Kind == KindLoad || m.Kind == KindPrefetch || m.Kind == KindStore || m.Kind == KindAtomic
}
