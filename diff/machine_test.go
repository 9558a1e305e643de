package diff_test

import (
	"encoding/binary"
	"math/rand"

	"github.com/xeisa/xeisa/decode"
)

// machine runs the few instructions that random programs are made of. It knows
// nothing of footprints or graphs, and so is a second opinion on the proof.
type machine struct {
	grf      [16 * 64]byte
	flags    uint32
	waitsFor [channels]int // by channel: the instruction that enables it, or a state below
	stores   []uint32
}

const (
	running       = -1
	notDispatched = -2
	maxBranches   = 40
)

// run returns all that a program stores, from the state that seed stands for.
func run(code []decode.Instruction, seed int64) []uint32 {
	r, m := rand.New(rand.NewSource(seed)), new(machine)
	r.Read(m.grf[:])
	m.flags = r.Uint32()
	for c := range m.waitsFor {
		if m.waitsFor[c] = running; seed%2 == 1 && r.Intn(4) == 0 {
			m.waitsFor[c] = notDispatched
		}
	}
	for at, branches := 0, 0; at < len(code) && branches < maxBranches; {
		for c, place := range m.waitsFor {
			if place == at {
				m.waitsFor[c] = running
			}
		}
		if in := &code[at]; in.Op.IsBranch() {
			at = m.branch(in, at)
			branches++
		} else {
			m.compute(in)
			at++
		}
	}
	return m.stores
}

func (m *machine) predicate(in *decode.Instruction, c int) bool {
	return in.Predicate.Control == decode.PredicateNone || (m.flags>>(16*int(in.Flag.Sub)+c)&1 == 1) != in.Predicate.Invert
}

func (m *machine) branch(in *decode.Instruction, at int) int {
	jip, uip := at+int(int64(in.Src[0].Imm))/16, at+int(int64(in.Src[1].Imm))/16
	if in.Op == decode.Jmpi && m.predicate(in, 0) {
		return jip
	}
	if in.Op != decode.Goto {
		return at + 1
	}
	var taken, passed []int
	for c, place := range m.waitsFor {
		if place == running && m.predicate(in, c) {
			taken = append(taken, c)
		} else if place == running {
			passed = append(passed, c)
		}
	}
	parked, place, jumps := taken, uip, len(passed) == 0
	if uip <= at {
		parked, place, jumps, jip = passed, at+1, len(taken) > 0, uip
	}
	for _, c := range parked {
		m.waitsFor[c] = place
	}
	if jumps {
		return jip
	}
	return at + 1
}

func (m *machine) compute(in *decode.Instruction) {
	before := *m
	for n := range int(in.ExecSize) {
		c := int(in.FirstChannel) + n
		if !in.Options.Has(decode.NoMask) && m.waitsFor[c] != running || !before.predicate(in, c) {
			continue
		}
		x, y := before.read(&in.Src[0], n), before.read(&in.Src[1], n)
		switch bit := uint32(1) << (16*int(in.Flag.Sub) + c); in.Op {
		case decode.Send:
			m.stores = append(m.stores, uint32(c), binary.LittleEndian.Uint32(m.grf[int(in.Src[1].Reg)*64+4*n:]))
		case decode.Cmp:
			if m.flags &^= bit; x < y {
				m.flags |= bit
			}
		case decode.Not:
			m.write(&in.Dst, n, ^x)
		default:
			m.write(&in.Dst, n, x+y)
		}
	}
}

func (m *machine) element(o *decode.Operand, n int, stride uint8) []byte {
	size := o.Type.Bits() / 8
	return m.grf[int(o.Reg)*64+int(o.Offset)+n*int(stride)*size:][:size]
}

func (m *machine) read(o *decode.Operand, n int) uint32 {
	if o.Kind != decode.Direct {
		return uint32(o.Imm)
	}
	var value [4]byte
	copy(value[:], m.element(o, n, o.Region.Vertical))
	return binary.LittleEndian.Uint32(value[:])
}

func (m *machine) write(o *decode.Operand, n int, value uint32) {
	copy(m.element(o, n, o.Region.Horizontal), binary.LittleEndian.AppendUint32(nil, value))
}
