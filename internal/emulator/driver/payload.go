package driver

import (
	"slices"

	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// A Loader starts one work-group after another in the same threads.
//
// A thread gets r0, then its local ids, then a register of inline arguments,
// and enters past the code that would load those ids. It loads the other
// arguments itself, from the payload's memory. That holds, in this order: the
// implicit arguments, if the kernel finds them through r0; the arguments that
// are not inline; each thread's local ids; the implicit arguments again, for a
// kernel that gets a pointer to them; and the table of local ids that they point to.
type Loader struct {
	*Dispatch
	Space *machine.Space

	group    machine.Group
	threads  []*machine.Thread
	size     [3]int   // of the group that the payloads are for
	payloads [][]byte // of each thread
	ids      [][3]int // local, of each work-item
}

// NewLoader returns a loader with a new Space.
func (d *Dispatch) NewLoader() *Loader {
	l := &Loader{Dispatch: d, Space: d.NewSpace()}
	l.group.Shared = machine.Memory{Name: "shared local memory", Kind: machine.Shared, Size: d.shared}
	for i := range d.Threads() {
		t := &machine.Thread{Group: &l.group, Number: i, Private: machine.Memory{Name: "private memory", Kind: machine.Private, Size: d.private}}
		for slot, size := range d.scratch {
			t.Scratch[slot] = machine.Memory{Name: "scratch memory", Kind: machine.Scratch, Size: size}
		}
		l.threads = append(l.threads, t)
	}
	return l
}

// Start returns a group, ready to run. The one before it is gone.
func (l *Loader) Start(number int) *machine.Group {
	id, size := l.Grid.group(number)
	if size != l.size {
		l.buildPayloads(size)
	}
	g := &l.group
	g.ID, g.Number, g.Threads = id, number, l.threads[:len(l.payloads)]
	for i, t := range g.Threads {
		t.Items = t.Items[:0]
		for _, local := range l.ids[i*l.simd : min((i+1)*l.simd, len(l.ids))] {
			t.Items = append(t.Items, l.globalID(id, local))
		}
		r0 := l.payloads[i]
		for dimension, dword := range [...]int{1, 6, 7} {
			le.PutUint32(r0[4*dword:], uint32(id[dimension]))
		}
		t.Start(r0)
	}
	return g
}

func padTo(b []byte, unit int) []byte { return append(b, make([]byte, -len(b)&(unit-1))...) }

func (l *Loader) buildPayloads(size [3]int) {
	l.size, l.payloads, l.ids = size, nil, nil
	for n := range product(size) {
		l.ids = append(l.ids, l.localID(size, n))
	}
	arguments := slices.Clone(l.arguments)
	for _, p := range l.Info.Payload {
		if p.Kind == "local_size" {
			copy(arguments[p.Offset:][:p.Size], dwords(size[:]...))
		}
	}
	inline, registerSize, threads := l.Info.Env.Inline, l.Program.Platform.RegisterSize(), l.threadsOf(size)
	implicit := l.implicitArguments(size)
	memory := slices.Concat(implicit[:l.implicit], arguments[inline:])
	var table []byte
	for thread := range threads {
		var ids []byte
		if len(l.Info.PerThread) > 0 {
			ids = make([]byte, l.Info.PerThread[0].Size)
			copy(ids, l.localIDs(size, thread, registerSize))
		}
		memory, table = append(memory, padTo(ids, registerSize)...), append(table, l.localIDs(size, thread, 32)...)
		if l.Program.Entry == 0 {
			ids = nil // the kernel loads them
		}
		r0 := dwords(0, 0, threads<<24|thread, 0, 0, machine.ScratchPointer)
		l.payloads = append(l.payloads, slices.Concat(padTo(r0, registerSize), padTo(ids, registerSize), arguments[:inline]))
	}
	memory = slices.Concat(memory, make([]byte, l.implicitAt()-len(memory)), implicit, table)
	l.Space.Payload.Bytes, l.Space.Payload.Size = memory, len(memory)
}

// localIDs returns a thread's ids as words: for each dimension those of all its channels, padded to unit.
func (l *Loader) localIDs(size [3]int, thread, unit int) (b []byte) {
	for dimension := range 3 {
		for channel := range l.simd {
			b = le.AppendUint16(b, uint16(l.localID(size, thread*l.simd+channel)[dimension]))
		}
		if l.simd > 1 {
			b = padTo(b, unit)
		}
	}
	return b
}

// implicitBytes is the room for the arguments of functions that the kernel does not pass them to.
const implicitBytes = 192

// implicitAt returns where their second copy starts in the payload's memory.
func (d *Dispatch) implicitAt() int {
	const mostIDs, slack = 3 * 64, 256 // kernels load arguments in large blocks
	return (implicitBytes + d.argumentBytes() + d.Threads()*mostIDs + slack) &^ 63
}

// implicitArguments has the layout that versions 0 and 1 of the driver's structure share, and the fields of both.
func (l *Loader) implicitArguments(size [3]int) []byte {
	qwords := func(v [3]int) []byte {
		return slices.Concat(qword(uint64(v[0])), qword(uint64(v[1])), qword(uint64(v[2])))
	}
	b := slices.Concat(
		[]byte{implicitBytes, 0, byte(l.Dimensions), byte(l.simd)}, dwords(size[:]...), qwords(l.Global),
		qword(l.block(printfBuffer).Address()), qwords(l.Offset),
		qword(machine.PayloadAddress+uint64(l.implicitAt()+implicitBytes)), dwords(l.Counts[:]...), dwords(0),
		qword(0), qword(l.block(assertBuffer).Address()), qword(0), qword(0), dwords(l.Local[:]...),
	)
	return append(b, make([]byte, implicitBytes-len(b))...)
}
