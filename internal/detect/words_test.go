package detect_test

import (
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func TestAWordIsXe3sOnlyIfXe2DoesNotExplainIt(t *testing.T) {
	for line, want := range map[string]string{
		"send.ugm (16|M0) r10 r[s0.6] 0x0 0x04100580 {S@1}": "platform xe3:",
		"mov (16|M0) r2.0<1>:hf r3.0<1;1,0>:bf8":            "platform xehpc or xe2:",
	} {
		word := kerneltest.Kernel(t, decode.Xe3, line).Instructions[0].Raw
		if _, note, err := detect.OfWords([]decode.Word{word}); !strings.HasPrefix(note, want) {
			t.Errorf("%s: got %q (%v), want %q", line, note, err, want)
		}
	}
}
