package decode_test

import (
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/xe2"
)

func TestLoadStoreSpans(t *testing.T) {
	in := xe2.Decoder().DecodeWord(wordOf(fromHex(t, "31001000037f465be47921d93d1b66a2")))
	line, s := decode.Syntax{LoadStore: true, PC: true}.AppendSpans(nil, &in)
	for want, span := range map[string]decode.Span{
		"r91:8": s.Dst, "r121:12": s.Src[0], "r27": s.Src[1], "a0.7": s.ExDesc, "": s.Desc,
		"{Atomic}": s.Options, "// ex_desc:a0.7; desc:0x38899C90": s.Comment,
	} {
		if got := string(line[span.Start:span.End]); got != want {
			t.Errorf("got %q, want %q in\n%s", got, want, line)
		}
	}
}

func TestOnlySendsHaveAMessage(t *testing.T) {
	in := decode.Instruction{Platform: decode.Xe2, Op: decode.Mov}
	if m := in.Message(); m != (message.Message{}) {
		t.Errorf("mov has the message %#v", m)
	}
}
