package oracle_test

import (
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

// The expected values are written out, so that a fault shared with our decoder shows.
func TestDecode(t *testing.T) {
	const no = decode.NoStride
	register := func(number uint8) decode.Operand {
		return decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: number, Region: decode.Region{Vertical: no, Width: no, Horizontal: no}}
	}
	want := []decode.Instruction{{
		Op: decode.Add, ExecSize: 16, FirstChannel: 16, Options: decode.NoMask | decode.Saturate,
		Predicate: decode.Predicate{Control: decode.PredicateSeq, Invert: true}, Condition: decode.ConditionLT, Flag: decode.Flag{Reg: 1, Sub: 1},
		SWSB: decode.SWSB{Pipe: decode.PipeInt, Distance: 3},
		Dst: decode.Operand{Kind: decode.Direct, File: decode.FileAcc, Reg: 1, Offset: 8, Type: decode.D,
			Region: decode.Region{Vertical: no, Width: no, Horizontal: 2}},
		Src: [3]decode.Operand{
			{Kind: decode.Indirect, File: decode.FileGRF, Offset: 6, Imm: 1<<64 - 32, Type: decode.D, Modifier: decode.Negate,
				Region: decode.Region{Vertical: decode.VxH, Width: 1}},
			{Kind: decode.Immediate, Type: decode.W, Imm: 0xFFFE},
		},
	}, {
		Op: decode.Send, ExecSize: 16, SWSB: decode.SWSB{Mode: decode.TokenSet, Token: 17},
		Dst: register(8), Src: [3]decode.Operand{register(6), register(9)},
		Send: decode.SendFields{Unit: message.UnitUGM, DstLen: 1, Src0Len: 2, Src1Len: 3,
			Desc: decode.Descriptor{Value: 0x44100500}, ExDesc: decode.Descriptor{InRegister: true, Offset: 8}},
	}, {
		Op: decode.Goto, ExecSize: 32, Options: decode.BranchControl,
		Src: [3]decode.Operand{{Kind: decode.Label, Imm: 1<<64 - 32}, {Kind: decode.Label, Imm: 16}},
	}}
	got, err := igatest.Open(t).Decode(decode.Xe2, igatest.Assemble(t, decode.Xe2, `
		top: (W&~f1.1) add (16|M16) (lt)f1.1 (sat)acc1.2<2>:d -r[a0.3,-32]<1,0>:d -2:w {I@3}
		send.ugm (16|M0) r8 r6 r9:3 a0.2 0x44100500 {$17}
		goto.b (32|M0) top end
		end:`))
	if err != nil || len(got) != len(want) {
		t.Fatalf("got %d instructions (error %v), want %d", len(got), err, len(want))
	}
	for i := range want {
		want[i].Platform, want[i].Size = decode.Xe2, 16
		if differences := oracle.Differences(got[i], want[i]); differences != nil {
			t.Errorf("%v: %v", want[i].Op, differences)
		}
	}
}
