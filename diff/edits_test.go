package diff_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

var mostRounds = flag.Int("rounds", 1500, "rounds of ten instructions in the longest unrolled kernel")

// unrolled is a kernel whose rounds differ only in an address, which repeats after
// a period. If edited, it lacks one round and has another constant in a later one.
func unrolled(rounds, period int, edited, reallocated bool) string {
	const round = `(W) add (1|M0) r%[1]d.0<1>:q r2.0<0;1,0>:q %[6]d:d {A@1}
(W) send.ugm (1|M0) r%[2]d r%[1]d null:0 0x0 0x0210D580 {I@1,$%[7]d}
(W) and (16|M0) r%[3]d.0<1>:ud r%[2]d.0<1;1,0>:ud %[8]d:uw {$%[7]d.dst}
(W) cmp (16|M0) (eq)f0.0 null<1>:ud r%[3]d.0<1;1,0>:ud 0x0:uw {I@1}
(W&f0.0) sel (16|M0) r%[4]d.0<1>:ud r%[3]d.0<1;1,0>:ud 0x1:uw
(W) mov (16|M0) r%[5]d.0<1>:f r%[4]d.0<1;1,0>:ud {I@1}
(W) mad (16|M0) r5.0<1>:f r5.0<1;0>:f r%[5]d.0<1;0>:f r6.0<1>:f {F@1}
(W) mov (16|M0) r%[2]d.0<1>:f r5.0<1;1,0>:f {A@1}
(W) send.ugm (1|M0) null r%[1]d r%[2]d:1 0x0 0x0200D584 {F@1,$14}
(W) sync.nop null {$14.src}
`
	var b strings.Builder
	for n := range rounds {
		r, mask := 10+n%20*5, 0xFF
		if reallocated {
			r = 10 + (n*7+3)%20*5
		}
		if edited && n == rounds/2 {
			mask = 0x7F
		}
		if !edited || n != rounds/3 {
			fmt.Fprintf(&b, round, r, r+1, r+2, r+3, r+4, 64*(n%period), n%14, mask)
		}
	}
	return b.String() + "(W) mov (16|M0) r127.0<1>:ud r0.0<1;1,0>:ud {A@1}\n(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,A@1,$15}\n"
}

func TestOneEditInRepeatedCode(t *testing.T) {
	for _, size := range [][2]int{{12, 4}, {40, 3}, {300, 7}, {*mostRounds, 512}} {
		kernel := func(edited, reallocated bool) *decode.Kernel {
			return kerneltest.Kernel(t, decode.Xe2, unrolled(size[0], size[1], edited, reallocated))
		}
		a := kernel(false, false)
		for _, reallocated := range []bool{false, true} {
			if r := diff.Kernels(a, kernel(true, reallocated)); r.Modified != 1 || r.Removed != 9 || r.Added != 0 {
				t.Errorf("%v, reallocated %v: %d modified, %d removed, %d added", size, reallocated, r.Modified, r.Removed, r.Added)
			}
		}
		if verdict := diff.Kernels(a, kernel(false, true)).Verdict; verdict != diff.Equivalent {
			t.Errorf("%v with other registers is %v", size, verdict)
		}
	}
}

// Each case edits some lines, and just those must be reported.
func TestChangesAreWhereTheBitsChanged(t *testing.T) {
	const (
		product = "(W) dpas.8x1 (16|M0) r10:f null:f r20:hf r30.0:hf {$3}\n"
		use     = "(W) mul (16|M0) r40.0<1>:f r10.0<1;1,0>:f 2.0:f"
		other   = "(W) mul (16|M0) r41.0<1>:f r6.0<1;1,0>:f 3.0:f"
		fetch   = "(W) send.ugm (1|M0) r19 r4 null:0 0x0 0x0220E580 {$1}\nsync.nop null {$1.dst}\n"
		store   = "\n(W) send.ugm (1|M0) null r2 r40:4 0x0 0x0200F584 {A@1,$4}\n" + endOfThread
	)
	readers := ""
	for n := range 4 {
		readers += fmt.Sprintf("(W) add (16|M0) r%d.0<1>:f r20.0<1;1,0>:f %[1]d.0:f\n", 40+n)
	}
	for name, c := range map[string]struct {
		listing, old, new string
		lines             int
		says              string
	}{
		"a token that is no longer set": {product + use + " {$3.dst}", "{$3}", "{$3.src}", 2, "the mul at 0x10 now needs a token"},
		"a wait before the consumer":    {product + other + " {$3.dst}\n" + use, " {$3.dst}", "", 2, "the mul at 0x20 now needs $3.dst"},
		"a sync that is gone":           {product + "sync.nop null {$3.dst}\n" + use, "sync.nop null {$3.dst}\n", "", 1, "now needs $3.dst"},
		"a sync for another token":      {product + "sync.nop null {$3.dst}\n" + use, "$3.dst", "$2.dst", 2, "now needs $3.dst"},
		"many readers":                  {fetch + readers, "r20.0", "r50.0", 8, "src0"},
		"a destination with one reader": {"(W) mov (16|M0) r10.0<1>:ud 0x1:ud\n" + use + " {I@1}", "r10.0<1>:ud", "r11.0<1>:ud", 2, "no longer goes to src0 of the mul"},
	} {
		a := kerneltest.Kernel(t, decode.Xe2, c.listing+store)
		b := kerneltest.Kernel(t, decode.Xe2, strings.ReplaceAll(c.listing, c.old, c.new)+store)
		r := compareBothWays(t, a, b)
		if r.Lines() != c.lines || r.SetAside != (diff.SetAside{}) || !strings.Contains(r.Changes[0].Reason, c.says) {
			t.Errorf("%s: %d lines, with %+v set aside\n%s", name, r.Lines(), r.SetAside, listChanges(a, b, r))
		}
		if !r.NewHazard && r.Numerics != diff.NumericsChanged {
			t.Errorf("%s: the numerics are %q", name, r.Numerics)
		}
	}
}
