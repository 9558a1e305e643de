package flow

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// scalarSize is the size of s0.
const scalarSize = 32

// IsGather reports whether in is a gather send: one whose payload is the
// registers that s0 lists, a byte for each.
func IsGather(in *decode.Instruction) bool {
	return (in.Op == decode.Send || in.Op == decode.Sendc) && isRegister(&in.Src[0], decode.FileS) && isRegister(&in.Src[1], decode.FileNull)
}

// ListsRegisters reports whether all that in does is to move an immediate into s0.
// Unless a graph ReadsScalarAsData, that immediate only names registers.
func ListsRegisters(in *decode.Instruction) bool {
	return IsCopy(in) && isRegister(&in.Dst, decode.FileS) && in.Src[0].Kind == decode.Immediate && !in.Dst.Type.IsFloat()
}

// IsScalar reports whether the access is to s0 alone.
func (a *Access) IsScalar() bool { return a.Start >= ScalarBase }

// gatherList gives the bytes of s0 that a gather send reads, and whether they are known constants.
func (t *tracer) gatherList(m *message.Message) (start, end int, known bool) {
	start = int(t.in.Src[0].Offset)
	if end = start + int(m.Src0Len); m.Src0Len == message.UnknownLen || end > scalarSize {
		return start, CellSize, false
	}
	return start, end, spanMask(start, end)&^t.s0.known == 0
}

// gatherPayload adds the reads of the listed registers, each whole. If the list
// is not known, any register may be in it.
func (t *tracer) gatherPayload(m *message.Message) {
	start, end, known := t.gatherList(m)
	if !known {
		t.everyRegister(Src0)
		return
	}
	for _, r := range t.s0.bytes[start:end] {
		t.add(Src0, int(GRFBase)+int(r)*t.registerSize, t.registerSize, t.read)
	}
}

// gatherPointer adds the read of the list itself.
func (t *tracer) gatherPointer(m *message.Message) {
	start, end, known := t.gatherList(m)
	t.run(Pointer, int(ScalarBase)+start, end-start, 0)
	t.ReadsScalarAsData = t.ReadsScalarAsData || !known
}

// trackScalar notes what the instruction just traced does with s0.
func (t *tracer) trackScalar() {
	in := t.in
	for n := int(t.facts.firstAccess); n < len(t.accesses); n++ {
		switch access := &t.accesses[n]; {
		case access.End() <= int(ScalarBase):
		case access.IsWrite():
			t.s0.known &^= access.Mask(int(ScalarBase))
		case access.Role != Pointer:
			t.ReadsScalarAsData = true
		}
	}
	offset, size := int(in.Dst.Offset), in.Dst.Type.Bits()/8
	if ListsRegisters(in) && in.ExecSize == 1 && t.kept == 0 && size >= 2 && offset%size == 0 && offset+size <= scalarSize && !t.relocated(t.at) {
		t.s0.set(offset, size, in.Src[0].Imm)
	}
}
