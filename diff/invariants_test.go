package diff_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/xe2"
)

// compareBothWays compares a with b, and checks what every result promises.
func compareBothWays(tb testing.TB, a, b *decode.Kernel) *diff.Result {
	tb.Helper()
	r, back := diff.Kernels(a, b), diff.Kernels(b, a)
	if r.Verdict != back.Verdict || (r.Numerics == diff.NumericsSame) != (back.Numerics == diff.NumericsSame) {
		tb.Errorf("%v (%v) one way and %v (%v) the other", r.Verdict, r.Numerics, back.Verdict, back.Numerics)
	}
	if !reflect.DeepEqual(r, diff.Kernels(a, b)) {
		tb.Error("a second run gave another result")
	}
	if (r.Verdict == diff.Changed) != (len(r.Changes) > 0) {
		tb.Errorf("%v with %d changes", r.Verdict, len(r.Changes))
	}
	checkRows(tb, a, b, r)
	return r
}

func checkRows(tb testing.TB, a, b *decode.Kernel, r *diff.Result) {
	tb.Helper()
	seenA, nextB, changes := map[int32]bool{}, int32(0), 0
	for _, row := range r.Rows {
		if row.A != diff.None && seenA[row.A] || row.B != diff.None && row.B != nextB {
			tb.Fatalf("row %+v is out of place", row)
		}
		if row.A != diff.None {
			seenA[row.A] = true
		}
		if row.B != diff.None {
			nextB++
		}
		if row.Change == diff.None {
			if (row.A == diff.None || row.B == diff.None) && row.Noise == 0 {
				tb.Errorf("row %+v is neither reported nor counted", row)
			}
			continue
		}
		changes++
		if c := r.Changes[row.Change]; c.A != row.A || c.B != row.B || c.Classes == 0 {
			tb.Errorf("row %+v has the change %+v", row, c)
		}
	}
	if len(seenA) != len(a.Instructions) || int(nextB) != len(b.Instructions) || changes != r.Added+r.Removed+r.Modified {
		tb.Errorf("the rows hold %d and %d instructions and %d changes", len(seenA), nextB, changes)
	}
}

func listChanges(a, b *decode.Kernel, r *diff.Result) string {
	var text []byte
	for _, c := range r.Changes[:min(len(r.Changes), 10)] {
		if c.A != diff.None {
			text = fmt.Appendf(text, "- %v\n", &a.Instructions[c.A])
		}
		if c.B != diff.None {
			text = fmt.Appendf(text, "+ %v\n", &b.Instructions[c.B])
		}
		text = fmt.Appendf(text, "  %v %s\n", c.Classes.Names(), c.Reason)
	}
	return string(text)
}

// FuzzKernels compares any two runs of bytes.
func FuzzKernels(f *testing.F) {
	for _, c := range readCases(f) {
		if c.on == nil {
			f.Add(caseCode(f, decode.Xe2, c.a, c.manualWaits), caseCode(f, decode.Xe2, c.b, c.manualWaits))
		}
	}
	f.Add([]byte{}, make([]byte, 32))
	f.Fuzz(func(t *testing.T, x, y []byte) {
		// A truncated tail leaves the instructions before it.
		a, _ := xe2.Decode(x)
		b, _ := xe2.Decode(y)
		compareBothWays(t, a, b)
		if r := diff.Kernels(a, a); r.Verdict != diff.Identical {
			t.Errorf("a kernel is %v to itself", r.Verdict)
		}
	})
}
