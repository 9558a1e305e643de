package message_test

import (
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/load"
)

// realSends returns the sends of the corpus whose descriptor is an immediate.
func realSends(tb testing.TB, p decode.Platform) (sends []decode.Instruction) {
	tb.Helper()
	for _, path := range slices.Concat(
		corpus.Dumps(tb, p, "*_gpu_*.bin"),
		corpus.Programs(tb, p),
	) {
		kernels, err := load.Options{Platform: p}.Kernels(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, k := range kernels {
			sends = append(sends, slices.DeleteFunc(k.Instructions, func(in decode.Instruction) bool {
				return in.Op != decode.Send || in.Send.Desc.InRegister
			})...)
		}
	}
	return sends
}

func TestRealMessagesAreUnderstood(t *testing.T) {
	for _, p := range arch.Platforms() {
		sends := realSends(t, p)
		for _, in := range sends {
			m := in.Message()
			if desc, exDesc := m.Unexplained(); !m.Understood || desc != 0 || exDesc != 0 {
				t.Fatalf("%v: understood %v, unexplained %#x:%#x in\n%v", p, m.Understood, exDesc, desc, in)
			}
		}
		t.Logf("%v: %d sends", p, len(sends))
	}
}

func BenchmarkRealMessages(b *testing.B) {
	sends, line := realSends(b, decode.Xe2), make([]byte, 0, 256)
	for i := 0; b.Loop(); i++ {
		line = sends[i%len(sends)].Message().AppendDescription(line[:0])
	}
}
