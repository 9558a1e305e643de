package flow

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// imageRows gives the registers in each row of an image message that works lane
// by lane, if its lengths are whole rows.
func (t *tracer) imageRows(m *message.Message) (registers int, ok bool) {
	registers = int(m.Lanes) * 4 / t.registerSize
	if !m.IsByLane() || registers == 0 || m.Src1Len < 0 || int(m.Src0Len) < headerLength(m) {
		return 0, false
	}
	return registers, (int(m.Src0Len)-headerLength(m))%registers == 0 && int(m.Src1Len)%registers == 0 && int(m.DstLen)%registers == 0
}

func headerLength(m *message.Message) int {
	if m.Header {
		return 1
	}
	return 0
}

func (t *tracer) imagePayloads(m *message.Message, row int) {
	t.payload(Src0, &t.in.Src[0], 0, block(headerLength(m)*t.registerSize), t.read)
	t.rows(Src0, &t.in.Src[0], headerLength(m), int(m.Src0Len), row, t.read)
	t.rows(Src1, &t.in.Src[1], 0, int(m.Src1Len), row, t.read)
}

func (t *tracer) imageResult(m *message.Message, row int) {
	sure := int(m.DstLen)
	if m.Header && row == 1 && sure > 0 { // the header may ask for a last register that tells of missing pixels
		sure--
	}
	t.rows(Dst, &t.in.Dst, 0, sure, row, t.kept)
	t.payload(Dst, &t.in.Dst, sure*t.registerSize, block((int(m.DstLen)-sure)*t.registerSize), t.kept|Conditional)
}

// rows adds the accesses to an operand's registers from start up to end, so many to a row.
func (t *tracer) rows(role Role, o *decode.Operand, start, end, row int, traits Traits) {
	for ; start < end; start += row {
		t.payload(role, o, start*t.registerSize, vector(4, int(t.in.ExecSize), 1), traits)
	}
}
