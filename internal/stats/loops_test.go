package stats_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/stats"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

const (
	fetch = "(W) send.ugm (1|M0) r20 r2 null:0 0x0 0x0210D580 {$1}\n"
	dpas  = "(W) dpas.8x8 (16|M0) r40:f r40:f r60:hf r20.0:hf {$2}\n"
	store = "(W) send.ugm (1|M0) null r4 r40:4 0x0 0x0200F584 {$4}\n"
	count = "(W) add (1|M0) (gt)f0.0 r9.0<1>:d r9.0<0;1,0>:d -1:w {$1.dst}\n"
	end   = "(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,A@1,$15}\n"
)

func loop(label, body string) string {
	return label + ":\n" + body + count + "(W&f0.0) jmpi " + label + "\n"
}

func figuresOf(t *testing.T, listing string) *stats.Stats {
	return of(kerneltest.Kernel(t, decode.Xe2, listing))
}

func TestLoopsArePairedByWhatTheyDo(t *testing.T) {
	a := figuresOf(t, loop("K", fetch+dpas)+end)
	b := figuresOf(t, loop("TILES", strings.Repeat(fetch+dpas, 2)+loop("K", strings.Repeat(fetch+dpas, 4))+strings.Repeat(store, 20))+end)
	// The old loop's load and dpas are matched with those of the outer loop, and nothing with the inner one.
	pairs := stats.PairLoops(a, b, func(i int32) int32 { return []int32{0, 1, -1, -1, -1}[i] })
	if want := []stats.LoopPair{{A: stats.NoLoop, B: 0}, {A: 0, B: 1}}; !slices.Equal(pairs, want) {
		t.Errorf("got %v, want %v", pairs, want)
	}
	if main, ok := stats.MainPair(a, b, pairs); !ok || main != (stats.LoopPair{A: 0, B: 1}) {
		t.Errorf("the main loops are %v, %v", main, ok)
	}
	if _, ok := stats.MainPair(a, figuresOf(t, end), nil); ok {
		t.Error("a kernel without loops has a main loop")
	}
}

func TestFillerMovesNoFigure(t *testing.T) {
	a := figuresOf(t, loop("K", fetch+dpas)+end)
	b := figuresOf(t, "nop\n"+loop("K", fetch+"nop\nnop\n"+dpas)+end+"nop\nillegal\n")
	if moved := stats.Moved(a, b, []stats.LoopPair{{A: 0, B: 0}}); len(moved) > 0 {
		t.Errorf("got %+v", moved)
	}
}

func TestFiguresOfWaitsAndCopies(t *testing.T) {
	const copyTo = "(W) mov (16|M0) r20.0<1>:ud r30.0<1;1,0>:ud\n"
	for _, c := range []struct {
		listing string
		metric  stats.Metric
		want    float64
	}{
		{fetch + fetch + fetch + count + fetch + end, stats.ReuseWaits, 2},
		{"sync.nop null {A@2}\nsync.nop null {I@1}\n" + end, stats.AllPipeWaits, 2},
		{copyTo + strings.Replace(copyTo, "r20", "r61", 1) + dpas + dpas + end, stats.DpasCopies, 2},
		{copyTo + fetch + dpas + end, stats.DpasCopies, 0},
		{"(W) mov (16|M0) r20.0<1>:hf r30.0<1;1,0>:w\n" + dpas + end, stats.DpasCopies, 0},
	} {
		if got := figuresOf(t, c.listing).Value(c.metric); got != c.want {
			t.Errorf("%s is %v, want %v, in\n%s", c.metric.Definition().Key, got, c.want, c.listing)
		}
	}
}
