package machine

import (
	"encoding/binary"

	"github.com/xeisa/xeisa/internal/emulator/alu"
)

var le = binary.LittleEndian

// Where each register file starts in a thread's Registers. The general ones start at 0.
const (
	cell             = 64 // the room of a small file, and the size of the widest register
	generalBytes     = 256 * cell
	accumulatorBytes = 16 * cell

	accumulatorBase = generalBytes
	upperBase       = accumulatorBase + accumulatorBytes // laid out like the accumulators
	addressBase     = upperBase + accumulatorBytes
	// FlagBase is the start of f0, which f1, f2 and f3 follow.
	FlagBase    = addressBase + cell
	scalarBase  = FlagBase + cell
	nowhere     = scalarBase + cell // never written: what an indirect read beyond the registers gets
	stateBase   = nowhere + cell
	controlBase = stateBase + cell
	enableBase  = controlBase + cell
	ipBase      = enableBase + cell
	noticeBase  = ipBase + cell
	messageBase = noticeBase + cell
	pauseBase   = messageBase + cell // tm0, which may be written to pass time

	// RegisterBytes is the size of a thread's Registers, with room to read a qword at any element.
	RegisterBytes = pauseBase + cell + 8

	dispatchMask = stateBase + 8 // sr0.2
	vectorMask   = stateBase + 12
)

// State is the registers that the hardware sets up for each thread.
var State = Span{stateBase, RegisterBytes}

// Exceptions is sr0.1, where the hardware records those of floats. The machine does not.
var Exceptions = Span{stateBase + 4, stateBase + 8}

// A Thread is a hardware thread, which runs a work-item in each channel.
type Thread struct {
	Group  *Group
	Number int // within the group
	// Items has the global id of the work-item in each channel.
	Items [][3]int

	Registers [RegisterBytes]byte
	Payload   Span // the general registers that hold something at the start
	// Scratch and Private are the thread's own: every thread finds them at the same addresses.
	Scratch [2]Memory
	Private Memory

	next  int // the index of the instruction to execute
	state state
	flow
	notices [maxBarriers]notice
}

type state uint8

const (
	running state = iota
	atBarrier
	atDpasw
	ended
)

// Start readies a thread, which may have run before. Its channels are those of Items.
func (t *Thread) Start(payload []byte) {
	clear(t.Registers[:])
	t.Payload = Span{0, copy(t.Registers[:generalBytes], payload)}
	t.state, t.notices = running, [maxBarriers]notice{}
	mask := uint32(1<<len(t.Items) - 1)
	t.flow = flow{active: mask, called: ^uint32(0), parked: t.parked[:0]}
	le.PutUint32(t.Registers[dispatchMask:], mask)
	le.PutUint32(t.Registers[vectorMask:], mask)
	t.Scratch[0].renew()
	t.Scratch[1].renew()
	t.Private.renew()
}

// Item returns the work-item of a channel, or the thread's first if the channel has none.
func (t *Thread) Item(channel int) [3]int {
	if channel >= len(t.Items) {
		channel = 0
	}
	return t.Items[channel]
}

// Ended reports whether the thread has reached its end.
func (t *Thread) Ended() bool { return t.state == ended }

// Next returns the index of the instruction that the thread executes next.
func (t *Thread) Next() int { return t.next }

func (t *Thread) dword(at int) uint32 { return le.Uint32(t.Registers[at:]) }

// Mode returns cr0.0.
func (t *Thread) Mode() alu.Mode { return alu.Mode(t.dword(controlBase)) }

// number reads a little-endian number of 1, 2, 4 or 8 bytes.
func number(b []byte, size int) uint64 {
	switch size {
	case 4:
		return uint64(le.Uint32(b))
	case 8:
		return le.Uint64(b)
	case 2:
		return uint64(le.Uint16(b))
	}
	return uint64(b[0])
}

func putNumber(b []byte, size int, value uint64) {
	switch size {
	case 4:
		le.PutUint32(b, uint32(value))
	case 8:
		le.PutUint64(b, value)
	case 2:
		le.PutUint16(b, uint16(value))
	default:
		b[0] = byte(value)
	}
}
