package kerneltest

import (
	"strings"
	"testing"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
)

// Code assembles a listing, and fails the test if it has a fault.
func Code(tb testing.TB, p decode.Platform, listing string) []byte {
	tb.Helper()
	code, err := asm.Assemble(p, listing)
	if err != nil {
		tb.Fatalf("assembling for %v:\n%v\n%s", p, err, listing)
	}
	return code
}

// Kernel returns the kernel of a listing.
func Kernel(tb testing.TB, p decode.Platform, listing string) *decode.Kernel {
	tb.Helper()
	return Decode(tb, p, Code(tb, p, listing))
}

// WithWaits makes each instruction of a listing wait for all before it, so that
// a test about something else has no race on any path. One that runs out of
// order sets $0, and a sync.nop after it waits for that.
func WithWaits(p decode.Platform, listing string) string {
	var text strings.Builder
	for line := range strings.Lines(listing) {
		line, _, _ = strings.Cut(line, "//")
		switch line = strings.TrimSpace(line); {
		case line == "" || line == "nop" || line == "illegal" || strings.HasSuffix(line, ":") || strings.ContainsAny(line, "@$"):
		case strings.Contains(line, "EOT"):
			line = withOption(line, "A@1,$0")
		case strings.Contains(line, "send"):
			line = withOption(line, "A@1,$0") + "\n(W) sync.nop null {$0.dst}"
		case strings.Contains(line, "dpas"), strings.Contains(line, "math.") && p == decode.XeHPG:
			line = "(W) sync.nop null {A@1}\n" + withOption(line, "$0") + "\n(W) sync.nop null {$0.dst}"
		default:
			line = withOption(line, "A@1")
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func withOption(line, option string) string {
	if start, ok := strings.CutSuffix(line, "}"); ok {
		return start + "," + option + "}"
	}
	return line + " {" + option + "}"
}
